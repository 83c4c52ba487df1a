"""One reading of the draws: the user's classes, the numbered clusters, and their cards."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import NamedTuple

import pandas as pd

from verbclust_lab.analysis.edits.classes import VerbClass, Verbs, by_precedence, without
from verbclust_lab.analysis.results.draws import Draws, grouped
from verbclust_lab.analysis.results.features import Feature, Level
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.constraints import Pair
from verbclust_lab.evaluation.measures import score
from verbclust_lab.uses.constructions.alternations import shared_alternations
from verbclust_lab.verbdata import VerbData

VIEWS = ("consensus", "partition")
Members = Mapping[int, Verbs]


class Lens(NamedTuple):
    """How draws are read: the consensus at two thresholds, or a partition into ``n`` classes.

    With no ``n``, the data decides.
    """

    prob_link: float
    prob_single: float
    view: str = "consensus"
    n: int | None = None

    @classmethod
    def checked(
        cls, prob_link: float, prob_single: float, view: str = "consensus", n: int | None = None
    ) -> Lens:
        for name, value in (("prob_link", prob_link), ("prob_single", prob_single)):
            if not isinstance(value, Real) or not 0 <= value <= 1:
                raise ValueError(f"{name} must be a number from 0 to 1; got {value!r}.")
        if view not in VIEWS:
            raise ValueError(f"The view must be 'consensus' or 'partition'; got {view!r}.")
        if n is not None and (isinstance(n, bool) or not isinstance(n, Integral) or n < 1):
            raise ValueError(f"n must be a whole number of at least 1, or None; got {n!r}.")
        return cls(float(prob_link), float(prob_single), view, n and int(n))


@dataclass(frozen=True)
class Card:
    """A class or a cluster as the workbench shows it.

    Attributes
    ----------
    label
        Its name, or else its most typical verbs and what sets it apart. No other card has it.
    verbs, waiting
        Its members among the rows, and those outside them, which only a class can have.
    joins, splits
        The gold classes that have two verbs or more here, if there are several; and the other
        cards on which each of those has two or more.
    bridges
        The cannot-links between its verbs.
    sure
        In the best partition, each verb's mean link probability with the others.
    vectors_only
        Whether the vectors hold it together, since neither counts nor links do.
    levels
        The columns of a user's own vectors that set it apart.
    """

    number: int
    verbs: Verbs
    name: str
    note: str
    features: tuple[Feature, ...]
    joins: tuple[str, ...]
    splits: dict[str, tuple[int, ...]]
    label: str
    waiting: Verbs
    locked: bool
    growing: bool
    bridges: tuple[Pair, ...]
    sure: dict[str, float] | None
    vectors_only: bool
    levels: tuple[Level, ...]
    _data: VerbData = field(repr=False, compare=False)

    @property
    def alternations(self) -> dict[str, list[str]]:
        """The alternations that at least half of its verbs show, each with those verbs."""
        uses = self._data.uses if self.verbs else None
        return {} if uses is None else shared_alternations(uses.alternating(), self.verbs)


@dataclass(frozen=True, eq=False)
class Clustering:
    """The user's classes laid over the clusters, under the numbers that page and exports share.

    A kept class takes its verbs out of their clusters, and what is left of each is a card too.

    Attributes
    ----------
    consensus
        What is left of the consensus clusters, whatever the view.
    members
        The verbs of each card in this view. A verb in several classes is under the first only.
    classes
        Every class, by the number of its card.
    """

    draws: Draws
    lens: Lens
    consensus: Members
    members: Members
    classes: Mapping[int, VerbClass]

    @classmethod
    def read(
        cls, draws: Draws, lens: Lens, numbering: Numbering, given: Iterable[VerbClass]
    ) -> Clustering:
        classes = {each.number: each for each in given}
        claimed = _claimed(draws, classes.values())
        groups = grouped(draws.posterior.consensus(lens.prob_link, lens.prob_single))
        consensus = numbering.assign(_left(groups, claimed), classes)
        read = cls(draws, lens, consensus, claimed | consensus, classes)
        return replace(read, members=read._partition()) if lens.view == "partition" else read

    def reread(
        self, lens: Lens, like: Clustering | None = None, classes: Iterable[VerbClass] | None = None
    ) -> Clustering:
        """Read the same draws otherwise, with numbers like those here or in another reading."""
        numbering = Numbering.showing((like or self).consensus)
        laid = self.classes.values() if classes is None else classes
        return self.read(self.draws, lens, numbering, laid)

    def classes_renumbered(self, numbers: Mapping[str, int]) -> dict[int, int]:
        """Check new numbers for some verbs' cards, and map each class among them to its own."""
        if not all(isinstance(n, Integral) and 1 <= n < 2**31 for n in numbers.values()):
            raise ValueError("Clusters are numbered with whole numbers from 1.")
        cards = self.numbers()
        moved = {cards[v]: int(n) for v, n in numbers.items() if cards.get(v) in self.classes}
        wanted = [*numbers.values(), *(self.classes.keys() - moved.keys())]
        if len(set(wanted)) < len(wanted):
            raise ValueError("Two clusters cannot have one number.")
        return moved

    def partition(self) -> Members:
        """Return the best single partition, numbered after the cards in it."""
        return self.members if self.lens.view == "partition" else self._partition()

    def _partition(self) -> Members:
        claimed = _claimed(self.draws, self.classes.values())
        left = _left(self.draws.partition(self.lens.n), claimed)
        return claimed | Numbering.showing(self.consensus).assign(left, self.classes)

    def sureness(self) -> dict[str, float]:
        """Say of each verb how sure its place in the best single partition is, from 0 to 1."""
        shares = map(self.draws.sureness, self.partition().values())
        return {verb: share for each in shares for verb, share in each.items()}

    def numbers(self) -> dict[str, int]:
        return {verb: number for number, verbs in self.members.items() for verb in verbs}

    def card(self, number: int) -> VerbClass:
        """Return a card as a class. A cluster comes as one with no name."""
        if number not in [*self.members, *self.classes]:
            raise ValueError(f"There is no cluster {number!r} at these thresholds.")
        return self.classes.get(number) or VerbClass(self.members[number], number=int(number))

    def rows(self) -> dict[int, Verbs]:
        """Return all the rows on each card, in order of number, with the singletons last."""
        rows = {**self.members, **{n: self.draws.among(c.members) for n, c in self.classes.items()}}
        return dict(sorted(rows.items(), key=lambda card: (-min(len(card[1]), 2), card[0])))

    def labels(self) -> dict[int, str]:
        """Return what each card is called, by its number."""
        return self.draws.labels(self.rows(), {n: c.name for n, c in self.classes.items()})

    def to_series(self) -> pd.Series:
        numbers = self.numbers()
        covered = {verb: numbers[verb] for verb in self.draws.data.verbs if verb in numbers}
        return pd.Series(covered, name="cluster", dtype=int).rename_axis("verb")

    def scores(self) -> pd.Series:
        """Score the cards, over the verbs on them that have a gold class: perhaps none."""
        data, shown = self.draws.data, self.to_series()
        if data.classes.keys().isdisjoint(shown.index):
            return pd.Series({"clusters": shown.nunique(), "verbs": 0}, dtype=float, name="score")
        return score(data.classes, shown, self.draws.posterior.constraints)

    def counts(self) -> dict[str, int]:
        sizes = [len(verbs) for verbs in self.members.values()]
        singletons = sizes.count(1)
        return {"verbs": sum(sizes), "clusters": len(sizes) - singletons, "singletons": singletons}

    def bridges(self) -> dict[int, list[Pair]]:
        """List the cannot-links that each cluster breaks. No draw breaks any."""
        numbers, broken = self.numbers(), defaultdict(list)
        for a, b in self.draws.posterior.constraints.cannot:
            if a in numbers and numbers[a] == numbers.get(b):
                broken[numbers[a]].append((a, b))
        return dict(broken)

    def cards(self) -> list[Card]:
        """Describe each card, in order of number, with the singletons last."""
        draws, rows, bridges, labels = self.draws, self.rows(), self.bridges(), self.labels()
        present = {number: _gold_classes(draws.data, verbs) for number, verbs in rows.items()}
        places = defaultdict(list)
        for number, names in present.items():
            for name in names:
                places[name].append(number)
        features = dict(zip(rows, draws.profiles.distinctive([*rows.values()]), strict=True))

        def card(number: int, verbs: Verbs) -> Card:
            own, gold = self.classes.get(number) or VerbClass(verbs), present[number]
            splits = {name: tuple(n for n in places[name] if n != number) for name in gold}
            return Card(
                number,
                verbs,
                own.name,
                own.note,
                features=features[number],
                joins=gold if len(gold) > 1 else (),
                splits={name: others for name, others in splits.items() if others},
                label=labels[number],
                waiting=without(own.members, verbs),
                locked=own.locked,
                growing=own.growing,
                bridges=tuple(bridges.get(number, ())),
                sure=draws.sureness(verbs) if self.lens.view == "partition" else None,
                vectors_only=number not in self.classes and draws.held_by_vectors(verbs),
                levels=draws.profiles.levels(verbs) if verbs else (),
                _data=draws.data,
            )

        return [card(number, verbs) for number, verbs in rows.items()]


def _claimed(draws: Draws, classes: Iterable[VerbClass]) -> dict[int, Verbs]:
    """Give each row to the first of the kept classes that holds it."""
    claimed, taken = {}, set[str]()
    for each in by_precedence(classes):
        if verbs := tuple(verb for verb in draws.among(each.members) if verb not in taken):
            claimed[each.number] = verbs
            taken.update(verbs)
    return claimed


def _left(groups: list[list[str]], claimed: Members) -> list[list[str]]:
    taken = {verb for verbs in claimed.values() for verb in verbs}
    return list(filter(None, ([verb for verb in group if verb not in taken] for group in groups)))


def _gold_classes(data: VerbData, verbs: Verbs) -> tuple[str, ...]:
    tally = Counter(data.classes[verb][0] for verb in verbs if verb in data.classes)
    return tuple(name for name, members in tally.most_common() if members > 1)
