"""From points to the rows of the mixture: each verb is described by the verbs it is most like."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from verbclust_lab.jit import kernel
from verbclust_lab.recipes.evidence import row_shares

NEIGHBOURS = 16
SHAPE = 0.55  # of the Gamma weights on the dimensions; less makes the resamples differ more
# The most prominent verb has about this bonus, in similarity. Verbs that hardly differ therefore
# all choose the same few neighbours, which keeps a large class whole.
PROMINENCE = 0.53
NEAR = 0.02  # closer verbs are no closer than this, as far as weights go
MAX_LANDMARKS = 4_096  # a larger table is described by this many of its verbs
BLOCK_CELLS = 500_000  # of a table of similarities that is held at one time
# Points are rounded to multiples of one over this. Single precision then holds every sum of their
# products exactly, so neighbours do not depend on the processor.
GRID = 2048.0


def unit(points: np.ndarray) -> np.ndarray:
    """Scale rows to length 1. A row of zeros stays so."""
    return points / np.sqrt(np.einsum("ij,ij->i", points, points)).clip(1e-12)[:, None]


@kernel
def _keep_best(
    products: np.ndarray, bonus: np.ndarray, found: np.ndarray, scores: np.ndarray
) -> None:
    """Keep each row's highest positive products, with the bonus added, in falling order."""
    last = found.shape[1] - 1
    for row in range(len(products)):
        least = scores[row, last]
        for column in range(len(bonus)):
            score = products[row, column] + bonus[column]
            if score > least and products[row, column] > 0:
                at = last
                while at and scores[row, at - 1] < score:
                    scores[row, at], found[row, at] = scores[row, at - 1], found[row, at - 1]
                    at -= 1
                scores[row, at], found[row, at] = score, column
                least = scores[row, last]


def nearest(
    points: np.ndarray, among: np.ndarray, bonus: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of ``among`` that score best for each point, and their scores.

    A score is the similarity plus that row's bonus. Where too few rows are similar at all, the
    last scores are 0.
    """
    points, among = (np.rint(rows * GRID).astype(np.float32) for rows in (points, among))
    bonus = np.rint(bonus * GRID**2).astype(np.float32)
    found = np.zeros((len(points), count), np.int32)
    scores = np.zeros((len(points), count), np.float32)
    step = BLOCK_CELLS // max(len(among), 1)
    for start in range(0, len(points), step):
        block = slice(start, start + step)
        _keep_best(points[block] @ among.T, bonus, found[block], scores[block])
    return found, scores / np.float64(GRID**2)


def reweighted(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Give each dimension a random weight, since the evidence might have been weighed otherwise."""
    return unit(points * np.sqrt(rng.gamma(SHAPE, size=points.shape[1])))


def draw_prominence(rng: np.random.Generator, verbs: int) -> np.ndarray:
    """Give each verb a random bonus as a neighbour. However many they are, a few stand out."""
    return rng.exponential(PROMINENCE / np.log(max(verbs, 200)), verbs)


def neighbour_rows(
    points: np.ndarray, among: np.ndarray, prominence: np.ndarray
) -> sparse.csr_array:
    """Give each point its shares of the verbs ``among``. A point of zeros gets none.

    A neighbour's weight is its lead over the first verb left out, divided by its distance. So the
    strangers that fill up the list of a small, tight class get next to nothing.
    """
    landmarks = np.argsort(-prominence, kind="stable")[:MAX_LANDMARKS]
    found, scores = nearest(points, among[landmarks], prominence[landmarks], NEIGHBOURS + 1)
    found, scores, edge = landmarks[found[:, :-1]], scores[:, :-1], scores[:, -1:]
    distance = 1 - (scores - prominence[found])
    # A verb is its own neighbour, but counts as no nearer than the next.
    distance = np.maximum(distance, np.sort(distance, axis=1)[:, [1]]).clip(0)
    weights = (scores - edge + (scores > 0) / GRID) / (distance + NEAR)
    cells = weights.ravel(), found.ravel(), np.arange(len(points) + 1) * NEIGHBOURS
    rows = sparse.csr_array(cells, shape=(len(points), len(among)))
    rows.eliminate_zeros()
    return row_shares(rows)
