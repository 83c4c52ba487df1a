"""Going from one table to another: each keeps its own work, and its rows can be senses."""

from collections.abc import Iterable
from dataclasses import replace

from verbclust_lab.analysis.edits import senses
from verbclust_lab.analysis.edits.edits import Edits
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.edits.merging import Conflict, restored
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.analysis.storage.stored_work import Choices
from verbclust_lab.analysis.storage.tables import study_key
from verbclust_lab.analysis.storage.work_by_table import Work
from verbclust_lab.verbdata import VerbData


class Tables:
    """Keeps the work on every table but the one in hand, whose choices are ``here``.

    ``opened`` is the state in which the work in hand came from a file.
    """

    def __init__(self, elsewhere: Iterable[Work] = (), opened: Edits | None = None) -> None:
        self.elsewhere = {work.key: work for work in elsewhere}
        self._opened = opened or Edits()

    def choices_on(self, table: VerbData, here: Choices, *, carry: bool | None) -> Choices:
        """Return a table with its own work, or to ``carry`` with a copy of the work here.

        With None, the work is carried only to a table that has not been in hand.
        """
        there, edits = here._replace(source=table, data=table), here.history.edits
        if (own := self._work_on(table, here)) is None:
            blank = there._replace(history=History.of(Edits()), numbering=Numbering())
            return blank if carry is False else there
        if carry and edits:
            label = f"copy the work on {here.source.name}"
            return there._replace(history=own.history.entering(edits, label))
        return there._replace(history=own.history, numbering=own.numbering)

    def restoring(self, earlier: Choices, here: Choices) -> tuple[Choices, list[Conflict]]:
        """Return earlier choices with any work done since on their table, and what does not fit."""
        own = self._work_on(earlier.source, here)
        if own is None or own.history.led_to(earlier.history):
            return earlier, []
        edits, conflicts = restored(own.history, own.opened, earlier.history)
        merged = amended(earlier._replace(history=own.history), edits, "restore earlier work")
        return merged, conflicts

    def turn(self, here: Choices, table: VerbData) -> None:
        """Put the work here aside, since that on this table is now in hand."""
        if table is not here.source and (left := self._work_on(here.source, here)):
            self.elsewhere[left.key] = left
            own = self.elsewhere.pop(study_key(table), None)
            self._opened = own.opened if own else Edits()

    def _work_on(self, table: VerbData, here: Choices) -> Work | None:
        if (key := study_key(table)) != study_key(here.source):
            return self.elsewhere.get(key)
        # A table that holds no work is not kept alive.
        source = here.source if any(step.edits for step in here.history.steps) else None
        return Work(key, here.source.name, here.history, here.numbering, self._opened, source)


def amended(choices: Choices, edits: Edits, label: str) -> Choices:
    """Add a step to choices that are about to be turned to."""
    edits = replace(edits, classes=choices.numbering.of_classes(edits.classes, {}))
    return choices._replace(history=choices.history.entering(edits, label))


def with_rows(by: str, here: Choices, history: History) -> Choices:
    """Make a row of each "verb" or "sense" here, under the corrections of this history."""
    old, new = here.history.edits.senses, history.edits.senses
    data = source = senses.table_by(here.source, by, new)
    if here.data is not here.source:
        data = senses.subset_of(source, here.data, old, new)
    return here._replace(source=source, data=data, history=history)
