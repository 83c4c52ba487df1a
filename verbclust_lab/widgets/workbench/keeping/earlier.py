"""Work that is not on the page: that of workbenches that have gone, and that on other tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.analysis.storage.autosave import Autosave
from verbclust_lab.analysis.storage.work_by_table import Work
from verbclust_lab.widgets.workbench.panel import Panel


class EarlierWork(Panel):
    quiet = ("identify",)

    def __init__(self) -> None:
        self._recording: tuple[Analysis, Autosave] | None = None
        # The list is on disk, so it is read only when it may have changed.
        self._looks = 0
        self._offered = True
        self._token = ""

    @property
    def _autosave(self) -> Autosave:
        if self._recording is None or self._recording[0] is not self.analysis:
            self.close()
            self._recording = self.analysis, Autosave.of(self.analysis)
            self._recording[1].identify(self._token)
        return self._recording[1]

    def inputs(self) -> tuple[Any, ...]:
        now, autosave = self.now, self._autosave
        return autosave, autosave.error, now.elsewhere, self._offered, now.source, self._looks

    def paint(self, *inputs: Any) -> dict[str, Any]:
        autosave, error, elsewhere, offered, *_ = inputs
        return {
            "earlier": [work._asdict() for work in autosave.earlier()],
            "elsewhere": [_waiting(work) for work in elsewhere if work.history.edits],
            "id": autosave.id,
            "offered": offered,
            "error": error,
        }

    def on_identify(self, token: str, closed: Sequence[str] = ()) -> None:
        self._token = token
        self._autosave.identify(token, closed)
        self._look()

    def _look(self) -> None:
        self._looks += 1

    def on_later(self) -> None:
        self._offered = False

    def on_restore(self, id: str) -> str:
        self._look()
        said = self._autosave.restore(id)
        self.on_later()
        return f"{said} {self.now.lost_uses}".strip()

    def on_discard(self, id: str) -> None:
        self._look()
        self._autosave.discard(id)

    def on_return(self, key: str) -> None:
        work = self.now.work_on(key)
        if work.source is None:
            raise ValueError(f"Load {work.table} again, and its work will be there.")
        self.analysis.turn_to(work.source)

    def on_bring(self, key: str) -> str:
        return self.analysis.copy_work(key)

    def close(self) -> None:
        if self._recording is not None:
            self._recording[1].close()
        self._recording = None


def _waiting(work: Work) -> dict[str, Any]:
    sizes = dict(zip(("links", "names"), work.history.edits.sizes, strict=True))
    return {"key": work.key, "table": work.table, "loadable": work.source is not None, **sizes}
