"""Which verbs went where between two classifications."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

NONE, OTHERS = "(none)", "(others)"
Classes: TypeAlias = pd.Series | Mapping[str, Any]


class Band(NamedTuple):
    """The verbs of one class on the left and one on the right.

    Its kind is "main" if it is the largest band of both classes, "none" if a side is no single
    class, and otherwise "stray".
    """

    left: str
    right: str
    verbs: list[str]
    kind: str


class Node(NamedTuple):
    name: str
    size: int
    top: float


class Flows(NamedTuple):
    """The bands, and each side's classes in an order in which few bands cross."""

    bands: list[Band]
    left: list[str]
    right: list[str]

    @classmethod
    def between(cls, one: Classes, other: Classes, most: int | None = None) -> Flows:
        """Keep the ``most`` largest classes of each. A verb of several counts for its first."""
        left, right = _classes(one, most), _classes(other, most)
        if not left.keys() & right.keys():
            raise ValueError("The two classifications have no verb in common.")
        groups = defaultdict(list)
        for verb in left | right:
            groups[left.get(verb, NONE), right.get(verb, NONE)].append(verb)
        pairs = sorted(groups, key=lambda pair: -len(groups[pair]))
        # The pairs are taken from the smallest up, so the largest of each class is the one kept.
        goes = {a: b for a, b in reversed(pairs) if b not in (NONE, OTHERS)}
        comes = {b: a for a, b in reversed(pairs) if a not in (NONE, OTHERS)}

        def kind(a: str, b: str) -> str:
            if {a, b} & {NONE, OTHERS}:
                return "none"
            return "main" if goes[a] == b and comes[b] == a else "stray"

        bands = [Band(a, b, groups[a, b], kind(a, b)) for a, b in pairs]
        # Each class on the right follows its main source, and each on the left its main goal.
        rank = {name: at for at, (name, _) in enumerate(Counter(left.values()).most_common())}
        rights = _ordered([b for _, b in pairs], comes, rank)
        lefts = _ordered([a for a, _ in pairs], goes, {name: at for at, name in enumerate(rights)})
        return cls(bands, lefts, rights)

    def stacked(
        self, unit: float, least: float, gap: float
    ) -> tuple[list[list[Node]], list[tuple[float, float]]]:
        """Give both sides' classes a top, and each band its top on either side.

        A verb is ``unit`` high, and a class takes at least the room ``least``, for its label.
        """
        sizes = [dict.fromkeys(self.left, 0), dict.fromkeys(self.right, 0)]
        for band in self.bands:
            sizes[0][band.left] += len(band.verbs)
            sizes[1][band.right] += len(band.verbs)
        rooms = [[max(unit * size, least) + gap for size in side.values()] for side in sizes]
        height = max(map(sum, rooms))
        left, right = (_column(*side, unit, height) for side in zip(sizes, rooms, strict=True))
        spans = [(band.left, band.right, unit * len(band.verbs)) for band in self.bands]
        starts = _tops(spans, left, right)
        ends = _tops([(b, a, span) for a, b, span in spans], right, left)
        return [left, right], list(zip(starts, ends, strict=True))


def _column(sizes: dict[str, int], rooms: list[float], unit: float, height: float) -> list[Node]:
    """Stretch the rooms to this height, and centre each class in its own."""
    middles = (np.cumsum(rooms) - np.divide(rooms, 2)) * height / sum(rooms)
    return [
        Node(name, size, middle - unit * size / 2)
        for (name, size), middle in zip(sizes.items(), middles.tolist(), strict=True)
    ]


def _tops(spans: list[tuple[str, str, float]], own: list[Node], far: list[Node]) -> list[float]:
    """Stack the bands of each class in the order of their far ends."""
    filled, goal = ({node.name: node.top for node in side} for side in (own, far))
    tops = [0.0] * len(spans)
    for at, (name, _, span) in sorted(enumerate(spans), key=lambda each: goal[each[1][1]]):
        tops[at] = filled[name]
        filled[name] += span
    return tops


def _classes(given: Classes, most: int | None) -> dict[str, str]:
    if not isinstance(given, pd.Series | Mapping):
        raise ValueError("Give each classification as a Series or dict from verb to class.")
    firsts = (
        (verb, next(iter(own), None) if isinstance(own, tuple | list) else own)
        for verb, own in given.items()
    )
    # pandas turns whole numbers into floats where some are missing.
    classes = {
        str(verb): str(int(own) if isinstance(own, float) and own.is_integer() else own)
        for verb, own in firsts
        if not pd.isna(own)
    }
    kept = dict(Counter(classes.values()).most_common(most))
    return {verb: name if name in kept else OTHERS for verb, name in classes.items()}


def _ordered(names: list[str], partners: dict[str, str], rank: dict[str, int]) -> list[str]:
    def place(name: str) -> tuple[bool, int]:
        return name in (NONE, OTHERS), rank.get(partners.get(name, NONE), len(rank))

    return sorted(dict.fromkeys(names), key=place)
