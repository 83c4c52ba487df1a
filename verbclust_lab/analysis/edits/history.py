"""The one undo stack, and the one form in which saving and autosave store it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from verbclust_lab.analysis.edits.edits import Correction, Edits, Link, Name
from verbclust_lab.analysis.storage.checks import checked, texts, verb_set, whole

UNDO_DEPTH = 100

# By field of Edits: the entries from start to stop give way to these.
Splices = dict[str, tuple[int, int, tuple[Any, ...]]]


class Step(NamedTuple):
    label: str
    edits: Edits
    splices: Splices


@dataclass(frozen=True, eq=False)
class History:
    """Successive edits, of which ``at`` is the present one."""

    steps: tuple[Step, ...]
    at: int = 0

    @classmethod
    def of(cls, edits: Edits, label: str = "") -> History:
        return cls((Step(label, edits, _splices(Edits(), edits)),))

    @property
    def edits(self) -> Edits:
        return self.steps[self.at].edits

    @property
    def undo(self) -> str | None:
        """What undoing would take back."""
        return self.steps[self.at].label if self.at else None

    @property
    def redo(self) -> str | None:
        return self.steps[self.at + 1].label if self.at + 1 < len(self.steps) else None

    def entering(self, edits: Edits, label: str) -> History:
        if not (splices := _splices(self.edits, edits)):
            return self
        steps = (*self.steps[: self.at + 1], Step(label, edits, splices))
        if len(steps) > UNDO_DEPTH + 1:
            steps = (*History.of(steps[1].edits).steps, *steps[2:])
        return History(steps, len(steps) - 1)

    def moved(self, by: int) -> History:
        """Undo with -1 and redo with 1."""
        if not 0 <= self.at + by < len(self.steps):
            act = "undo" if by < 0 else "redo"
            raise ValueError(f"There is no change of links to {act}, nor of names.")
        return History(self.steps, self.at + by)

    def to_json(self) -> dict[str, Any]:
        """Store each step as what it changed, so that a hundred cost little more than one."""
        return {"steps": [[step.label, step.splices] for step in self.steps], "at": self.at}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> History:
        edits, steps = Edits(), []
        for label, changes in stored["steps"]:
            splices: Splices = {}
            for field, (start, stop, entries) in changes.items():
                read, old = _READERS[field], getattr(edits, field)
                new = tuple(map(read, checked(entries, list)))
                splices[field] = whole(start, 0, stop), whole(stop, 0, len(old)), new
                edits = replace(edits, **{field: old[:start] + new + old[stop:]})
            if splices.keys() & {"links", "locked"}:
                edits.constraints()
            if len({name.id for name in edits.names}) < len(edits.names):
                raise ValueError("two of its names have one id")
            steps.append(Step(checked(label, str), edits, splices))
        return cls(tuple(steps), whole(stored["at"], 0, len(steps) - 1))


def _splices(old: Edits, new: Edits) -> Splices:
    splices = {}
    for field, after in vars(new).items():
        if (before := getattr(old, field)) != after:
            start = _shared(before, after)
            tail = _shared(before[start:][::-1], after[start:][::-1])
            splices[field] = start, len(before) - tail, after[start : len(after) - tail]
    return splices


def _shared(one: tuple[Any, ...], other: tuple[Any, ...]) -> int:
    """Count the entries with which both begin."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _link(stored: Any) -> Link:
    link = Link(*texts(stored))
    if link.kind not in ("must", "cannot"):
        raise ValueError(f"it has a link of the kind {link.kind!r:.40}")
    return link


def _correction(stored: Any) -> Correction:
    text, call, links = stored
    return Correction(checked(text, str), checked(call, str), tuple(map(_link, links)))


def _name(stored: Any) -> Name:
    number, verbs, name, note = stored
    return Name(whole(number), verb_set(verbs), checked(name, str), checked(note, str))


def _pair(stored: Any) -> tuple[str, str]:
    a, b = texts(stored)
    return a, b


def _sense_correction(stored: Any) -> tuple[Any, ...]:
    return tuple(
        part if type(part) is int else checked(part, str) for part in checked(stored, list)
    )


_READERS: dict[str, Callable[[Any], Any]] = {
    "links": _link,
    "locked": verb_set,
    "corrections": _correction,
    "names": _name,
    "skipped": _pair,
    "seeds": partial(checked, kind=str),
    "rejected": partial(checked, kind=str),
    "senses": _sense_correction,
}
