"""How far a class survives a change in the order of presentation."""

from dataclasses import replace

import numpy as np

from verbclust_lab.ciaula.hierarchy import Hierarchy, Level, check_whole
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.nodes import Forest
from verbclust_lab.ciaula.operators import grow
from verbclust_lab.ciaula.utility import Utility

_CLASSES_AT_ONCE = 2048


def refit_shuffled(coded: Instances, utility: Utility, orders: int, seed: int) -> list[Hierarchy]:
    """Fit the same instances again in each of ``orders`` random orders."""
    generator, trees = np.random.default_rng(check_whole("seed", seed)), []
    for _ in range(check_whole("orders", orders, least=1)):
        order = generator.permutation(len(coded))
        forest, leaves = grow(Forest.empty(), np.zeros(0, np.int64), *coded.keys(order), utility)
        trees.append(Hierarchy.of(coded, forest, leaves[np.argsort(order)]))
    return trees


def best_overlaps(
    tree: Hierarchy, classes: np.ndarray, refits: list[Hierarchy], level: Level
) -> np.ndarray:
    """Return each class's best Jaccard overlap in a refit, on average.

    A basic-level class must find its match at the basic level. Any other may match any class.
    """
    level = replace(level, topmost=False)
    basic, total = np.isin(classes, tree.basic_level(level)), np.zeros(len(classes))
    for other in refits:
        total[basic] += _best_jaccard(tree, classes[basic], other, other.basic_level(level))
        total[~basic] += _best_jaccard(tree, classes[~basic], other, np.arange(len(other)))
    return total / len(refits)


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
