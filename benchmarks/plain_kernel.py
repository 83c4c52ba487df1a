"""The textbook collapsed Gibbs sweep in numba, as a yardstick for the tuned kernel."""

import math

import numba
import numpy as np


@numba.njit
def plain_sweep(
    rows: np.ndarray, labels: np.ndarray, alpha: float, skip_zeros: bool, rng: np.random.Generator
) -> None:
    """Move each verb once, under a Dirichlet prior of 1, calling lgamma for every term."""
    verbs, features = rows.shape
    counts, totals, sizes = (
        np.zeros((verbs + 1, features)),
        np.zeros(verbs + 1),
        np.zeros(verbs + 1),
    )
    for verb in range(verbs):
        counts[labels[verb]] += rows[verb]
        totals[labels[verb]] += rows[verb].sum()
        sizes[labels[verb]] += 1
    weights = np.empty(verbs + 1)
    for verb in range(verbs):
        row, total = rows[verb], rows[verb].sum()
        counts[labels[verb]] -= row
        totals[labels[verb]] -= total
        sizes[labels[verb]] -= 1
        new = np.argmin(sizes)
        weights[:] = -np.inf
        for cluster in range(verbs + 1):
            if sizes[cluster] > 0 or cluster == new:
                weight = math.log(alpha if cluster == new else sizes[cluster])
                for feature in range(features):
                    if row[feature] > 0 or not skip_zeros:
                        held = 1 + counts[cluster, feature]
                        weight += math.lgamma(held + row[feature]) - math.lgamma(held)
                held = features + totals[cluster]
                weights[cluster] = weight - math.lgamma(held + total) + math.lgamma(held)
        cumulative = np.cumsum(np.exp(weights - weights.max()))
        labels[verb] = np.searchsorted(cumulative, rng.random() * cumulative[-1])
        counts[labels[verb]] += row
        totals[labels[verb]] += total
        sizes[labels[verb]] += 1
