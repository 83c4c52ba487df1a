"""The classes to read first: those that draw several like verbs, and differ from one another."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from scipy import sparse, special

from verbclust_lab.ciaula.classes import VerbClass
from verbclust_lab.ciaula.hierarchy import Hierarchy

MIN_VERBS = 3
# A verb is drawn to a class if it is this many times as frequent inside it as outside, and if
# chance would put so many of its instances there this seldom.
MIN_RATIO, CHANCE = 2, 0.05
SIZE_EXPONENT = 0.75


def attraction(tree: Hierarchy) -> sparse.csr_array:
    """Classes by verbs: #v times the log of its lift for a verb drawn to the class, else 0."""
    counts, n = tree.verb_counts, len(tree.instances)
    inside, total = counts.data.astype(np.int64), tree.verb_totals[counts.indices]
    size = np.repeat(tree.size, tree.n_verbs)
    drawn = (inside > 1) & (inside * (n - size) >= MIN_RATIO * (total - inside) * size)
    drawn[drawn] = special.bdtrc(inside[drawn] - 1, total[drawn], size[drawn] / n) < CHANCE
    weights = np.where(drawn, inside * np.log(inside * n / (size * total)), 0.0)
    found = sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape, copy=True)
    found.eliminate_zeros()
    return found


def _profiles(tree: Hierarchy) -> sparse.csr_array:
    """Verbs by pairs, and by pairs with their head words, in unit rows that stress the rare."""
    instances = tree.instances
    instance, pair, head = instances.rows.T.astype(np.int64)
    keys = np.concatenate([pair, (pair + len(instances.pairs) * head)[head > 0]])
    verbs = instances.verb_of[np.concatenate([instance, instance[head > 0]])]
    names, columns = np.unique(keys, return_inverse=True)
    rows = sparse.csr_array(
        (np.ones(len(keys)), (verbs, columns)), (len(instances.verbs), len(names))
    )
    rarity = np.log1p(len(instances.verbs) / np.bincount(rows.indices))
    rows.data = np.sqrt(rows.data) * rarity[rows.indices]
    rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), np.diff(rows.indptr))
    return rows


def likeness(tree: Hierarchy, classes: np.ndarray) -> np.ndarray:
    """Average the cosine of two verbs' profiles over a class's pairs of instances of two verbs."""
    counts, profiles = tree.verb_counts[classes].astype(float), _profiles(tree)
    same = counts.power(2)
    cosines = (counts @ profiles).power(2).sum(axis=1) - same @ profiles.power(2).sum(axis=1)
    return cosines / (tree.size[classes] ** 2 - same.sum(axis=1))


@lru_cache(maxsize=2)
def _scored(tree: Hierarchy) -> tuple[np.ndarray, np.ndarray]:
    drawn = attraction(tree)
    classes = np.flatnonzero(np.diff(drawn.indptr) >= MIN_VERBS)
    if not len(classes):
        return classes, np.zeros(0)
    drawn = drawn[classes]
    # Without its strongest verb, so that one verb with a few strays makes no class.
    pull = drawn.sum(axis=1) - np.maximum.reduceat(drawn.data, drawn.indptr[:-1])
    size = tree.size[classes]
    purity = (tree.verb_counts[classes] * (drawn != 0)).sum(axis=1) / size
    return classes, pull / size**SIZE_EXPONENT * purity * likeness(tree, classes)


def best_classes(tree: Hierarchy, n: int, alpha: float) -> np.ndarray:
    """Take classes by their score, passing over one that overlaps or is labelled as an earlier."""
    classes, score = _scored(tree)
    # One typical pair says half as much about a verb as a frame of two does.
    counts = tree.pair_counts[classes]
    owner = np.repeat(np.arange(len(classes)), np.diff(counts.indptr))
    typical = np.bincount(owner[counts.data / tree.size[classes][owner] > alpha], None, len(score))
    ranked = np.argsort(-(score * typical.clip(max=2)).round(9), kind="stable")
    chosen: dict[str, int] = {}
    taken = np.zeros(len(tree), bool)
    for index in classes[ranked[typical[ranked] > 0]].tolist():
        if len(chosen) == n:
            break
        below = taken[index : tree.end[index]]
        if (
            not below.any()
            and chosen.setdefault(VerbClass(tree, index, alpha).label, index) == index
        ):
            below[:] = True
    return np.array(list(chosen.values()), np.int64)
