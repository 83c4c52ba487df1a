"""After a change of links: each earlier draw is sampled again where the change touches it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from verbclust_lab.constraints import Closure
from verbclust_lab.dpmm.seating import UNSEATED


class Revision(NamedTuple):
    """Draws to revise, of shape (chain, draw, verb), and the verbs whose links have changed."""

    earlier: np.ndarray
    touched: np.ndarray

    def starts(self, chain: int, links: Closure) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each of a chain's draws, return its groups' labels and the groups that may move.

        Those are the groups that were in a cluster with a touched verb.
        """
        group = links.group.astype(np.int64)
        return [
            (group_labels(draw, links), np.unique(group[np.isin(draw, draw[self.touched])]))
            for draw in self.earlier[chain]
        ]

    def overtaken_by(self, later: Revision) -> Revision:
        """Join this unfinished revision to a later one, of the draws that it had got to."""
        rest = self.earlier[:, later.earlier.shape[1] :]
        return Revision(np.concatenate([later.earlier, rest], axis=1), self.touched | later.touched)


def touched(before: Closure, after: Closure) -> np.ndarray:
    """Flag the verbs whose group, lock or cannot-links differ between two sets of links."""
    verbs = len(before.group)
    both = np.unique(before.group.astype(np.int64) * verbs + after.group, return_inverse=True)[1]
    flags = np.isin(before.group, before.locked) != np.isin(after.group, after.locked)
    apart = []
    for links in (before, after):
        flags |= np.bincount(links.group)[links.group] != np.bincount(both)[both]
        # A cannot-link is known by its groups' lowest verbs in the order of names.
        lowest = np.full(links.apart.shape[0], verbs)
        np.minimum.at(lowest, links.group, both)
        apart.append(set(zip(*(lowest[ends] for ends in links.apart.nonzero()), strict=True)))
    flags |= np.isin(both, [one for one, _ in apart[0] ^ apart[1]])
    return flags


def group_labels(labels: np.ndarray, links: Closure) -> np.ndarray:
    """Label each group as its verbs are, unless they differ or it sits with a forbidden one."""
    grouped = np.empty(links.apart.shape[0], np.int64)
    grouped[links.group] = labels
    grouped[links.group[grouped[links.group] != labels]] = UNSEATED
    one, other = links.apart.nonzero()
    grouped[one[grouped[one] == grouped[other]]] = UNSEATED
    grouped[links.locked] = labels.max() + 1 + np.arange(len(links.locked))
    seated = grouped != UNSEATED
    grouped[seated] = np.unique(grouped[seated], return_inverse=True)[1]
    return grouped
