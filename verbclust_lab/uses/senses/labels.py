"""Names for senses, such as "run (out)" and "run (firm/business)"."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import chain
from itertools import count as counting

import numpy as np

from verbclust_lab.uses.senses.cues import Cues, ranked

# A cue names a sense if this share of its uses have it, and less than half that share elsewhere.
_MARKED = 0.5


def label(verb: str, gloss: str) -> str:
    """Join a verb and a gloss. Commas and semicolons separate the verbs of a typed list."""
    return f"{verb} ({' '.join(gloss.replace(',', ' ').replace(';', ' ').split())})"


def _marks(cues: Cues, column: np.ndarray, own: np.ndarray) -> list[str]:
    """List the value that most of the sense's uses have, if few of the others do."""
    return [
        word
        for word, count in ranked(cues, column[own])[:1]
        if (share := count / own.sum()) >= _MARKED
        and cues.are(column[~own], word).mean() < share / 2
    ]


def _typical(cues: Cues, column: np.ndarray, own: np.ndarray) -> tuple[int, str]:
    """Give the two words that are commonest here and rare elsewhere, with their joint count."""
    elsewhere = dict(ranked(cues, column[~own]))
    odds = own.sum() / (~own).sum()
    best = [
        (word, count)
        for word, count in ranked(cues, column[own])
        if count > 2 * odds * elsewhere.get(word, 0)
    ][:2]
    return sum(count for _, count in best), "/".join(word for word, _ in best)


def _glosses(cues: Cues, own: np.ndarray) -> Iterator[str]:
    """Yield what could tell these uses from the verb's others, the most telling first."""
    yield from _marks(cues, cues.particle, own)
    if (cues.particle[own] > 0).all() and len(mixed := ranked(cues, cues.particle[own])) > 1:
        yield "/".join(word for word, _ in mixed[:2]) + "/…" * (len(mixed) > 2)
    yield from _marks(cues, cues.complement, own)
    has_object = (cues.object_type[own] > 0).mean() >= _MARKED
    objects, subjects = _typical(cues, cues.object, own), _typical(cues, cues.subject, own)
    enough = max(3, own.sum() / 20)
    if has_object and objects[0] >= enough:
        yield objects[1]
    for word in _marks(cues, cues.preposition, own):
        yield word.partition("+")[0].replace("_", " ")
    if subjects[0] >= max(enough, own.sum() / 8):
        yield f"of {subjects[1]}"
    for column, pattern in ((cues.object_kind, "{}"), (cues.subject_kind, "of {}")):
        for kind in _marks(cues, column, own):
            plain = kind.replace("HUMAN_ENTITY", "person").removesuffix("_ENTITY")
            yield pattern.format(plain.replace("_", " ").lower())
    yield from _marks(cues, cues.shape, own)
    if own.sum() > (~own).sum():
        yield "general"
    yield from (word for word in (objects[1], subjects[1] and f"of {subjects[1]}") if word)
    yield "other"


def free_label(verb: str, cues: Cues, own: np.ndarray, taken: Collection[str]) -> str:
    """Name the uses flagged by ``own`` among all of a verb's, with no name that is taken."""
    glosses = chain(_glosses(cues, own), (f"other {number}" for number in counting(2)))
    return next(name for gloss in glosses if (name := label(verb, gloss)) not in taken)


def name_senses(verb: str, cues: Cues, groups: np.ndarray) -> list[str]:
    """Name each of a verb's groups, which are numbered from 0. A lone sense is just the verb."""
    if not groups.any():
        return [verb]
    names: list[str] = []
    for group in range(groups.max() + 1):
        names.append(free_label(verb, cues, groups == group, names))
    return names
