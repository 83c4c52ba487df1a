"""Counts as points, where like verbs lie close whatever their frequency.

A verb's value for a feature is log(1 + its share / the usual share). Each family of features is
centred and scaled to a fixed length, and the whole is reduced by SVD. The table stays sparse
throughout, since centring takes the same vector from every verb.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from verbclust_lab.jit import kernel

# Frequent features count for more, but far less than in proportion.
FREQUENCY_POWER = 0.25
# SVD keeps this many dimensions for each square root of the number of verbs, up to a limit.
RANK, MAX_DIMENSIONS = 2.5, 64
STRESS = 0.5  # broad patterns are stressed over faint ones by this power of their singular values
# The search for axes visits this many counts in all, within these numbers of rounds.
EFFORT, FEWEST_ROUNDS, MOST_ROUNDS = 4_000_000, 3, 10


def dimensions(verbs: int) -> int:
    """The number of dimensions that a table of so many verbs is reduced to."""
    return min(math.ceil(RANK * verbs**0.5), MAX_DIMENSIONS, verbs)


def principal(points: np.ndarray, most: int) -> np.ndarray:
    """Return the leading axes as columns, less those along which nothing varies."""
    squares, axes = np.linalg.eigh(points.T @ points)
    return axes[:, np.flatnonzero(squares > 1e-12 * squares.max(initial=1))[::-1][:most]]


class _Columns(NamedTuple):
    family: np.ndarray
    rarity: np.ndarray  # one over the usual share
    scale: np.ndarray
    centre: np.ndarray


@kernel
def _values(
    starts: np.ndarray, columns: np.ndarray, counts: np.ndarray, of: _Columns, families: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return a value for each count, and by verb and family one over the length once centred.

    The values are already multiplied by that. It is 0 where the verb has no counts.
    """
    values, factors = np.zeros(len(counts)), np.zeros((len(starts) - 1, families))
    of_centre = np.zeros(families)
    for column in range(len(of.centre)):
        of_centre[of.family[column]] += of.centre[column] ** 2
    for verb in range(len(factors)):
        totals, squares = np.zeros(families), of_centre.copy()
        for at in range(starts[verb], starts[verb + 1]):
            totals[of.family[columns[at]]] += counts[at]
        for at in range(starts[verb], starts[verb + 1]):
            if counts[at]:
                column = columns[at]
                share = counts[at] / totals[of.family[column]]
                values[at] = math.log(1 + share * of.rarity[column]) * of.scale[column]
                squares[of.family[column]] += values[at] * (values[at] - 2 * of.centre[column])
        for family in range(families):
            if totals[family] and squares[family] > 1e-12:
                factors[verb, family] = 1 / math.sqrt(squares[family])
        for at in range(starts[verb], starts[verb + 1]):
            values[at] *= factors[verb, of.family[columns[at]]]
    return values, factors


@kernel
def _project(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, axes: np.ndarray
) -> np.ndarray:
    """Multiply sparse rows by the axes, in single precision, several times as fast as SciPy."""
    points = np.zeros((len(starts) - 1, axes.shape[1]), np.float32)
    for verb in range(len(points)):
        point = points[verb]
        for at in range(starts[verb], starts[verb + 1]):
            if values[at] != 0:
                value, axis = np.float32(values[at]), axes[columns[at]]
                for dimension in range(len(point)):
                    point[dimension] += value * axis[dimension]
    return points


class Profiles:
    """A map from counts to points, fitted to a table.

    ``family`` numbers each column's family, and ``say`` gives each family's squared length.
    """

    def __init__(self, counts: sparse.csr_array, family: np.ndarray, say: np.ndarray) -> None:
        verbs, cells = counts.shape[0], counts.tocoo()
        self._in_family = np.equal.outer(np.arange(len(say)), family)
        shares = cells.data / (counts @ self._in_family.T)[cells.row, family[cells.col]]
        usual = np.maximum(np.bincount(cells.col, shares, len(family)) / verbs, 1e-30)
        scale = usual**FREQUENCY_POWER
        logs = np.log1p(shares / usual[cells.col])
        weights = np.ones((verbs, len(say)))
        # The second time, verbs count towards the centre by their squared distance from the first.
        # Otherwise a class that fills most of the table would lie there, and have no direction.
        for _ in range(2):
            summed = np.bincount(
                cells.col, logs * weights[cells.row, family[cells.col]], len(family)
            )
            mean = scale * summed / weights.sum(axis=0)[family]
            self._columns = _Columns(family, 1 / usual, scale, mean)
            self._centres = self._in_family * self._columns.centre
            factors = self._rows(counts)[1]
            weights = np.divide(1, factors**2, out=np.full_like(factors, 1e-12), where=factors > 0)
        axes = self._fitted_axes(counts, np.sqrt(say)[family, None])
        self._axes, self._placed_centres = (
            np.ascontiguousarray(axes, np.float32),
            self._centres @ axes,
        )

    def _rows(self, counts: sparse.csr_array) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
        """The centred rows are a sparse matrix, given by its parts, less ``factors @ centres``."""
        starts, columns = (np.asarray(part, np.uint32) for part in (counts.indptr, counts.indices))
        values, factors = _values(starts, columns, counts.data, self._columns, len(self._centres))
        return (starts, columns, values), factors

    def _fitted_axes(self, counts: sparse.csr_array, lengths: np.ndarray) -> np.ndarray:
        """Subspace iteration (Halko, Martinsson and Tropp 2011)."""
        parts, factors = self._rows(counts)
        # By column, a product jumps about in the short array of verbs, which stays in the cache.
        values, verbs = sparse.csr_array(parts[::-1], shape=counts.shape).tocsc(), len(factors)
        points = np.random.default_rng(0).standard_normal((verbs, dimensions(verbs)))
        for _ in range(np.clip(EFFORT // (counts.nnz + 1), FEWEST_ROUNDS, MOST_ROUNDS)):
            basis = np.linalg.qr(points)[0]
            axes = lengths**2 * (values.T @ basis - self._centres.T @ (factors.T @ basis))
            points = values @ axes - factors @ (self._centres @ axes)
        squares, turn = np.linalg.eigh(basis.T @ points)
        kept = squares > 1e-12 * max(squares[-1], 1)
        return axes @ (turn[:, kept] * squares[kept] ** (STRESS / 2 - 0.5))

    def place(self, counts: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
        """Return a point for each row, with the say of each family multiplied by its weight."""
        (starts, columns, values), factors = self._rows(counts)
        if np.any(weights != 1):
            values *= np.sqrt(weights)[self._columns.family[columns]]
        own = _project(starts, columns, values, self._axes)
        return own - (factors * np.sqrt(weights)) @ self._placed_centres
