"""Islands: classes, of three verbs or of thousands, that a wide gap sets apart from all else."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize

from verbclust_lab.recipes.nearest import BLOCK_CELLS, as_graph, nearest

# A gap is measured from a verb's r-th neighbour to the one a fifth further down its list, which
# steps over a few verbs that lie in between.
STRIDE = 1.2
# The distance must grow by the factor LEAP + CHANCE / r, as a short list has gaps by chance.
LEAP, CHANCE = 1.35, 2.0
LEAST_GAP = 0.05  # narrower ones lie between near duplicates
MOST_NOISE = 0.2  # a noisier verb would seem near to everything
QUORUM = 0.75  # of the verbs inside a gap must see such a gap too
# Noise fills the gap around a large class. It is looked for again once each verb has been moved,
# twice, to the mean of its neighbours. That would drown a small class, and it narrows any group,
# so such an island must be LARGE, and its gap MARGIN times its spread.
AVERAGED, LARGE, MARGIN = 10, 40, 4.0


def _distances(
    points: np.ndarray, noise: np.ndarray, rows: np.ndarray, among: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield blocks of one less the similarity, less the part that sampling error explains."""
    others = np.column_stack([-points[among], np.ones(len(among)), -noise[among] / 2])
    for block in np.array_split(rows, 1 + len(rows) * len(among) // BLOCK_CELLS):
        yield (
            block,
            np.column_stack([points[block], 1 - noise[block] / 2, np.ones(len(block))]) @ others.T,
        )


def _first_gaps(
    points: np.ndarray, noise: np.ndarray, margin: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the distance midway across each verb's first wide gap, and the verbs inside it.

    A gap must also be wider than the spread of the verbs inside, or it would hide their classes.
    A verb with no gap has none inside.
    """
    verbs = np.arange(len(points))
    edges, sizes = np.zeros(len(verbs)), np.zeros(len(verbs), int)
    inner = np.unique(np.geomspace(2, len(verbs) - 2, 200).round().astype(int))
    outer = np.clip((STRIDE * inner).astype(int), inner + 1, len(verbs) - 1)
    for rows, distance in _distances(points, noise, verbs, verbs):
        distance.sort(axis=1)
        least, near, far = (np.maximum(distance[:, at], 0) for at in ([1], inner, outer))
        wide = far > (LEAP + CHANCE / inner) * near
        wide &= far - near > np.maximum(margin * (near - least), LEAST_GAP)
        middle = np.take_along_axis(near + far, wide.argmax(axis=1)[:, None], axis=1) / 2
        edges[rows] = middle[:, 0]
        sizes[rows] = (distance < middle).sum(axis=1) * wide.any(axis=1)
    return edges, sizes


def _enclosures(points: np.ndarray, noise: np.ndarray, margin: float) -> np.ndarray:
    """Give one label to the verbs that agree on a gap around them."""
    edges, sizes = _first_gaps(points, noise, margin)
    verbs, enclosed = np.arange(len(points)), np.flatnonzero(sizes)
    ends = np.column_stack([verbs, verbs]).astype(np.int32)
    for rows, distance in _distances(points, noise, enclosed, enclosed) if len(enclosed) else ():
        own, theirs = sizes[rows, None], sizes[enclosed]
        agree = (distance < edges[rows, None]) & (theirs >= QUORUM * own) & (QUORUM * theirs <= own)
        held = agree.sum(axis=1) >= QUORUM * sizes[rows]
        # Its first and last members tie an island together, though each verb may miss a few.
        ends[rows[held], 0] = enclosed[agree[held].argmax(axis=1)]
        ends[rows[held], 1] = enclosed[::-1][agree[held, ::-1].argmax(axis=1)]
    return connected_components(as_graph(ends, np.ones(ends.shape), len(verbs)), directed=False)[1]


def islands(points: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Return the first member of each verb's island. Any other verb stands for itself."""
    verbs = len(points)
    if verbs < 4:
        return np.arange(verbs)
    labels = _enclosures(points, np.minimum(noise, MOST_NOISE), 1.0)
    sizes = np.bincount(labels)[labels]
    if np.any(sizes == 1) and verbs > LARGE:
        found = nearest(points, AVERAGED)[0]
        graph = as_graph(found, np.ones(found.shape) * points.any(axis=1, keepdims=True), verbs)
        large = _enclosures(normalize(graph @ (graph @ points)), np.zeros(verbs), MARGIN)
        wider = np.bincount(large)[large]
        # A small island stays apart from a large one that its neighbours are on.
        joins = (wider >= LARGE) & ((sizes == 1) | (2 * sizes > wider))
        labels = np.where(joins, verbs + large, labels)
    _, first, island = np.unique(labels, return_index=True, return_inverse=True)
    return first[island]
