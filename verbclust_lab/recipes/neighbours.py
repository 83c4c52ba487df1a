"""From points to the rows of the mixture: each verb is described by the verbs it is most like."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from verbclust_lab.jit import kernel
from verbclust_lab.recipes.evidence import row_shares

NEIGHBOURS = 17  # a verb is one of its own; a tiny table has a third of its verbs
SHAPE = 1 / 3  # of the Gamma weights on the dimensions; less makes the resamples differ more
# A verb's mean bonus, in similarity, is this over the root of the number of verbs. Verbs that
# hardly differ therefore all choose the same few neighbours, which keeps a large class whole.
PROMINENCE = 3.0
# A table of fewer verbs has fewer dimensions, and the same weights and bonus would shake it more.
SMALL = 200
NEAR = 0.02  # is added to every distance that is divided by
CLOSEST = 4  # a verb and its nearest, which stand for the smallest usual class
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


def neighbour_rows(
    points: np.ndarray, among: np.ndarray, rng: np.random.Generator | None = None
) -> sparse.csr_array:
    """Give each point its shares of the verbs ``among``. A point of zeros gets none.

    With a generator, the neighbours are chosen as they might have been on other evidence: each
    dimension gets a random weight, and each verb a random bonus.
    """
    landmarks = np.sort((rng or np.random.default_rng(0)).permutation(len(among))[:MAX_LANDMARKS])
    seen, others, bonus = points, among, np.zeros(len(among))
    if rng is not None:
        verbs = max(len(landmarks), SMALL)
        shape = SHAPE * np.sqrt(verbs / len(landmarks))
        weights = np.sqrt(rng.gamma(shape, size=points.shape[1]))
        seen, others = unit(points * weights), unit(among * weights)
        bonus = rng.exponential(PROMINENCE / np.sqrt(verbs), len(among))
    count = min(NEIGHBOURS, max(CLOSEST, len(among) // 3))
    found, scores = nearest(seen, others[landmarks], bonus[landmarks], count)
    found = landmarks[found]
    similarity = _similarities(points, among, found).clip(0, 1) * (scores > 0)
    # By the odds, the strangers that fill up the list of a small, tight class get next to nothing.
    odds = similarity / (1 + NEAR - similarity)
    # No verb counts for more than the next nearest do, or each would be its own class.
    most = np.sort(odds, axis=1)[:, -CLOSEST:-1].mean(axis=1, keepdims=True) + 1e-9
    cells = np.minimum(odds, most).ravel(), found.ravel(), np.arange(len(points) + 1) * count
    rows = sparse.csr_array(cells, shape=(len(points), len(among)))
    rows.eliminate_zeros()
    return row_shares(rows)


@kernel
def _similarities(points: np.ndarray, among: np.ndarray, found: np.ndarray) -> np.ndarray:
    products = np.zeros(found.shape)
    for row in range(len(points)):
        for at in range(found.shape[1]):
            for dimension in range(points.shape[1]):
                products[row, at] += points[row, dimension] * among[found[row, at], dimension]
    return products
