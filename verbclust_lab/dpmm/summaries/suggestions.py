"""The pairs most worth asking about (after Vlachos, Ghahramani and Briscoe 2010)."""

from __future__ import annotations

import numpy as np

from verbclust_lab.constraints import Closure
from verbclust_lab.dpmm.summaries.linkage import compact, link_counts

POOL = 3_000  # the least certain pairs, from which a batch is chosen
PARTNERS = 12  # pairs that each verb may enter for the pool
BLOCK = 256  # verbs whose link counts are held at once
MAX_DRAWS = 100  # read when ranking the pool
# The draws are too sure: about this share of the pairs that they put together do not belong so.
OVERCONFIDENCE = 0.1
# Added to an answer's variance, so that what a few draws happen to share is not taken for a rule.
CHANCE = 0.02


def least_certain(draws: np.ndarray, links: Closure, wanted: int) -> np.ndarray:
    """Return open pairs, of shape (pair, 2), from the nearest to an even chance outward."""
    total, verbs = draws.shape
    draws, partners = compact(draws), min(max(PARTNERS, wanted), verbs)
    even = round(total / (1 - OVERCONFIDENCE) + 0.5)
    linked = (np.bincount(links.group) > 1) | (np.diff(links.apart.indptr) > 0)
    locked = np.isin(links.group, links.locked)
    pool = np.empty((0, 3), np.int64)
    for start in range(0, verbs, BLOCK):
        rows = np.arange(start, min(start + BLOCK, verbs))
        distance = np.abs(2 * link_counts(draws, rows, slice(start, None)) - even)
        distance[np.tril_indices(len(rows))] = distance[:, locked[start:]] = even + 1
        for row in rows[linked[links.group[rows]] | locked[rows]]:
            distance[row - start, links.decided(row)[start:]] = even + 1
        kept = min(partners, distance.shape[1])
        # The column breaks ties, so that the choice does not depend on the processor's sort.
        keys = distance * np.int64(verbs) + np.arange(start, verbs)
        nearest, columns = np.divmod(np.partition(keys, kept - 1, axis=1)[:, :kept], verbs)
        found = np.column_stack([nearest.ravel(), rows.repeat(kept), columns.ravel()])
        pool = np.concatenate([pool, found[found[:, 0] <= even]])
        pool = pool[np.lexsort(pool.T[::-1])[: max(POOL, wanted)]]
    return pool[:, 1:]


def shared_pairs(draws: np.ndarray) -> np.ndarray:
    """For each two draws, count the pairs of verbs that are together in both."""
    total, verbs = draws.shape
    shared, places = np.empty((total, total)), np.arange(verbs, dtype=np.int32)
    for one in range(total):
        cells = np.sort(draws[one].astype(np.uint32) << 16 | draws[: one + 1], axis=1)
        # Each verb makes a pair with those before it in its run of equal cells.
        starts = np.maximum.accumulate(places[1:] * (cells[:, 1:] != cells[:, :-1]), axis=1)
        shared[one, : one + 1] = shared[: one + 1, one] = (places[1:] - starts).sum(axis=1)
    return shared


def suggest_pairs(draws: np.ndarray, links: Closure, wanted: int) -> list[tuple[int, int]]:
    """Choose pairs of rows that the links leave open, given draws of shape (draw, verb).

    Each is the pair whose answer explains most of the variance, over the draws, of all pairs, once
    what the earlier answers explain is taken out. A batch therefore does not ask one question in
    several forms.
    """
    pool = least_certain(draws, links, wanted)
    draws = compact(draws[:: -(-len(draws) // MAX_DRAWS)])
    total, shared = len(draws), shared_pairs(draws)
    together = draws[:, pool[:, 0]] == draws[:, pool[:, 1]]
    answers = (together - together.mean(axis=0)) / np.sqrt(total)
    # Asking about verbs that sit together may also expose an intruder, unless links vouch for them.
    unvouched = 1.0 / np.bincount(links.group)[links.group]
    chosen: list[int] = []
    for _ in range(min(wanted, len(pool))):
        variance = (answers**2).sum(axis=0) + CHANCE
        settled = (answers * (shared @ answers)).sum(axis=0) / (total * variance)
        settled += OVERCONFIDENCE * together.mean(axis=0) * unvouched[pool].sum(axis=1)
        settled[chosen] = -1
        # Rounded, so that the choice between equals does not depend on the processor.
        chosen.append(int(settled.round(7).argmax()))
        told = answers[:, chosen[-1]] / np.linalg.norm(answers[:, chosen[-1]]).clip(1e-6)
        answers -= np.outer(told, told @ answers)
        unvouched[np.isin(links.group, links.group[pool[chosen[-1]]])] /= 2
    return [(int(a), int(b)) for a, b in pool[chosen]]
