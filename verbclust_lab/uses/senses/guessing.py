"""The senses of a verb's other uses, guessed from those whose sense the user has settled."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.senses.by_vectors import Space

# The inverse of the penalty on the weights.
_FREEDOM = 30.0


def described(uses: Selected, rows: np.ndarray, space: Space | None) -> sparse.csr_array:
    """Describe some uses of one verb by their features, and by the vectors of those with one."""
    features = uses.store.matrix(rows)[0]
    blocks = [normalize(features[:, np.unique(features.indices)])]
    if space is not None and (encoded := space.has(rows)).any():
        points = space.points(rows[encoded])
        vectors = np.zeros((len(rows), points.shape[1]))
        vectors[encoded] = points - points.mean(axis=0)
        blocks.append(sparse.csr_array(vectors))
    return sparse.hstack(blocks, format="csr")


def guessed(points: sparse.csr_array, senses: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Give each point the likeliest sense, by logistic regression on those with some weight."""
    known = np.flatnonzero(weights)
    if len(set(senses[known])) == 1:
        return np.full(len(senses), senses[known[0]], dtype=object)
    model = LogisticRegression(C=_FREEDOM, max_iter=500)
    return model.fit(points[known], senses[known], weights[known]).predict(points)
