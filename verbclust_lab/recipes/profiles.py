"""Counts as points, where like verbs lie close whatever their frequency.

A verb's value for a feature is the root of its share, over the fourth root of the usual share. So
frequent features count for more, but far less than in proportion. The rows are centred, scaled to
length 1 and reduced by SVD. The table stays sparse throughout, since centring takes the same
vector from every verb.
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
STRESS = 0.25
# The search for axes visits this many counts in all, within these numbers of rounds.
EFFORT, FEWEST_ROUNDS, MOST_ROUNDS = 4_000_000, 3, 10


def dimensions(verbs: int) -> int:
    """The number of dimensions that a table of so many verbs is reduced to."""
    return min(math.ceil(RANK * verbs**0.5), MAX_DIMENSIONS, verbs)


@kernel
def _project(
    starts: np.ndarray, columns: np.ndarray, counts: np.ndarray, axes: np.ndarray
) -> np.ndarray:
    """Multiply the roots of sparse counts by the axes, several times as fast as SciPy."""
    points = np.zeros((len(starts) - 1, axes.shape[1]))
    for verb in range(len(points)):
        point = points[verb]
        for at in range(starts[verb], starts[verb + 1]):
            if counts[at] != 0:
                root, axis = math.sqrt(counts[at]), axes[columns[at]]
                for dimension in range(len(point)):
                    point[dimension] += root * axis[dimension]
    return points


class Profiles:
    """A map from counts to points, fitted to a table."""

    def __init__(self, counts: sparse.csr_array) -> None:
        values = row_shares(counts)
        scale = np.maximum(values.mean(axis=0), 1e-30) ** -FREQUENCY_POWER
        values.data = np.sqrt(values.data) * scale[values.indices]
        squares, seen = values.power(2).sum(axis=1), np.diff(counts.indptr) > 0

        def squared_distances(centre: np.ndarray) -> np.ndarray:
            return (squares - 2 * (values @ centre) + centre @ centre).clip(1e-12)

        # Verbs count towards the centre by their squared distance from the plain mean. Otherwise a
        # class that fills most of the table would lie there, and have no direction.
        weights = squared_distances(values.mean(axis=0)) * seen + 1e-30
        centre = weights @ values / weights.sum()
        distances = squared_distances(centre)
        axes = _axes(values, centre, (seen & (distances > 1e-12)) / np.sqrt(distances))
        self._centre = centre / scale
        self._axes = np.ascontiguousarray(axes * scale[:, None])
        self._placed_centre = self._centre @ self._axes

    def place(self, counts: sparse.csr_array, weights: np.ndarray | None = None) -> np.ndarray:
        """Return a point for each row, or zeros for an empty one. ``weights`` are by column."""
        axes, centre = self._axes, self._placed_centre
        if weights is not None:
            axes = axes * np.sqrt(weights)[:, None]
            centre = self._centre @ axes
        starts, columns = (np.asarray(part, np.uint32) for part in (counts.indptr, counts.indices))
        roots = np.sqrt(counts.sum(axis=1))[:, None]
        return _project(starts, columns, counts.data, axes) - roots * centre


def _axes(values: sparse.csr_array, centre: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """The stressed principal axes of ``factors * (values - centre)``.

    They are found by subspace iteration (Halko, Martinsson and Tropp 2011).
    """
    # By column, a product jumps about in the short array of verbs, which stays in the cache.
    rows, verbs = (sparse.diags_array(factors) @ values).tocsc(), len(factors)
    # The dimensions to spare make the kept ones accurate.
    points = np.random.default_rng(0).standard_normal((verbs, min(verbs, MAX_DIMENSIONS)))
    for _ in range(np.clip(EFFORT // (rows.nnz + 1), FEWEST_ROUNDS, MOST_ROUNDS)):
        basis = np.linalg.qr(points)[0]
        axes = rows.T @ basis - np.outer(centre, factors @ basis)
        points = rows @ axes - np.outer(factors, centre @ axes)
    squares, turn = np.linalg.eigh(basis.T @ points)
    kept = np.flatnonzero(squares > 1e-6 * max(squares[-1], 1))[-dimensions(verbs) :]
    return axes @ (turn[:, kept] * squares[kept] ** (STRESS / 2 - 0.5))
