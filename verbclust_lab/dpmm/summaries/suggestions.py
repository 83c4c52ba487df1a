"""The pairs most worth asking about (after Vlachos, Ghahramani and Briscoe 2010).

That paper asks about the pair nearest to an even chance, which is mostly two verbs that both waver:
the answer ties them to each other, and places neither. Here a verb is set against the surest member
of a cluster, so that a yes places it.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.constraints import Closure

# To learn that a verb is not of its own cluster is worth this much of finding its right one.
OWN = 0.2
ELSEWHERE = 0.1  # the link probability that stands for a verb's being of none of the clusters

Rows = tuple[int, int]


def _memberships(labels: np.ndarray) -> sparse.csr_array:
    """Verbs by clusters, from labels of shape (partition, verb)."""
    partitions, verbs = labels.shape
    distinct = labels + (labels.max() + 1) * np.arange(partitions)[:, None]
    clusters = pd.factorize(distinct.T.ravel())[0]
    return sparse.csr_array((np.ones(labels.size), clusters, np.arange(verbs + 1) * partitions))


def _questions(draws: np.ndarray, links: Closure, labels: np.ndarray) -> Iterator[Rows]:
    """Yield a verb and a cluster's surest member, the most telling first.

    Those that repeat a verb, or the two clusters, of an earlier one come after all the others.
    """
    drawn, members = _memberships(draws.astype(np.int64)), _memberships(labels[None])
    home, tied = members.indices, np.bincount(links.group)[links.group]
    cells = (drawn @ (drawn.T @ members)).tocoo()
    verb, cluster = cells.coords
    own = cluster == home[verb]
    others = np.bincount(home)[cluster] - own * tied[verb]
    probability = (cells.data / len(draws) - own * tied[verb]) / others.clip(1)
    sureness = np.bincount(verb, probability * own)
    # A verb that is tied to others stays where it is when one more is tied to it.
    surest = np.lexsort((links.group, -sureness.round(9), -tied, home))
    surest = surest[np.searchsorted(home[surest], np.arange(members.shape[1]))]
    barred = links.apart[links.group][:, links.group] @ members
    probability *= barred[verb, cluster] == 0
    share = probability / (np.bincount(verb, probability)[verb] + ELSEWHERE)
    direct = (drawn @ drawn[surest].T)[verb, cluster] / len(draws)
    worth = np.where(own, OWN * np.minimum(direct, 1 - direct), share)
    worth *= (tied[verb] == 1) & (direct > 0)
    asked: set[int | frozenset[int]] = set()
    later = []
    for at in np.lexsort((links.group[surest[cluster]], links.group[verb], -worth.round(9))):
        about = {verb[at], frozenset((home[verb[at]], cluster[at]))}
        if asked & about or not worth[at]:
            later.append((verb[at], surest[cluster[at]]))
        else:
            asked |= about
            yield verb[at], surest[cluster[at]]
    yield from later


def suggest_pairs(draws: np.ndarray, links: Closure, labels: np.ndarray, wanted: int) -> list[Rows]:
    """Choose pairs of rows that the links leave open.

    ``draws`` has shape (draw, verb), and ``labels`` is the partition that they give.
    """

    def new_and_open(pairs: Iterator[Rows]) -> Iterator[Rows]:
        seen = set()
        for pair in pairs:
            a, b = sorted(map(int, pair))
            if (a, b) not in seen and not links.decided(a)[b]:
                seen.add((a, b))
                yield a, b

    rest = ((a, int(b)) for a in range(len(labels)) for b in np.flatnonzero(~links.decided(a)))
    return list(islice(new_and_open(chain(_questions(draws, links, labels), rest)), wanted))
