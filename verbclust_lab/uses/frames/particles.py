"""Make a separable verb one predicate, whether or not its particle stands apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence

from verbclust_lab.uses.frames.codings import Coding

# Dictionaries of these languages write the particle first, on the verb: "aufhören".
_PREFIXING = frozenset({"af", "de", "fa", "fy", "gsw", "hu", "lb", "nds", "nl", "yi"})
_JOINERS = ("", "_", "+", "-", "|")
# In a language not listed, this share of the separated verbs must also occur joined.
_JOINED_SHARE = 0.2


def predicates(
    lemmas: Sequence[str], codings: Sequence[Coding], in_lemma: Container[str]
) -> list[tuple[str, str]]:
    """Give each use its verb, and the particle left for its frame.

    ``in_lemma`` holds the languages whose particles join the verb.
    """
    particles = {coding: coding.particle for coding in set(codings)}
    keys = [(c.language, lemma, particles[c]) for lemma, c in zip(lemmas, codings, strict=True)]
    distinct = set(keys)
    whole = {(language, lemma) for language, lemma, particle in distinct if not particle}
    stems = {key: _stem(*key) for key in distinct if key[2]}
    # The spellings in which the corpus also has a separated verb as one word.
    joined: dict[tuple[str, str], tuple[str, str]] = {}
    tried: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for (language, _, particle), stem in sorted(stems.items()):
        spellings = [(language, particle + joiner + stem) for joiner in _JOINERS]
        attested = [spelling for spelling in spellings if spelling in whole]
        joined.update(dict.fromkeys(attested, (stem, particle)))
        tried[language] += 1
        found[language] += bool(attested)
    prefixing = _PREFIXING | {
        language
        for language in tried
        if language != "en" and found[language] >= _JOINED_SHARE * tried[language]
    }

    def predicate(language: str, lemma: str, particle: str) -> tuple[str, str]:
        if particle:
            lemma = stems[language, lemma, particle]
        elif language in prefixing:
            lemma, particle = joined.get((language, lemma), (lemma, ""))
        if not particle or language not in in_lemma:
            return lemma, particle
        return (particle + lemma if language in prefixing else f"{lemma} {particle}"), ""

    named = {key: predicate(*key) for key in distinct}
    return [named[key] for key in keys]


def _stem(language: str, lemma: str, particle: str) -> str:
    """Take the particle off a lemma that has it already, as Dutch treebanks' do."""
    for joiner in _JOINERS[1:] + (("",) if language in _PREFIXING else ()):
        stem = lemma.removeprefix(particle + joiner)
        if language != "en" and stem != lemma and len(stem) > 1:
            return stem
    return lemma
