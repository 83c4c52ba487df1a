"""Tell a verb's oblique arguments from its adjuncts by the corpus, for obliques="arguments"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy.special import bdtrc

from verbclust_lab.uses.frames.codings import ADJUNCT, ARGUMENT, Coding, Part

# Some treebanks keep obl:arg for bare datives or a few phrases, and say nothing of the rest.
_MARKED_SHARE = 0.1
_GOVERNED_SHARE = 0.8
_CHANCE = 0.05
_LEAST_LIFT = 2.0
# With fewer uses than this, a marker that few verbs take has the benefit of the doubt.
_USES_TO_JUDGE = 500
_FEW_VERBS = 4
_USES_OF_A_VERB = 5
_Marker = tuple[str, str, str]


def is_oblique(part: Part) -> bool:
    """An argument with a bare case is an object under any label."""
    return part.kind == "obl" and bool(part.word or not part.case or part.status != ARGUMENT)


def with_usual_cases(codings: Sequence[Coding], counts: Iterable[int]) -> list[Coding]:
    """Give a phrase with no case its adposition's usual one, so that the two are judged as one."""
    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for coding, count in zip(codings, counts, strict=True):
        for part in coding.parts:
            if part.word and part.case:
                seen[coding.language, part.word][part.case] += count
    usual = {
        adposition: case
        for adposition, cases in seen.items()
        for case, count in cases.items()
        if count >= _GOVERNED_SHARE * cases.total()
    }

    def supplied(language: str, part: Part) -> Part:
        missing = part.kind == "obl" and not part.case
        return part._replace(case=usual.get((language, part.word), "")) if missing else part

    return [Coding(c.language, tuple(supplied(c.language, p) for p in c.parts)) for c in codings]


class Valency:
    """The markers that each verb of a corpus selects.

    A treebank that marks its oblique arguments is believed. Elsewhere a verb selects a marker
    that it takes at least twice, at twice the rate of the other verbs or more, and more often than
    chance allows: the binomial filter of Brent (1993), with the other verbs as its error rate.
    """

    def __init__(self, uses: Iterable[tuple[Hashable, Coding, int]]) -> None:
        self._sizes: Counter[str] = Counter()
        verbs: Counter[tuple[Hashable, str]] = Counter()
        together: Counter[tuple[Hashable, _Marker]] = Counter()
        phrases: Counter[str] = Counter()
        marked: Counter[str] = Counter()
        for verb, coding, count in uses:
            if coding.attributive:
                continue
            self._sizes[coding.language] += count
            verbs[verb, coding.language] += count
            obliques = [part for part in coding.parts if is_oblique(part)]
            for marker in {_marker(coding, part) for part in obliques if part.status != ADJUNCT}:
                together[verb, marker] += count
            phrases[coding.language] += count * len(obliques)
            marked[coding.language] += count * sum(part.status == ARGUMENT for part in obliques)
        self._marking = {
            language
            for language, count in marked.items()
            if count > _MARKED_SHARE * phrases[language]
        }
        self._selected = self._associated(verbs, together)

    def _associated(
        self, verbs: Counter[tuple[Hashable, str]], together: Counter[tuple[Hashable, _Marker]]
    ) -> set[tuple[Hashable, _Marker]]:
        if not together:
            return set()
        totals: Counter[_Marker] = Counter()
        for (_, marker), count in together.items():
            totals[marker] += count
        takers = Counter(marker for _, marker in together)
        both, of_verb, of_marker, spread, size = np.array(
            [
                (n, verbs[verb, marker[0]], totals[marker], takers[marker], self._sizes[marker[0]])
                for (verb, marker), n in together.items()
            ]
        ).T
        rate = (of_marker - both + 0.5) / (size - of_verb + 1)
        # A marker that most verbs take cannot be doubled, so the lift is that of the odds.
        lifted = both * (1 - rate) >= _LEAST_LIFT * rate * (of_verb - both)
        selected = (both >= 2) & lifted & (bdtrc(both - 1, of_verb, rate) < _CHANCE)
        selected |= self._by_marker(together, both, of_verb < _USES_OF_A_VERB, selected)
        selected |= (size < _USES_TO_JUDGE) & (spread < _FEW_VERBS)
        return {pair for pair, kept in zip(together, selected, strict=True) if kept}

    @staticmethod
    def _by_marker(
        pairs: Iterable[tuple[Hashable, _Marker]],
        counts: np.ndarray,
        rare: np.ndarray,
        selected: np.ndarray,
    ) -> np.ndarray:
        """A verb too rare to judge selects a marker if commoner verbs that take it mostly do."""
        numbers: dict[_Marker, int] = {}
        markers = np.array([numbers.setdefault(marker, len(numbers)) for _, marker in pairs])
        votes = np.bincount(markers, np.where(selected, counts, -counts) * ~rare)
        return rare & (votes[markers] >= _USES_OF_A_VERB)

    def adjuncts(self, verb: Hashable, coding: Coding) -> tuple[Part, ...]:
        """List the obliques that the tree leaves undecided and the verb does not select."""
        if coding.language not in self._sizes:
            return ()
        believed = coding.language in self._marking
        return tuple(
            part
            for part in coding.parts
            if is_oblique(part)
            and not part.status
            and (believed or (verb, _marker(coding, part)) not in self._selected)
        )


def _marker(coding: Coding, part: Part) -> _Marker:
    return coding.language, part.word, part.case
