"""The operators, and an instance's descent (Basili, Pazienza and Velardi 1993, section 2.3)."""

import numpy as np

from verbclust_lab.ciaula.nodes import (
    NONE,
    Forest,
    attach,
    count_in,
    detach,
    found,
    has_room,
    retire,
    union,
)
from verbclust_lab.ciaula.utility import (
    ABSORB,
    FOLLOW,
    FORK,
    INSERT,
    MERGE,
    OPTION,
    SPLIT,
    Utility,
    uniform,
    weigh,
)
from verbclust_lab.jit import kernel, routine


@routine
def _merge(forest: Forest, parent: int, one: int, other: int, split_verbs: bool) -> int:
    """Give two classes a common parent. In the elementary merge, singletons of one verb fuse."""
    nodes = forest.nodes
    merged = union(forest, one, other)
    last = forest.tallies[nodes[merged].start + nodes[merged].length - 1]
    fuse = last.times == nodes[merged].instances and (not split_verbs or uniform(forest, merged))
    for part in (one, other):
        detach(forest, part)
        if fuse:
            retire(forest, part)
            nodes[part].parent = merged
        else:
            attach(forest, part, merged)
    attach(forest, merged, parent)
    return merged


@kernel
def apply(
    forest: Forest, index: int, keys: np.ndarray, instance: int, option: np.void, split_verbs: bool
) -> tuple[int, bool]:
    """Carry out an option. Return the class to go on from, and whether the instance rests there."""
    nodes, operator = forest.nodes, option["operator"]
    if operator == SPLIT:
        detach(forest, option["target"])
        retire(forest, option["target"])
        child = nodes[option["target"]].child
        while child != NONE:
            following = nodes[child].sibling
            attach(forest, child, index)
            child = following
        return index, False
    if operator != FORK:
        count_in(forest, index, keys)
    if operator == ABSORB:
        return index, True
    if operator == FOLLOW:
        # Frequent verbs gather at the front of the list, where the next search stops soonest.
        detach(forest, option["target"])
        attach(forest, option["target"], index)
    if operator in (INSERT, FOLLOW):
        return option["target"], False
    if operator == MERGE:
        return _merge(forest, index, option["target"], option["other"], split_verbs), False
    leaf = found(forest, instance)
    count_in(forest, leaf, keys)
    if operator == FORK:
        parent, above = nodes[index].parent, union(forest, index, leaf)
        detach(forest, index)
        attach(forest, above, parent)
        attach(forest, index, above)
        index = above
    attach(forest, leaf, index)
    return leaf, True


@kernel
def _descend(
    forest: Forest,
    starts: np.ndarray,
    keys: np.ndarray,
    leaves: np.ndarray,
    instance: int,
    index: int,
    utility: Utility,
) -> tuple[int, int]:
    """Classify instances until they or the room run out. Return where to go on from."""
    header = forest.header[0]
    options = np.empty(len(forest.nodes) + 2, OPTION)
    while instance < len(leaves):
        own = keys[starts[instance] : starts[instance + 1]]
        if not has_room(forest, index, len(own)):
            break
        if index == NONE:
            index, rests = found(forest, instance), True
            count_in(forest, index, own)
            header.root = index
        else:
            _, winner = weigh(forest, index, own, utility, options)
            index, rests = apply(forest, index, own, instance, options[winner], utility.split_verbs)
        if rests:
            leaves[instance] = index
            instance, index = instance + 1, header.root
    return instance, index


def grow(
    forest: Forest, leaves: np.ndarray, starts: np.ndarray, keys: np.ndarray, utility: Utility
) -> tuple[Forest, np.ndarray]:
    """Add the instances past ``len(leaves)`` to a copy of the tree; return it and every leaf."""
    instance, total = len(leaves), len(starts) - 1
    leaves = np.concatenate([leaves, np.full(total - instance, NONE)])
    forest = forest.copy()
    index = int(forest.header["root"][0])
    while instance < total:
        # In batches, so that Python sees an interrupt.
        stop = min(total, instance + 4096)
        instance, index = _descend(forest, starts, keys, leaves[:stop], instance, index, utility)
        if instance < stop:
            forest = forest.with_room(index, int(starts[instance + 1] - starts[instance]))
    return forest, leaves
