"""The work on each table of an analysis, so that none drifts to other data or is lost with it."""

from __future__ import annotations

from typing import Any, NamedTuple

from verbclust_lab.analysis.edits.edits import Edits
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.analysis.storage.checks import checked
from verbclust_lab.verbdata import VerbData


class Work(NamedTuple):
    """One table's undo stack and card numbers, while another table is in hand.

    ``key`` is the table's ``study_key``. ``opened`` is the state in which the work came from a
    file. Such work has no ``source`` until its table is loaded again.
    """

    key: str
    table: str
    history: History
    numbering: Numbering
    opened: Edits = Edits()
    source: VerbData | None = None

    def to_json(self) -> list[Any]:
        return [self.key, self.table, self.history.to_json(), self.numbering.to_json()]

    @classmethod
    def from_json(cls, stored: list[Any]) -> Work:
        key, table, steps, anchors = stored
        history, numbering = History.from_json(steps), Numbering.from_json(anchors)
        return cls(checked(key, str), checked(table, str), history, numbering, history.edits)


def continues(old: VerbData, new: VerbData) -> bool:
    """Tell whether a table is another's new version: of its name, and its texts or its verbs."""
    old, new = old.given, new.given
    one, other = set(old.verbs), set(new.verbs)
    texts = [table.steps[0].options.get("paths") for table in (old, new)]
    alike = 2 * len(one & other) >= len(one | other)
    return old.name == new.name and (alike or (texts[0] is not None and texts[0] == texts[1]))
