"""A posterior with its data, and whatever is worked out from it at no threshold."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from verbclust_lab.analysis.results.features import Profiles
from verbclust_lab.analysis.runner import Steps
from verbclust_lab.constraints import Pair
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.evaluation.measures import score
from verbclust_lab.verbdata import VerbData

T = TypeVar("T")
VERBS_IN_A_LABEL = 3
_UNSETTLED = "Sampling stopped during burn-in, so the classes are provisional."
_CHANCE = "The verbs group no better than verbs drawn from one distribution."


@dataclass(frozen=True, eq=False)
class Draws:
    data: VerbData
    profiles: Profiles
    posterior: Posterior
    finished: bool
    steps: Steps
    by_vectors: bool
    _known: dict[Any, Any] = field(default_factory=dict, repr=False)

    def once(self, key: Any, compute: Callable[[], T]) -> T:
        # Python 3.11's cached_property has one lock for all instances, which stalls the page.
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    def mean_scores(self) -> pd.Series:
        """Average each measure over the draws. With no gold classes there is only |K|."""

        def compute() -> pd.Series:
            if self.data.gold is not None:
                return score(self.data.classes, self.posterior, self.posterior.constraints)
            ordered = np.sort(self.posterior.labels, axis=-1)
            return pd.Series({"clusters": 1 + (np.diff(ordered) != 0).sum(axis=-1).mean()})

        return self.once("scores", compute).copy()

    def caveats(self) -> list[str]:
        """Say what anyone who publishes these clusters must also say."""
        due = {_UNSETTLED: self.posterior.provisional, _CHANCE: not self.posterior.beats_chance}
        return [sentence for sentence in due if due[sentence]]

    def suggestion(self, skipped: Collection[Pair]) -> Pair | None:
        passed = set(map(frozenset, skipped))
        pairs = self.posterior.suggest(len(passed) + 1, again=False)
        return next((pair for pair in pairs if frozenset(pair) not in passed), None)

    def partition(self, n: int | None = None) -> list[list[str]]:
        """Return the partition's clusters, the largest first: as near to n as the links allow."""
        if n is not None:
            levels = self.posterior.levels()
            n = min(max(n, levels[0]), levels[-1])
        return self.once(("partition", n), lambda: grouped(self.posterior.partition(n)))

    def held_by_vectors(self, verbs: tuple[str, ...]) -> bool:
        """Tell whether vectors alone explain a cluster, in a table that also has counts."""
        if not (self.by_vectors and self.data.features and 1 < len(verbs) < len(self.data)):
            return False
        links = self.once("links", lambda: self.posterior.constraints.closure(self.data.verbs))
        linked = len({links.group[self.data.row(verb)] for verb in verbs}) == 1
        return not linked and not self.profiles.bound_by_counts(verbs)

    def among(self, verbs: Iterable[str]) -> tuple[str, ...]:
        """Keep the verbs that are rows here, in the table's order."""
        rows = self.once("rows", lambda: set(self.data.verbs))
        return tuple(sorted(rows.intersection(verbs), key=self.data.row))

    def sureness(self, verbs: tuple[str, ...]) -> dict[str, float]:
        """Return each verb's mean link probability with the rest, or how often it is alone."""
        return self.once(("sure", verbs), lambda: self._sureness(verbs))

    def most_typical(self, verbs: tuple[str, ...]) -> list[str]:
        """Order a card's verbs by how surely they belong, times how like it their counts are."""
        sure, central = self.sureness(verbs), self.profiles.centrality(verbs)
        return sorted(verbs, key=lambda verb: (-sure[verb] * central[verb], -sure[verb], verb))

    def labels(
        self, cards: Mapping[int, tuple[str, ...]], names: Mapping[int, str]
    ) -> dict[int, str]:
        """Give each card its name, or else a label that no other card has."""
        self.profiles.distinctive(list(cards.values()))  # One batch is quicker than many.
        labels = {n: names.get(n) or self._label(verbs) for n, verbs in cards.items()}
        times = Counter(labels.values())
        return {
            n: label if names.get(n) or (label and times[label] == 1) else f"{label} #{n}".strip()
            for n, label in labels.items()
        }

    def _label(self, verbs: tuple[str, ...]) -> str:
        def compute() -> str:
            typical = ", ".join(self.most_typical(verbs)[:VERBS_IN_A_LABEL])
            return ": ".join(filter(None, (typical, self.profiles.mark(verbs))))

        return self.once(("label", verbs), compute) if verbs else ""

    def _sureness(self, verbs: tuple[str, ...]) -> dict[str, float]:
        labels = self.posterior.labels.reshape(-1, len(self.data))
        rows = [self.data.row(verb) for verb in verbs]
        if len(verbs) < 2:
            alone = self.once("alone", lambda: (_mates(labels) == 0).mean(axis=0))
            return dict(zip(verbs, alone[rows].tolist(), strict=True))
        shares = _mates(labels[:, rows]).mean(axis=0) / (len(verbs) - 1)
        return dict(zip(verbs, shares.tolist(), strict=True))


def cluster_labels(posterior: Posterior, clusters: pd.Series, data: VerbData) -> dict[Any, str]:
    """Label the clusters of a bare posterior as their cards would be."""
    if data.verbs != posterior.verbs:
        data = data.select(posterior.verbs)
    draws = Draws(data, Profiles(data), posterior, finished=True, steps=(), by_vectors=False)
    cards: dict[Any, Any] = {
        number: draws.among(own.index) for number, own in clusters.groupby(clusters)
    }
    return draws.labels(cards, {})


def _mates(labels: np.ndarray) -> np.ndarray:
    """For labels of shape (draw, verb), count the other verbs that share each one's label."""
    cells = labels + np.arange(len(labels))[:, None] * (int(labels.max()) + 1)
    return np.bincount(cells.ravel())[cells] - 1


def grouped(clusters: pd.Series) -> list[list[str]]:
    """List the verbs of each cluster, in order of its number."""
    groups: dict[int, list[str]] = {}
    for verb, number in zip(clusters.index.tolist(), clusters.tolist(), strict=True):
        groups.setdefault(number, []).append(verb)
    return [groups[number] for number in sorted(groups)]
