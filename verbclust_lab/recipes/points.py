"""Verbs as points on a sphere, placed by all the chosen evidence together."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.recipes.evidence import Evidence
from verbclust_lab.recipes.neighbours import CLOSEST, NEAR, nearest, unit
from verbclust_lab.recipes.profiles import Profiles, dimensions
from verbclust_lab.recipes.threads import one_thread
from verbclust_lab.recipes.vectors import Directions, Levels
from verbclust_lab.verbdata import VerbData

VECTOR_SHARE = 0.75  # of a point's squared length, where there are counts too
SHARPENINGS = 2  # rounds
GAP = 6.0  # a neighbour this many times as far as a verb's nearest is taken to be of another class
MAX_SHARPENED = 3_000  # verbs from which the sharpening is learnt
# Even faint evidence parts verbs that are otherwise identical. At this weight a kind places only
# the verbs that have no other.
SILENT = 1e-6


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
        with ThreadPoolExecutor(1) as pool:
            profiles = None if self.counts is None else pool.submit(Profiles, self.counts)
            if evidence.vectors is not None:
                form = Levels if evidence.data.encoder is None else Directions
                self._embedding = form(evidence.vectors)
                self.vectors = self._embedding.place(evidence.vectors)
        if profiles is not None:
            self._profiles = profiles.result()

    def place(
        self,
        counts: sparse.csr_array | None,
        vectors: np.ndarray | None,
        silent: Collection[str] = (),
        rng: np.random.Generator | None = None,
    ) -> np.ndarray:
        """Join the points of these counts to those of the vectors, at length 1.

        The kinds of evidence in ``silent`` have next to no say. With a generator, the vectors'
        share is drawn from a Beta distribution with the usual share as its mean.
        """
        share = VECTOR_SHARE if rng is None else rng.beta(VECTOR_SHARE / (1 - VECTOR_SHARE), 1)
        parts = []
        if counts is not None:
            say = np.array([SILENT if kind in silent else 1 for kind in self.evidence.columns])
            points = self._profiles.place(counts, say[self.evidence.family] if silent else None)
            parts.append(unit(points) * np.sqrt(say.max() * (1 - share)))
        if vectors is not None:
            parts.append(vectors * np.sqrt((SILENT if "vector" in silent else 1) * share))
        return unit(np.hstack(parts))

    def points(self, silent: Collection[str] = (), rows: np.ndarray | None = None) -> np.ndarray:
        """Place the table's own verbs, or some of them."""
        counts, vectors = (
            part if part is None or rows is None else part[rows]
            for part in (self.counts, self.vectors)
        )
        return self.place(counts, vectors, silent)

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
        return self.place(counted, placed)


def sharpening(points: np.ndarray) -> np.ndarray:
    """Return a matrix that keeps the directions on which neighbours agree, and shrinks the rest.

    It is linear discriminant analysis with neighbours for classes, as in locality preserving
    projections (He and Niyogi 2003). It also turns the points to their principal axes.
    """
    most, turns = dimensions(len(points)), np.eye(points.shape[1])
    points = points[np.random.default_rng(0).permutation(len(points))[:MAX_SHARPENED]]
    for _ in range(SHARPENINGS if points.any() else 0):
        found, closeness = nearest(points, points, np.zeros(len(points)), CLOSEST + 1)
        distance = 1 + NEAR - closeness
        mates = (closeness > 0) & (distance < GAP * distance[:, [1]])
        steps = unit((points[:, None] - points[found])[mates].round(6))
        spreads, axes = np.linalg.eigh(steps.T @ steps)
        turn = axes / np.sqrt(spreads + spreads.mean() + 1e-6)
        turn = turn @ _principal(unit(points @ turn), most)
        points, turns = unit(points @ turn), turns @ turn
    return turns


def _principal(points: np.ndarray, most: int) -> np.ndarray:
    """Return the leading axes as columns, less those along which nothing varies."""
    squares, axes = np.linalg.eigh(points.T @ points)
    return axes[:, np.flatnonzero(squares > 1e-12 * squares.max(initial=1))[::-1][:most]]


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
        points = Space(chosen).points()
        return remember(chosen, unit(points @ sharpening(points)))
