"""The default recipe's rows: each verb is described by the verbs that it is most like.

One neighbour graph makes the mixture far too sure of itself, because it hides how easily the
neighbours could have been others. So there are several views. Each redraws the counts, reweights
the dimensions and takes its own size of neighbourhood, and every chain passes through them all.
A rare verb's neighbours change from view to view; a frequent verb's hardly do.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from verbclust_lab.dpmm.evidence import Evidence, in_columns
from verbclust_lab.dpmm.profiles import BLOCK_CELLS, Profiles, Tables, as_graph, nearest, unit
from verbclust_lab.dpmm.shares import row_shares
from verbclust_lab.verbdata import VerbData

VIEWS = 13
CANDIDATES = 64  # the verbs among which a view finds each verb's neighbours
NEIGHBOURS, NEIGHBOURS_SPREAD = 16, 0.4  # the views range over NEIGHBOURS * exp(+-spread)
DIMENSION_SHAPE = 5.0  # of the Gamma weights on dimensions; less makes the views differ more
# A neighbourhood widens by this much for each unit by which resampling moves the verb.
WIDENING = 0.5
# Uses of a verb come in bursts, by text and author, and the profiles were fitted to this very
# sample. So each count is resampled as this share of an independent observation.
INDEPENDENCE = 1 / 3
# Rows of relative frequencies do not say how often a verb was seen. They are given this count.
ASSUMED_COUNT = 500.0


def _resampled(counts: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """The Bayesian bootstrap (Rubin 1981) of every verb's observations."""
    redrawn = counts.copy()
    redrawn.data = rng.standard_gamma(counts.data * INDEPENDENCE) / INDEPENDENCE
    return redrawn


def _similarities(points: np.ndarray, among: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    blocks = 1 + candidates.size * among.shape[1] // BLOCK_CELLS
    pairs = zip(np.array_split(points, blocks), np.array_split(candidates, blocks), strict=True)
    return np.concatenate([(among[others] @ own[:, :, None])[:, :, 0] for own, others in pairs])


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


class Neighbourhoods:
    """Each verb's shares of its neighbours, itself included, in several views."""

    prior = 0.1

    def __init__(self, data: VerbData, evidence: Sequence[str] | None = None) -> None:
        verbs, rng = len(data), np.random.default_rng(0)
        chosen = Evidence(data, evidence)
        chosen.counted("default")
        self._columns, self._shares = chosen.columns, data.relative
        tables = self._tables(data.counts[chosen.order])
        self._profiles = Profiles(tables)
        self.points = self._profiles.points(tables)
        candidates = nearest(self.points, min(CANDIDATES, verbs - 1))
        # Only stored in single precision, to halve their memory.
        redrawn = [
            self._profiles.points({name: _resampled(tables[name], rng) for name in tables}).astype(
                np.float32
            )
            for _ in range(VIEWS)
        ]
        moved = 1 - np.mean([(points * self.points).sum(axis=1) for points in redrawn], axis=0)
        sizes = NEIGHBOURS * np.exp(NEIGHBOURS_SPREAD * np.linspace(-1, 1, VIEWS))
        self.views = []
        for points, size in zip(redrawn, rng.permutation(sizes), strict=True):
            stress = rng.standard_gamma(DIMENSION_SHAPE, points.shape[1], dtype=np.float32)
            points = unit(points * np.sqrt(stress, dtype=float))
            similarity = _similarities(points, points, candidates)
            graph = as_graph(candidates, _weights(similarity, round(size), WIDENING * moved), verbs)
            self.views.append(row_shares(graph + graph.T + 2 * sparse.eye_array(verbs)))
        self.views = [view[chosen.places] for view in self.views]
        self._sorted, self.points = self.points, self.points[chosen.places]
        self.rows = sum(self.views[1:], self.views[0]) / VIEWS

    def _tables(self, counts: sparse.csr_array) -> Tables:
        if self._shares:
            counts = row_shares(counts) * ASSUMED_COUNT
        return {name: in_columns(counts, columns) for name, columns in self._columns.items()}

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        points = self._profiles.points(self._tables(counts))
        candidates = nearest(points, min(CANDIDATES, len(self.points)), self._sorted)
        similarity = _similarities(points, self._sorted, candidates)
        weights = _weights(similarity, NEIGHBOURS, 0.0)
        # A verb that is like none still goes with the one that it is least unlike.
        weights[np.arange(len(points)), similarity.argmax(axis=1)] = 1
        return row_shares(as_graph(candidates, weights, len(self.points)))
