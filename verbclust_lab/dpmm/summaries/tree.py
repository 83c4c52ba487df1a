"""The tree of classes: average linkage over link probabilities, keeping every link.

It is grown by the nearest-neighbour chain (Murtagh 1983) from the draws themselves, so there is no
verb-by-verb matrix.
"""

from __future__ import annotations

from copy import deepcopy
from typing import NamedTuple

import numpy as np
from scipy import sparse

from verbclust_lab.constraints import Closure
from verbclust_lab.jit import kernel

# Cuts within about this share of the best are averaged, or one link could move a large table's far.
AS_GOOD = 0.005
MAX_DRAWS = 500  # more are thinned evenly
# Each merge is this much higher than the one before, so that SciPy can cut between any two.
STEP = 1e-13


class _Index(NamedTuple):
    """The draws' clusters, numbered across all draws, and scratch space that is zero at rest."""

    of_verb: np.ndarray  # (verb, draw)
    start: np.ndarray  # where each one's verbs begin in ``verbs``
    verbs: np.ndarray
    shared: np.ndarray  # scratch, one for each cluster of a draw


@kernel
def _add_links(index: _Index, members: np.ndarray, home: np.ndarray, links: np.ndarray) -> None:
    """Add to ``links`` how often a pair of one member and one verb of each cluster is together."""
    for verb in members:
        for drawn in index.of_verb[verb]:
            index.shared[drawn] += 1
    for verb in members:
        for drawn in index.of_verb[verb]:
            if index.shared[drawn]:
                for at in range(index.start[drawn], index.start[drawn + 1]):
                    links[home[index.verbs[at]]] += index.shared[drawn]
                index.shared[drawn] = 0


class _Forest:
    """Clusters on their way to one tree. Each is known by one of its verbs."""

    def __init__(self, draws: np.ndarray, links: Closure) -> None:
        self.draws, verbs = draws.shape
        drawn = (draws + verbs * np.arange(self.draws)[:, None]).ravel()
        drawn = np.unique(drawn, return_inverse=True)[1]
        sizes = np.bincount(drawn)
        self.index = _Index(
            np.ascontiguousarray(drawn.reshape(draws.shape).T),
            np.append(0, sizes.cumsum()),
            np.argsort(drawn, kind="stable") % verbs,
            np.zeros_like(sizes),
        )
        self.alone = (sizes[self.index.of_verb] == 1).mean(axis=1)
        self.home, self.sizes = np.arange(verbs), np.ones(verbs)
        self.members = {verb: np.array([verb]) for verb in range(verbs)}
        self.group = links.group
        self.first = np.unique(links.group, return_index=True)[1]
        self.locked = self.first[links.locked]
        self.rivals = {
            int(self.first[group]): self.first[partners]
            for group, partners in enumerate(
                np.split(links.apart.indices, links.apart.indptr[1:-1])
            )
            if len(partners)
        }
        self.merges: list[tuple[int, int, float]] = []

    def merge(self, kept: int, other: int, probability: float) -> None:
        moved = self.members.pop(other)
        self.home[moved] = kept
        self.members[kept] = np.append(self.members[kept], moved)
        self.sizes[kept] += len(moved)
        if other in self.rivals:
            self.rivals[kept] = np.append(self.rivals.pop(other), self.rivals.get(kept, moved[:0]))
        self.merges.append((kept, other, probability))

    def probabilities(self, cluster: int) -> np.ndarray:
        """The mean link probability with each cluster, or -1 where the two may not merge."""
        links = np.zeros(len(self.home))
        _add_links(self.index, self.members[cluster], self.home, links)
        links /= self.sizes * (self.sizes[cluster] * self.draws)
        links[cluster] = links[self.locked] = links[self.forbidden(cluster)] = -1
        return links

    def forbidden(self, cluster: int) -> np.ndarray:
        return self.home[self.rivals.get(cluster, self.locked[:0])]

    def unlocked(self) -> list[int]:
        return sorted(self.members.keys() - set(self.locked.tolist()))

    def join_groups(self) -> None:
        for verb, first in enumerate(self.first[self.group].tolist()):
            if verb != first:
                self.merge(first, verb, 1.0)

    def join_likeliest(self) -> None:
        """Merge clusters that some draw joins, the likeliest first."""
        begun, waiting = len(self.merges), self.unlocked()[::-1]
        chain: list[int] = []
        while chain or waiting:
            if not chain:
                chain = [cluster] if (cluster := waiting.pop()) in self.members else []
                continue
            links = self.probabilities(chain[-1])
            best = int(links.argmax())
            if links[best] <= 0:
                chain.pop()
            elif len(chain) > 1 and links[chain[-2]] == links[best]:
                kept, other = sorted((chain.pop(), chain.pop()))
                self.merge(kept, other, links[best])
                waiting.append(kept)
            else:
                chain.append(best)
        self.merges[begun:] = sorted(self.merges[begun:], key=lambda merge: -merge[2])

    def join_until_clearest(self) -> None:
        """Try out all the merges, and make those after which the clusters stand out most."""
        trial, begun = deepcopy(self), len(self.merges)
        trial.join_likeliest()
        for merge in trial.merges[begun : _clearest(trial.merges, self.alone, begun)]:
            self.merge(*merge)

    def place_waverers(self) -> None:
        """Put each lone verb that has company in most draws in its likeliest cluster."""
        level = self.merges[-1][2] if self.merges else 1.0
        for verb in self.unlocked():
            if self.sizes[verb] == 1 and self.alone[verb] < 0.5:
                links = self.probabilities(verb)
                if links.max() > 0:
                    self.merge(int(links.argmax()), verb, level)

    def join_strangers(self) -> None:
        """Merge clusters that no draw joins, the smallest first, as far as the links allow."""
        heaps: list[int] = []
        for cluster in sorted(self.unlocked(), key=self.sizes.__getitem__):
            forbidden = set(self.forbidden(cluster).tolist())
            heap = next((heap for heap in heaps if heap not in forbidden), None)
            if heap is None:
                heaps.append(cluster)
            else:
                self.merge(heap, cluster, 0.0)


class ClassTree(NamedTuple):
    """A SciPy linkage, and the numbers of clusters at which it may be cut."""

    linkage: np.ndarray
    most: int  # with more, a must-link would break
    natural: int
    fewest: int  # with fewer, a cannot-link or a lock would

    @classmethod
    def from_draws(cls, draws: np.ndarray, links: Closure) -> ClassTree:
        """Grow the tree from labels of shape (draw, verb)."""
        # Groups are numbered by their verbs' names, so no tie depends on the order of the rows.
        order = np.argsort(links.group, kind="stable")
        draws = draws[:: -(-len(draws) // MAX_DRAWS), order].astype(np.int64)
        forest = _Forest(draws, Closure(links.group[order], links.apart, links.locked))
        forest.join_groups()
        most = len(forest.members)
        forest.join_until_clearest()
        forest.place_waverers()
        natural = len(forest.members)
        forest.join_likeliest()
        forest.join_strangers()
        root, *rest = forest.members
        merges = forest.merges + [(root, other, 0.0) for other in rest]
        linkage = _linkage(merges, order)
        free = linkage[len(order) - most :, 2]
        free += STEP * np.arange(1, len(free) + 1)
        free /= 1 + STEP * len(order)
        return cls(linkage, most, natural, 1 + len(rest))

    def cut(self, clusters: int) -> np.ndarray:
        """Label the verbs by the merges that leave so many clusters."""
        verbs = len(self.linkage) + 1
        labels = np.arange(2 * verbs - 1)
        for merge in reversed(range(verbs - clusters)):
            labels[self.linkage[merge, :2].astype(int)] = labels[verbs + merge]
        return labels[:verbs]


def _clearest(merges: list[tuple[int, int, float]], alone: np.ndarray, fewest: int) -> int:
    """Return the number of these merges after which the clusters stand out most.

    As in a silhouette (Rousseeuw 1987), each verb scores its cluster's mean link probability, less
    that with the nearest other cluster. A lone verb has its chance of being alone instead.
    """
    size, within, formed = np.ones(len(alone)), alone.copy(), np.zeros(len(alone), int)
    change = np.zeros(len(merges) + 1)
    for at, (kept, other, probability) in enumerate(merges, 1):
        both = [kept, other]
        scores = size[both] * (within[both] - probability)
        np.add.at(change, formed[both], scores)
        change[at] -= scores.sum()
        total = size[both].sum()
        links = size[both] * (size[both] - 1) @ within[both] + 2 * size[both].prod() * probability
        size[both], within[kept], formed[kept] = (total, 0), links / total / (total - 1), at
    np.add.at(change, formed, size * within)
    shortfall = len(alone) - change.cumsum()[fewest:]
    weights = np.exp((shortfall.min() - shortfall) / (AS_GOOD * shortfall.min() + 1e-6))
    return fewest + round(np.average(np.arange(len(weights)), weights=weights))


def _linkage(merges: list[tuple[int, int, float]], order: np.ndarray) -> np.ndarray:
    """Lay the merges out as SciPy does. A height is one less the mean link probability."""
    node, size = order.tolist(), [1] * len(order)
    linkage = np.empty((len(merges), 4))
    for at, (kept, other, probability) in enumerate(merges):
        size[kept] += size[other]
        linkage[at] = *sorted((node[kept], node[other])), 1 - probability, size[kept]
        node[kept] = len(order) + at
    linkage[:, 2] = np.maximum.accumulate(linkage[:, 2])
    return linkage


def packed(links: Closure, clusters: int) -> Closure:
    """Join the groups that cannot-links name into so many that, with the locked, make ``clusters``.

    The tree joins the likeliest verbs first, which can leave more clusters that exclude each other
    than the links require. This colours the groups by Brélaz's (1979) rule, which may need more.
    """
    partners = np.split(links.apart.indices, links.apart.indptr[1:-1])
    taken: dict[int, set[int]] = {g: set() for g, others in enumerate(partners) if len(others)}
    for group in links.locked:
        taken.pop(group, None)
    label = np.arange(len(partners))
    founders: list[int] = []
    while taken:
        group = max(taken, key=lambda group: (len(taken[group]), len(partners[group])))
        excluded = taken.pop(group)
        label[group] = next((first for first in founders if first not in excluded), group)
        if label[group] == group:
            founders.append(group)
        for other in partners[group]:
            taken.get(other, set()).add(label[group])
    spare = np.flatnonzero(label != np.arange(len(label)))
    spare = spare[: max(0, clusters - len(founders) - len(links.locked))]
    label[spare] = spare
    kept, label = np.unique(label, return_inverse=True)
    one, other = (label[ends] for ends in links.apart.nonzero())
    apart = sparse.csr_array((np.ones(len(one), bool), (one, other)), shape=(len(kept),) * 2)
    return Closure(label[links.group], apart, label[links.locked])
