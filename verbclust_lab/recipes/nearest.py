"""Graphs of nearest neighbours."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

BLOCK_CELLS = 2_000_000  # of a table of similarities that is held at one time


def nearest(
    points: np.ndarray, count: int, among: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows most similar to each point, of ``among`` or the others, and how similar.

    Points have length 1, or are zero. Their neighbours come in order of row.
    """
    if not count:
        return np.empty((len(points), 0), np.int32), np.empty((len(points), 0))

    def on_sphere(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([rows, ~rows.any(axis=1)])

    search = NearestNeighbors(n_neighbors=count, algorithm="brute")
    search.fit(on_sphere(points if among is None else among))
    distances, found = search.kneighbors(None if among is None else on_sphere(points))
    order = found.argsort(axis=1)
    similarity = 1 - np.take_along_axis(distances, order, axis=1) ** 2 / 2
    return np.take_along_axis(found, order, axis=1).astype(np.int32), similarity


def as_graph(neighbours: np.ndarray, weights: np.ndarray, verbs: int) -> sparse.csr_array:
    """Put each row's weights in the columns of its neighbours."""
    kept = weights > 0
    starts = np.append(0, kept.sum(axis=1).cumsum()).astype(np.int32)
    return sparse.csr_array((weights[kept], neighbours[kept], starts), shape=(len(weights), verbs))
