"""The features of one occurrence: its argument types, head words and verb form."""

from __future__ import annotations

from functools import cache, lru_cache

from verbclust_lab.corpus.syntax.occurrences import Occurrence
from verbclust_lab.corpus.trees.nouns import Noun


def evidence(use: Occurrence) -> list[str]:
    """List the features that no choice of framing changes."""
    names: list[str] = []
    for argument in use.arguments:
        names += _of_argument(argument.marker or argument.relation, argument.noun)
    if use.particle:
        names.append(f"head:particle={use.particle}")
    for adverb in use.adverbs:
        names.append(f"head:adverb={adverb}")
    for verb in use.conjuncts:
        names.append(f"head:conj={verb}")
    return names + _of_forms(*use.forms)


@lru_cache(maxsize=20_000)
def _of_argument(slot: str, noun: Noun) -> list[str]:
    typed = [f"type:{slot}={noun.type}"] if noun.type != "NOUN" else []
    return [*typed, f"head:{slot}={noun.head}"] if noun.head else typed


@cache
def _of_forms(*forms: str) -> list[str]:
    return [f"form:{form}" for form in forms]
