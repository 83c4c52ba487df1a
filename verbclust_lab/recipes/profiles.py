"""Counts as points, where like verbs lie close whatever their frequency.

A verb's value for a feature is the root of its share, over the fourth root of the usual share. So
frequent features count for more, but far less than in proportion. Each row loses its part along
the table's centre, which is largest in the commonest verbs whatever their class. The rest is scaled
to length 1 and reduced by SVD. The table stays sparse throughout.
"""

from __future__ import annotations

import math

import numpy as np
from scipy import sparse

from verbclust_lab.jit import kernel
from verbclust_lab.recipes.evidence import row_shares

FREQUENCY_POWER = 0.25
# SVD keeps this many dimensions for each square root of the number of verbs, up to a limit.
RANK, MAX_DIMENSIONS = 2.5, 64
# Broad patterns are stressed over faint ones by this power of their singular values. Otherwise
# noise would cut up a large class of rare verbs.
STRESS = 0.5
# The search for axes visits this many counts in all, within these numbers of rounds.
EFFORT, FEWEST_ROUNDS, MOST_ROUNDS = 4_000_000, 3, 10


def dimensions(verbs: int) -> int:
    """The number of dimensions that a table of so many verbs is reduced to."""
    return min(math.ceil(RANK * verbs**0.5), MAX_DIMENSIONS, verbs)


@kernel
def _project(
    starts: np.ndarray, columns: np.ndarray, counts: np.ndarray, axes: np.ndarray
) -> np.ndarray:
    """Multiply the roots of the rows' shares by the axes, several times as fast as SciPy."""
    points = np.zeros((len(starts) - 1, axes.shape[1]))
    for verb in range(len(points)):
        point, total = points[verb], counts[starts[verb] : starts[verb + 1]].sum()
        for at in range(starts[verb], starts[verb + 1]):
            if counts[at] != 0:
                root, axis = math.sqrt(counts[at] / total), axes[columns[at]]
                for dimension in range(len(point)):
                    point[dimension] += root * axis[dimension]
    return points


class Profiles:
    """A map from counts to points, fitted to a table."""

    def __init__(self, counts: sparse.csr_array) -> None:
        values = row_shares(counts)
        self._scale = np.maximum(values.mean(axis=0), 1e-30) ** -FREQUENCY_POWER
        values.data = np.sqrt(values.data) * self._scale[values.indices]
        squares = values.power(2).sum(axis=1)

        def distances_from(centre: np.ndarray) -> np.ndarray:
            return np.sqrt((squares - (values @ centre) ** 2).clip(1e-12))

        # With verbs weighted by their distance from the plain mean, the centre of two classes is
        # halfway between them. Otherwise one that fills most of the table would have no direction.
        plain = _direction(values.sum(axis=0))
        self._centre = _direction(distances_from(plain) @ values)
        distances = distances_from(self._centre)
        self._axes, spreads = _axes(values, self._centre, (distances > 1e-6) / distances)
        self._unweighted = self._weighted(np.ones(len(plain)))
        # Verbs that vary in few ways have few directions to lie in, so their distance must count
        # too. A constant last coordinate turns it into an angle, and is too low to join opposites.
        ways = max(spreads.sum() ** 2 / (spreads @ spreads or 1), 1.5)
        lengths = np.linalg.norm(_place(counts, self._unweighted), axis=1)
        self._height = np.median(lengths) / ways

    def _weighted(self, roots: np.ndarray) -> np.ndarray:
        """Return the axes for raw counts, with each column's values multiplied by its root."""
        centre = _direction(roots * self._centre)
        axes = self._axes - np.outer(centre, centre @ self._axes)
        return np.ascontiguousarray(axes * (roots * self._scale)[:, None])

    def place(self, counts: sparse.csr_array, weights: np.ndarray | None = None) -> np.ndarray:
        """Return a point for each row, or zeros for an empty one. ``weights`` are by column."""
        axes, height = self._unweighted, self._height
        if weights is not None:
            axes = self._weighted(np.sqrt(weights))
            height *= np.sqrt(weights @ self._centre**2)
        return np.column_stack([_place(counts, axes), height * (counts.sum(axis=1) > 0)])


def _direction(values: np.ndarray) -> np.ndarray:
    return values / (np.linalg.norm(values) or 1)


def _place(counts: sparse.csr_array, axes: np.ndarray) -> np.ndarray:
    starts, columns = (np.asarray(part, np.uint32) for part in (counts.indptr, counts.indices))
    return _project(starts, columns, counts.data, axes)


def _axes(
    values: sparse.csr_array, centre: np.ndarray, factors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The stressed principal axes of ``factors * values`` across the centre, and their spreads.

    They are found by subspace iteration (Halko, Martinsson and Tropp 2011).
    """
    # By column, a product jumps about in the short array of verbs, which stays in the cache.
    rows, verbs = (sparse.diags_array(factors) @ values).tocsc(), len(factors)
    # The dimensions to spare make the kept ones accurate.
    points = np.random.default_rng(0).standard_normal((verbs, min(verbs, MAX_DIMENSIONS)))
    for _ in range(np.clip(EFFORT // (rows.nnz + 1), FEWEST_ROUNDS, MOST_ROUNDS)):
        basis = np.linalg.qr(points)[0]
        axes = rows.T @ basis
        axes -= np.outer(centre, centre @ axes)
        points = rows @ axes
    squares, turn = np.linalg.eigh(basis.T @ points)
    kept = np.flatnonzero(squares > 1e-6 * max(squares[-1], 1))[-dimensions(verbs) :]
    return axes @ (turn[:, kept] * squares[kept] ** (STRESS / 2 - 0.5)), squares[kept]
