"""The concordance's half in the kernel: it holds the open selections, and sends a page of one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.io.files.sources import File
from verbclust_lab.uses.concordance import PAGE, Concordance
from verbclust_lab.uses.lines import Line, Span
from verbclust_lab.uses.selection import listed
from verbclust_lab.uses.table import Uses
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.base.work import Work
from verbclust_lab.wording import plural

# More lines than this are sorted or filtered under a progress bar.
_AT_ONCE = 20_000
_MOST_OPEN = 8
_MOST_CHARACTERS = 1_000


@dataclass
class _Sheet:
    title: str
    uses: Uses
    features: list[str]
    # The figure that was clicked, if these lines are only a sample of what it counts.
    whole: int | None
    teaching: bool = False
    # The uses that are on the page now.
    shown: Sequence[int] = ()
    latest: tuple[dict[str, Any], Concordance] | None = None

    def lines(self, options: dict[str, Any], sensed: Uses | None) -> Concordance:
        """Arrange the lines. They keep their places while senses change, until asked for anew."""
        latest = self.latest
        if latest is None or latest[0] != options:
            uses = self.uses if sensed is None else sensed.select(use=self.uses.ids)
            latest = self.latest = options, uses.concordance(**options, features=self.features)
        return latest[1]


class Lines(Part):
    """Hosts name it "concordance"."""

    script = Path(__file__).with_name("concordance.js")
    quiet = ("close",)

    def __init__(self) -> None:
        self._sheets: dict[int, _Sheet] = {}
        self._keys = count(1)

    def open(
        self,
        uses: Uses,
        title: str,
        typical: list[str] | None = None,
        whole: int | None = None,
        *,
        teaching: bool = False,
    ) -> None:
        """Show these uses. With ``typical``, lines that have those features come first."""
        key = next(self._keys)
        self._sheets[key] = _Sheet(title, uses, typical or [], whole, teaching)
        for old in list(self._sheets)[:-_MOST_OPEN]:
            del self._sheets[old]
        sort = "instructive" if teaching else "corpus" if typical is None else "typical"
        options = {"sort": sort, "contains": "", "sample": None, "seed": 0}
        about = {"title": title, "total": len(uses), "whole": whole, "skeleton": uses.is_sample}
        own = self.page.uses if self.page.analysis else None
        about["teachable"] = own is not None and own.same_corpus(uses)
        self.page.emit("concordance", about | self._page(key, options, 1))

    def on_open(self, query: dict[str, Any], title: str) -> None:
        """Open the lines of ``Uses.select(**query)``. Its key "typical" goes to ``open``."""
        uses = self.page.uses
        if uses is None:
            raise ValueError(
                "These counts came without their sentences. Read a corpus to see them."
            )
        query = dict(query)
        typical = query.pop("typical", None)
        whole = self._whole(query) if uses.is_sample else None
        self.open(uses.select(**query), title, [] if typical is True else typical, whole)

    def _whole(self, query: dict[str, Any]) -> int | None:
        """Read the clicked figure from the workbench's table, which counts the whole corpus."""
        data = self.page.analysis and self.page.analysis.source
        if data is None or "verb" not in query or set(query) - {"verb", "feature"}:
            return None
        verbs, features = listed(query["verb"]), listed(query.get("feature", []))
        if len(features) > 1 or not ({*verbs} <= {*data.verbs} and {*features} <= {*data.features}):
            return None
        frames = data.families().get("frame", [])
        columns = [data.features.index(name) for name in features] or frames
        return int(data.counts[[data.row(verb) for verb in verbs]][:, columns].sum())

    def on_view(self, key: int, options: dict[str, Any], number: int, turn: int) -> None:
        """Send a page. ``turn`` lets the script drop one that a later request has overtaken."""
        sheet = self._sheet(key)

        def send(work: Work | None = None) -> None:
            page = self._page(key, options, number)
            if work:
                work.progress()
            self.page.emit("concordance-page", page | {"turn": turn})

        ready = sheet.latest and sheet.latest[0] == options
        if ready or len(sheet.uses) <= _AT_ONCE:
            send()
        else:
            self.page.work("Arranging the lines…", send)

    def on_export(self, key: int, options: dict[str, Any], suffix: str) -> None:
        sheet = self._sheet(key)
        name = "-".join(re.findall(r"\w+", sheet.title))[:60] or "lines"

        def write(_: Work) -> File:
            sensed = self._sensed(sheet)
            lines = sheet.lines(options, sensed)
            if sensed is not None:
                lines = sensed.select(use=lines.ids).concordance(lines.ids)
            return File(name + suffix, lines.to_bytes(suffix))

        self.page.work("Writing the lines…", write)

    def on_senses(self, key: int) -> None:
        """Show each line's sense, and let it be labelled."""

        def find(work: Work) -> None:
            self.page.analysis.find_senses()
            work.progress()
            self._sheet(key).teaching = True
            self._show_senses(key)

        if self._sheet(key).teaching:
            return self._show_senses(key)
        self.page.work("Finding senses…", find)

    def on_label(self, key: int, ids: list[int], sense: str) -> None:
        """Label at once, and not on a thread, so that quick keys are taken in their order."""
        try:
            self.page.analysis.correct_sense(["label", ids, sense])
        finally:
            self._show_senses(key)

    def on_read_labels(self, files: list[File], key: int) -> None:
        def read(_: Work) -> str:
            before = self.page.analysis.find_senses().corrections
            self.page.analysis.teach_senses(files[0])
            self._show_senses(key)
            if (after := self.page.analysis.find_senses().corrections) == before:
                return f"The lines already have the labels in {files[0].name}."
            ids = after[-1].said[1]
            return f"Took the labels of {plural(len(ids), 'line')} from {files[0].name}."

        self.page.work("Reading the labels…", read, cancellable=False)

    def on_close(self, key: int) -> None:
        self._sheets.pop(key, None)

    def close(self) -> None:
        self._sheets.clear()

    def _sheet(self, key: int) -> _Sheet:
        if key not in self._sheets:
            raise ValueError("These lines have been closed. Click their figure again.")
        return self._sheets[key]

    def _sensed(self, sheet: _Sheet) -> Uses | None:
        return self.page.analysis.find_senses() if sheet.teaching else None

    def _show_senses(self, key: int) -> None:
        self.page.emit("concordance-senses", self._senses(key))

    def _senses(self, key: int) -> dict[str, Any] | None:
        """Give each shown line its sense, and each verb its senses, the most labelled first."""
        sheet = self._sheet(key)
        if (sensed := self._sensed(sheet)) is None:
            return None
        shown = sensed.select(use=sheet.shown)
        own = sensed.select(shown.column("verb").unique())
        table = pd.DataFrame({name: own.column(name) for name in ("verb", "sense", "labelled")})
        sizes = table.groupby(["verb", "sense"], observed=True)["labelled"].agg(["sum", "size"])
        glosses: dict[str, list[str]] = {}
        for verb, sense in sizes.sort_values(["sum", "size"], ascending=False, kind="stable").index:
            glosses.setdefault(verb, []).append(_gloss(verb, sense))
        columns = [shown.ids.tolist(), *map(shown.column, ("verb", "sense", "labelled"))]
        lines = {
            use: {"verb": verb, "gloss": _gloss(verb, sense), "labelled": labelled}
            for use, verb, sense, labelled in zip(*columns, strict=True)
        }
        labelled = int(table["labelled"].sum())
        return {"key": key, "lines": lines, "glosses": glosses, "labelled": labelled}

    def _page(self, key: int, options: dict[str, Any], number: int) -> dict[str, Any]:
        sheet = self._sheet(key)
        lines = sheet.lines(options, self._sensed(sheet))
        pages = max(-(-len(lines) // PAGE), 1)
        number = min(max(number, 1), pages)
        sheet.shown = lines.ids[(number - 1) * PAGE : number * PAGE].tolist()
        return {
            "key": key,
            "senses": self._senses(key),
            "options": options,
            "matching": lines.matching,
            "shown": len(lines),
            "number": number,
            "pages": pages,
            "lines": [_plain(line) for line in lines.page(number)],
        }


def _gloss(verb: str, sense: str) -> str:
    return sense[len(verb) + 2 : -1] or verb


def _plain(line: Line) -> dict[str, Any]:
    return {
        "use": line.use,
        "before": _near(line.before[::-1], -1)[::-1],
        "verb": line.verb,
        "after": _near(line.after, 1),
        "frame": line.frame,
        "source": line.source,
        "rtl": line.rtl,
    }


def _near(spans: list[Span], step: int) -> list[Span]:
    """Keep what is within reach of the verb: a badly cut sentence can run for pages."""
    kept, room = [], _MOST_CHARACTERS
    for text, slot in spans:
        kept.append((text[::step][:room][::step], slot))
        if (room := room - len(text)) < 0:
            return [*kept, ("…", "")]
    return kept
