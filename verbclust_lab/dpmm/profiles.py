"""Verbs as points on a sphere, where like verbs lie close whatever their frequency.

A verb's value for a feature is log(1 + its share / the usual share). Each family of features is
centred and scaled to a fixed length, and the whole is reduced by SVD. The table stays sparse
throughout: what smoothing and centring add is a mix of the same two vectors for every verb.

All arithmetic is in double precision. In single precision, processors differ by enough to change
the rounded rows, and with them the draws.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from verbclust_lab.dpmm.shares import row_shares

Tables = dict[str, sparse.csr_array]  # family -> counts

FAMILY_WEIGHTS = {"frame": 1.0, "type": 1.0, "head": 5.0, "form": 0.05}
# Shares are smoothed as if each verb had been seen this many more times, behaving as usual,
# or half as often as the median verb if that is less.
PSEUDO_COUNTS = 40.0
# Frequent features count for more, but far less than in proportion.
FREQUENCY_POWER = 0.2
# Some of the mean is left in, so that verbs which hardly differ still point the same way.
CENTRING = 0.85
# Broad patterns are stressed over faint ones by this power of their singular values.
STRESS = 0.25
# SVD keeps this many dimensions for each square root of the number of verbs, up to a limit.
RANK, MAX_DIMENSIONS = 2.5, 100
# Features are weighted by how well they agree among each verb's few nearest neighbours (after the
# Laplacian score of He, Cai and Niyogi 2005), measured on at most this many verbs.
WITNESSES, MAX_WITNESSED, LEAST_AGREEMENT = 7, 3_000, 0.05
BLOCK_CELLS = 4_000_000


def unit(points: np.ndarray) -> np.ndarray:
    """Scale each row to length 1. A row of zeros stays so."""
    return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)


def nearest(points: np.ndarray, count: int, among: np.ndarray | None = None) -> np.ndarray:
    """Return the rows most similar to each point, in order of row: of ``among``, or the others."""
    found = np.empty((len(points), count), np.int32)
    targets = points if among is None else among
    step = max(1, BLOCK_CELLS // len(targets))
    for start in range(0, len(points), step):
        distance = -points[start : start + step] @ targets.T
        if among is None:
            np.fill_diagonal(distance[:, start:], np.inf)
        found[start : start + step] = np.argpartition(distance, count - 1, axis=1)[:, :count]
    return np.sort(found, axis=1)


def as_graph(neighbours: np.ndarray, weights: np.ndarray, verbs: int) -> sparse.csr_array:
    """Put each row's weights in the columns of its neighbours."""
    rows, at = np.nonzero(weights)
    return sparse.csr_array(
        (weights[rows, at].astype(float), (rows, neighbours[rows, at])), shape=(len(weights), verbs)
    )


class _Family:
    """One family's values: sparse rows, plus each verb's own mix of two vectors."""

    def __init__(self, counts: sparse.csr_array, weight: float) -> None:
        self.weight = weight
        totals = counts.sum(axis=1)
        self.smoothing = min(PSEUDO_COUNTS, np.median(totals[totals > 0]) / 2) if counts.nnz else 1
        self.usual = np.maximum(row_shares(counts).mean(axis=0), 1e-30)
        self.weigh(counts, np.ones(counts.shape[1]))

    def weigh(self, counts: sparse.csr_array, feature_weights: np.ndarray) -> None:
        self.scale = self.usual**FREQUENCY_POWER * feature_weights
        excess, floor = self.values(counts)
        centre = CENTRING * (excess.mean(axis=0) + floor.mean() * self.scale)
        self.vectors = np.stack([self.scale, -centre])

    def values(self, counts: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
        """Return each verb's values less its floor, and that floor: the value of a zero count."""
        totals = counts.sum(axis=1) + self.smoothing
        expected = np.repeat(totals + self.smoothing, np.diff(counts.indptr))
        expected *= self.usual[counts.indices]
        excess = counts.copy()
        excess.data = np.log1p(counts.data / expected) * self.scale[counts.indices]
        return excess, np.log1p(self.smoothing / totals)

    def scaled(self, counts: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
        """Return the sparse rows and the mixes, with each verb's squared length the weight."""
        excess, floor = self.values(counts)
        mix = np.column_stack([floor, np.ones(len(floor))])
        cross = 2 * (excess @ self.vectors.T) + mix @ (self.vectors @ self.vectors.T)
        squares = excess.power(2).sum(axis=1) + (cross * mix).sum(axis=1)
        filled = np.diff(excess.indptr)
        factor = np.sqrt(self.weight / np.maximum(squares, 1e-30)) * (filled > 0)
        excess.data *= np.repeat(factor, filled)
        return excess, mix * factor[:, None]

    def agreement(self, counts: sparse.csr_array, neighbours: sparse.csr_array) -> np.ndarray:
        """Regress, feature by feature, the mean of each verb's neighbours on its own value."""
        own = self.values(counts)[0]
        around, mean = neighbours @ own, own.mean(axis=0)
        covariance = (own * around).mean(axis=0) - mean * around.mean(axis=0)
        variance = own.power(2).mean(axis=0) - mean**2
        return np.clip(covariance / np.maximum(variance, 1e-12), LEAST_AGREEMENT, 1)


class Profiles:
    """A map from counts to points, fitted to a table."""

    def __init__(self, tables: Tables) -> None:
        self._families = {name: _Family(tables[name], FAMILY_WEIGHTS[name]) for name in tables}
        verbs = next(iter(tables.values())).shape[0]
        witnesses = min(WITNESSES, verbs // 8)
        if witnesses >= 2:
            chosen = np.sort(np.random.default_rng(0).permutation(verbs)[:MAX_WITNESSED])
            sample = {name: counts[chosen] for name, counts in tables.items()}
            self._fit_axes(sample)
            found = nearest(self.points(sample), witnesses)
            graph = as_graph(found, np.ones(found.shape), len(found))
            neighbours = row_shares(graph + graph.T)
            for name, family in self._families.items():
                family.weigh(tables[name], np.sqrt(family.agreement(sample[name], neighbours)))
        self._fit_axes(tables)

    def _fit_axes(self, tables: Tables) -> None:
        parts = [family.scaled(tables[name])[0] for name, family in self._families.items()]
        stacked = sparse.hstack(parts, format="csr")
        dimensions = min(*stacked.shape, MAX_DIMENSIONS, 4 + int(RANK * stacked.shape[0] ** 0.5))
        axes = randomized_svd(stacked, dimensions, n_iter=3, random_state=0)[2].T
        ends = np.cumsum([part.shape[1] for part in parts])
        self._axes = [np.ascontiguousarray(own) for own in np.split(axes, ends[:-1])]
        _, strengths, turn = np.linalg.svd(self._projected(tables), full_matrices=False)
        self._stress = turn.T * strengths**STRESS

    def _projected(self, tables: Tables) -> np.ndarray:
        parts = []
        for (name, family), axes in zip(self._families.items(), self._axes, strict=True):
            rows, mix = family.scaled(tables[name])
            parts.append(rows @ axes + mix @ (family.vectors @ axes))
        return np.sum(parts, axis=0)

    def points(self, tables: Tables) -> np.ndarray:
        """Place verbs that have the table's features. Dot products are their similarities."""
        return unit(self._projected(tables) @ self._stress)
