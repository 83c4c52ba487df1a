"""One reading of the draws: the numbered clusters, the names that they borrow, and their cards."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from verbclust_lab.analysis.edits import names
from verbclust_lab.analysis.edits.edits import Name, Verbs
from verbclust_lab.analysis.results.draws import Draws, grouped
from verbclust_lab.analysis.results.features import Feature, Level
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.constraints import Pair
from verbclust_lab.uses.constructions.alternations import shared_alternations
from verbclust_lab.verbdata import VerbData

VIEWS = ("consensus", "partition")
Members = Mapping[int, Verbs]


class Lens(NamedTuple):
    """How draws are read: the consensus at two thresholds, or the best single partition."""

    prob_link: float
    prob_single: float
    view: str = "consensus"


class Annotation(NamedTuple):
    name: str
    note: str


class _CardFields(NamedTuple):
    number: int
    verbs: Verbs
    name: str
    note: str
    features: tuple[Feature, ...]
    joins: tuple[str, ...]
    splits: dict[str, tuple[int, ...]]


class Card(_CardFields):
    """A cluster as the workbench shows it.

    A gold class counts as present where it has two verbs or more. ``joins`` lists the classes
    present, if there are several. ``splits`` gives the other clusters in which each is present.
    ``names`` are all those that it borrows, of which ``name`` and ``note`` are the joined text.
    ``bridges`` are the cannot-links whose two verbs a chain of other pairs has brought into it.
    ``sure`` gives each verb's mean link probability with the others, in the best partition.
    ``vectors_only`` says that the vectors hold it together, since neither counts nor links do.
    ``levels`` are the columns of a user's own vectors that set it apart.
    """

    # Programs unpack a card into its seven fields, so these stand outside the tuple.
    names: tuple[Name, ...] = ()
    bridges: tuple[Pair, ...] = ()
    locked: bool = False
    sure: dict[str, float] | None = None
    vectors_only: bool = False
    levels: tuple[Level, ...] = ()
    _data: VerbData | None = None

    @property
    def alternations(self) -> dict[str, list[str]]:
        """The alternations that at least half of its verbs show, each with those verbs."""
        uses = None if self._data is None else self._data.uses
        return {} if uses is None else shared_alternations(uses.alternating(), self.verbs)


@dataclass(frozen=True, eq=False)
class Clustering:
    """The clusters under the numbers that the page and the exports share."""

    draws: Draws
    lens: Lens
    consensus: Members
    members: Members
    borrowed: Mapping[int, tuple[Name, ...]]

    @classmethod
    def read(
        cls, draws: Draws, lens: Lens, numbering: Numbering, given: tuple[Name, ...]
    ) -> Clustering:
        groups = grouped(draws.posterior.consensus(lens.prob_link, lens.prob_single))
        members = consensus = numbering.assign(groups)
        if lens.view == "partition":
            members = _partition(draws, consensus)
        return cls(draws, lens, consensus, members, names.borrowed(given, members))

    @property
    def prob_link(self) -> float:
        return self.lens.prob_link

    def partition(self) -> Members:
        """Return the best single partition, numbered after the consensus clusters in it."""
        shown = self.lens.view == "partition"
        return self.members if shown else _partition(self.draws, self.consensus)

    def sureness(self) -> dict[str, float]:
        return self.draws.sureness()

    def numbers(self) -> dict[str, int]:
        return {verb: number for number, verbs in self.members.items() for verb in verbs}

    def number(self, cluster: int | str) -> int:
        """Find a cluster by its number or by one of its verbs."""
        if isinstance(cluster, str):
            if (number := self.numbers().get(cluster)) is None:
                raise ValueError(f"{cluster!r} is in no cluster at these thresholds.")
            return number
        if cluster not in list(self.members):
            raise ValueError(f"There is no cluster {cluster!r} at these thresholds.")
        return int(cluster)

    def to_series(self) -> pd.Series:
        numbers = self.numbers()
        covered = {verb: numbers[verb] for verb in self.draws.data.verbs if verb in numbers}
        return pd.Series(covered, name="cluster", dtype=int).rename_axis("verb")

    def counts(self) -> dict[str, int]:
        sizes = [len(verbs) for verbs in self.members.values()]
        singletons = sizes.count(1)
        return {"verbs": sum(sizes), "clusters": len(sizes) - singletons, "singletons": singletons}

    def annotation(self, number: int) -> Annotation:
        return Annotation(*names.joined(self.borrowed.get(number, ())))

    def bridges(self) -> dict[int, list[Pair]]:
        """List the cannot-links that each cluster breaks. No draw breaks any."""
        numbers, broken = self.numbers(), defaultdict(list)
        for a, b in self.draws.posterior.constraints.cannot:
            if a in numbers and numbers[a] == numbers.get(b):
                broken[numbers[a]].append((a, b))
        return dict(broken)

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
        bridges, cards = self.bridges(), []
        locked = set(map(frozenset, self.draws.posterior.constraints.locked))
        for number, distinctive in zip(order, features, strict=True):
            verbs = self.members[number]
            card = Card(
                number,
                verbs,
                *self.annotation(number),
                features=distinctive,
                joins=present[number] if len(present[number]) > 1 else (),
                splits={
                    name: tuple(other for other in places[name] if other != number)
                    for name in present[number]
                    if len(places[name]) > 1
                },
            )
            card.names, card.bridges = self.borrowed.get(number, ()), tuple(bridges.get(number, ()))
            card._data = self.draws.data
            card.locked = frozenset(verbs) in locked
            card.vectors_only = self.draws.held_by_vectors(verbs)
            card.levels = self.draws.profiles.levels(verbs)
            if self.lens.view == "partition":
                card.sure = {verb: self.sureness()[verb] for verb in verbs}
            cards.append(card)
        return cards


def _partition(draws: Draws, consensus: Members) -> dict[int, Verbs]:
    return Numbering.showing(consensus).assign(draws.partition())
