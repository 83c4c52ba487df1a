"""The one undo stack, and the one form in which saving and autosave store it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from verbclust_lab.analysis.edits.classes import VerbClass
from verbclust_lab.analysis.edits.edits import Correction, Edits, Link
from verbclust_lab.analysis.storage.checks import checked, texts, verb_set, whole
from verbclust_lab.uses.senses import marks

UNDO_DEPTH = 100

# By field of Edits: the entries from start to stop give way to these.
Splices = dict[str, tuple[int, int, tuple[Any, ...]]]


class Entry(NamedTuple):
    label: str
    edits: Edits
    splices: Splices


@dataclass(frozen=True, eq=False)
class History:
    """Successive edits, of which ``at`` is the present one."""

    steps: tuple[Entry, ...]
    at: int = 0

    @classmethod
    def of(cls, edits: Edits) -> History:
        return cls((Entry("", edits, _splices(Edits(), edits)),))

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

    def led_to(self, other: History) -> bool:
        """Tell whether the other stack holds all of this one's work, since it went on from here."""
        return not self.edits or self.edits in [step.edits for step in other.steps[: other.at + 1]]

    def entering(self, edits: Edits, label: str) -> History:
        if not (splices := _splices(self.edits, edits)):
            return self
        steps = (*self.steps[: self.at + 1], Entry(label, edits, splices))
        if len(steps) > UNDO_DEPTH + 1:
            steps = (*History.of(steps[1].edits).steps, *steps[2:])
        return History(steps, len(steps) - 1)

    def with_states(self, states: list[Edits]) -> History:
        """Keep the labels and the present step, with other edits in each step."""
        pairs = zip(self.steps, [Edits(), *states], states, strict=False)
        steps = (Entry(step.label, new, _splices(old, new)) for step, old, new in pairs)
        return History(tuple(steps), self.at)

    def moved(self, by: int) -> History:
        """Undo with -1 and redo with 1."""
        if not 0 <= self.at + by < len(self.steps):
            act = "undo" if by < 0 else "redo"
            raise ValueError(f"There is no change of links to {act}, nor of classes.")
        return History(self.steps, self.at + by)

    def to_json(self) -> dict[str, Any]:
        """Store each step as what it changed, so that a hundred cost little more than one."""
        return {"steps": [[step.label, step.splices] for step in self.steps], "at": self.at}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> History:
        edits, steps = Edits(), []
        for label, changes in stored["steps"]:
            before = edits
            for field, (start, stop, entries) in changes.items():
                read, old = _READERS[field], getattr(edits, field)
                new = tuple(map(read, checked(entries, list)))
                head, tail = old[: whole(start, 0, stop)], old[whole(stop, 0, len(old)) :]
                edits = replace(edits, **{field: head + new + tail})
            edits.checked_after(before)
            steps.append(Entry(checked(label, str), edits, _splices(before, edits)))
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


def _class(stored: Any) -> VerbClass:
    members, name, note, locked, number, rejected, growing = stored
    return VerbClass(
        verb_set(members) if members or not growing else texts(members),
        checked(name, str),
        checked(note, str),
        checked(locked, bool),
        whole(number, 1),
        texts(rejected),
        checked(growing, bool),
    )


def _pair(stored: Any) -> tuple[str, str]:
    a, b = texts(stored)
    return a, b


def _sense_correction(stored: Any) -> tuple[Any, ...]:
    """Formats 1 and 2 stored only what the user said, which is tied to its uses on opening."""
    if checked(stored, list)[0] == marks.TIED:
        return marks.Correction.read(stored)
    return tuple(part if type(part) is int else checked(part, str) for part in stored)


_READERS: dict[str, Callable[[Any], Any]] = {
    "links": _link,
    "corrections": _correction,
    "classes": _class,
    "skipped": _pair,
    "senses": _sense_correction,
}
