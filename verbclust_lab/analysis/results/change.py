"""What a change of links did to the clusters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.analysis.edits.edits import Link, as_links
from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.dpmm.summaries.linkage import link_counts
from verbclust_lab.wording import plural

# A verb whose link probabilities shifted less than this has only crossed a threshold.
SLIGHT = 0.25
PAIRS = 3  # links whose verbs are reported on
LISTED = 40  # verbs that a sentence names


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
        Each count and measure of the clusters shown, ``before`` and ``after``.
    pairs : DataFrame
        The last few links that changed: ``verb1``, ``verb2``, ``link``, and where they stand now,
        as ``cluster1``, ``cluster2`` and the ``probability`` that the two share a cluster.
    provisional : bool
        True if sampling was paused in burn-in, so that the clusters have not settled.
    """

    description: str
    moved: pd.DataFrame
    scores: pd.DataFrame
    pairs: pd.DataFrame
    provisional: bool

    @classmethod
    def between(cls, before: Clustering, after: Clustering) -> Change:
        if before.lens != after.lens:
            # Both are read at the present thresholds, so that a slider moves no verb.
            before = before.reread(after.lens, like=after)
        added, removed = links_beyond(after, before), links_beyond(before, after)
        locked, unlocked = _locks_beyond(after, before), _locks_beyond(before, after)
        named = {verb for link in added + removed for verb in (link.a, link.b)}
        named.update(*locked, *unlocked)
        parts = [
            f"{word} {', '.join(map(str, links)) if len(links) < 3 else f'{len(links):,} links'}"
            for word, links in (("added", added), ("removed", removed))
            if links
        ] + [
            f"{word} the class of {verbs[0]}"
            for word, classes in (("locked", locked), ("unlocked", unlocked))
            for verbs in classes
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
            name: {"covered": side.counts()["verbs"], **side.scores()}
            for name, side in (("before", before), ("after", after))
        }
        pairs = pd.DataFrame(
            [
                (a, b, kind, now.get(a), now.get(b), after.draws.posterior.neighbours(a)[b])
                for a, b, kind in (removed + added)[-PAIRS:]
            ],
            columns=["verb1", "verb2", "link", "cluster1", "cluster2", "probability"],
        ).astype({"cluster1": "Int64", "cluster2": "Int64"})
        description = "; ".join(parts) or "the same links again"
        provisional = after.draws.posterior.provisional
        return cls(description, moved, pd.DataFrame(scores), pairs, provisional)

    def sentences(self) -> list[str]:
        """Say where the linked verbs stand, and account for every other verb that moved."""
        others = self.moved[~self.moved["named"]]
        real = others["shift"] >= SLIGHT
        slight = others[~real]
        lost, gained = slight["after"].isna(), slight["before"].isna()
        kinds = {
            "Changed company": others[real],
            "No longer covered, though their company hardly changed": slight[lost],
            "Newly covered, though their company hardly changed": slight[gained],
            "On another card, though their company hardly changed": slight[~lost & ~gained],
        }
        moves = [f"{kind}: {_listed(rows.index)}." for kind, rows in kinds.items() if len(rows)]
        return [
            *["Sampling is paused in burn-in, so this is not settled."] * self.provisional,
            *dict.fromkeys(_standing(*pair) for pair in self.pairs.itertuples(index=False)),
            *(moves or ["No other verb moved."]),
        ]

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


def _locks_beyond(one: Clustering, other: Clustering) -> list[tuple[str, ...]]:
    known = set(map(frozenset, other.draws.posterior.constraints.locked))
    return [v for v in one.draws.posterior.constraints.locked if frozenset(v) not in known]


def _standing(a: str, b: str, _kind: str, one: Any, other: Any, probability: float) -> str:
    first, second = ("not covered" if pd.isna(n) else f"in cluster {n}" for n in (one, other))
    where = f"{a} is {first} and {b} is {second}"
    if first == second:
        where = f"{a} and {b} are both {first}"
    return f"{where}; they are together in {probability:.0%} of the draws."


def _listed(verbs: pd.Index) -> str:
    more = f" and {len(verbs) - LISTED:,} more" if len(verbs) > LISTED else ""
    return ", ".join(sorted(verbs[:LISTED])) + more
