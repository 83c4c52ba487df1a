"""The pairs most worth asking about (Vlachos, Ghahramani and Briscoe 2010)."""

from __future__ import annotations

import numpy as np
from scipy.special import entr

from verbclust_lab.constraints import Closure
from verbclust_lab.dpmm.linkage import compact, link_counts

POOL = 2_000  # the least certain pairs, from which a batch is chosen
PARTNERS = 8  # pairs that each verb may enter for the pool
BLOCK = 256  # verbs whose link counts are held at once
MAX_DRAWS = 1_000  # read when ranking within a batch
# The batch forgets its earlier answers once they leave fewer draws than this to a combination.
FEWEST_DRAWS = 8


def _least_certain(draws: np.ndarray, links: Closure, wanted: int) -> np.ndarray:
    """Return open pairs, of shape (pair, 2), from the nearest to one half outward."""
    total, verbs = draws.shape
    partners = min(max(PARTNERS, wanted), verbs)
    linked = (np.bincount(links.group) > 1) | (np.diff(links.apart.indptr) > 0)
    pool = np.empty((0, 3), np.int64)
    for start in range(0, verbs, BLOCK):
        rows = np.arange(start, min(start + BLOCK, verbs))
        distance = np.abs(2 * link_counts(draws, rows, slice(start, None)) - total)
        distance[np.tril_indices(len(rows))] = total + 1
        for row in rows[linked[links.group[rows]]]:
            distance[row - start, links.decided(row)[start:]] = total + 1
        kept = min(partners, distance.shape[1])
        # The column breaks ties, so that the choice does not depend on the processor's sort.
        keys = distance * np.int64(verbs) + np.arange(start, verbs)
        nearest, columns = np.divmod(np.partition(keys, kept - 1, axis=1)[:, :kept], verbs)
        found = np.column_stack([nearest.ravel(), rows.repeat(kept), columns.ravel()])
        pool = np.concatenate([pool, found[found[:, 0] <= total]])
        pool = pool[np.lexsort(pool.T[::-1])[: max(POOL, wanted)]]
    return pool[:, 1:]


def suggest_pairs(draws: np.ndarray, links: Closure, wanted: int) -> list[tuple[int, int]]:
    """Choose pairs of rows that the links leave open, given draws of shape (draw, verb).

    The first is the pair whose share of draws is nearest one half. Each later one is the least
    certain once the earlier ones are answered, on average over their answers: an answer drops the
    draws that contradict it. A batch therefore does not ask one question in several forms.
    """
    pool = _least_certain(compact(draws), links, wanted)
    thinned = draws[:: -(-len(draws) // MAX_DRAWS)]
    together = thinned[:, pool[:, 0]] == thinned[:, pool[:, 1]]
    answers = np.zeros(len(thinned), np.int64)
    asked = np.zeros(draws.shape[1])
    chosen: list[int] = []
    for _ in range(min(wanted, len(pool))):
        doubt = np.zeros(len(pool))
        for combination in np.unique(answers) if chosen else ():
            share = together[answers == combination].mean(axis=0)
            doubt += (entr(share) + entr(1 - share)) * np.mean(answers == combination)
        # Between pairs of nearly equal doubt, prefer verbs that the batch has not named.
        doubt = doubt.round(9) * 0.9 ** asked[pool].sum(axis=1)
        doubt[chosen] = -1
        chosen.append(int(doubt.argmax()))
        asked[pool[chosen[-1]]] += 1
        if (len(np.unique(answers)) * 2) * FEWEST_DRAWS > len(thinned):
            answers[:] = 0
        answers = 2 * answers + together[:, chosen[-1]]
    return [(int(a), int(b)) for a, b in pool[chosen]]
