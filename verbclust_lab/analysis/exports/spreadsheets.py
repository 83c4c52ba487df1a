"""Clusters, links, names and the table of classes as files."""

from __future__ import annotations

import os
from pathlib import Path

import pandas as pd

from verbclust_lab.analysis.exports import paper
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.io.classes.exported import links_table, verbs_cell
from verbclust_lab.io.files.spreadsheet import csv_bytes, xlsx_bytes
from verbclust_lab.io.files.writer import write_output


def export(
    now: Snapshot,
    path: str | os.PathLike[str],
    *,
    what: str = "clusters",
    replace: bool | None = None,
) -> Path:
    """Write one table as .csv, all as an .xlsx workbook, or the classes as .tex or .docx."""
    content = export_bytes(now, Path(path).suffix, what=what)
    return write_output(path, content, "an export of an analysis", replace=replace)


def export_bytes(now: Snapshot, suffix: str, *, what: str = "clusters") -> bytes:
    """Return the file's bytes. In a workbook, the sheet named by ``what`` comes first."""
    if what not in TABLES:
        raise ValueError(f"what must be 'clusters', 'links', 'names' or 'classes'; got {what!r}.")
    kind = suffix.lower().lstrip(".")
    if kind == "csv":
        return csv_bytes(TABLES[what](now))
    if kind == "xlsx":
        sheets = {name: TABLES[name](now) for name in dict.fromkeys((what, *TABLES))}
        if locked := [verbs_cell(verbs) for verbs in now.edits.locked]:
            sheets["locked"] = pd.DataFrame({"verbs": locked})
        return xlsx_bytes(sheets)
    if kind in ("tex", "docx") and what in ("clusters", "classes"):
        write = paper.latex_bytes if kind == "tex" else paper.word_bytes
        provisional = now.clustering.draws.posterior.provisional
        return write(now.class_table(), now.data.name, provisional)
    raise ValueError(
        f"Tables are exported as .csv or .xlsx, and classes as .tex or .docx; not as {suffix!r}."
    )


def _links(now: Snapshot) -> pd.DataFrame:
    return links_table(now.edits.constraints())


def _names(now: Snapshot) -> pd.DataFrame:
    table = now.names_frame()
    return table.assign(verbs=[verbs_cell(verbs) for verbs in table["verbs"]])


def _classes(now: Snapshot) -> pd.DataFrame:
    return paper.cells(now.class_table())


TABLES = {"clusters": Snapshot.members_frame, "links": _links, "names": _names, "classes": _classes}
