"""Work that is not on the page: that of workbenches that have gone, and that on other tables."""

from collections.abc import Sequence
from typing import Any

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.analysis.storage.autosave import Autosave
from verbclust_lab.analysis.storage.work_by_table import Work
from verbclust_lab.widgets.base.earlier import EarlierWork
from verbclust_lab.widgets.workbench.screen import Panel


class Recording(EarlierWork, Panel):
    """Autosaves whichever analysis the page shows."""

    _recorded: Analysis | None = None
    _secret = ""

    def inputs(self) -> tuple[Any, ...]:
        if self._recorded is not self.analysis:
            self.close()
            self._recorded, self.autosave = self.analysis, Autosave.of(self.analysis)
            self.autosave.identify(self._secret)
        # What is worth offering depends on the table in hand.
        return self.autosave, self.error, self.offered, (self.looks, self.now.source)

    def on_identify(self, secret: str, closed: Sequence[str] = ()) -> None:
        self._secret = secret
        super().on_identify(secret, closed)

    def on_restore(self, id: str) -> str:
        said = super().on_restore(id)
        self.on_later()
        return f"{said} {self.now.lost_uses}".strip()

    def close(self) -> None:
        if self._recorded is not None:
            self.autosave.close()
        self._recorded = None


class OtherTables(Panel):
    def paint(self, elsewhere: Sequence[Work]) -> list[dict[str, Any]]:
        return [
            {"key": work.key, "table": work.table, "loadable": work.source is not None}
            | dict(zip(("links", "names", "senses"), work.history.edits.sizes, strict=True))
            for work in elsewhere
            if work.history.edits
        ]

    def on_return(self, key: str) -> None:
        work = self.now.work_on(key)
        if work.source is None:
            raise ValueError(f"Load {work.table} again, and its work will be there.")
        self.analysis.turn_to(work.source)

    def on_bring(self, key: str) -> str:
        return self.analysis.copy_work(key)
