"""What a change of links did to the clusters."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from verbclust_lab.analysis.clustering import Clustering
from verbclust_lab.analysis.history import Link, as_links
from verbclust_lab.dpmm.linkage import link_counts
from verbclust_lab.io.table import plural

# A verb whose link probabilities shifted less than this has only crossed a threshold.
SLIGHT = 0.25


@dataclass(frozen=True, eq=False)
class Change:
    """The clusters before and after the last change of links.

    Attributes
    ----------
    description : str
        The links that were added and removed.
    moved : DataFrame
        By verb: its cluster ``before`` and ``after`` (missing where it is not covered), whether
        the links ``named`` it, and its ``shift``. That is the share of its link probabilities that
        went to other verbs: near 0 for a verb that only crossed a threshold, 1 for all new company.
        Verbs that the links did not name come first.
    scores : DataFrame
        Each count and measure, ``before`` and ``after``.
    """

    description: str
    moved: pd.DataFrame
    scores: pd.DataFrame

    @classmethod
    def between(cls, before: Clustering, after: Clustering) -> Change:
        added, removed = links_beyond(after, before), links_beyond(before, after)
        named = {verb for link in added + removed for verb in (link.a, link.b)}
        parts = [
            f"{word} {', '.join(map(str, links)) if len(links) < 3 else f'{len(links):,} links'}"
            for word, links in (("added", added), ("removed", removed))
            if links
        ]
        was, now = before.numbers(), after.numbers()
        verbs = [verb for verb in after.draws.data.verbs if was.get(verb) != now.get(verb)]
        moved = pd.DataFrame(
            {
                "before": pd.array([was.get(verb) for verb in verbs], dtype="Int64"),
                "after": pd.array([now.get(verb) for verb in verbs], dtype="Int64"),
                "named": np.array([verb in named for verb in verbs], dtype=bool),
                "shift": _shifts(before, after, verbs),
            },
            index=pd.Index(verbs, name="verb"),
        ).sort_values(["named", "shift"], ascending=[True, False], kind="stable")
        scores = {
            name: {"covered": side.counts()["verbs"], **side.draws.scores()}
            for name, side in (("before", before), ("after", after))
        }
        return cls("; ".join(parts) or "the same links again", moved, pd.DataFrame(scores))

    def __repr__(self) -> str:
        named = self.moved["named"]
        others = (~named & (self.moved["shift"] >= SLIGHT)).sum()
        return (
            f"{self.description}: {plural(named.sum(), 'named verb')} and {others} more moved; "
            f"{(~named).sum() - others} only crossed a threshold"
        )


def links_beyond(one: Clustering, other: Clustering) -> list[Link]:
    """Return the links that one was drawn under, and the other was not."""
    known = {link.key for link in as_links(other.draws.posterior.constraints)}
    return [link for link in as_links(one.draws.posterior.constraints) if link.key not in known]


def _shifts(before: Clustering, after: Clustering, verbs: list[str]) -> np.ndarray:
    data = after.draws.data
    shifts = np.zeros(len(verbs))
    labels = [side.draws.posterior.labels.reshape(-1, len(data)) for side in (before, after)]
    for start in range(0, len(verbs), 256):
        rows = np.array([data.row(verb) for verb in verbs[start : start + 256]])
        was, now = (link_counts(draws, rows) / len(draws) for draws in labels)
        # Each verb is linked to itself in every draw, which says nothing about its company.
        kept, either = np.minimum(was, now).sum(axis=1) - 1, np.maximum(was, now).sum(axis=1) - 1
        shifts[start : start + 256] = (either - kept) / np.maximum(either, 1)
    return shifts
