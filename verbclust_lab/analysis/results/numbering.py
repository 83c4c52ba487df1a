"""Numbers that follow a cluster as its verbs change."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from verbclust_lab.analysis.edits.classes import VerbClass, Verbs
from verbclust_lab.analysis.storage.checks import numbered_verbs


class Numbering:
    """Give each cluster the number of the earlier cluster that it overlaps most.

    A number is anchored to a set of verbs, and outlives its cluster: when two clusters merge and
    part again, each gets its own number back. Only ``anchor`` moves an anchor, so dragging a
    threshold through one giant cluster and back loses nothing.
    """

    def __init__(self) -> None:
        self._anchors: dict[int, frozenset[str]] = {}
        self._holding: defaultdict[str, set[int]] = defaultdict(set)
        self._given: dict[frozenset[str], int] = {}

    def assign(
        self, clusters: Sequence[Sequence[str]], reserved: Collection[int] = ()
    ) -> dict[int, tuple[str, ...]]:
        """Number disjoint clusters, in their order. Those with no forerunner get unused numbers."""
        sets = [frozenset(cluster) for cluster in clusters]
        offers = []
        for at, verbs in enumerate(sets):
            if verbs in self._given and self._given[verbs] not in reserved:
                offers.append((-2.0, self._given[verbs], at))
        claimed = Counter(number for _, number, _ in offers)
        for at, verbs in enumerate(sets):
            if claimed[self._given.get(verbs, 0)] != 1:
                offers += [(-jaccard, number, at) for number, jaccard in self._overlaps(verbs)]
        numbers: dict[int, int] = {}
        taken = set(reserved)
        for _, number, at in sorted(offers):
            if at not in numbers and number not in taken:
                numbers[at] = number
                taken.add(number)
        unused = self._unused(reserved)
        for at, verbs in enumerate(sets):
            if at not in numbers:
                numbers[at] = next(unused)
                self.anchor({numbers[at]: verbs})
            self._given.setdefault(verbs, numbers[at])
        return {numbers[at]: tuple(cluster) for at, cluster in enumerate(clusters)}

    def of_classes(
        self, classes: Iterable[VerbClass], shown: Mapping[int, Verbs]
    ) -> tuple[VerbClass, ...]:
        """Give each new class the number of the card with just its verbs, or else an unused one."""
        listed = list(classes)
        taken = {each.number for each in listed}
        for at, each in enumerate(listed):
            if not each.number:
                same = (n for n in shown if n not in taken and {*shown[n]} == {*each.members})
                number = next(same, 0) or next(self._unused({*taken, *shown}))
                listed[at] = each._replace(number=number)
                taken.add(number)
        return tuple(listed)

    def _unused(self, reserved: Collection[int]) -> Iterator[int]:
        return (n for n in count(1) if n not in self._anchors and n not in reserved)

    def _overlaps(self, verbs: frozenset[str]) -> Iterable[tuple[int, float]]:
        shared = Counter(number for verb in verbs for number in self._holding.get(verb, ()))
        for number, both in shared.items():
            size = len(self._anchors[number])
            if 2 * both >= min(size, len(verbs)):
                yield number, both / (size + len(verbs) - both)

    def anchor(self, clusters: Mapping[int, Iterable[str]]) -> None:
        """Tie these numbers to these verbs from now on."""
        for number, verbs in clusters.items():
            for verb in self._anchors.get(number, ()):
                self._holding[verb].discard(number)
            self._anchors[number] = frozenset(verbs)
            for verb in self._anchors[number]:
                self._holding[verb].add(number)

    def fork(self, shown: Mapping[int, Iterable[str]] | None = None) -> Numbering:
        """Copy the anchors. Only clusters that are ``shown`` are sure to keep their numbers."""
        twin = Numbering.showing({**(shown or {}), **self._anchors})
        twin._given = {frozenset(verbs): number for number, verbs in (shown or {}).items()}
        return twin

    @classmethod
    def showing(cls, clusters: Mapping[int, Iterable[str]]) -> Numbering:
        """Begin from clusters that already have their numbers."""
        numbering = cls()
        numbering.anchor(clusters)
        return numbering

    def to_json(self) -> list[Any]:
        return [[number, sorted(verbs)] for number, verbs in list(self._anchors.items())]

    @classmethod
    def from_json(cls, stored: list[Any]) -> Numbering:
        return cls.showing(numbered_verbs(stored))
