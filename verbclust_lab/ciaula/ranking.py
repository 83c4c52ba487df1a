"""The classes to read first: those that draw several like verbs, and differ from one another."""

from functools import lru_cache
from itertools import combinations

import numpy as np
from scipy import sparse, special

from verbclust_lab.ciaula.classes import VerbClass
from verbclust_lab.ciaula.hierarchy import Hierarchy, ranked_row

MIN_VERBS = 3
# A verb is drawn to a class if it is this many times as frequent inside it as outside, and if
# chance would put so many of its instances there this seldom.
MIN_RATIO, CHANCE = 2, 0.05
# A class is judged by its commonest verbs, which are the ones that a list shows.
LEADING = 4


def drawn_verbs(tree: Hierarchy) -> sparse.csr_array:
    """Classes by verbs: whether the verb is drawn to the class."""
    counts, n = tree.verb_counts, len(tree.instances)
    inside, total = counts.data.astype(np.int64), tree.verb_totals[counts.indices]
    size = np.repeat(tree.size, tree.n_verbs)
    drawn = (inside > 1) & (inside * (n - size) >= MIN_RATIO * (total - inside) * size)
    drawn[drawn] = special.bdtrc(inside[drawn] - 1, total[drawn], size[drawn] / n) < CHANCE
    return sparse.csr_array((drawn, counts.indices, counts.indptr), counts.shape)


def verb_profiles(tree: Hierarchy) -> sparse.csr_array:
    """Verbs by pairs, and by pairs with their head words, in unit rows that stress the rare."""
    instances = tree.instances
    instance, pair, head = instances.rows.T.astype(np.int64)
    keys = np.concatenate([pair, (pair + len(instances.pairs) * head)[head > 0]])
    verbs = instances.verb_of[np.concatenate([instance, instance[head > 0]])]
    names, columns = np.unique(keys, return_inverse=True)
    shape = len(instances.verbs), len(names)
    rows = sparse.csr_array((np.ones(len(keys)), (verbs, columns)), shape)
    rarity = np.log1p(shape[0] / np.bincount(rows.indices))
    rows.data = np.sqrt(rows.data) * rarity[rows.indices]
    rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), np.diff(rows.indptr))
    return rows


@lru_cache(maxsize=2)
def ranked_classes(tree: Hierarchy) -> dict[int, list[int]]:
    """Give the classes that draw enough verbs, the best first, each with its leading verbs.

    The score is the mean cosine between the leading verbs' profiles, times their share of it.
    """
    profiles, scores, leaders = verb_profiles(tree), {}, {}
    for index in np.flatnonzero(drawn_verbs(tree).sum(axis=1) >= MIN_VERBS).tolist():
        verbs, counts = zip(*ranked_row(tree.verb_counts, index)[:LEADING], strict=True)
        leaders[index] = list(verbs)
        rows = profiles[leaders[index]]
        likeness = (rows @ rows.T).toarray()[np.triu_indices(len(verbs), 1)].mean()
        scores[index] = round(likeness * sum(counts) / tree.size[index], 9)
    return {index: leaders[index] for index in sorted(scores, key=lambda index: -scores[index])}


def best_classes(tree: Hierarchy, n: int, alpha: float, verb: int | None = None) -> list[int]:
    """Take classes by their score, or only those that a verb leads, and none that repeats another.

    A class repeats an earlier one if it lies in or around it, has its label, or has two of its
    first three verbs.
    """
    chosen: list[int] = []
    seen: set[object] = set()
    taken, typicality = np.zeros(len(tree), bool), tree.typicality(alpha)
    for index, leaders in ranked_classes(tree).items():
        if len(chosen) == n:
            break
        below = taken[index : tree.end[index]]
        if verb not in (None, *leaders) or not typicality[index] or below.any():
            continue
        first = sorted(set(leaders[:MIN_VERBS]) - {verb})
        marks = {VerbClass(tree, index, alpha).label, *combinations(first, 2)}
        if seen.isdisjoint(marks):
            chosen.append(index)
            seen |= marks
            below[:] = True
    return chosen
