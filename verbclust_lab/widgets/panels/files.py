"""Saving, opening and exporting, and the autosave of what is typed."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verbclust_lab.analysis.exports import export_bytes
from verbclust_lab.analysis.journal import Journal
from verbclust_lab.analysis.saving import saved_bytes
from verbclust_lab.analysis.state import Analysis
from verbclust_lab.charts import mixture
from verbclust_lab.charts.images import chart_bytes
from verbclust_lab.charts.report import report_html
from verbclust_lab.widgets.panels.panel import Panel

if TYPE_CHECKING:
    from verbclust_lab.widgets.screen import Screen

SUFFIX = ".vclab"


class Autosave(Panel):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self._recorded = analysis._entered
        self._open_journal()

    def _open_journal(self) -> None:
        self._source = self.analysis.source
        self._journal = Journal(self._source)
        self._offer = self._journal.offer()
        if self._offer is not None and self._offer.entries == self.analysis._entries():
            self._offer = None

    def inputs(self) -> tuple[Any, ...]:
        return self.analysis.source, self.analysis._entered, self._offer

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        source, entered, _ = inputs
        if source is not self._source:
            self._open_journal()
        if entered != self._recorded:
            self._recorded = entered
            self._journal.record(self.analysis._entries())
        if self._offer is None:
            return None
        sizes = {name: len(self._offer.entries.get(name, ())) for name in ("links", "annotations")}
        return sizes | {"when": self._offer.when.timestamp()}

    def on_restore(self) -> None:
        if self._offer is not None:
            self.analysis._adopt(self._offer.entries)
            # The old record goes only when its entries are safe in the new one.
            self._journal.record(self.analysis._entries())
            self.on_discard()

    def on_discard(self) -> None:
        if self._offer is not None:
            self._journal.dismiss(self._offer)
        self._offer = None


class Files(Panel):
    """Each of these can take seconds, so it runs on a thread and reports when it is done."""

    screen: Screen

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.path: Path | None = None

    def inputs(self) -> tuple[Any, ...]:
        return (self.path,)

    def paint(self, *inputs: Any) -> dict[str, Any]:
        return {"path": str(self.path or f"analysis{SUFFIX}")}

    def on_upload(self) -> None:
        self.screen.uploading = True

    def on_save(self, name: str, replace: bool) -> None:
        path = _path(name)
        if path.exists() and path != self.path and not replace:
            raise ValueError(f"{path} exists. Choose another name, or tick Replace.")

        def save() -> str:
            self.path = self.analysis.save(path)
            return f"Saved {path.resolve()}."

        self._later(save, f"Saving {path}…")

    def on_open(self, name: str) -> None:
        path = _path(name)
        if not path.is_file():
            saved = ", ".join(sorted(file.name for file in path.parent.glob(f"*{SUFFIX}"))[:10])
            raise ValueError(f"There is no file {path}. Saved there: {saved or 'nothing'}.")

        def reopen() -> str:
            self.screen.attach(Analysis.open(path))
            self.screen.parts["files"].path = path
            return f"Opened {path}."

        self._later(reopen, f"Opening {path}…")

    def on_download(self, name: str, ticket: str) -> None:
        def download() -> str:
            content = self._content(*name.split("."))
            self.screen.send({"kind": "file", "ticket": ticket, "name": name}, [content])
            return ""

        waits = "" if self.settled else " It waits for the draws; Pause to take them as they are."
        self._later(download, f"Preparing {name}…{waits}")

    def _content(self, what: str, extension: str) -> bytes:
        analysis, suffix = self.analysis, f".{extension}"
        if suffix == SUFFIX:
            return saved_bytes(analysis)
        if what == "python":
            analysis.wait()
            return analysis.to_python().encode()
        if what == "report":
            return report_html(analysis).encode()
        if what in ("clusters", "links"):
            return export_bytes(analysis, suffix, what=what)
        posterior = analysis.posterior()
        charts: dict[str, Callable[[], Any]] = {
            "traces": lambda: mixture.traces(posterior),
            "coverage": lambda: mixture.coverage(
                posterior, analysis.prob_link, analysis.prob_single
            ),
            "matrix": lambda: mixture.link_matrix(posterior, analysis.clusters()),
        }
        return chart_bytes(charts[what](), suffix)

    def _later(self, task: Callable[[], str], meanwhile: str) -> None:
        def run() -> None:
            try:
                outcome = task()
            except Exception as error:
                outcome = ""
                self.screen.report(error)
            self.screen.notice = outcome
            self.screen.refresh()

        self.screen.notice = meanwhile
        threading.Thread(target=run, name="verbclust-file", daemon=True).start()


def _path(name: str) -> Path:
    name = name.strip()
    if not name:
        raise ValueError("Give the file a name.")
    return Path(name if name.endswith(SUFFIX) else name + SUFFIX).expanduser()
