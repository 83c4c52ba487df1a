"""How often verbs share a cluster, read from the draws without a verb-by-verb matrix."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from verbclust_lab.jit import kernel, routine


def compact(draws: np.ndarray) -> np.ndarray:
    """Narrow labels of shape (draw, verb), so that many are compared at once."""
    return np.ascontiguousarray(draws, dtype=np.uint16)


@routine
def _count_row(own: np.ndarray, draws: np.ndarray, counts: np.ndarray) -> None:
    for verb in range(len(counts)):
        counts[verb] = 0
    for draw in range(len(draws)):
        label = own[draw]
        for verb in range(len(counts)):
            counts[verb] += np.int32(draws[draw, verb] == label)


@kernel
def _count_rows(rows: np.ndarray, columns: np.ndarray, counts: np.ndarray) -> None:
    for row in range(len(counts)):
        _count_row(rows[:, row], columns, counts[row])


def link_counts(draws: np.ndarray, rows: Any = slice(None), columns: Any = slice(None)) -> Any:
    """Count the draws, of shape (draw, verb), in which each of these pairs shares a cluster."""
    left, right = compact(draws[:, rows]), compact(draws[:, columns])
    counts = np.empty((left.shape[1], right.shape[1]), np.int32)
    _count_rows(left, right, counts)
    return counts


@kernel
def _grow_tree(
    draws: np.ndarray, parent: np.ndarray, strength: np.ndarray, counts: np.ndarray
) -> None:
    """Prim's algorithm. A verb in the tree has its parent stored as ``~parent``."""
    newest = 0
    for _ in range(len(parent)):
        parent[newest] = ~parent[newest]
        _count_row(draws[:, newest], draws, counts)
        joined, strongest = newest, -1
        for verb in range(len(parent)):
            if parent[verb] >= 0:
                if counts[verb] > strength[verb]:
                    parent[verb], strength[verb] = joined, counts[verb]
                if strength[verb] > strongest:
                    newest, strongest = verb, strength[verb]


class LinkTree(NamedTuple):
    """The strongest links that span the verbs.

    At any threshold these connect the same verbs as all the links do, so a slider reads one
    link a verb.
    """

    parent: np.ndarray
    probability: np.ndarray  # of the link to the parent
    strongest: np.ndarray  # each verb's most probable link

    @classmethod
    def from_draws(cls, draws: np.ndarray) -> LinkTree:
        parent, strength, counts = np.zeros((3, draws.shape[1]), np.int32)
        _grow_tree(compact(draws), parent, strength, counts)
        probability = strength / len(draws)
        strongest = probability.copy()
        np.maximum.at(strongest, ~parent, probability)
        return cls(~parent, probability, strongest)

    def consensus(self, prob_link: float, prob_single: float) -> np.ndarray:
        """Label the covered verbs by component (section 5 of the paper), and the rest -1."""
        for name, value in (("prob_link", prob_link), ("prob_single", prob_single)):
            if not isinstance(value, int | float | np.number) or not 0 <= value <= 1:
                raise ValueError(f"{name} must be a number from 0 to 1; got {value!r}.")
        verbs = len(self.parent)
        linked = np.flatnonzero(_above(self.probability, prob_link))
        graph = sparse.csr_array(
            (np.ones(len(linked)), (linked, self.parent[linked])), shape=(verbs, verbs)
        )
        labels = csgraph.connected_components(graph, directed=False)[1]
        covered = _above(self.strongest, prob_link) | ~_above(self.strongest, prob_single)
        return np.where(covered, labels, -1)


def _above(probability: np.ndarray, threshold: float) -> np.ndarray:
    """Strictly above, whatever the threshold's rounding, except that 1 means in every draw."""
    return (probability > threshold + 1e-12) | (probability == 1)
