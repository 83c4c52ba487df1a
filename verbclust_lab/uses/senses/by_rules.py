"""One verb's senses from frames, particles and arguments alone. docs/senses.md gives the rules."""

from __future__ import annotations

import numpy as np

from verbclust_lab.uses.senses.cues import INTRANSITIVE, TRANSITIVE, Cues, by_size, ranked

# A verb with fewer uses stays whole.
LEAST_USES = 8
# A phrasal verb needs this many uses, and this share of its verb's. Rarer ones are pooled.
LEAST_PHRASAL = 2, 0.01
LEAST_SENSE = 3, 0.05
# A verb that takes a complement this often has an object, a clause or neither, in one meaning.
CLAUSAL = 0.3
# Two kinds of argument are two senses if the rarer has this share, and both together that one.
TWO_KINDS = 0.3, 0.8
# Intransitive subjects that overlap this much with the objects are the causative alternation.
CAUSATIVE = 0.5
# Intransitive uses that have a preposition less often than this may only omit their object.
PREPOSITIONAL = 0.2


def least(limits: tuple[int, float], uses: int) -> float:
    return max(limits[0], limits[1] * uses)


def particles(cues: Cues) -> np.ndarray:
    """Return each use's particle, unless the verb's name has it already or they all share it."""
    return cues.particle * (cues.particle != cues.particle[0]).any()


def phrasal_groups(cues: Cues) -> np.ndarray:
    """Number the phrasal verbs from 2. The rare ones together are 1, and other uses are 0."""
    own = particles(cues)
    _, groups, sizes = np.unique(own, return_inverse=True, return_counts=True)
    enough = least(LEAST_PHRASAL, len(own))
    rare = (own > 0) & (sizes[groups] < enough)
    return np.where(rare, int(rare.sum() >= enough), (groups + 2) * (own > 0))


def _overlap(first: np.ndarray, second: np.ndarray) -> float:
    """Give the share that two columns' distributions have in common, or 1 if one is empty."""
    first, second = first[first > 0], second[second > 0]
    if not (len(first) and len(second)):
        return 1.0
    values = np.unique(first)[:, None]
    return float(np.minimum((first == values).mean(axis=1), (second == values).mean(axis=1)).sum())


def _alternates(cues: Cues, without: np.ndarray, with_object: np.ndarray) -> bool:
    """Tell whether the intransitive uses are the transitive ones less a causer or an object."""
    subjects = cues.subject_kind[without]
    like_subjects = _overlap(subjects, cues.subject_kind[with_object])
    like_objects = _overlap(subjects, cues.object_kind[with_object])
    if like_objects >= CAUSATIVE and like_objects > like_subjects:
        return True
    return like_subjects >= CAUSATIVE and (cues.preposition[without] > 0).mean() < PREPOSITIONAL


def _shapes(cues: Cues, enough: float) -> np.ndarray:
    """Group uses by the shape of their clause. Rare shapes join the commonest."""
    shapes = cues.shape.copy()
    without, with_object = cues.are(shapes, INTRANSITIVE), cues.are(shapes, TRANSITIVE)
    if without.any() and with_object.any() and _alternates(cues, without, with_object):
        shapes[without] = shapes[with_object][0]
    groups = by_size(shapes)
    return groups * (np.bincount(groups)[groups] >= enough)


def _second_kind(cues: Cues, enough: float) -> np.ndarray:
    """Flag the rarer kind, if nearly all objects, or else subjects, are of two common kinds."""
    uses = len(cues.shape)
    # The subjects of an alternating verb are of two kinds in one sense.
    alternating = (cues.shape != cues.shape[0]).any()
    for column in [cues.object_kind] + [cues.subject_kind] * (not alternating):
        kinds = ranked(cues, column)[:2]
        sizes = [size for _, size in kinds]
        common = len(kinds) == 2 and sizes[1] >= max(2 * enough, TWO_KINDS[0] * uses)
        if common and sum(sizes) >= TWO_KINDS[1] * uses:
            return cues.are(column, kinds[1][0])
    return np.zeros(uses, dtype=bool)


def is_versatile(cues: Cues) -> bool:
    """Tell whether a change in the shape of this verb's clause is likely to change its meaning."""
    own = particles(cues)
    return len(np.unique(own[own > 0])) >= 2 or (cues.complement > 0).mean() < CLAUSAL


def group_by_rules(cues: Cues) -> np.ndarray:
    """Number the senses of one verb's uses."""
    groups = phrasal_groups(cues) * 10
    plain = np.flatnonzero(groups == 0)
    if len(plain) and is_versatile(cues):
        enough = least(LEAST_SENSE, len(groups))
        shapes = _shapes(cues.take(plain), enough)
        for shape in np.unique(shapes):
            alike = plain[shapes == shape]
            groups[alike] = 2 * shape + _second_kind(cues.take(alike), enough)
    return groups
