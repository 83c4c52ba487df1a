"""The one partition that is nearest to the draws in expected variation of information.

With f(n) = n log n, that loss is, up to constants, the sum of f over the partition's clusters, less
twice the mean over draws of the sum of f over its overlaps with the draw's clusters (Wade and
Ghahramani 2018). Taking each cluster of each draw as a feature, those overlaps are the counts that
a Seating keeps, so the sampler's index serves with f in place of log-gamma.
"""

from __future__ import annotations

import math

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from verbclust_lab.constraints import Closure
from verbclust_lab.dpmm.rows import LogGamma, Rows, gain, grouped_rows
from verbclust_lab.dpmm.seating import (
    Seating,
    forbid_partners,
    measure_overlap,
    move,
    new_seating,
    reindex,
    summed_entries,
)
from verbclust_lab.jit import kernel

MAX_DRAWS = 1_000  # more are thinned evenly
CANDIDATES = 100  # draws that are scored as starting points
# Verbs times starting points that the search may spend, within these numbers of starts.
EFFORT, FEWEST_STARTS, MOST_STARTS = 2_000, 1, 8


@kernel
def _descend(rows: Rows, seating: Seating, draws: int) -> bool:
    """Move each group to its best cluster until none moves. Return whether any did."""
    moved, moving = False, True
    while moving:
        moving = False
        reindex(rows, seating)
        for group in range(len(seating.label)):
            measure_overlap(rows, seating, group)
            forbid_partners(rows, seating, group, -math.inf)
            own, size = seating.label[group], rows.size[group]
            alone = gain(rows.of_count, 0, size)
            best, most, staying = seating.opened[0], 0.0, 0.0
            for cluster in range(seating.opened[0]):
                if seating.overlap[cluster] != 0.0 or cluster == own:
                    held = seating.size[cluster] - size * (cluster == own)
                    saving = 2 * seating.overlap[cluster] / draws
                    saving -= gain(rows.of_count, held, size) - alone
                    seating.overlap[cluster] = 0.0
                    if cluster == own:
                        staying = saving
                    if saving > most:
                        best, most = cluster, saving
            if most > staying + 1e-9:
                move(rows, seating, group, best)
                moved = moving = True
    return moved


@kernel
def _overlaps(rows: Rows, seating: Seating) -> float:
    reindex(rows, seating)
    return summed_entries(rows, seating)


class _Search:
    def __init__(self, draws: np.ndarray, links: Closure) -> None:
        self.draws, self.links = len(draws), links
        verbs = draws.shape[1]
        offsets = np.concatenate([[0], np.cumsum(draws.max(axis=1) + 1)])
        self.memberships = sparse.csr_array(
            (
                np.ones(draws.size, np.int64),
                (draws + offsets[:-1, None]).T.ravel(),
                np.arange(verbs + 1) * len(draws),
            )
        )
        sizes = np.arange(verbs + 1.0)
        self.f = LogGamma(xlogy(sizes, sizes), 0.0, 1.0)
        self.rows = grouped_rows(self.memberships, links, self.f, self.f)

    def loss(self, labels: np.ndarray) -> float:
        seating = new_seating(self.rows, labels)
        overlaps = _overlaps(self.rows, seating)
        return round(self.f.table[seating.size].sum() - 2 * overlaps / self.draws, 7)

    def refined(self, labels: np.ndarray) -> np.ndarray:
        """Alternate moves of single groups with merges of whole clusters."""
        while True:
            seating = new_seating(self.rows, labels)
            _descend(self.rows, seating, self.draws)
            labels, clusters = seating.label, int(seating.opened[0])
            one, other = self.links.apart.nonzero()
            apart = sparse.csr_array(
                (np.ones(len(one), bool), (labels[one], labels[other])), shape=(clusters, clusters)
            )
            whole = Closure(labels[self.links.group], apart)
            rows = grouped_rows(self.memberships, whole, self.f, self.f)
            merged = new_seating(rows, np.arange(clusters))
            if not _descend(rows, merged, self.draws):
                return labels
            labels = merged.label[labels]


def nearest_partition(draws: np.ndarray, links: Closure) -> np.ndarray:
    """Label the verbs by local search from the best draws, of shape (draw, verb), and singletons.

    Every step keeps the links.
    """
    draws = _thinned(draws, MAX_DRAWS)
    search = _Search(draws, links)
    first_verbs = np.unique(links.group, return_index=True)[1]
    candidates = np.unique(_thinned(draws, CANDIDATES)[:, first_verbs], axis=0)
    count = min(max(EFFORT // draws.shape[1], FEWEST_STARTS), MOST_STARTS)
    starts = [*sorted(candidates, key=search.loss)[:count], np.arange(len(first_verbs))]
    return min(map(search.refined, starts), key=search.loss)[links.group]


def _thinned(draws: np.ndarray, most: int) -> np.ndarray:
    return draws[:: -(-len(draws) // most)]
