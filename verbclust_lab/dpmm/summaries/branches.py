"""The tree of classes above given clusters, in the form in which it is drawn."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Branch(NamedTuple):
    """A cluster, or the join of earlier branches at their mean link probability."""

    children: tuple[int, ...]
    probability: float
    size: int
    cluster: Any = None


def branches(linkage: np.ndarray, clusters: pd.Series) -> list[Branch]:
    """Prune a linkage so that its leaves are the clusters, given for its verbs in their order.

    A cluster need not be a branch of the tree, as a user's class may not be: it stands where more
    than half of its verbs have first met. Children come before their parent, the larger first.
    All that no draw joins hangs from the root, which is last.
    """
    codes, names = pd.factorize(clusters)
    sizes = np.bincount(codes[codes >= 0], minlength=len(names)).tolist()
    found = [Branch((), 1.0, size, name) for name, size in zip(names.tolist(), sizes, strict=True)]
    # For each node of the linkage: its branch, if any, and its verbs of clusters not yet placed.
    tops = [code if code >= 0 and sizes[code] == 1 else None for code in codes.tolist()]
    tallies = [Counter([code] if code >= 0 else []) for code in codes.tolist()]
    placed = {top for top in tops if top is not None}
    for one, other, height, _ in linkage.tolist():
        few, tally = sorted((tallies[int(one)], tallies[int(other)]), key=len)
        tally.update(few)
        met = [code for code in few if code not in placed and 2 * tally[code] > sizes[code]]
        placed.update(met)
        parts = [top for top in (tops[int(one)], tops[int(other)], *met) if top is not None]
        if len(parts) > 1:
            parts = [_join(found, parts, round(1 - height, 6))]
        tops.append(parts[0] if parts else None)
        tallies.append(tally)
    return [] if tops[-1] is None else _in_reading_order(found, tops[-1])


def _join(found: list[Branch], parts: list[int], probability: float) -> int:
    """Add a branch. Joins at one probability are one join, as their order means nothing."""
    children: list[int] = []
    for part in parts:
        level = found[part].children and found[part].probability == probability
        children += found[part].children if level else [part]
    children.sort(key=lambda child: -found[child].size)
    found.append(Branch(tuple(children), probability, sum(found[part].size for part in parts)))
    return len(found) - 1


def _in_reading_order(found: list[Branch], root: int) -> list[Branch]:
    order, waiting = [], [root]
    while waiting:
        order.append(waiting.pop())
        waiting += found[order[-1]].children
    place = {old: new for new, old in enumerate(reversed(order))}
    return [
        found[old]._replace(children=tuple(place[child] for child in found[old].children))
        for old in place
    ]
