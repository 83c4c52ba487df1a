"""Clusterings to compare the mixture with."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.neighbors import kneighbors_graph

SPECTRAL_NEIGHBOURS = 10


def k_means(rows: sparse.csr_array, classes: int, seed: int) -> np.ndarray:
    """k-means on the square roots of rows of shares, which is the Hellinger distance."""
    return KMeans(classes, n_init=10, random_state=seed).fit_predict(np.sqrt(rows.toarray()))


def spectral(points: np.ndarray, classes: int, seed: int) -> np.ndarray:
    """Spectral clustering on the graph of each point's ten nearest, itself included."""
    graph = kneighbors_graph(points, min(SPECTRAL_NEIGHBOURS, len(points)), include_self=True)
    model = SpectralClustering(classes, affinity="precomputed", random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        return model.fit_predict((graph + graph.T) / 2)
