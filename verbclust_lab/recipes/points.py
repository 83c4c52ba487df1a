"""Verbs as points on a sphere, placed by all the chosen evidence together."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from verbclust_lab.recipes.embedding import Directions, Levels
from verbclust_lab.recipes.evidence import Evidence, in_columns
from verbclust_lab.recipes.islands import islands
from verbclust_lab.recipes.nearest import nearest
from verbclust_lab.recipes.profiles import MAX_WITNESSED, Profiles, Tables, dimensions, principal
from verbclust_lab.recipes.shares import row_shares
from verbclust_lab.recipes.threads import one_thread
from verbclust_lab.verbdata import VerbData

VECTOR_SHARE = 0.6  # of a point's squared length, where there are counts too
# Vectors do not say how well they were measured. They are all given this much noise.
VECTOR_NOISE = 0.01
# Rows of relative frequencies do not say how often a verb was seen. They are given this count.
ASSUMED_COUNT = 500.0
# Directions in which a verb differs from so many nearest neighbours are played down. The ridge,
# in units of the mean such scatter, limits how far.
CLOSEST, RIDGE, ROUNDS = 5, 1.0, 2


def _metric(points: np.ndarray) -> np.ndarray:
    """Return a matrix that keeps the directions on which neighbours agree, and shrinks the rest.

    It is linear discriminant analysis with neighbours for classes, as in locality preserving
    projections (He and Niyogi 2003).
    """
    metric, closest = np.eye(points.shape[1]), min(CLOSEST, len(points) // 8)
    most = dimensions(len(points))
    points = points[np.random.default_rng(0).permutation(len(points))[:MAX_WITNESSED]]
    for _ in range(ROUNDS if closest >= 2 else 0):
        scatter = np.zeros((points.shape[1],) * 2)
        for others in nearest(points, closest)[0].T:
            # At length 1, the long steps out of a small class weigh no more than those within one.
            steps = normalize(points - points[others])
            scatter += steps.T @ steps
        spreads, axes = np.linalg.eigh(scatter)
        turn = axes / np.sqrt(spreads + RIDGE * spreads.mean() + 1e-12)
        turn = turn @ principal(normalize(points @ turn), most)[1]
        if not turn.size:
            break
        points, metric = normalize(points @ turn), metric @ turn
    return metric


class Points:
    """The verbs of a table, in the order of their names.

    Attributes
    ----------
    parts
        Each kind of evidence's part of the points. The parts of the counts lie in one space and
        add up to length 1. That of the vectors has a space of its own, and length 1.
    noise
        The expected squared distance by which another sample would move each joined point.
    islands
        The first member of each verb's island, or else the verb itself.
    places
        ``rows[places]`` puts rows in the table's own order.
    """

    def __init__(self, data: VerbData, evidence: Sequence[str] | None = None) -> None:
        chosen = Evidence(data, evidence)
        self._columns, self._dimensions = chosen.columns, chosen.dimensions
        self._relative, self.places = data.relative, chosen.places
        self.parts: dict[str, np.ndarray] = {}
        self.noise = np.full(len(data), VECTOR_NOISE)
        if chosen.vectors is not None:
            self._embedding = (Levels if data.encoder is None else Directions)(chosen.vectors)
            self.parts["vector"] = self._embedding.place(chosen.vectors)
        if self._columns:
            tables = self._tables(data.counts[chosen.order])
            self._profiles = Profiles(tables, guide=self.parts.get("vector"))
            share = VECTOR_SHARE if self.parts else 0.0
            self.noise = share * self.noise + (1 - share) * self._profiles.noise
            self.parts = self._profiles.parts | self.parts
        self._survey({})

    def _survey(self, weights: Mapping[str, float]) -> None:
        self._weights, plain = weights, joined_parts(self.parts, weights)
        self.islands, self._metric = islands(plain, self.noise), _metric(plain)

    def _tables(self, counts: sparse.csr_array) -> Tables:
        tables = {name: in_columns(counts, columns) for name, columns in self._columns.items()}
        if self._relative:
            return {name: row_shares(table) * ASSUMED_COUNT for name, table in tables.items()}
        return tables

    def weighted(self, weights: Mapping[str, float]) -> Points:
        """Return these verbs as placed when the say of some kinds of evidence is multiplied."""
        other = copy.copy(self)
        other._survey(weights)
        return other

    def joined(self) -> np.ndarray:
        """Return points of length 1."""
        return normalize(joined_parts(self.parts, self._weights) @ self._metric)

    def place(self, counts: sparse.csr_array, vectors: pd.DataFrame | None) -> np.ndarray:
        """Return the points of other verbs, by what they have of the table's evidence."""
        parts = self._profiles.place(self._tables(counts)) if self._columns else {}
        if self._dimensions:
            parts["vector"] = np.zeros((counts.shape[0], self.parts["vector"].shape[1]))
            if vectors is not None:
                if set(vectors.columns) != set(self._dimensions):
                    raise ValueError("These vectors have other columns than the fitted ones.")
                parts["vector"] = self._embedding.place(vectors[self._dimensions].to_numpy())
        return normalize(joined_parts(parts, self._weights) @ self._metric)


def joined_parts(parts: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
    """Put the parts together at length 1. ``weights`` multiply the say of some kinds."""
    weighted = {kind: part * np.sqrt(weights.get(kind, 1.0)) for kind, part in parts.items()}
    spaces = [weighted.pop("vector") * np.sqrt(VECTOR_SHARE)] if "vector" in weighted else []
    if weighted:
        spaces.insert(0, sum(weighted.values()) * np.sqrt(1 - VECTOR_SHARE))
    return normalize(np.hstack(spaces))


_KNOWN: WeakKeyDictionary[VerbData, dict[tuple[str, ...] | None, np.ndarray]] = WeakKeyDictionary()


def verb_points(data: VerbData, evidence: Sequence[str] | None = None) -> np.ndarray:
    """Return the default recipe's point for each verb, in the table's order. They are kept."""
    known = _KNOWN.setdefault(data, {})
    kinds = None if evidence is None else tuple(evidence)
    if kinds not in known:
        with one_thread():
            points = Points(data, kinds)
        known[kinds] = points.joined()[points.places]
        known[kinds].flags.writeable = False
    return known[kinds]
