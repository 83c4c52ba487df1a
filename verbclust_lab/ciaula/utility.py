"""The utility of each option at a class (Basili, Pazienza and Velardi 1993, section 2.2).

An instance is an array of keys: its distinct (role, type) pairs, then its verb.
"""

from typing import NamedTuple

import numpy as np

from verbclust_lab.ciaula.nodes import NONE, Forest, shared, times
from verbclust_lab.jit import kernel, routine

# The first four are weighed by utility, and the earlier wins a tie. The rest are forced moves.
INSERT, NEW, MERGE, SPLIT, ABSORB, FORK, FOLLOW, BESIDE = range(8)
# Utilities closer than this, on the scaled reading, are equal but for rounding.
TIE = 1e-9

OPTION = np.dtype(
    [
        ("operator", np.int64),
        ("target", np.int64),
        ("other", np.int64),  # the second class of a merge, or the subclass that hosts in a split
        ("category_utility", np.float64),
        ("inertia", np.float64),
        ("utility", np.float64),
    ]
)


class Utility(NamedTuple):
    """How Equation 7 is read, and whether a singleton may have subclasses."""

    nu: float
    scaled: bool
    split_verbs: bool = False


@routine
def uniform(forest: Forest, index: int) -> bool:
    """Tell whether every instance of a class has the same pairs.

    Category utility cannot tell its subclasses apart, and ties would string them into a chain.
    So they stay side by side, and the class is kept whole, as COBWEB keeps a leaf.
    """
    node = forest.nodes[index]
    return node.squares == node.instances * node.pairs


@routine
def _predictiveness(forest: Forest, index: int) -> float:
    """Return c_k sum_ij x_ijk^2, a class's term in Equation 5 times its parent's size."""
    return forest.nodes[index].squares / forest.nodes[index].instances


@routine
def _squares_gained(forest: Forest, index: int, keys: np.ndarray) -> int:
    gained = 0
    for at in range(len(keys) - 1):
        gained += 2 * times(forest, index, keys[at]) + 1
    return gained


@routine
def _has_its_pairs(forest: Forest, index: int, keys: np.ndarray) -> bool:
    """Tell whether an instance has the very pairs of a uniform class."""
    node = forest.nodes[index]
    return node.pairs == node.instances * (len(keys) - 1) and (
        _squares_gained(forest, index, keys) == 2 * node.pairs + len(keys) - 1
    )


@routine
def _predictiveness_gained(forest: Forest, index: int, keys: np.ndarray) -> float:
    node = forest.nodes[index]
    after = (node.squares + _squares_gained(forest, index, keys)) / (node.instances + 1)
    return after - _predictiveness(forest, index)


@routine
def mnemonic_inertia(forest: Forest, index: int, keys: np.ndarray) -> float:
    """Equation 6: the share of the class that is already the instance's verb."""
    return times(forest, index, keys[-1]) / forest.nodes[index].instances


@routine
def _global_utility(option: np.void, category_utility: float, inertia: float, nu: float) -> None:
    """Equation 7."""
    option["category_utility"], option["inertia"] = category_utility, inertia
    option["utility"] = nu * category_utility + (1 - nu) * inertia


@routine
def _name(option: np.void, operator: int, target: int, other: int) -> None:
    option["operator"], option["target"], option["other"] = operator, target, other


@routine
def _best_host(forest: Forest, hosts: np.ndarray, tie: float, barred: int) -> int:
    """Find the option of highest utility. Among equals, the class founded first wins."""
    top = -np.inf
    for at in range(len(hosts)):
        if at != barred:
            top = max(top, hosts[at].utility)
    best, earliest = NONE, np.iinfo(np.int64).max
    for at in range(len(hosts)):
        founder = forest.nodes[hosts[at].target].founder
        if at != barred and hosts[at].utility >= top - tie and founder < earliest:
            best, earliest = at, founder
    return best


@routine
def _partition(forest: Forest, parent: int) -> tuple[int, float]:
    """Return the number of subclasses and their summed predictiveness."""
    k, total, child = 0, 0.0, forest.nodes[parent].child
    while child != NONE:
        k, total = k + 1, total + _predictiveness(forest, child)
        child = forest.nodes[child].sibling
    return k, total


@routine
def _weigh_hosts(
    forest: Forest,
    parent: int,
    keys: np.ndarray,
    gain: float,
    factor: float,
    nu: float,
    options: np.ndarray,
) -> None:
    at, child = 0, forest.nodes[parent].child
    while child != NONE:
        _name(options[at], np.int64(INSERT), child, np.int64(NONE))
        category_utility = factor * (gain + _predictiveness_gained(forest, child, keys))
        _global_utility(options[at], category_utility, mnemonic_inertia(forest, child, keys), nu)
        at, child = at + 1, forest.nodes[child].sibling


@routine
def _weigh_operators(
    forest: Forest, index: int, keys: np.ndarray, utility: Utility, options: np.ndarray
) -> tuple[int, int]:
    """Weigh the four operators. Equation 5 is ``gain / (n K)`` for a partition into K classes."""
    nodes, nu, none = forest.nodes, utility.nu, np.int64(NONE)
    n = nodes[index].instances + 1
    k, gain = _partition(forest, index)
    gain -= (nodes[index].squares + _squares_gained(forest, index, keys)) / n
    # The scaled reading multiplies every option by the same n k, to match the size of the inertia.
    scale = float(k) if utility.scaled else 1 / n
    tie = TIE * scale / k

    _weigh_hosts(forest, index, keys, gain, scale / k, nu, options)
    winner = _best_host(forest, options[:k], tie, none)
    best = options[winner].target

    _name(options[k], np.int64(NEW), none, none)
    _global_utility(options[k], scale * (gain + len(keys) - 1) / (k + 1), 0.0, nu)
    count = k + 1

    if k > 2:  # Merging the only two subclasses would make their parent again.
        second = options[_best_host(forest, options[:k], tie, winner)].target
        size = nodes[best].instances + nodes[second].instances
        squares = nodes[best].squares + nodes[second].squares + 2 * shared(forest, best, second)
        squares += _squares_gained(forest, best, keys) + _squares_gained(forest, second, keys)
        squares -= len(keys) - 1
        merged = gain - _predictiveness(forest, best) - _predictiveness(forest, second)
        merged += squares / (size + 1)
        inertia = (times(forest, best, keys[-1]) + times(forest, second, keys[-1])) / size
        _name(options[count], np.int64(MERGE), best, second)
        _global_utility(options[count], scale * merged / (k - 1), inertia, nu)
        count += 1

    if nodes[best].child != NONE and not uniform(forest, best):
        promoted, split = _partition(forest, best)
        split += gain - _predictiveness(forest, best)
        hosts = options[count : count + promoted]
        _weigh_hosts(forest, best, keys, split, scale / (k - 1 + promoted), nu, hosts)
        options[count] = hosts[_best_host(forest, hosts, tie, none)]
        _name(options[count], np.int64(SPLIT), best, options[count].target)
        count += 1

    for at in range(k, count):
        if options[at].utility > options[winner].utility + tie:
            winner = at
    return count, winner


@kernel
def weigh(
    forest: Forest, index: int, keys: np.ndarray, utility: Utility, options: np.ndarray
) -> tuple[int, int]:
    """Write the options at a class into ``options``, and return their number and the winner."""
    nodes = forest.nodes
    node, host = nodes[index], np.int64(NONE)
    of_verb = times(forest, index, keys[-1])
    if node.child == NONE:
        parts = utility.split_verbs and not _has_its_pairs(forest, index, keys)
        operator = ABSORB if of_verb and not parts else FORK
    elif not uniform(forest, index):
        return _weigh_operators(forest, index, keys, utility, options)
    elif not _has_its_pairs(forest, index, keys):
        operator = FORK
    elif of_verb:
        operator, child = FOLLOW, node.child
        while of_verb:
            held = times(forest, child, keys[-1])
            if held and (host == NONE or nodes[child].founder < nodes[host].founder):
                host = child
            child, of_verb = nodes[child].sibling, of_verb - held
    else:
        operator = BESIDE
    _name(options[0], operator, host, np.int64(NONE))
    _global_utility(options[0], np.nan, np.nan, utility.nu)
    return 1, 0
