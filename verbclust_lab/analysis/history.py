"""The links a user has entered, with undo and redo."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from verbclust_lab.constraints import Constraints

UNDO_DEPTH = 100


class Link(NamedTuple):
    a: str
    b: str
    kind: str

    @property
    def key(self) -> tuple[frozenset[str], str]:
        return frozenset((self.a, self.b)), self.kind

    def __str__(self) -> str:
        return f"{self.a} {'=' if self.kind == 'must' else '≠'} {self.b}"


def as_links(constraints: Constraints) -> list[Link]:
    return [Link(*pair, "must") for pair in constraints.must] + [
        Link(*pair, "cannot") for pair in constraints.cannot
    ]


def as_constraints(links: Collection[Link]) -> Constraints:
    return Constraints(
        must=[(a, b) for a, b, kind in links if kind == "must"],
        cannot=[(a, b) for a, b, kind in links if kind == "cannot"],
    )


class LinkHistory:
    """Successive sets of links, each in the order entered. No set holds a conflict."""

    def __init__(self, links: Iterable[Link] = ()) -> None:
        self._states = [tuple(links)]
        self._at = 0

    @property
    def links(self) -> tuple[Link, ...]:
        return self._states[self._at]

    def enter(self, links: Iterable[Link]) -> None:
        """Make these the links. A conflict raises, and changes nothing."""
        distinct: dict[Any, Link] = {}
        for link in links:
            distinct.setdefault(link.key, link)
        state = tuple(distinct.values())
        as_constraints(state)
        if distinct.keys() != {link.key for link in self.links}:
            self._states = [*self._states[: self._at + 1][-UNDO_DEPTH:], state]
            self._at = len(self._states) - 1

    def can_move(self, step: int) -> bool:
        return 0 <= self._at + step < len(self._states)

    def move(self, step: int) -> None:
        """Undo with -1 and redo with 1."""
        if not self.can_move(step):
            raise ValueError(f"There is no change of links to {'undo' if step < 0 else 'redo'}.")
        self._at += step

    def within(self, verbs: Collection[str]) -> Constraints:
        """Return the links that apply to these verbs. The others wait for their verbs."""
        known = set(verbs)
        return as_constraints([link for link in self.links if {link.a, link.b} <= known])

    def to_json(self) -> dict[str, Any]:
        return {"states": [list(map(list, state)) for state in self._states], "at": self._at}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> LinkHistory:
        history = cls()
        history._states = [tuple(Link(*link) for link in state) for state in stored["states"]]
        history._at = range(len(history._states))[stored["at"]]
        return history
