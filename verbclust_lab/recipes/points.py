"""Verbs as points on a sphere, placed by all the chosen evidence together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.recipes.evidence import Evidence
from verbclust_lab.recipes.neighbours import nearest, unit
from verbclust_lab.recipes.profiles import Profiles, dimensions, principal
from verbclust_lab.recipes.threads import one_thread
from verbclust_lab.recipes.vectors import Directions, Levels
from verbclust_lab.verbdata import VerbData

SAY = {"frame": 1.0, "type": 1.0, "head": 3.0, "form": 0.05}  # each family's squared length
VECTOR_SHARE = 0.6  # of a point's squared length, where there are counts too
SHARPENINGS, CLOSEST = 2, 8  # rounds, each learnt from so many neighbours of every verb
MAX_SHARPENED = 3_000  # verbs from which the sharpening is learnt

Weights = Mapping[str, float]  # multiply the say of some kinds of evidence


class Space:
    """A map from evidence to points, fitted to a table. Its verbs are in the order of their names.

    Attributes
    ----------
    counts, vectors
        The table's counts, and its vectors as points. Either may be None.
    """

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.counts = evidence.counts if evidence.columns else None
        self.vectors = None
        if self.counts is not None:
            say = np.array([SAY[family] for family in evidence.columns])
            self._profiles = Profiles(self.counts, evidence.family, say)
        if evidence.vectors is not None:
            form = Levels if evidence.data.encoder is None else Directions
            self._embedding = form(evidence.vectors)
            self.vectors = self._embedding.place(evidence.vectors)

    def place(
        self, counts: sparse.csr_array | None, vectors: np.ndarray | None, weights: Weights
    ) -> np.ndarray:
        """Join the points of these counts to those of the vectors, at length 1."""
        parts = []
        if counts is not None:
            by_family = np.array([weights.get(family, 1.0) for family in self.evidence.columns])
            share = by_family.max() * (1 - VECTOR_SHARE)
            parts.append(unit(self._profiles.place(counts, by_family)) * np.sqrt(share))
        if vectors is not None:
            parts.append(vectors * np.sqrt(weights.get("vector", 1.0) * VECTOR_SHARE))
        return unit(np.hstack(parts))

    def points(self, weights: Weights) -> np.ndarray:
        """Place the table's own verbs."""
        return self.place(self.counts, self.vectors, weights)

    def parts(self, rows: np.ndarray) -> list[np.ndarray]:
        """Place some of the table's verbs by each kind of evidence alone."""
        parts = [] if self.vectors is None else [self.vectors[rows]]
        if self.counts is None:
            return parts
        counts, families = self.counts[rows], np.eye(len(self.evidence.columns))
        return [unit(self._profiles.place(counts, only)) for only in families] + parts

    def place_others(self, counts: sparse.csr_array, vectors: pd.DataFrame | None) -> np.ndarray:
        """Place other verbs, by what they have of the table's evidence."""
        placed = None
        if self.vectors is not None:
            placed = np.zeros((counts.shape[0], self.vectors.shape[1]))
            if vectors is not None:
                if set(vectors.columns) != set(self.evidence.dimensions):
                    raise ValueError("These vectors have other columns than the fitted ones.")
                placed = self._embedding.place(vectors[self.evidence.dimensions].to_numpy())
        counted = None if self.counts is None else self.evidence.counts_of(counts)
        return self.place(counted, placed, {})


def sharpening(points: np.ndarray) -> np.ndarray:
    """Return a matrix that keeps the directions on which neighbours agree, and shrinks the rest.

    It is linear discriminant analysis with neighbours for classes, as in locality preserving
    projections (He and Niyogi 2003). It also turns the points to their principal axes.
    """
    most, turns = dimensions(len(points)), np.eye(points.shape[1])
    points = points[np.random.default_rng(0).permutation(len(points))[:MAX_SHARPENED]]
    for _ in range(SHARPENINGS if points.any() else 0):
        found, closeness = nearest(points, points, np.zeros(len(points)), CLOSEST + 1)
        # At length 1, the long steps out of a small class weigh no more than those within one.
        steps = unit((points[:, None] - points[found])[closeness > 0].round(6))
        spreads, axes = np.linalg.eigh(steps.T @ steps)
        turn = axes / np.sqrt(spreads + spreads.mean() + 1e-6)
        turn = turn @ principal(unit(points @ turn), most)
        points, turns = unit(points @ turn), turns @ turn
    return turns


_KNOWN: WeakKeyDictionary[VerbData, dict[tuple[str, ...], np.ndarray]] = WeakKeyDictionary()


def remember(evidence: Evidence, points: np.ndarray) -> np.ndarray:
    """Keep these sharpened points for ``verb_points``, and return them in the table's order."""
    points = points[evidence.places]
    points.flags.writeable = False
    _KNOWN.setdefault(evidence.data, {})[*evidence.kinds] = points
    return points


def verb_points(data: VerbData, evidence: Sequence[str] | None = None) -> np.ndarray:
    """Return each verb's point, in the table's order. Their dot products are similarities.

    They are the default recipe's points for the whole corpus.
    """
    chosen = Evidence(data, evidence)
    if (known := _KNOWN.get(data, {}).get((*chosen.kinds,))) is not None:
        return known
    with one_thread():
        points = Space(chosen).points({})
        return remember(chosen, unit(points @ sharpening(points)))
