"""The tree as the kernel holds it: linked nodes, each with a sorted tally of pairs and verbs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from verbclust_lab.jit import kernel, routine

NONE = -1
# A verb's key is VERB plus its code, so that in every tally the (role, type) pairs come first.
VERB = 1 << 30

NODE = np.dtype(
    [
        ("parent", np.int64),  # for a singleton that was fused, the singleton that took it in
        ("child", np.int64),
        ("sibling", np.int64),
        ("founder", np.int64),  # the earliest instance in the class, which settles ties
        ("instances", np.int64),  # c; 0 once the node has left the tree
        ("pairs", np.int64),  # the sum over pairs of the instances that have the pair
        ("squares", np.int64),  # the sum of the squares of those counts: c^2 sum_ij x_ij^2
        ("start", np.int64),  # the node's tally is tallies[start : start + length]
        ("length", np.int64),
        ("capacity", np.int64),
    ]
)
TALLY = np.dtype([("key", np.int32), ("times", np.int32)])
HEADER = np.dtype([("root", np.int64), ("nodes", np.int64), ("tallies", np.int64)])


class Forest(NamedTuple):
    """The kernel's state. ``header[0]`` has the root and how much of each array is in use."""

    header: np.ndarray
    nodes: np.ndarray
    tallies: np.ndarray

    @classmethod
    def empty(cls) -> Forest:
        return cls(np.array([(NONE, 0, 0)], HEADER), np.zeros(0, NODE), np.zeros(0, TALLY))

    def copy(self) -> Forest:
        # As bytes, because NumPy copies records one field at a time.
        return Forest(*(array.view(np.uint8).copy().view(array.dtype) for array in self))

    def with_room(self, node: int, keys: int) -> Forest:
        """Return the same tree with room for a step at ``node``, and without dead tallies."""
        header = self.header.copy()
        in_use = self.nodes[: header["nodes"][0]]
        nodes = np.zeros(2 * len(in_use) + 1024, NODE)
        nodes[: len(in_use)] = in_use
        size = 2 * int(in_use["capacity"].sum()) + _step_size(self, node, keys) + 8192
        larger = Forest(header, nodes, np.zeros(size, TALLY))
        _repack(self.tallies, larger)
        return larger


@kernel
def _step_size(forest: Forest, node: int, keys: int) -> int:
    """Bound the tally entries that one step at ``node`` takes, for an instance of ``keys`` keys."""
    length = 0 if node == NONE else forest.nodes[node].length
    return 4 * (length + 2 * keys)


@kernel
def has_room(forest: Forest, node: int, keys: int) -> bool:
    """Tell whether the arrays can take any one step at ``node``."""
    header = forest.header[0]
    fits = header.tallies + _step_size(forest, node, keys) <= len(forest.tallies)
    return fits and header.nodes + 2 <= len(forest.nodes)


@kernel
def _repack(tallies: np.ndarray, forest: Forest) -> None:
    used = 0
    for index in range(forest.header[0].nodes):
        node = forest.nodes[index]
        for at in range(node.length):
            forest.tallies[used + at] = tallies[node.start + at]
        node.start = used
        used += node.capacity
    forest.header[0].tallies = used


@routine
def _position(tallies: np.ndarray, low: int, high: int, key: int) -> int:
    """Find the first entry from ``low`` with a key of at least ``key``, without branching."""
    length = high - low
    while length > 1:
        half = length >> 1
        low += half * (tallies[np.uint64(low + half - 1)].key < key)
        length -= half
    return low + (length > 0 and tallies[np.uint64(low)].key < key)


@routine
def times(forest: Forest, index: int, key: int) -> int:
    """Count the instances of a class that have a pair or a verb."""
    node, tallies = forest.nodes[index], forest.tallies
    end = node.start + node.length
    at = _position(tallies, node.start, end, key)
    return tallies[at].times if at < end and tallies[at].key == key else 0


@routine
def shared(forest: Forest, one: int, other: int) -> int:
    """Sum, over pairs, the product of two classes' counts."""
    tallies, total = forest.tallies, 0
    i, j = np.uint64(forest.nodes[one].start), np.uint64(forest.nodes[other].start)
    # Every class has a verb, which ends its pairs. The walk has no branch to mispredict.
    while max(tallies[i].key, tallies[j].key) < VERB:
        a, b = tallies[i], tallies[j]
        total += np.int64(a.times) * b.times * (a.key == b.key)
        i, j = i + np.uint64(a.key <= b.key), j + np.uint64(b.key <= a.key)
    return total


@routine
def _reserve(forest: Forest, index: int, capacity: int) -> None:
    node, header = forest.nodes[index], forest.header[0]
    for at in range(node.length):
        forest.tallies[header.tallies + at] = forest.tallies[node.start + at]
    node.start, node.capacity = header.tallies, capacity
    header.tallies += capacity


@routine
def count_in(forest: Forest, index: int, keys: np.ndarray) -> None:
    """Count one instance, given as its pairs and then its verb, into a class."""
    node, tallies = forest.nodes[index], forest.tallies
    node.instances += 1
    node.pairs += len(keys) - 1
    if node.length + len(keys) > node.capacity:
        _reserve(forest, index, node.length + node.length // 2 + len(keys))
    for key in keys:
        end = node.start + node.length
        at = _position(tallies, node.start, end, key)
        if at == end or tallies[at].key != key:
            for later in range(end, at, -1):
                tallies[later] = tallies[later - 1]
            tallies[at].key, tallies[at].times = key, 0
            node.length += 1
        if key < VERB:
            node.squares += 2 * tallies[at].times + 1
        tallies[at].times += 1


@routine
def attach(forest: Forest, index: int, parent: int) -> None:
    """Make a class a subclass of ``parent``, or the root."""
    forest.nodes[index].parent = parent
    if parent == NONE:
        forest.header[0].root = index
    else:
        forest.nodes[index].sibling = forest.nodes[parent].child
        forest.nodes[parent].child = index


@routine
def detach(forest: Forest, index: int) -> None:
    """Take a class, with its subclasses, from under its parent."""
    nodes = forest.nodes
    parent = nodes[index].parent
    if parent == NONE:
        return
    before = nodes[parent].child
    if before == index:
        nodes[parent].child = nodes[index].sibling
        return
    while nodes[before].sibling != index:
        before = nodes[before].sibling
    nodes[before].sibling = nodes[index].sibling


@routine
def retire(forest: Forest, index: int) -> None:
    """Mark a detached node as gone, so that its tally can be reclaimed."""
    node = forest.nodes[index]
    node.instances = node.length = node.capacity = 0


@routine
def found(forest: Forest, founder: int) -> int:
    """Make an empty class with no parent."""
    index = forest.header[0].nodes
    forest.header[0].nodes += 1
    node = forest.nodes[index]
    node.parent = node.child = node.sibling = NONE
    node.founder = founder
    return index


@routine
def union(forest: Forest, one: int, other: int) -> int:
    """Make a class, with no parent or subclasses, that counts the instances of two."""
    a, b, tallies = forest.nodes[one], forest.nodes[other], forest.tallies
    index = found(forest, min(a.founder, b.founder))
    _reserve(forest, index, a.length + b.length)
    node = forest.nodes[index]
    node.instances, node.pairs = a.instances + b.instances, a.pairs + b.pairs
    i, j, a_end, b_end = a.start, b.start, a.start + a.length, b.start + b.length
    while i < a_end or j < b_end:
        from_a = j == b_end or (i < a_end and tallies[i].key <= tallies[j].key)
        entry = tallies[node.start + node.length]
        entry.key, entry.times = tallies[i if from_a else j].key, 0
        if from_a:
            entry.times += tallies[i].times
            i += 1
        if j < b_end and tallies[j].key == entry.key:
            entry.times += tallies[j].times
            j += 1
        if entry.key < VERB:
            node.squares += np.int64(entry.times) * entry.times
        node.length += 1
    return index
