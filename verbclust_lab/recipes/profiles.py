"""Verbs as points on a sphere, where like verbs lie close whatever their frequency.

A verb's value for a feature is log(1 + its share / the usual share). Each family of features is
centred and scaled to a fixed length, and the whole is reduced by SVD. The table stays sparse
throughout: what smoothing and centring add is a mix of the same two vectors for every verb.

All arithmetic is in double precision. In single precision, processors differ by enough to change
the rounded rows, and with them the draws.
"""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from verbclust_lab.recipes.nearest import as_graph, nearest
from verbclust_lab.recipes.shares import row_shares

Tables = dict[str, sparse.csr_array]  # family -> counts

FAMILY_WEIGHTS = {"frame": 1.0, "type": 1.0, "head": 3.0, "form": 0.05}
# Shares are smoothed as if each verb had been seen this many more times, behaving as usual,
# or half as often as the median verb if that is less.
PSEUDO_COUNTS = 30.0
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
AGREEMENT_POWER = 0.7
# The search for axes may spend this many multiplications on rounds after its first two.
EFFORT, MOST_ROUNDS = 100_000_000, 4
# The witnesses are found among rough points, joined by those of any vectors at the length GUIDE.
ROUGH_DIMENSIONS, GUIDE = 40, 2.0


def dimensions(verbs: int) -> int:
    """The number of dimensions that a table of so many verbs is reduced to."""
    return min(verbs, MAX_DIMENSIONS, 4 + int(RANK * verbs**0.5))


def principal(points: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the leading singular values, and their axes as columns, less those that are zero."""
    squares, axes = np.linalg.eigh(points.T @ points)
    kept = np.flatnonzero(squares > 1e-12 * squares[-1])[::-1][:most]
    # The sign of an axis is arbitrary, and libraries differ in it. A fixed direction settles it.
    signs = np.sign(np.cos(np.arange(len(axes))) @ axes[:, kept])
    return np.sqrt(squares[kept]), axes[:, kept] * signs


class _Values(NamedTuple):
    """A family's values. A verb's floor is its value for a count of zero."""

    excess: sparse.csr_array  # over the floor
    squared: sparse.csr_array
    variance: sparse.csr_array  # by the delta method, for Poisson counts
    mix: np.ndarray  # each verb's floor, and 1


def _like(counts: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


class _Family:
    """One family's values: sparse rows, plus each verb's own mix of two vectors."""

    def __init__(self, counts: sparse.csr_array) -> None:
        totals = counts.sum(axis=1)
        self.smoothing = min(PSEUDO_COUNTS, np.median(totals[totals > 0]) / 2) if counts.nnz else 1
        self.usual = np.maximum(1 / np.maximum(totals, 1e-300) @ counts / len(totals), 1e-30)

    def values(self, counts: sparse.csr_array) -> _Values:
        totals = counts.sum(axis=1) + self.smoothing
        expected = np.repeat(totals + self.smoothing, np.diff(counts.indptr))
        expected *= self.usual[counts.indices]
        excess = np.log1p(counts.data / expected)
        return _Values(
            _like(counts, excess),
            _like(counts, excess**2),
            _like(counts, counts.data / (counts.data + expected) ** 2),
            np.column_stack([np.log1p(self.smoothing / totals), np.ones(len(totals))]),
        )

    def weigh(self, values: _Values, feature_weights: np.ndarray | float) -> None:
        self.scale = self.usual**FREQUENCY_POWER * feature_weights
        # Verbs count towards the centre by their squared distance from the plain mean. Otherwise
        # a class that fills most of the table would lie at the centre, and be left with its noise.
        self._centre(values, np.ones(len(values.mix)), 1.0)
        self._centre(values, self.squares(values), CENTRING)

    def _centre(self, values: _Values, weights: np.ndarray, share: float) -> None:
        mean = (weights @ values.excess + weights @ values.mix[:, 0]) / weights.sum()
        self.vectors = np.stack([self.scale, -share * mean * self.scale])

    def squares(self, values: _Values) -> np.ndarray:
        """Return each verb's squared distance from the centre."""
        excess, mix = values.excess, values.mix
        cross = 2 * (excess @ (self.vectors * self.scale).T) + mix @ (self.vectors @ self.vectors.T)
        squares = values.squared @ self.scale**2 + (cross * mix).sum(axis=1)
        return np.maximum(squares, 1e-12)


class _Scaled:
    """A family's centred rows, each of squared length ``weight``, as a matrix to multiply by."""

    def __init__(self, family: _Family, values: _Values, weight: float) -> None:
        factor = (np.diff(values.excess.indptr) > 0) / np.sqrt(family.squares(values))
        self._family, self._values = family, values
        self._factor = factor[:, None] * np.sqrt(weight)
        # By column, a product jumps about in the short array of verbs, which stays in the cache.
        self._excess = values.excess.tocsc()

    def times(self, axes: np.ndarray) -> np.ndarray:
        own = self._excess @ (self._family.scale[:, None] * axes)
        return self._factor * (own + self._values.mix @ (self._family.vectors @ axes))

    def transposed_times(self, points: np.ndarray) -> np.ndarray:
        points = self._factor * points
        own = self._family.scale[:, None] * (self._excess.T @ points)
        return own + self._family.vectors.T @ (self._values.mix.T @ points)

    def variance(self, axes: np.ndarray) -> np.ndarray:
        """The sampling variance of ``times(axes)``, summed over the axes."""
        reach = self._family.scale**2 * np.einsum("ij,ij->i", axes, axes)
        return self._factor[:, 0] ** 2 * (self._values.variance @ reach)


def _agreement(own: sparse.csr_array, neighbours: sparse.csr_array) -> np.ndarray:
    """Regress, feature by feature, the mean of each verb's neighbours on its own value."""
    verbs = own.shape[0]
    mean = own.sum(axis=0) / verbs
    products = (own * (neighbours @ own)).sum(axis=0)
    covariance = (products - mean * (neighbours.sum(axis=0) @ own)) / verbs
    variance = _like(own, own.data**2).sum(axis=0) / verbs - mean**2
    return np.clip(covariance / np.maximum(variance, 1e-12), LEAST_AGREEMENT, 1)


class Profiles:
    """A map from counts to points, fitted to a table.

    Attributes
    ----------
    parts
        Each family's part of the table's points. They add up to points of length 1.
    noise
        The expected squared distance by which another sample of a verb's uses would move it.
    """

    def __init__(self, tables: Tables, guide: np.ndarray | None = None) -> None:
        """``guide`` holds points from other evidence, which help to find the witnesses."""
        self._families = {name: _Family(counts) for name, counts in tables.items()}
        values = self._values(tables)
        for name, family in self._families.items():
            family.weigh(values[name], 1.0)
        verbs = next(iter(tables.values())).shape[0]
        rank, rng = dimensions(verbs), np.random.default_rng(0)
        start = rng.standard_normal((verbs, rank))
        rounds = min(MOST_ROUNDS, EFFORT // (rank * sum(t.nnz for t in tables.values()) + 1))
        witnesses = min(WITNESSES, verbs // 8)
        if witnesses >= 2:
            rough = self._fit_axes(self._scaled(values), start[:, :ROUGH_DIMENSIONS], 2 + rounds)
            start[:, : rough.shape[1]] = rough
            chosen = np.sort(rng.permutation(verbs)[:MAX_WITNESSED])
            if guide is not None:
                rough = np.hstack([normalize(rough), GUIDE * guide])
            found = nearest(normalize(rough[chosen]), witnesses)[0]
            graph = as_graph(found, np.ones(found.shape), len(found))
            neighbours = row_shares(graph + graph.T)
            for name, family in self._families.items():
                agreement = _agreement(values[name].excess[chosen], neighbours)
                family.weigh(values[name], agreement**AGREEMENT_POWER)
        scaled = self._scaled(values)
        lengths = np.linalg.norm(self._fit_axes(scaled, start, 2 + rounds), axis=1)
        self.parts: dict[str, np.ndarray] = _of_unit_sum(self.parts)
        variance = sum(rows.variance(self._axes[name]) for name, rows in scaled.items())
        self.noise = variance / np.maximum(lengths**2, 1e-30)

    def _values(self, tables: Tables) -> dict[str, _Values]:
        return {name: family.values(tables[name]) for name, family in self._families.items()}

    def _scaled(self, values: dict[str, _Values]) -> dict[str, _Scaled]:
        return {
            name: _Scaled(family, values[name], FAMILY_WEIGHTS[name])
            for name, family in self._families.items()
        }

    def _fit_axes(self, scaled: dict[str, _Scaled], points: np.ndarray, rounds: int) -> np.ndarray:
        """Subspace iteration from these points (Halko, Martinsson and Tropp 2011)."""
        for _ in range(rounds):
            basis = np.linalg.qr(points)[0]
            axes = {name: rows.transposed_times(basis) for name, rows in scaled.items()}
            parts = {name: rows.times(axes[name]) for name, rows in scaled.items()}
            points = reduce(np.add, parts.values())
        # Make the axes orthonormal, turn them to the principal ones, and stress those.
        squares, turn = np.linalg.eigh(basis.T @ points)
        kept = squares > 1e-12 * squares[-1]
        turn = turn[:, kept] / np.sqrt(squares[kept])
        strengths, principal_axes = principal(points @ turn, turn.shape[1])
        turn = turn @ principal_axes * strengths**STRESS
        self._axes = {name: own @ turn for name, own in axes.items()}
        self.parts = {name: own @ turn for name, own in parts.items()}
        return points @ turn

    def place(self, tables: Tables) -> dict[str, np.ndarray]:
        """Return the ``parts`` of other verbs that have the table's features."""
        scaled = self._scaled(self._values(tables))
        return _of_unit_sum({name: rows.times(self._axes[name]) for name, rows in scaled.items()})


def _of_unit_sum(parts: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    lengths = np.maximum(np.linalg.norm(sum(parts.values()), axis=1, keepdims=True), 1e-12)
    return {name: part / lengths for name, part in parts.items()}
