"""Numbers, names and notes that follow a cluster as its verbs change."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple


class Annotation(NamedTuple):
    name: str = ""
    note: str = ""


class Numbering:
    """Give each cluster the number of the earlier cluster that it overlaps most.

    A number is anchored to a set of verbs, and outlives its cluster: when two clusters merge and
    part again, each gets its own number back. Only ``anchor`` moves an anchor, so dragging a
    threshold through one giant cluster and back loses nothing.
    """

    def __init__(self) -> None:
        self.annotations: dict[int, Annotation] = {}
        self._anchors: dict[int, frozenset[str]] = {}
        self._holding: defaultdict[str, set[int]] = defaultdict(set)
        self._given: dict[frozenset[str], int] = {}

    def assign(self, clusters: Sequence[Sequence[str]]) -> dict[int, tuple[str, ...]]:
        """Number disjoint clusters, in their order. Those with no forerunner get unused numbers."""
        sets = [frozenset(cluster) for cluster in clusters]
        offers = []
        for at, verbs in enumerate(sets):
            if verbs in self._given:
                offers.append((-2.0, self._given[verbs], at))
        claimed = Counter(number for _, number, _ in offers)
        for at, verbs in enumerate(sets):
            if claimed[self._given.get(verbs, 0)] != 1:
                offers += [(-jaccard, number, at) for number, jaccard in self._overlaps(verbs)]
        numbers: dict[int, int] = {}
        taken = set()
        for _, number, at in sorted(offers):
            if at not in numbers and number not in taken:
                numbers[at] = number
                taken.add(number)
        unused = (number for number in count(1) if number not in self._anchors)
        for at, verbs in enumerate(sets):
            if at not in numbers:
                numbers[at] = next(unused)
                self.anchor({numbers[at]: verbs})
            self._given.setdefault(verbs, numbers[at])
        return {numbers[at]: tuple(cluster) for at, cluster in enumerate(clusters)}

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

    def annotate(self, number: int, verbs: Iterable[str], annotation: Annotation) -> None:
        self.anchor({number: verbs})
        self.annotations[number] = annotation
        if not any(annotation):
            del self.annotations[number]

    def adopt(self, verbs: Sequence[str], annotation: Annotation, number: int) -> None:
        """Take in a name from another sitting, where the cluster had this number."""
        overlaps = dict(self._overlaps(frozenset(verbs)))
        free = [n for n in overlaps if self.annotations.get(n, annotation) == annotation]
        if free:
            number = max(free, key=lambda n: (overlaps[n], -n))
        elif number in self._anchors:
            number = max(self._anchors) + 1
        self.annotate(number, verbs, annotation)
        self._given.clear()

    def absorbed(self, clusters: Mapping[int, Sequence[str]]) -> dict[int, list[Annotation]]:
        """Find the annotated clusters that are gone, by the cluster that holds most of each."""
        gone = sorted(self.annotations.keys() - clusters.keys())
        home = {v: number for number, verbs in clusters.items() for v in verbs} if gone else {}
        found = defaultdict(list)
        for number in gone:
            homes = Counter(home[verb] for verb in sorted(self._anchors[number]) if verb in home)
            for host, verbs in homes.most_common(1):
                if 2 * verbs >= len(self._anchors[number]):
                    found[host].append(self.annotations[number])
        return dict(found)

    def fork(self, *, annotated_only: bool = False) -> Numbering:
        """Copy the anchors for new draws, in which the same verbs may deserve another number."""
        twin = Numbering()
        twin.annotations = dict(self.annotations)
        kept = self.annotations if annotated_only else self._anchors
        twin.anchor({number: self._anchors[number] for number in kept})
        return twin

    def entries(self) -> list[dict[str, Any]]:
        """List what the user typed, each with the verbs that it describes."""
        return [
            {"number": number, "verbs": sorted(self._anchors[number]), **annotation._asdict()}
            for number, annotation in self.annotations.items()
        ]

    def to_json(self, shown: Mapping[int, Sequence[str]]) -> dict[str, Any]:
        return {
            "anchors": [[number, sorted(verbs)] for number, verbs in self._anchors.items()],
            "annotations": [[number, *text] for number, text in self.annotations.items()],
            "shown": [[number, list(verbs)] for number, verbs in shown.items()],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Numbering:
        numbering = cls()
        numbering.anchor(dict(stored["anchors"]))
        numbering.annotations = {n: Annotation(*text) for n, *text in stored["annotations"]}
        numbering._given = {frozenset(verbs): number for number, verbs in stored["shown"]}
        return numbering
