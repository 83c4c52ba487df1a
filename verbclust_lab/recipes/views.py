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
from scipy.constants import golden
from sklearn.preprocessing import normalize

from verbclust_lab.recipes.nearest import BLOCK_CELLS, as_graph, nearest
from verbclust_lab.recipes.profiles import CENTRING, principal
from verbclust_lab.recipes.shares import row_shares

VIEWS = 13
CANDIDATES = 48  # the verbs among which a view finds each verb's neighbours
NEIGHBOURS, NEIGHBOURS_SPREAD = 14, 0.5  # the views range over NEIGHBOURS * exp(+-spread)
SHAKEN_DIMENSIONS = 24  # the views differ in so many leading dimensions
DIMENSION_SHAPE = 3.0  # of the Gamma weights on those; less makes the views differ more
# Uses of a verb come in bursts, by text and author, and the points were fitted and sharpened on
# this very sample. So each count is taken for this share of an independent observation.
INDEPENDENCE = 0.05
# Verbs are also alike if two steps, each to one of so many neighbours, lead to the same places.
COMPANY, COMPANY_SHARE = 11, 0.5
SELF = 2.0  # a verb's weight for itself: that of a mutual nearest neighbour
ISLAND_COLUMNS = 8  # with fewer, the prior would let an island's verbs wander off alone


def _weights(similarity: np.ndarray, neighbours: int) -> np.ndarray:
    """Fall linearly from 1, for the nearest verb, to 0 at the edge of the neighbourhood.

    The edge is never below zero similarity, which keeps small classes apart in a small table.
    """
    edge = np.zeros(len(similarity))
    if neighbours < similarity.shape[1]:
        edge = np.maximum(-np.partition(-similarity, neighbours, axis=1)[:, neighbours], 0)
    # The last term keeps exact ties inside the neighbourhood.
    weights = np.maximum(similarity - (edge - 1e-3)[:, None], 0)
    return weights / np.maximum(weights.max(axis=1, keepdims=True, initial=0), 1e-12)


def _products(points: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """The dot product of each point with each of its candidates."""
    blocks = 1 + 32 * candidates.size * points.shape[1] // BLOCK_CELLS
    pairs = zip(np.array_split(points, blocks), np.array_split(candidates, blocks), strict=True)
    return np.concatenate([(points[others] @ own[:, :, None])[:, :, 0] for own, others in pairs])


def _company(points: np.ndarray, graph: sparse.csr_array) -> np.ndarray:
    """Place each verb by where two steps on the graph lead (Coifman and Lafon 2006).

    The steps are taken within the span of the points, which keeps the result as narrow as they are.
    """
    scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    step = scale @ graph @ scale
    reached = step @ (step @ points)
    strengths, axes = principal(reached, points.shape[1])
    if not len(strengths):
        return points
    company = normalize(step @ (step @ (reached @ axes / strengths)))
    return normalize(company - CENTRING * company.mean(axis=0))


def shared_columns(first: np.ndarray) -> sparse.csr_array:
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
    islands
        The first member of each verb's island, or else the verb itself.
    """

    def __init__(self, points: np.ndarray, noise: np.ndarray, islands: np.ndarray) -> None:
        self._own, self._islands = points, islands
        self._enclosed = np.bincount(islands)[islands] > 1
        self._columns = shared_columns(islands)
        self._candidates, similarity = nearest(points, min(CANDIDATES, len(points) - 1))
        placed = np.count_nonzero(points, axis=1) > 0
        self._allowed = placed[:, None] & placed[self._candidates]
        self._allowed &= self._within(np.arange(len(points)), self._candidates)
        company = _company(points, self._graph(similarity, min(COMPANY, len(points) // 4)))
        self._points = np.hstack(
            [company * np.sqrt(COMPANY_SHARE), points * np.sqrt(1 - COMPANY_SHARE)]
        )
        self._similarity = _products(self._points, self._candidates)
        self._noise = np.minimum(noise / INDEPENDENCE, 1)

    def views(self, count: int) -> Iterator[sparse.csr_array]:
        """Yield the same views at every call. A single view takes the points as they are."""
        if count == 1:
            yield self._shares(self._graph(self._similarity, NEIGHBOURS))
            return
        rng = np.random.default_rng(0)
        leading = self._points @ principal(self._points, SHAKEN_DIMENSIONS)[1]
        rest = self._similarity - _products(leading, self._candidates)
        rest_squares = 1 - (leading**2).sum(axis=1)
        error = np.sqrt(self._noise / max(leading.shape[1], 1))[:, None]
        sizes = NEIGHBOURS * np.exp(NEIGHBOURS_SPREAD * np.linspace(-1, 1, count))
        # Large and small alternate, so that any stretch of a chain meets a fair mix of them.
        for size in sizes[np.argsort(np.arange(count) * golden % 1)]:
            moved = leading + error * rng.standard_normal(leading.shape)
            moved *= np.sqrt(rng.gamma(DIMENSION_SHAPE, 1 / DIMENSION_SHAPE, leading.shape[1]))
            lengths = np.sqrt(np.maximum(rest_squares + (moved**2).sum(axis=1), 1e-12))
            similarity = rest + _products(moved, self._candidates)
            similarity /= lengths[:, None] * lengths[self._candidates]
            yield self._shares(self._graph(similarity, round(size)))

    def _within(self, verbs: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Mark the candidates that are on each verb's island, or all if it is on none."""
        same = self._islands[candidates] == self._islands[verbs, None]
        return same | ~self._enclosed[verbs, None]

    def _graph(self, similarity: np.ndarray, size: int) -> sparse.csr_array:
        weights = _weights(np.where(self._allowed, similarity, -2), size)
        graph = as_graph(self._candidates, weights, len(weights))
        return graph + graph.T + SELF * sparse.eye_array(len(weights), format="csr")

    def _shares(self, graph: sparse.csr_array) -> sparse.csr_array:
        return row_shares((graph @ self._columns).sorted_indices())

    def place(self, points: np.ndarray) -> sparse.csr_array:
        """Give other points their shares of these verbs."""
        verbs = len(self._own)
        candidates, similarity = nearest(points, min(CANDIDATES, verbs), self._own)
        weights = _weights(similarity, NEIGHBOURS)
        # A verb that is like none still goes with the one that it is least unlike.
        weights[np.arange(len(points)), similarity.argmax(axis=1)] = 1
        # One that falls on an island belongs to it alone.
        best = candidates[np.arange(len(points)), similarity.argmax(axis=1)]
        weights *= self._within(best, candidates)
        return self._shares(as_graph(candidates, weights, verbs))
