"""Whether a table holds any classes: is it lumpier than one distribution would make it?

As in the gap statistic (Tibshirani, Walther and Hastie 2001), the table is set against tables that
are drawn from a single component. Each kind of evidence is tried alone, since the features of one
use go together across kinds whatever its verb.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy import sparse

from verbclust_lab.recipes.evidence import Evidence
from verbclust_lab.recipes.threads import one_thread

# The commonest verbs are tried: a few, which is quick, and then many, among which small classes
# show too. Each time they are set against so many tables.
FEW_VERBS, MANY_VERBS, MOST_FEATURES, TRIALS = 300, 4_000, 300, 10
# Neighbours must be nearer than by chance by this share, or by so many standard deviations.
CLEAR, SLIGHT, DEVIATIONS = 0.25, 0.07, 4.0
FEWEST_VERBS = 8  # fewer show no shape, and need only differ by more than their counts' noise

Null = Callable[[], np.ndarray]


def beats_chance(evidence: Evidence, kinds: list[str]) -> bool:
    """Tell whether any of these kinds of evidence groups the verbs better than chance."""
    sizes = [FEW_VERBS, MANY_VERBS] if len(evidence.data) > FEW_VERBS else [FEW_VERBS]
    with one_thread():
        return any(_groups(evidence, kind, most) for most in sizes for kind in kinds)


def _groups(evidence: Evidence, kind: str, most: int) -> bool:
    rng = np.random.default_rng(0)
    if kind == "vector":
        return evidence.vectors is not None and _vectors_group(evidence.vectors, most, rng)
    counts = evidence.counts[:, evidence.family == evidence.kinds.index(kind)]
    return counts.nnz > 0 and _counts_group(counts, most, rng)


def _counts_group(table: sparse.csr_array, most: int, rng: np.random.Generator) -> bool:
    """The null's verbs have the same totals, and vary as much in each feature, but one by one."""
    table = table[:, np.sort(np.argsort(-table.sum(axis=0), kind="stable")[:MOST_FEATURES])]
    commonest = np.argsort(-table.sum(axis=1), kind="stable")[:most]
    counts = table[commonest].toarray()
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    shares = counts / counts.sum(axis=1, keepdims=True)
    totals = np.ceil(counts.sum(axis=1).clip(max=1e15)).astype(np.int64)
    usual = np.average(shares, axis=0, weights=totals)
    spread = np.average((shares - usual) ** 2, axis=0, weights=totals)
    noise = usual * (1 - usual) / totals.mean()
    if len(counts) < FEWEST_VERBS:
        return bool(spread.sum() > 2 * noise.sum())
    shape = usual**2 / np.maximum(spread - noise, 1e-9 * usual**2)

    def null() -> np.ndarray:
        own = rng.gamma(shape, usual / shape, shares.shape) + 1e-300
        drawn = rng.multinomial(totals, own / own.sum(axis=1, keepdims=True))
        return np.sqrt(drawn / totals[:, None])

    return _lumpier(np.sqrt(shares), null)


def _vectors_group(vectors: np.ndarray, most: int, rng: np.random.Generator) -> bool:
    """The null's columns are normal, each with its own spread."""
    vectors = vectors[np.sort(rng.permutation(len(vectors))[:most])]
    vectors = vectors / (np.abs(vectors).max() or 1)
    if len(vectors) < FEWEST_VERBS:
        return bool(np.ptp(vectors, axis=0).any())
    return _lumpier(vectors, lambda: rng.normal(0, vectors.std(axis=0), vectors.shape))


def _lumpier(points: np.ndarray, null: Null) -> bool:
    found, trials = _nearness(points), np.array([_nearness(null()) for _ in range(TRIALS)])
    usual = trials.mean(axis=0)
    margin = np.clip(DEVIATIONS * trials.std(axis=0, ddof=1), SLIGHT * usual, CLEAR * usual)
    return bool(np.any(found < usual - margin))


def _nearness(points: np.ndarray) -> np.ndarray:
    """How near each verb's two nearest are, and its nearest tenth, beside verbs at large.

    The first shows small classes, and the second large ones.
    """
    points = points - points.mean(axis=0)
    squares = np.einsum("ij,ij->i", points, points)
    if squares.max() < 1e-20:
        return np.ones(2)
    some = slice(None, None, -(-len(points) // FEW_VERBS))
    distances = squares[some, None] + squares - 2 * points[some] @ points.T
    distances = np.sqrt(np.sort(distances).clip(0))[:, 1:]
    near = [distances[:, :count].mean() for count in (2, max(3, len(points) // 10))]
    return np.array(near) / distances.mean()
