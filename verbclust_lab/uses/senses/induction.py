"""Each verb's uses in as many groups as it needs, by rules or by vectors."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, ward

from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.senses.cues import (
    INTRANSITIVE,
    TRANSITIVE,
    Cues,
    Space,
    by_size,
    by_verb,
    group_means,
    indicators,
    least,
    ranked,
    read_cues,
)
from verbclust_lab.uses.senses.naming import Glosses, glosses, name_senses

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
# A split must remove this much squared distance for each use, of the 1 that lies between a use and
# the corpus's centre, and ``CHANCE`` more in all. A verb of complements needs stronger grounds.
GAIN, CLAUSAL_GAIN, CHANCE = 0.0375, 0.07, 0.6
_MOST_GROUPED = 300

# From the cues and rows of one verb's uses, and the positions of its clauses, to each use's group.
Grouping = Callable[[Cues, np.ndarray, np.ndarray], np.ndarray]


def find_senses(uses: Selected, given: np.ndarray | None = None) -> pd.Categorical:
    """Give each of the store's rows the label of its sense, or NaN if it is not selected.

    ``given`` has a group, or -1, for each of the store's rows, and stands in for the vectors.
    """
    space = Space.of(uses)

    def grouping(cues: Cues, rows: np.ndarray, clauses: np.ndarray) -> np.ndarray:
        own, rows = cues.take(clauses), rows[clauses]
        if given is not None:
            groups = _with_phrasal(own, given[rows])
        elif space is not None and (encoded := space.has(rows)).sum() >= LEAST_USES:
            groups = np.full(len(rows), -1)
            groups[encoded] = group_by_vectors(own, space.points(rows[encoded]))
            groups = _with_phrasal(own, groups)
        else:
            groups = group_by_rules(own)
        # An attributive participle has no clause, and follows the uses that it resembles.
        return extended(cues, clauses, groups)

    return named_groups(uses, grouping, glosses)


def named_groups(uses: Selected, grouping: Grouping, glosses: Glosses) -> pd.Categorical:
    store, rows = uses.store, uses.counted
    cues, names = read_cues(store, rows), list[str]()
    numbers = np.full(len(store), -1, dtype=np.int32)
    for verb, places in by_verb(store, rows):
        own, clauses = cues.take(places), np.flatnonzero(~store.attributive[rows[places]])
        groups = np.zeros(len(places), dtype=int)
        if len(clauses) >= LEAST_USES:
            groups = by_size(grouping(own, rows[places], clauses))
        numbers[rows[places]] = len(names) + groups
        names += name_senses(verb, own.take(clauses), groups[clauses], glosses)
    return pd.Categorical.from_codes(numbers, names)


def group_by_rules(cues: Cues) -> np.ndarray:
    """Number the senses of one verb's uses."""
    groups = phrasal_groups(cues) * 10
    plain = np.flatnonzero(groups == 0)
    if len(plain) and _is_versatile(cues):
        enough = least(LEAST_SENSE, len(groups))
        shapes = _shapes(cues.take(plain), enough)
        for shape in np.unique(shapes):
            alike = plain[shapes == shape]
            groups[alike] = 2 * shape + _second_kind(cues.take(alike), enough)
    return groups


def _particles(cues: Cues) -> np.ndarray:
    """Return each use's particle, unless the verb's name has it already or they all share it."""
    return cues.particle * (cues.particle != cues.particle[0]).any()


def phrasal_groups(cues: Cues) -> np.ndarray:
    """Number the phrasal verbs from 2. The rare ones together are 1, and other uses are 0."""
    own = _particles(cues)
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


def _is_versatile(cues: Cues) -> bool:
    """Tell whether a change in the shape of this verb's clause is likely to change its meaning."""
    own = _particles(cues)
    return len(np.unique(own[own > 0])) >= 2 or (cues.complement > 0).mean() < CLAUSAL


def group_by_vectors(cues: Cues, points: np.ndarray) -> np.ndarray:
    """Cut Ward's tree where a split stops paying. The cues are those of the points' verb."""
    first = points[:_MOST_GROUPED]
    gain = (GAIN if _is_versatile(cues) else CLAUSAL_GAIN) * len(first) + CHANCE
    # Ward's height is the root of twice the squared distance that a split removes.
    return _k_means(points, fcluster(ward(first), np.sqrt(2 * gain), "distance"))


def nearest_centres(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.argmin((centres**2).sum(axis=1) - 2 * points @ centres.T, axis=1)


def _k_means(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Move every point to its nearest group, a few times. ``groups`` are of the first points."""
    for _ in range(5):
        groups = nearest_centres(points, group_means(points[: len(groups)], by_size(groups)))
    return by_size(groups)


def _with_phrasal(cues: Cues, groups: np.ndarray) -> np.ndarray:
    """Complete one verb's groups, where -1 is a use with no vector. Particles overrule them.

    A group that is too small without its phrasal verbs is dissolved.
    """
    found = phrasal_groups(cues)
    plain = np.flatnonzero(found == 0)
    known = np.flatnonzero(groups[plain] >= 0)
    own = groups[plain[known]]
    large = np.bincount(own)[own] >= least(LEAST_SENSE, (groups >= 0).sum())
    if large.any():
        found[plain] = -extended(cues.take(plain), known[large], own[large])
    return found


def extended(cues: Cues, known: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Give every use a group, by naive Bayes on the cues of those at the positions ``known``."""
    groups = by_size(groups)
    if len(known) == len(cues.shape):
        return groups
    sizes = np.bincount(groups)
    scores = np.tile(np.log(sizes), (len(cues.shape), 1))
    for column in cues[1:]:
        values, places = np.unique(column, return_inverse=True)
        counts = np.zeros((len(values), len(sizes)))
        np.add.at(counts, (places[known], groups), 1)
        usual = counts.sum(axis=1, keepdims=True) / len(known)
        lift = np.log((counts / np.maximum(usual, 1e-12) + 2) / (sizes + 2))
        # The other cues repeat one another, and a particle all but settles the sense.
        scores += (3 if column is cues.particle else 0.5) * (lift * (usual > 0))[places]
    found = scores.argmax(axis=1)
    found[known] = groups
    return found


def halves(cues: Cues, rows: np.ndarray, clauses: np.ndarray, space: Space | None) -> np.ndarray:
    """Flag the smaller of the two groups that these uses fall into, or none if they are alike."""
    known = np.flatnonzero(clauses)
    encoded = known[:0] if space is None else known[space.has(rows[known])]
    if space is not None and len(encoded) >= min(len(known), 2 * LEAST_SENSE[0]):
        known, points = encoded, space.points(rows[encoded])
    else:
        known = known[:_MOST_GROUPED]
        points = indicators(cues.take(known)[1:]).toarray()
    first = points[:_MOST_GROUPED]
    if np.allclose(first, first[:1]):
        return np.zeros(len(rows), dtype=bool)
    second = fcluster(ward(first), 2, "maxclust")
    if second.max() == 1:
        # Ward's last joins were tied.
        second = np.isclose(first, first[0]).all(axis=1)
    return by_size(extended(cues, known, _k_means(points, second))) > 0
