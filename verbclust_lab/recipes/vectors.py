"""Vectors as points on a sphere, where the dot product is their similarity."""

from __future__ import annotations

import numpy as np
from sklearn.utils.extmath import randomized_svd

from verbclust_lab.recipes.neighbours import unit
from verbclust_lab.recipes.profiles import MAX_DIMENSIONS, STRESS, dimensions


def _axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    most = min(dimensions(len(rows)), rows.shape[1])
    spare = MAX_DIMENSIONS - most  # these make the kept ones accurate
    _, strengths, axes = randomized_svd(rows, most, n_oversamples=spare, n_iter=3, random_state=0)
    return strengths, axes.T * (strengths > 1e-9 * strengths[0])


class Directions:
    """An encoder's vectors, of which only the direction from their mean matters.

    A row of zeros is a verb with no vector, and stays so.
    """

    def __init__(self, vectors: np.ndarray) -> None:
        known = vectors[vectors.any(axis=1)] if vectors.any() else vectors
        self._mean, self._unit = known.mean(axis=0), np.abs(known).max() or 1.0
        strengths, axes = _axes(self._standard(known))
        self._axes = axes * strengths**STRESS

    def _standard(self, vectors: np.ndarray) -> np.ndarray:
        return unit((vectors - self._mean) / self._unit) * vectors.any(axis=1, keepdims=True)

    def place(self, vectors: np.ndarray) -> np.ndarray:
        """Return a point for each row."""
        return unit(self._standard(vectors) @ self._axes)


class Levels:
    """A user's table, in which rows are alike if they are near, in level as well as in shape.

    Stereographic projection wraps the rows round the sphere, with their mean at a pole and a
    row of the usual distance from it on the equator. Unlike scaling to length 1, it joins no two
    rows.
    """

    def __init__(self, vectors: np.ndarray) -> None:
        # Dividing first keeps the squares of very large or small numbers in range.
        self._unit = np.abs(vectors).max() or 1.0
        self._mean = (vectors / self._unit).mean(axis=0)
        centred = vectors / self._unit - self._mean
        self._axes = _axes(centred)[1]
        radii = np.linalg.norm(centred @ self._axes, axis=1)
        self._axes /= np.sqrt(np.mean(radii**2)) or 1.0

    def place(self, vectors: np.ndarray) -> np.ndarray:
        """Return a point for each row."""
        flat = (vectors / self._unit - self._mean) @ self._axes
        squares = (flat**2).sum(axis=1, keepdims=True)
        return np.hstack([2 * flat, 1 - squares]) / (1 + squares)
