"""The work on each table of a sitting, so that none drifts to other data or is lost with it."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

from verbclust_lab.analysis.edits.edits import Edits
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.storage.provenance import base_of
from verbclust_lab.analysis.storage.tables import study_key
from verbclust_lab.bundled.tables import VERB_SETS
from verbclust_lab.verbdata import VerbData


@dataclass(eq=False)
class Work:
    """An undo stack, the keys of the tables that it has served, and the last of those tables.

    Work that came from a saved file has no ``source`` until its table is loaded again.
    """

    history: History
    keys: list[str]
    table: str
    source: VerbData | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(6))


class Shelved(NamedTuple):
    """Work that waits with another table."""

    key: str
    table: str
    links: int
    names: int
    loadable: bool


class Shelf:
    def __init__(self, source: VerbData, edits: Edits) -> None:
        self.present = Work(History.of(edits), [], source.name, source)
        self.others: list[Work] = []

    def history_on(self, source: VerbData, *, carry: bool) -> History:
        """Return the work that this table would have, and change nothing."""
        own = self._work_on(source)
        if not self._carries(carry):
            return own.history if own else History.of(Edits())
        history = self.present.history
        if own is None or own is self.present:
            return history
        edits, _ = history.edits.joined(own.history.edits)
        return history.entering(edits, f"add the work on {own.table}")

    def turn_to(self, source: VerbData, history: History, *, carry: bool) -> None:
        """Make this the table in hand, with the present work if ``carry``, or else its own."""
        own, work = self._work_on(source), self.present
        if work.source is not None and _holds_anything(work):
            work.keys = list(dict.fromkeys([*work.keys, study_key(work.source)]))
        if not self._carries(carry):
            works = [self.present, *self.others]
            self.present = own or Work(history, [], source.name)
            self.others = [w for w in works if w is not self.present and _holds_anything(w)]
        work = self.present
        work.history, work.source, work.table = history, source, source.name

    def find(self, key: str) -> Work:
        for work in self.others:
            if work.id == key:
                return work
        raise ValueError("That work is no longer set aside.")

    def listed(self) -> tuple[Shelved, ...]:
        return tuple(
            Shelved(work.id, work.table, *edits.sizes, bool(work.source))
            for work in self.others
            if (edits := work.history.edits)
        )

    def _carries(self, carry: bool) -> bool:
        return carry and _holds_anything(self.present)

    def _work_on(self, source: VerbData) -> Work | None:
        for work in filter(_holds_anything, (self.present, *self.others)):
            last = [] if work.source is None else [study_key(work.source)]
            if study_key(source) in work.keys + last:
                return work
        return None


def continues(old: VerbData, new: VerbData) -> bool:
    """Tell whether work should follow unasked: between bundled sets, or to a corrected table."""
    old, new = base_of(old), base_of(new)
    uploaded = any(getattr(data, "_origin", None) for data in (old, new))
    if not uploaded and old.name in VERB_SETS and new.name in VERB_SETS:
        return True
    one, other = set(old.verbs), set(new.verbs)
    return old.name == new.name and 2 * len(one & other) >= len(one | other)


def _holds_anything(work: Work) -> bool:
    return any(step.edits for step in work.history.steps)
