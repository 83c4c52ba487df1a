"""The features of one occurrence: its argument types, head words and verb form."""

from __future__ import annotations

from verbclust_lab.corpus.syntax.occurrences import Occurrence


def evidence(use: Occurrence) -> list[str]:
    """List the features that no choice of framing changes."""
    names = []
    for argument in use.arguments:
        slot, noun = argument.marker or argument.relation, argument.noun
        if noun.type != "NOUN":
            names.append(f"type:{slot}={noun.type}")
        if noun.head:
            names.append(f"head:{slot}={noun.head}")
    if use.particle:
        names.append(f"head:particle={use.particle}")
    names += [f"head:adverb={adverb}" for adverb in use.adverbs]
    names += [f"head:conj={verb}" for verb in use.conjuncts]
    names += [f"form:{form}" for form in use.forms]
    return names
