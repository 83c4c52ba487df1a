"""From points to the rows of the mixture: each verb is described by the verbs it is most like.

One neighbour graph makes the mixture far too sure of itself, because it hides how easily the
neighbours could have been others. So there are several views. Each moves the verbs by their
sampling error, reweights the dimensions and takes its own size of neighbourhood, and every chain
passes through them all. A rare verb's neighbours change from view to view; a frequent verb's
hardly do.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.dpmm.nearest import BLOCK_CELLS, as_graph, islands, nearest
from verbclust_lab.dpmm.profiles import principal
from verbclust_lab.dpmm.shares import row_shares

VIEWS = 13
CANDIDATES = 48  # the verbs among which a view finds each verb's neighbours
NEIGHBOURS, NEIGHBOURS_SPREAD = 16, 0.4  # the views range over NEIGHBOURS * exp(+-spread)
SHAKEN_DIMENSIONS = 24  # the views differ in so many leading dimensions
DIMENSION_SHAPE = 5.0  # of the Gamma weights on those; less makes the views differ more
# Uses of a verb come in bursts, by text and author, and the points were fitted to this very
# sample. So each count is taken for this share of an independent observation.
INDEPENDENCE = 1 / 3
# A neighbourhood widens by this much for each unit of the verb's noise.
WIDENING = 0.25
SELF = 2.0
ISLAND_COLUMNS = 8


def _weights(similarity: np.ndarray, neighbours: int, widening: np.ndarray | float) -> np.ndarray:
    """Fall linearly from 1, for the nearest verb, to 0 at the edge of the neighbourhood.

    The edge is never below zero similarity, which keeps small classes apart in a small table.
    """
    edge = np.zeros(len(similarity))
    if neighbours < similarity.shape[1]:
        edge = np.maximum(-np.partition(-similarity, neighbours, axis=1)[:, neighbours], 0)
    # The last term keeps exact ties inside the neighbourhood.
    weights = np.maximum(similarity - (edge - widening - 1e-3)[:, None], 0)
    return weights / np.maximum(weights.max(axis=1, keepdims=True, initial=0), 1e-12)


def _products(points: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """The dot product of each point with each of its candidates."""
    blocks = 1 + 32 * candidates.size * points.shape[1] // BLOCK_CELLS
    pairs = zip(np.array_split(points, blocks), np.array_split(candidates, blocks), strict=True)
    return np.concatenate([(points[others] @ own[:, :, None])[:, :, 0] for own, others in pairs])


def _shared_columns(first: np.ndarray) -> sparse.csr_array:
    """Spread each verb's column evenly over those of its island's first few members."""
    verbs = len(first)
    members = as_graph(first.astype(np.int32)[:, None], np.ones((verbs, 1)), verbs)
    leading = pd.Series(first).groupby(first).cumcount().to_numpy() < ISLAND_COLUMNS
    return row_shares(members @ (members.T @ sparse.diags_array(leading.astype(float))))


class Views:
    """Each verb's shares of its neighbours, itself included, in several views.

    A fixed number of neighbours would join small classes and cut up large ones. So the members of
    an island look no further than its edge, and share their columns: they cannot be told apart.

    Parameters
    ----------
    points
        Rows of length 1, whose dot products are similarities. A row of zeros has no neighbours.
    noise
        The expected squared distance by which another sample would move each point.
    """

    def __init__(self, points: np.ndarray, noise: np.ndarray) -> None:
        self._points, verbs = points, len(points)
        self._candidates, self._similarity = nearest(points, min(CANDIDATES, verbs - 1))
        first, self._ends = islands(points)
        self._columns = _shared_columns(first)
        placed = points.any(axis=1)
        self._allowed = placed[:, None] & placed[self._candidates]
        self._allowed &= self._similarity > self._ends[:, None]
        self._noise = np.minimum(noise / INDEPENDENCE, 1)

    def views(self, count: int) -> Iterator[sparse.csr_array]:
        """Yield the same views at every call. A single view takes the points as they are."""
        if count == 1:
            yield self._view(self._similarity, NEIGHBOURS)
            return
        rng = np.random.default_rng(0)
        leading = self._points @ principal(self._points, SHAKEN_DIMENSIONS)[1]
        rest = self._similarity - _products(leading, self._candidates)
        rest_squares = 1 - (leading**2).sum(axis=1)
        error = np.sqrt(self._noise / max(leading.shape[1], 1))[:, None]
        sizes = NEIGHBOURS * np.exp(NEIGHBOURS_SPREAD * np.linspace(-1, 1, count))
        for size in rng.permutation(sizes):
            moved = leading + error * rng.standard_normal(leading.shape)
            moved *= np.sqrt(rng.gamma(DIMENSION_SHAPE, 1 / DIMENSION_SHAPE, leading.shape[1]))
            lengths = np.sqrt(np.maximum(rest_squares + (moved**2).sum(axis=1), 1e-12))
            similarity = rest + _products(moved, self._candidates)
            similarity /= lengths[:, None] * lengths[self._candidates]
            yield self._view(similarity, round(size))

    def _view(self, similarity: np.ndarray, size: int) -> sparse.csr_array:
        weights = _weights(np.where(self._allowed, similarity, -2), size, WIDENING * self._noise)
        graph = as_graph(self._candidates, weights, len(weights))
        return self._shares(graph + graph.T + SELF * sparse.eye_array(len(weights), format="csr"))

    def _shares(self, graph: sparse.csr_array) -> sparse.csr_array:
        return row_shares((graph @ self._columns).sorted_indices())

    def place(self, points: np.ndarray) -> sparse.csr_array:
        """Give other points their shares of these verbs."""
        verbs = len(self._points)
        candidates, similarity = nearest(points, min(CANDIDATES, verbs), self._points)
        weights = _weights(similarity, NEIGHBOURS, 0.0)
        # A verb that is like none still goes with the one that it is least unlike.
        weights[np.arange(len(points)), similarity.argmax(axis=1)] = 1
        # One that falls on an island belongs to it alone.
        best = candidates[np.arange(len(points)), similarity.argmax(axis=1)]
        weights *= similarity >= np.minimum(self._ends[best], similarity.max(axis=1))[:, None]
        return self._shares(as_graph(candidates, weights, verbs))
