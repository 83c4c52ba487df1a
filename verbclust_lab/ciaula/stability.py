"""How far a class survives a change in the order of presentation."""

from __future__ import annotations

from dataclasses import replace
from numbers import Integral

import numpy as np

from verbclust_lab.ciaula.hierarchy import Hierarchy, Level
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.nodes import Forest
from verbclust_lab.ciaula.operators import grow
from verbclust_lab.ciaula.utility import Utility

_CLASSES_AT_ONCE = 2048


def refit_shuffled(
    instances: Instances, utility: Utility, orders: int, seed: int
) -> list[Hierarchy]:
    """Fit the same instances again in each of ``orders`` random orders."""
    for name, value, least in (("orders", orders, 1), ("seed", seed, 0)):
        if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
            raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    generator, trees = np.random.default_rng(seed), []
    for _ in range(orders):
        order = generator.permutation(len(instances))
        forest, leaves = grow(
            Forest.empty(), np.zeros(0, np.int64), *instances.keys(order), utility
        )
        trees.append(Hierarchy.of(instances, forest, leaves[np.argsort(order)]))
    return trees


def best_overlaps(
    tree: Hierarchy, classes: np.ndarray, refits: list[Hierarchy], level: Level
) -> np.ndarray:
    """Return each class's best Jaccard overlap in each refit, shape (refit, class).

    A basic-level class must find its match at the basic level. Any other may match any class.
    """
    level = replace(level, topmost=False)
    basic = np.isin(classes, tree.basic_level(level))
    best = np.zeros((len(refits), len(classes)))
    for row, other in zip(best, refits, strict=True):
        row[basic] = _best_jaccard(tree, classes[basic], other, other.basic_level(level))
        row[~basic] = _best_jaccard(tree, classes[~basic], other, np.arange(len(other)))
    return best


def _best_jaccard(
    tree: Hierarchy, classes: np.ndarray, other: Hierarchy, rivals: np.ndarray
) -> np.ndarray:
    best = np.zeros(len(classes))
    if not len(classes):
        return best
    theirs = other.members(rivals).T.tocsr()
    for start in range(0, len(classes), _CLASSES_AT_ONCE):
        ours = classes[start : start + _CLASSES_AT_ONCE]
        both = (tree.members(ours) @ theirs).tocoo()
        either = tree.size[ours[both.row]] + other.size[rivals[both.col]] - both.data
        np.maximum.at(best, start + both.row, both.data / either)
    return best
