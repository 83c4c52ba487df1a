"""The features of one occurrence: its frame, argument types, head words and verb form."""

from __future__ import annotations

from verbclust_lab.corpus.occurrences import Argument, Occurrence

# A third prepositional phrase is nearly always an adjunct, and would make a frame of its own.
_MOST_PHRASES = 2


def _phrase(argument: Argument) -> str:
    # A marker with a capital is a bare case, such as Dat or Ins.
    return f"{'NP' if argument.marker[0].isupper() else 'PP'}({argument.marker})"


def frame(use: Occurrence) -> str:
    """Name the subcategorization frame, such as NP-PP(on). The subject is not part of it."""
    parts = ["REFL"] if use.reflexive else []
    if use.particle:
        parts.append(f"PRT({use.particle})")
    relations = [argument.relation for argument in use.arguments]
    if "obj" in relations:
        parts += ["NP", "NP"] if "iobj" in relations else ["NP"]
    elif "iobj" in relations:
        parts.append("IOBJ")
    phrases = dict.fromkeys(
        _phrase(argument)
        for argument in use.arguments
        if argument.marker and not argument.adjunct and argument.noun.concept != "TEMPORAL_ENTITY"
    )
    parts += sorted(list(phrases)[:_MOST_PHRASES])
    if use.complement:
        parts.append(use.complement)
    return "-".join(parts) or "INTRANS"


def features(use: Occurrence) -> list[str]:
    """List what the occurrence adds to its verb's counts."""
    names = [] if use.attributive else [frame(use)]
    for relation, marker, noun, _ in use.arguments:
        if noun.type != "NOUN":
            names.append(f"type:{marker or relation}={noun.type}")
        if noun.head:
            names.append(f"head:{marker or relation}={noun.head}")
    if use.particle:
        names.append(f"head:particle={use.particle}")
    names += [f"head:adverb={adverb}" for adverb in use.adverbs]
    names += [f"head:conj={verb}" for verb in use.conjuncts]
    names += [f"form:{form}" for form in use.forms]
    return names
