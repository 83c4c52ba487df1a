"""One reading of the draws: the numbered clusters at two thresholds, and their cards."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from verbclust_lab.analysis.features import Feature, Profiles
from verbclust_lab.analysis.numbering import Annotation, Numbering
from verbclust_lab.constraints import Pair
from verbclust_lab.dpmm.posterior import Posterior
from verbclust_lab.evaluation.measures import score
from verbclust_lab.verbdata import VerbData

T = TypeVar("T")


class Card(NamedTuple):
    """A cluster as the workbench shows it.

    A gold class counts as present where it has two verbs or more. ``joins`` lists the classes
    present, if there are several. ``splits`` gives the other clusters in which each is present.
    A cluster that has absorbed a named one shows both names.
    """

    number: int
    verbs: tuple[str, ...]
    name: str
    note: str
    features: tuple[Feature, ...]
    joins: tuple[str, ...]
    splits: dict[str, tuple[int, ...]]


@dataclass(frozen=True, eq=False)
class Draws:
    """A posterior with its data, and whatever has been worked out from it at no threshold."""

    data: VerbData
    profiles: Profiles
    posterior: Posterior
    finished: bool
    _known: dict[Any, Any] = field(default_factory=dict, repr=False)

    def once(self, key: Any, compute: Callable[[], T]) -> T:
        # Python 3.11's cached_property has one lock for all instances, which stalls the page.
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    def scores(self) -> pd.Series:
        """Average each measure over the draws. With no gold classes there is only |K|."""

        def compute() -> pd.Series:
            if self.data.gold is not None:
                return score(self.data.gold, self.posterior, self.posterior.constraints)
            ordered = np.sort(self.posterior.labels, axis=-1)
            return pd.Series({"clusters": 1 + (np.diff(ordered) != 0).sum(axis=-1).mean()})

        return self.once("scores", compute).copy()

    def suggestion(self, skipped: Collection[Pair]) -> Pair | None:
        passed = set(map(frozenset, skipped))
        pairs = self.posterior.suggest(len(passed) + 1)
        return next((pair for pair in pairs if frozenset(pair) not in passed), None)


@dataclass(frozen=True, eq=False)
class Clustering:
    """The consensus clusters under the numbers that the page and the exports share."""

    draws: Draws
    prob_link: float
    prob_single: float
    members: Mapping[int, tuple[str, ...]]
    annotations: Mapping[int, Annotation]
    absorbed: Mapping[int, list[Annotation]]

    @classmethod
    def read(
        cls, draws: Draws, prob_link: float, prob_single: float, numbering: Numbering
    ) -> Clustering:
        consensus = draws.posterior.consensus(prob_link, prob_single)
        groups = defaultdict(list)
        for verb, label in zip(consensus.index.tolist(), consensus.tolist(), strict=True):
            groups[label].append(verb)
        members = numbering.assign([groups[label] for label in sorted(groups)])
        annotations, absorbed = dict(numbering.annotations), numbering.absorbed(members)
        return cls(draws, prob_link, prob_single, members, annotations, absorbed)

    def numbers(self) -> dict[str, int]:
        return {verb: number for number, verbs in self.members.items() for verb in verbs}

    def to_series(self) -> pd.Series:
        numbers = self.numbers()
        covered = {verb: numbers[verb] for verb in self.draws.data.verbs if verb in numbers}
        return pd.Series(covered, name="cluster", dtype=int).rename_axis("verb")

    def counts(self) -> dict[str, int]:
        sizes = [len(verbs) for verbs in self.members.values()]
        singletons = sizes.count(1)
        return {"verbs": sum(sizes), "clusters": len(sizes) - singletons, "singletons": singletons}

    def annotation(self, number: int) -> Annotation:
        texts = [self.annotations.get(number, Annotation()), *self.absorbed.get(number, ())]
        name, note = (" + ".join(filter(None, parts)) for parts in zip(*texts, strict=True))
        return Annotation(name, note)

    def cards(self) -> list[Card]:
        """Describe each cluster, in order of number, with the singletons last."""
        classes = self.draws.data.classes
        order = sorted(self.members, key=lambda number: (len(self.members[number]) == 1, number))
        present, places = {}, defaultdict(list)
        for number in order:
            tally = Counter(classes[verb][0] for verb in self.members[number] if verb in classes)
            present[number] = tuple(name for name, verbs in tally.most_common() if verbs > 1)
            for name in present[number]:
                places[name].append(number)
        features = self.draws.profiles.distinctive([self.members[number] for number in order])
        return [
            Card(
                number,
                self.members[number],
                *self.annotation(number),
                features=distinctive,
                joins=present[number] if len(present[number]) > 1 else (),
                splits={
                    name: tuple(other for other in places[name] if other != number)
                    for name in present[number]
                    if len(places[name]) > 1
                },
            )
            for number, distinctive in zip(order, features, strict=True)
        ]

    def to_frame(self) -> pd.DataFrame:
        data = self.draws.data
        rows: list[tuple[Any, ...]] = []
        for number, verbs in sorted(self.members.items()):
            status = "cluster" if len(verbs) > 1 else "singleton"
            annotation = self.annotation(number)
            rows += [(verb, number, status, *annotation) for verb in verbs]
        covered = self.numbers()
        rows += [(verb, None, "not covered", "", "") for verb in data.verbs if verb not in covered]
        table = pd.DataFrame(rows, columns=["verb", "cluster", "status", "name", "note"])
        if data.gold is not None:
            table["gold"] = table["verb"].map(data.gold)
        return table.astype({"cluster": "Int64"})
