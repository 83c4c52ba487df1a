"""Each verb's nearest neighbours, and the classes that a wide gap sets apart from all the rest."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

BLOCK_CELLS = 2_000_000
# A gap is measured from a verb's r-th neighbour to the one a fifth further down its list, which
# steps over a few verbs that lie in between.
STRIDE = 1.2
# The distance must grow by the factor LEAP + CHANCE / r, as a short list has gaps by chance.
LEAP, CHANCE = 1.35, 3.0
RESOLUTION = 0.02  # added to distances, so that the gaps between near duplicates do not count
QUORUM = 0.75  # of the verbs inside a gap must see such a gap too


def _similarities(points: np.ndarray, among: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    step = max(1, BLOCK_CELLS // len(among))
    for start in range(0, len(points), step):
        yield slice(start, start + step), points[start : start + step] @ among.T


def nearest(
    points: np.ndarray, count: int, among: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows most similar to each point, of ``among`` or the others, and how similar.

    Points have length 1, or are zero. Their neighbours come in order of row.
    """
    if not count:
        return np.empty((len(points), 0), np.int32), np.empty((len(points), 0))

    def on_sphere(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([rows, ~rows.any(axis=1)])

    search = NearestNeighbors(n_neighbors=count, algorithm="brute")
    search.fit(on_sphere(points if among is None else among))
    distances, found = search.kneighbors(None if among is None else on_sphere(points))
    order = found.argsort(axis=1)
    similarity = 1 - np.take_along_axis(distances, order, axis=1) ** 2 / 2
    return np.take_along_axis(found, order, axis=1).astype(np.int32), similarity


def as_graph(neighbours: np.ndarray, weights: np.ndarray, verbs: int) -> sparse.csr_array:
    """Put each row's weights in the columns of its neighbours."""
    kept = weights > 0
    starts = np.append(0, kept.sum(axis=1).cumsum()).astype(np.int32)
    return sparse.csr_array((weights[kept], neighbours[kept], starts), shape=(len(weights), verbs))


def _first_gaps(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the similarity midway across each verb's first wide gap, and the verbs inside it.

    A gap must also be wider than the spread of the verbs inside, or it would hide their classes.
    A verb with no gap has none inside.
    """
    verbs = len(points)
    edges, sizes = np.full(verbs, np.inf), np.zeros(verbs, int)
    if verbs < 4:
        return edges, sizes
    inner = np.unique(np.geomspace(2, verbs - 2, 200).round().astype(int))
    outer = np.clip((STRIDE * inner).astype(int), inner + 1, verbs - 1)
    for rows, similarity in _similarities(points, points):
        similarity.sort(axis=1)
        distance = 1 + RESOLUTION - similarity[:, ::-1][:, np.concatenate([[1], inner, outer])]
        least, near, far = np.split(distance, [1, 1 + len(inner)], axis=1)
        wide = (far > (LEAP + CHANCE / inner) * near) & (far - near > near - least)
        middle = np.take_along_axis(near + far, wide.argmax(axis=1)[:, None], axis=1)[:, 0] / 2
        edges[rows] = np.where(wide.any(axis=1), 1 + RESOLUTION - middle, np.inf)
        sizes[rows] = (similarity > edges[rows, None]).sum(axis=1)
    return edges, sizes


def islands(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the classes, of three verbs or of thousands, whose members agree on a gap around them.

    Return the first member of each verb's island, and the similarity at which that island ends.
    Any other verb is its own first member, with no end.
    """
    edges, sizes = _first_gaps(points)
    first, ends = np.arange(len(points)), np.full(len(points), -np.inf)
    enclosed = np.flatnonzero(sizes)
    if len(enclosed):
        for rows, similarity in _similarities(points[enclosed], points[enclosed]):
            own = enclosed[rows]
            agree = similarity > edges[own, None]
            agree &= (sizes[enclosed] >= QUORUM * sizes[own, None]) & (
                QUORUM * sizes[enclosed] <= sizes[own, None]
            )
            held = agree.sum(axis=1) >= QUORUM * sizes[own]
            first[own[held]] = enclosed[agree[held].argmax(axis=1)]
            ends[own[held]] = edges[own[held]]
    return first, ends
