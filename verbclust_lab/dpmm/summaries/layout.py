"""The map: a place in the plane for every verb, from the link probabilities.

Each cluster of the partition is a disc of evenly spaced places. The discs are arranged by t-SNE
(van der Maaten and Hinton 2008) on the mean link probabilities between them, and then parted until
none touch. The tree of classes shares out each disc, so that every branch is one patch, the surer
the tighter, and a verb that wavers lies on the rim towards its other company.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from verbclust_lab.dpmm.summaries.tree import ClassTree

MAX_DRAWS = 200  # more are thinned evenly
MAX_ARRANGED = 400  # smaller clusters than these go where their company is
ASPECT = 2.2
# Neighbouring verbs are about 1 apart. A first map leaves room for its discs to grow.
FIRST_GAP, LEAST_GAP = 2.6, 1.6
# The radius of a disc of n places is this times the root of n.
SPREAD = 0.6


class Layout(NamedTuple):
    """Points of the plane are complex numbers."""

    discs: np.ndarray  # of each verb
    offsets: np.ndarray  # of each verb, from the centre of its disc
    centres: np.ndarray  # of each disc

    @property
    def places(self) -> np.ndarray:
        return self.centres[self.discs] + self.offsets


class Atlas:
    """Remembers the last map of some verbs, so that the next moves only what has changed."""

    def __init__(self) -> None:
        self.last: Layout | None = None

    def draw(self, verbs: Sequence[str], draws: np.ndarray, tree: ClassTree) -> np.ndarray:
        """Place the verbs, given labels of shape (draw, verb)."""
        discs = np.unique(tree.cut(tree.natural), return_inverse=True)[1]
        if self.last is None:
            self.last = _first_layout(_memberships(draws), tree, discs, _scatter(verbs))
        else:
            self.last = _next_layout(self.last, discs, _scatter(verbs))
        return self.last.places


def _first_layout(
    memberships: sparse.csr_array, tree: ClassTree, discs: np.ndarray, scatter: np.ndarray
) -> Layout:
    sizes = np.bincount(discs)
    means = sparse.csr_array((1 / sizes[discs], (discs, np.arange(len(discs)))))
    shares = means @ memberships
    centres = _arranged(shares @ shares.T, means @ scatter * np.sqrt(sizes), sizes)
    centres = _packed(centres, SPREAD * np.sqrt(sizes) + FIRST_GAP / 2)
    company = memberships @ (memberships.T @ np.ones(len(discs)))
    pull = memberships @ (memberships.T @ centres[discs]) / company - centres[discs]
    return Layout(discs, _shared_out(tree, discs, pull + 1e-3 * scatter), centres)


def _next_layout(earlier: Layout, discs: np.ndarray, scatter: np.ndarray) -> Layout:
    """Leave each disc to the cluster that has most of its verbs, and find room for the others."""
    members = np.split(np.argsort(discs, kind="stable"), np.bincount(discs).cumsum()[:-1])
    shared = sparse.csr_array((np.ones(len(discs)), (earlier.discs, discs)))
    heirs, homes = shared.argmax(axis=1), shared.argmax(axis=0)
    was, offsets = earlier.places + 1e-3 * scatter, earlier.offsets.copy()
    centres, radii = earlier.centres[homes], np.empty(len(members))
    for disc, rows in enumerate(members):
        stays = earlier.discs[rows] == homes[disc]
        if heirs[homes[disc]] != disc:
            centres[disc], stays[:] = was[rows[stays]].mean(), False
        offsets[rows[~stays]] = _free_places(offsets[rows[stays]], np.sum(~stays))
        radii[disc] = np.abs(offsets[rows]).max() + LEAST_GAP / 2
    return Layout(discs, offsets, _parted(centres, radii))


def _free_places(taken: np.ndarray, count: int) -> np.ndarray:
    """Find the places nearest to a disc's centre that are clear of those taken."""
    # No place that is taken is near more than five others.
    places = _sunflower(count + 5 * len(taken))
    if count and len(taken):
        places = places[KDTree(_pairs(taken)).query(_pairs(places))[0] > 0.8]
    return places[:count]


def _pairs(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag])


def _memberships(draws: np.ndarray) -> sparse.csr_array:
    """Mark each verb's cluster in each draw. Its product with its transpose counts the links."""
    draws = draws[:: -(-len(draws) // MAX_DRAWS)]
    first = np.append(0, np.cumsum(draws.max(axis=1) + 1))[:-1, None]
    starts = np.arange(draws.shape[1] + 1) * len(draws)
    return sparse.csr_array((np.ones(draws.size), (draws + first).T.ravel(), starts))


def _scatter(verbs: Sequence[str]) -> np.ndarray:
    """Give each verb a direction by its spelling, so that like results start from like maps."""
    return np.exp(2j * np.pi * np.array([zlib.crc32(verb.encode()) for verb in verbs]) / 2**32)


def _arranged(affinity: sparse.csr_array, start: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Bring together the clusters that share verbs in some draws."""
    large, small = np.split(np.argsort(-sizes, kind="stable"), [MAX_ARRANGED])
    centres = start.copy()
    centres[large] = _tsne(affinity[large][:, large].toarray(), start[large])
    company = affinity[small][:, large]
    weight = company.sum(axis=1)
    beside = company @ centres[large] / np.maximum(weight, 1e-12) + 0.1 * start[small]
    centres[small] = np.where(weight > 0, beside, start[small] * 2 * np.abs(centres).max())
    return centres


def _tsne(affinity: np.ndarray, start: np.ndarray, steps: int = 240) -> np.ndarray:
    np.fill_diagonal(affinity, 0)
    wanted = affinity / np.maximum(affinity.sum(axis=1, keepdims=True), 1e-12)
    wanted = ((wanted + wanted.T) / 2).astype(np.float32)
    points = _pairs(start).astype(np.float32)
    velocity = np.zeros_like(points)
    for step in range(steps if len(points) > 1 else 0):
        x, y = points.T
        near = 1 / (1 + (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)
        np.fill_diagonal(near, 0)
        exaggeration = 3 if step < steps // 3 else 1
        force = near * (exaggeration * wanted - near * (len(near) / near.sum()))
        velocity = 0.8 * velocity + 0.2 * (force @ points - force.sum(axis=1)[:, None] * points)
        points += velocity
    return points @ np.array([1, 1j])


def _packed(centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Draw the discs together, each on its own bearing, and press them into a wide shape."""
    centres = centres - np.average(centres, weights=radii**2)
    outward = np.argsort(np.abs(centres), kind="stable")
    room = radii[outward] ** 2
    centres[outward] = np.sqrt(room.cumsum() - room / 2) * np.exp(1j * np.angle(centres[outward]))
    centres = centres.real * np.sqrt(ASPECT) + 1j * centres.imag / np.sqrt(ASPECT)
    height = np.sqrt(1.2 * room.sum() / ASPECT)
    for _ in range(15):
        limit = np.maximum(height - radii, radii / 2)
        centres = _parted(0.97 * centres.real + 1j * centres.imag.clip(-limit, limit), radii, 6)
    return _parted(centres, radii)


def _parted(centres: np.ndarray, radii: np.ndarray, steps: int = 200) -> np.ndarray:
    """Push overlapping discs apart. Of two, the smaller gives way more."""
    centres, mass, rank = centres.copy(), radii**4, np.argsort(np.argsort(radii))
    for _ in range(steps):
        near = KDTree(_pairs(centres)).query_ball_point(_pairs(centres), 2 * radii)
        one, other = np.repeat(np.arange(len(near)), [*map(len, near)]), np.concatenate(near)
        one, other = (ends[rank[one] > rank[other]] for ends in (one, other))
        between = centres[other] - centres[one]
        overlap = np.maximum(radii[one] + radii[other] - np.abs(between), 0)
        if overlap.max(initial=0) < 0.1:
            break
        push = overlap * np.exp(1j * np.angle(between)) / (mass[one] + mass[other])
        np.add.at(centres, other, push * mass[one])
        np.add.at(centres, one, -push * mass[other])
    return centres


def _sunflower(count: int) -> np.ndarray:
    """Spread points evenly over a disc about 0 (Vogel 1979)."""
    seeds = np.arange(count)
    spots = SPREAD * np.sqrt(seeds + 0.5) * np.exp(1j * np.pi * (3 - np.sqrt(5)) * seeds)
    return spots - spots.mean()


def _shared_out(tree: ClassTree, discs: np.ndarray, pull: np.ndarray) -> np.ndarray:
    """Place the verbs in their discs. Of two branches, the smaller takes the side that pulls it."""
    verbs = len(discs)
    merges = tree.linkage[:, :2].astype(int)
    size = np.append(np.ones(verbs, int), tree.linkage[:, 3].astype(int))
    merges = np.take_along_axis(merges, np.argsort(size[merges], axis=1, kind="stable"), axis=1)
    # In the order of the tree's leaves, every branch is a run that begins at ``start``.
    start = np.zeros(len(size), int)
    for node, (small, large) in reversed(list(enumerate(merges, verbs))):
        start[small], start[large] = start[node], start[node] + size[small]
    leaves = np.argsort(start[:verbs])
    runs = np.split(leaves, np.flatnonzero(np.diff(discs[leaves])) + 1)
    spots, pull = np.concatenate([_sunflower(len(run)) for run in runs]), pull[leaves]
    branches = np.arange(verbs, 2 * verbs - tree.natural)
    for node in branches[::-1]:
        run, few = slice(start[node], start[node] + size[node]), size[merges[node - verbs, 0]]
        free, way = spots[run], pull[run][:few].mean() - pull[run][few:].mean()
        edge = free[(free * way.conjugate()).real.argmax()]
        spots[run] = free[np.argsort(np.abs(free - edge), kind="stable")]
    looseness = np.append(np.ones(verbs), (tree.linkage[:, 2] + 0.03) ** 0.15)
    for node in branches:
        for child in merges[node - verbs]:
            patch = spots[start[child] : start[child] + size[child]]
            patch += (patch.mean() - patch) * (1 - looseness[child] / looseness[node])
    return spots[start[:verbs]]
