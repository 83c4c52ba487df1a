"""Clusterings to compare the mixture with."""

from __future__ import annotations

import warnings

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans, SpectralClustering

from verbclust_lab.recipes.nearest import as_graph, nearest

SPECTRAL_NEIGHBOURS = 10


def k_means(rows: sparse.csr_array, classes: int, seed: int) -> np.ndarray:
    """k-means on the square roots of rows of shares, which is the Hellinger distance."""
    return KMeans(classes, n_init=10, random_state=seed).fit_predict(np.sqrt(rows.toarray()))


def spectral(points: np.ndarray, classes: int, seed: int) -> np.ndarray:
    """Spectral clustering on the graph of each point's ten nearest, itself included."""
    neighbours = nearest(points, min(SPECTRAL_NEIGHBOURS, len(points)), points)[0]
    graph = sparse.csr_matrix(as_graph(neighbours, np.ones(neighbours.shape), len(points)))
    graph.indices, graph.indptr = graph.indices.astype(np.int32), graph.indptr.astype(np.int32)
    model = SpectralClustering(classes, affinity="precomputed", random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        return model.fit_predict((graph + graph.T) / 2)
