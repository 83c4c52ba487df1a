"""Names for senses, such as "run (out)" and "run (firm/business)"."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from itertools import chain
from itertools import count as counting

import numpy as np

from verbclust_lab.uses.senses.cues import Cues, least, ranked

# A cue names a sense outright if this share of its uses have it. Failing that, the label says
# "mostly" for over a half, and "often" for the last share.
_OUTRIGHT, _MOSTLY, _OFTEN = 0.8, 0.5, 0.2
# What a typical word needs, and what the two need together, in uses and as a share of the sense.
_LEAST_WORD, _LEAST_WORDS = (2, 0.03), (3, 0.1)

# Yields what could name the flagged uses among all of a verb's, the best first.
Glosses = Callable[[Cues, np.ndarray], Iterator[str]]


def label(verb: str, gloss: str) -> str:
    """Join a verb and a gloss. Commas and semicolons separate the verbs of a typed list."""
    return f"{verb} ({' '.join(gloss.replace(',', ' ').replace(';', ' ').split())})"


def gloss_of(verb: str, name: str) -> str:
    """Take a sense's name apart: "run (out)" has the gloss "out", and "run" has none."""
    if name[: len(verb) + 2].lower() == f"{verb} (".lower() and name.endswith(")"):
        return name[len(verb) + 2 : -1]
    return "" if name == verb else name


def kind_in_words(kind: str) -> str:
    return kind.replace("HUMAN_ENTITY", "person").removesuffix("_ENTITY").replace("_", " ").lower()


def distinctive(cues: Cues, column: np.ndarray, own: np.ndarray) -> list[tuple[str, int]]:
    """List the words that are over twice as common here as elsewhere, with their counts here."""
    elsewhere, odds = dict(ranked(cues, column[~own])), own.sum() / (~own).sum()
    return [
        (word, n) for word, n in ranked(cues, column[own]) if n > 2 * odds * elsewhere.get(word, 0)
    ]


def _marks(cues: Cues, column: np.ndarray, own: np.ndarray) -> Iterator[tuple[str, float]]:
    """Yield the values that are over twice as common here as elsewhere, with their share here."""
    for word, count in ranked(cues, column[own])[:2]:
        share = count / own.sum()
        recurs = count >= least((min(3, own.sum()), _OFTEN), own.sum())
        if recurs and cues.are(column[~own], word).mean() < share / 2:
            yield word, share


def _typical(cues: Cues, column: np.ndarray, own: np.ndarray) -> Iterator[tuple[str, float]]:
    """Yield the two words that recur most here and are rare elsewhere, if they are common."""
    enough = least(_LEAST_WORD, own.sum())
    best = [(word, count) for word, count in distinctive(cues, column, own)[:2] if count >= enough]
    if sum(count for _, count in best) >= least(_LEAST_WORDS, own.sum()):
        yield "/".join(word for word, _ in best), 1


def _signs(cues: Cues, own: np.ndarray) -> Iterator[tuple[str, float]]:
    """Yield what tells these uses from the verb's others, the most telling first."""
    particles = [word for word, _ in ranked(cues, cues.particle[own])]
    if cues.particle[own].all() and len(particles) > 1:
        yield "/".join(particles[:2]) + "/…" * (len(particles) > 2), 1
    yield from _marks(cues, cues.particle, own)
    phrasal = {word for word, _ in ranked(cues, cues.particle)}
    if not cues.particle[own].all():
        # The particles have told the phrasal verbs apart, so the rivals are the other plain uses.
        rivals = own | (cues.particle == 0)
        cues, own = cues.take(rivals), own[rivals]
    if own.all():
        return
    yield from _marks(cues, cues.complement, own)
    if (cues.object_type[own] > 0).mean() > _MOSTLY:
        yield from _typical(cues, cues.object, own)
    for word, share in _marks(cues, cues.preposition, own):
        # "run (down)" is the phrasal verb, and never "run down the road".
        yield word.partition("+")[0].replace("_", " ") + " + noun" * (word in phrasal), share
    for words, share in _typical(cues, cues.subject, own):
        yield f"of {words}", share
    for column, pattern in ((cues.object_kind, "{}"), (cues.subject_kind, "of {}")):
        for kind, share in _marks(cues, column, own):
            yield pattern.format(kind_in_words(kind)), share
    yield from _marks(cues, cues.shape, own)


def glosses(cues: Cues, own: np.ndarray) -> Iterator[str]:
    signs = list(_signs(cues, own))
    for sign, share in signs:
        if share > _MOSTLY:
            yield sign if share >= _OUTRIGHT else f"mostly {sign}"
    if own.sum() > (~own & (cues.particle == 0)).sum():
        yield "general"
    yield from (f"often {sign}" for sign, share in signs if share <= _MOSTLY)


def free_label(verb: str, glosses: Iterator[str], taken: Collection[str]) -> str:
    """Name a sense by the first of these glosses whose name is not taken."""
    offered = chain(glosses, ["other"], (f"other {number}" for number in counting(2)))
    return next(name for gloss in offered if (name := label(verb, gloss)) not in taken)


def name_senses(verb: str, cues: Cues, groups: np.ndarray, glosses: Glosses = glosses) -> list[str]:
    """Name each of a verb's groups, which are numbered from 0. A lone sense is just the verb."""
    if not groups.any():
        return [verb]
    names: list[str] = []
    for group in range(groups.max() + 1):
        names.append(free_label(verb, glosses(cues, groups == group), names))
    return names
