"""Whether a table holds any classes: is it lumpier than one distribution would make it?

As in the gap statistic (Tibshirani, Walther and Hastie 2001), the table is set against tables that
are drawn from a single component. Each kind of evidence is tried alone, since the features of one
use go together across kinds whatever its verb.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from verbclust_lab.recipes.evidence import Evidence
from verbclust_lab.recipes.threads import one_thread

# A few common verbs are tried first: that is quick, and a long tail of rare ones cannot drown their
# classes. Then many are, among which small classes show too. Each time they meet so many tables.
FEW_VERBS, MANY_VERBS, MOST_FEATURES, TRIALS = 300, 4_000, 300, 10
COMMON = 20  # counts
# Neighbours must be nearer than by chance by this share, or by so many standard deviations.
CLEAR, DEVIATIONS = 0.25, 4.0
SLIGHT = 0.05  # of the distance between verbs at large: a smaller gain may come of mere ties
FEWEST_VERBS = 8  # fewer show no shape, and need only differ by more than their counts' noise

Null = Callable[[], np.ndarray]


def beats_chance(evidence: Evidence, kinds: list[str]) -> bool:
    """Tell whether any of these kinds of evidence groups the verbs better than chance."""
    with one_thread():
        return any(_groups(evidence, kind, few) for few in (True, False) for kind in kinds)


def _groups(evidence: Evidence, kind: str, few: bool) -> bool:
    rng, most = np.random.default_rng(0), FEW_VERBS if few else MANY_VERBS
    if kind == "vector":
        some = rng.permutation(len(evidence.data))[:most]
        return evidence.vectors is not None and _vectors_group(evidence.vectors[some], rng)
    table = evidence.counts[:, evidence.family == evidence.kinds.index(kind)]
    table = table[:, np.sort(np.argsort(-table.sum(axis=0), kind="stable")[:MOST_FEATURES])]
    totals = table.sum(axis=1)
    if few and (common := np.sum(totals >= COMMON)) >= FEWEST_VERBS:
        most = min(most, common)
    counts = table[np.argsort(-totals, kind="stable")[:most]].toarray()
    return counts.any() and _counts_group(counts[counts.any(axis=1)][:, counts.any(axis=0)], rng)


def _counts_group(counts: np.ndarray, rng: np.random.Generator) -> bool:
    """The null's verbs have the same totals, and vary as much in each feature, but one by one."""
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


def _vectors_group(vectors: np.ndarray, rng: np.random.Generator) -> bool:
    """The null's columns have the same quartiles, range and smallest step, and no mode.

    Skew, short tails and the ties of a coarse scale all make neighbours near, but are no classes.
    """
    if len(vectors) < FEWEST_VERBS:
        return bool(np.ptp(vectors, axis=0).any())
    vectors = vectors / (np.abs(vectors).max() or 1)
    vectors -= vectors.min(axis=0)
    gaps = np.diff(np.sort(vectors, axis=0), axis=0)
    step = np.where(gaps > 1e-9, gaps, np.ptp(vectors, axis=0) + 1e-9).min(axis=0)
    unrounded = vectors + step * rng.uniform(-0.5, 0.5, vectors.shape)
    marks, quarter = (
        np.quantile(unrounded, np.linspace(0, 1, 5), axis=0),
        np.arange(len(vectors)) % 4,
    )

    def null() -> np.ndarray:
        drawn = rng.permuted(rng.uniform(marks[quarter], marks[quarter + 1]), axis=0)
        return np.rint(drawn / step) * step

    return _lumpier(vectors, null)


def _lumpier(points: np.ndarray, null: Null) -> bool:
    found, trials = _nearness(points), np.array([_nearness(null()) for _ in range(TRIALS)])
    usual = trials.mean(axis=0)
    margin = np.minimum(DEVIATIONS * trials.std(axis=0, ddof=1), CLEAR * usual).clip(SLIGHT)
    return bool(np.any(found < usual - margin))


def _nearness(points: np.ndarray) -> np.ndarray:
    """How near each verb's two nearest are, and its nearest tenth and third, beside verbs at large.

    The first shows small classes, and the others large ones.
    """
    points = points - points.mean(axis=0)
    squares = np.einsum("ij,ij->i", points, points)
    if squares.max() < 1e-20:
        return np.ones(3)
    some = slice(None, None, -(-len(points) // FEW_VERBS))
    distances = squares[some, None] + squares - 2 * points[some] @ points.T
    distances = np.sqrt(np.sort(distances).clip(0))[:, 1:]
    counts = 2, max(3, len(points) // 10), max(3, len(points) // 3)
    near = np.array([distances[:, :count].mean() for count in counts])
    return near / np.sqrt(np.square(distances).mean())
