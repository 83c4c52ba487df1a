"""Saving, opening and exporting. Each can take seconds, so it is background work."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from verbclust_lab import charts
from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.analysis.exports import lexicon
from verbclust_lab.analysis.exports.script import to_python
from verbclust_lab.analysis.exports.spreadsheets import export_bytes
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.storage.records import shared_server
from verbclust_lab.charts.images import chart_bytes
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.files.writer import WouldReplace
from verbclust_lab.widgets.base.work import Confirm, Work
from verbclust_lab.widgets.workbench.judging.matrix import MATRIX_PAGE
from verbclust_lab.widgets.workbench.screen import Panel

SUFFIX = ".vclab"


class Files(Panel):
    def paint(self, path: Path | None) -> dict[str, Any]:
        return {"path": str(path or f"analysis{SUFFIX}"), "on_disk": not shared_server()}

    def on_save(self, name: str, confirmed: bool = False) -> None:
        path, analysis = _path(name), self.analysis

        def save(_: Work) -> str:
            try:
                return f"Saved {analysis.save(path, replace=confirmed).resolve()}."
            except WouldReplace as reason:
                raise Confirm(f"{reason.reason} Replace it?", "Replace") from None

        self.page.work(f"Saving {path}…", save, cancellable=False)

    def on_open(self, name: str) -> None:
        path = _path(name)
        if not path.is_file():
            saved = ", ".join(sorted(file.name for file in path.parent.glob(f"*{SUFFIX}"))[:10])
            raise ValueError(f"There is no file {path}. Saved there: {saved or 'nothing'}.")

        def reopen(work: Work) -> str:
            analysis = Analysis.open(path)
            work.progress()
            self.page.attach(analysis)
            return f"Opened {path}. {analysis.snapshot().lost_uses}".strip()

        self.page.work(f"Opening {path}…", reopen)

    def on_download(self, name: str) -> None:
        what, _, extension = name.partition(".")
        analysis, suffix = self.analysis, f".{extension}"
        if suffix == SUFFIX:
            self.page.work(f"Preparing {name}…", lambda _: File(name, analysis.to_bytes()))
        else:
            self._when_finished(name, lambda now: File(name, self._content(now, what, suffix)))

    def on_python(self) -> None:
        self._when_finished("the Python", lambda now: self.page.emit("python", to_python(now)))

    def _when_finished(self, name: str, write: Callable[[Snapshot], Any]) -> None:
        analysis = self.analysis

        def task(work: Work) -> Any:
            now = analysis.snapshot(wait=True)
            work.progress(None, f"Preparing {name}…")
            return write(now)

        waits = " It waits for the draws; Pause to take them as they are."
        self.page.work(f"Preparing {name}…{'' if self.now.settled else waits}", task)

    def _content(self, now: Snapshot, what: str, suffix: str) -> bytes:
        # The report imports Altair, which must not hold up the opening of the page.
        from verbclust_lab.charts.report import WIDE, report_html

        posterior, clusters = now.clustering.draws.posterior, now.clustering.to_series()
        if what == "report":
            return report_html(now).encode()
        if what in ("lexicon", "dictionary"):
            return lexicon.export_bytes(now, suffix.lstrip("."))
        if what in ("map", "tree"):
            draw = charts.verb_map if what == "map" else charts.class_tree
            size: dict[str, Any] = {} if suffix == ".pdf" else {"width": WIDE}
            return chart_bytes(draw(posterior, clusters, now.clustering.labels(), **size), suffix)
        if what == "traces":
            return chart_bytes(charts.traces(posterior), suffix)
        if what == "coverage":
            return chart_bytes(
                charts.coverage(posterior, now.lens.prob_link, now.lens.prob_single), suffix
            )
        if what == "matrix":
            start = MATRIX_PAGE * getattr(self.page.parts.get("matrix"), "leaf", 0)
            start = start if start < len(now.data) else 0
            chart = charts.link_matrix(posterior, clusters, labels=True, start=start)
            return chart_bytes(chart, suffix, scale=2)
        return export_bytes(now, suffix, what=what)


def _path(name: str) -> Path:
    if shared_server():
        raise ValueError("This server's folder is shared. Download the analysis instead.")
    name = name.strip()
    if not name:
        raise ValueError("Give the file a name.")
    return Path(name if name.endswith(SUFFIX) else name + SUFFIX).expanduser()
