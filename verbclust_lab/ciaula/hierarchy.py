"""A finished tree as plain arrays, with the measures of Equations 8 to 10 for every class."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Self

import numpy as np
from scipy import sparse

from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.nodes import HEADER, NODE, NONE, TALLY, VERB, Forest


def check_share(name: str, value: object) -> float:
    """Return a setting that must lie from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{name} must be a number from 0 to 1, not {value!r}.")
    return float(value)


def check_whole(name: str, value: object, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


@dataclass(frozen=True)
class Level:
    """What counts as basic level (Equation 10), and which of those classes to list."""

    gamma: float = 0.6
    delta: float = 0.75
    alpha: float = 0.5
    topmost: bool = False
    singletons: bool = True

    def __post_init__(self) -> None:
        for name in ("gamma", "delta", "alpha"):
            check_share(name, getattr(self, name))


class Hierarchy:
    """Classes numbered depth first from the root, 0, with larger subclasses before smaller.

    ``parent`` gives each class's parent, and ``leaf`` each instance's singleton class.
    """

    def __init__(self, instances: Instances, parent: np.ndarray, leaf: np.ndarray) -> None:
        self.instances, self.parent, self.leaf = instances, parent, leaf
        parents, n = parent.tolist(), len(parent)
        depth, end = [0] * n, list(range(1, n + 1))
        for index in range(1, n):
            depth[index] = depth[parents[index]] + 1
        for index in range(n - 1, 0, -1):
            end[parents[index]] = max(end[parents[index]], end[index])
        self.depth = np.array(depth, np.int64)
        # A class and all below it are the numbers from its own up to its end, and its instances
        # are `size` of `order`, from `start`.
        self.end = np.array(end, np.int64)
        self.order = np.argsort(leaf, kind="stable").astype(np.int32)
        bounds = np.searchsorted(leaf[self.order], np.arange(n + 1))
        self.start = bounds[:-1]
        self.size = bounds[self.end] - self.start

    @classmethod
    def of(cls, instances: Instances, forest: Forest, leaves: np.ndarray) -> Self:
        """Number the classes of the kernel's tree."""
        nodes = forest.nodes[: forest.header["nodes"][0]]
        live = nodes["instances"] > 0
        leaves = leaves.copy()
        while (fused := ~live[leaves]).any():
            leaves[fused] = nodes["parent"][leaves[fused]]
        ranked = np.lexsort((nodes["founder"], -nodes["instances"]))[: live.sum()]
        children: dict[int, list[int]] = {}
        for index, above in zip(ranked.tolist(), nodes["parent"][ranked].tolist(), strict=True):
            children.setdefault(above, []).append(index)
        visited, waiting = [], children.get(NONE, [])
        while waiting:
            visited.append(waiting.pop())
            waiting += reversed(children.get(visited[-1], ()))
        number = np.full(len(nodes) + 1, NONE, np.int64)
        number[visited] = np.arange(len(visited))
        return cls(instances, number[nodes["parent"][visited]], number[leaves])

    def to_forest(self) -> Forest:
        """Rebuild the kernel's tree, with each class's number as its node's index."""
        if not len(self):
            return Forest.empty()
        pairs, n_pairs = self.pair_counts.astype(np.int64), len(self.instances.pairs)
        counts = sparse.hstack([pairs, self.verb_counts], format="csr").sorted_indices()
        tallies, keys = np.zeros(counts.nnz, TALLY), counts.indices
        tallies["key"] = np.where(keys < n_pairs, keys, keys - n_pairs + VERB)
        tallies["times"] = counts.data
        nodes, following = np.zeros(len(self), NODE), np.arange(1, len(self) + 1)
        nodes["parent"], nodes["instances"] = self.parent, self.size
        nodes["child"] = np.where(self.end > following, following, NONE)
        nodes["sibling"] = np.where(self.end < self.end[self.parent.clip(0)], self.end, NONE)
        members = self.members(np.arange(len(self)))
        nodes["founder"] = np.minimum.reduceat(members.indices, members.indptr[:-1])
        nodes["pairs"], nodes["squares"] = pairs.sum(axis=1), (pairs * pairs).sum(axis=1)
        nodes["start"] = counts.indptr[:-1]
        nodes["length"] = nodes["capacity"] = np.diff(counts.indptr)
        return Forest(np.array([(0, len(self), counts.nnz)], HEADER), nodes, tallies)

    def __len__(self) -> int:
        return len(self.parent)

    def positions(self, index: int) -> np.ndarray:
        """Return the positions of a class's instances, in the order they were presented."""
        return np.sort(self.order[self.start[index] : self.start[index] + self.size[index]])

    @cached_property
    def is_leaf(self) -> np.ndarray:
        return self.end == np.arange(1, len(self) + 1)

    def children(self, index: int) -> np.ndarray:
        return index + np.flatnonzero(self.parent[index : self.end[index]] == index)

    def path(self, index: int) -> np.ndarray:
        """Return the classes from the root down to this one."""
        return np.flatnonzero(self.end[: index + 1] > index)

    def members(self, classes: np.ndarray) -> sparse.csr_array:
        """Return a matrix of the given classes by instances, with 1 for a member."""
        sizes = self.size[classes]
        indptr = np.concatenate([[0], np.cumsum(sizes)])
        at = np.arange(indptr[-1]) + np.repeat(self.start[classes] - indptr[:-1], sizes)
        ones = np.ones(len(at), np.int32)
        return sparse.csr_array((ones, self.order[at], indptr), (len(classes), len(self.leaf)))

    @cached_property
    def pair_counts(self) -> sparse.csr_array:
        """Classes by pairs: c x_ij."""
        return self.members(np.arange(len(self))) @ self.instances.has_pair

    @cached_property
    def verb_counts(self) -> sparse.csr_array:
        """Classes by verbs: #v."""
        return self.members(np.arange(len(self))) @ self.instances.has_verb

    @cached_property
    def n_verbs(self) -> np.ndarray:
        return np.diff(self.verb_counts.indptr)

    @cached_property
    def verb_totals(self) -> np.ndarray:
        """n_v, the instances of each verb in the whole tree."""
        return np.bincount(self.instances.verb_of)

    @cached_property
    def omega(self) -> np.ndarray:
        """Equation 8, the generalisation power: card(V) / c."""
        return self.n_verbs / self.size

    def typicality(self, alpha: float) -> np.ndarray:
        """Equation 9: the mean of the x_ij above alpha, or 0 where none is."""
        counts = self.pair_counts
        owner = np.repeat(np.arange(len(self)), np.diff(counts.indptr))
        typical = counts.data / self.size[owner] > alpha
        # One division of whole numbers, so a mean that equals delta is never rounded above it.
        total = np.bincount(owner[typical], counts.data[typical], len(self))
        return total / (self.size * np.bincount(owner[typical], minlength=len(self)).clip(1))

    def basic_level(self, level: Level) -> np.ndarray:
        """Equation 10: the classes with omega below gamma and typicality above delta."""
        basic = (self.omega < level.gamma) & (self.typicality(level.alpha) > level.delta)
        classes = np.flatnonzero(basic & (level.singletons | (self.n_verbs > 1)))
        if level.topmost and len(classes):
            covered = np.maximum.accumulate(self.end[classes])
            classes = classes[np.concatenate([[True], classes[1:] >= covered[:-1]])]
        return classes


def ranked_row(counts: sparse.csr_array, index: int) -> list[tuple[int, int]]:
    """List a class's (code, count), commonest first, and then in order of first appearance."""
    span = slice(counts.indptr[index], counts.indptr[index + 1])
    found = zip(counts.indices[span].tolist(), counts.data[span].tolist(), strict=True)
    return sorted(found, key=lambda entry: (-entry[1], entry[0]))
