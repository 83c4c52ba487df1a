"""The upload panels of the workbench and of the CIAULA browser."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.analysis.saving import reopen
from verbclust_lab.constraints import Constraints
from verbclust_lab.io.gold import read_gold
from verbclust_lab.io.links import read_links
from verbclust_lab.io.sources import File
from verbclust_lab.io.table import plural
from verbclust_lab.io.verbs import read_verbs
from verbclust_lab.verbdata import VerbData
from verbclust_lab.widgets.upload_panel import Reading, Slot, UploadPanel

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 6
_FILE = ("encoding", "separator", "sheet")


class VerbUpload(UploadPanel):
    """Take counts, with gold classes and links if there are any.

    ``on_confirm(data, links)`` gets the result. With ``on_open``, the first slot also takes a
    saved analysis, which goes to ``on_open(analysis)``.
    """

    def __init__(
        self,
        on_confirm: Callable[[VerbData, Constraints | None], Any],
        *,
        on_open: Callable[[Any], Any] | None = None,
    ) -> None:
        self._on_confirm, self._on_open = on_confirm, on_open
        hint = "A wide or long table (CSV, TSV, text, xlsx), or VALEX files"
        layout = ("layout", "header", "decimal", "frame_column", "count_column")
        slots = {
            "counts": Slot(
                "Counts",
                hint + (", or a saved .vclab" if on_open else ""),
                self._read_counts,
                layout + _FILE,
            ),
            "gold": Slot(
                "Gold classes",
                "Optional: verb and class, one class a line, or VerbNet XML",
                self._read_gold,
                ("layout", *_FILE),
            ),
            "links": Slot(
                "Links",
                "Optional: verb, verb, and must or cannot",
                self._read_links,
                ("kind", *_FILE),
            ),
        }
        super().__init__(slots)

    def _read_counts(self, file: File, **options: Any) -> Reading:
        if self._on_open and file.name.lower().endswith(".vclab"):
            analysis = reopen(file)
            return Reading(analysis, repr(analysis), preview=_corner(analysis.data))
        data = read_verbs(file, **options)
        sizes = f"{plural(len(data), 'verb')} by {plural(len(data.features), 'feature')}"
        total = f"{data.counts.sum():,.2f}".removesuffix(".00")
        return Reading(data, f"{sizes}, adding up to {total}", data.notes, _corner(data))

    def _counts(self) -> VerbData:
        data = self._value("counts")
        if not isinstance(data, VerbData):
            raise ValueError("A saved analysis brings its own classes and links: remove this file.")
        return data

    def _read_gold(self, file: File, **options: Any) -> Reading:
        counts = self._counts()
        data = read_verbs(counts, gold=read_gold(file, verbs=counts.verbs, **options))
        rows = [[verb, ", ".join(names)] for verb, names in data.classes.items()]
        classes = len({names[0] for names in data.classes.values()})
        summary = f"{plural(classes, 'class')} over {plural(len(rows), 'verb')}"
        preview = [["verb", "class"], *rows[:PREVIEW_ROWS]]
        return Reading(data, summary, data.notes[len(counts.notes) :], preview)

    def _read_links(self, file: File, **options: Any) -> Reading:
        links = read_links(file, verbs=self._counts().verbs, **options)
        summary = (
            f"{plural(len(links.must), 'must-link')}, {plural(len(links.cannot), 'cannot-link')}"
        )
        return Reading(links, summary, preview=_head(links.to_frame()))

    def _deliver(self) -> None:
        counts = self._value("counts")
        if isinstance(counts, VerbData):
            self._on_confirm(self._value("gold") or counts, self._value("links"))
        elif self._on_open:
            self._on_open(counts)


class InstanceUpload(UploadPanel):
    """Take uses of verbs for CIAULA. ``on_confirm(instances)`` gets the table."""

    def __init__(self, on_confirm: Callable[[pd.DataFrame], Any]) -> None:
        self._on_confirm = on_confirm
        hint = "A table of instance, verb, role and type, or lines like sell/(OBJECT:GOODS)"
        super().__init__({"instances": Slot("Instances", hint, _read_instances, _FILE)})

    def _deliver(self) -> None:
        self._on_confirm(self._value("instances"))


def _read_instances(file: File, **options: Any) -> Reading:
    from verbclust_lab.io.instances import read_instances

    table = read_instances(file, **options)
    sizes = [plural(table[name].nunique(), name) for name in ("instance", "verb", "role", "type")]
    summary = f"{plural(len(table), 'row')}: {', '.join(sizes)}"
    return Reading(table, summary, table.attrs.get("notes", ()), _head(table))


def _head(table: pd.DataFrame) -> list[list[str]]:
    rows = table.head(PREVIEW_ROWS).astype(object).fillna("").to_numpy().tolist()
    return [list(map(str, row)) for row in (table.columns, *rows)]


def _corner(data: VerbData) -> list[list[str]]:
    """Show the first verbs, with the features that they use most."""
    counts = data.counts[:PREVIEW_ROWS]
    columns = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[:PREVIEW_COLUMNS])
    rows = zip(data.verbs, counts[:, columns].toarray(), strict=False)
    return [
        ["verb", *(data.features[column] for column in columns)],
        *([verb, *(f"{count:.10g}" for count in row)] for verb, row in rows),
    ]
