"""Clusters, links, names and the table of classes as files."""

from collections.abc import Callable

import pandas as pd

from verbclust_lab.analysis.exports import paper
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.io.classes.exported import links_table, verbs_cell
from verbclust_lab.io.files.spreadsheet import csv_bytes, xlsx_bytes

TABLES: dict[str, Callable[[Snapshot], pd.DataFrame]] = {
    "clusters": Snapshot.members_frame,
    "links": lambda now: links_table(now.edits.constraints()),
    "names": lambda now: now.names_frame().assign(verbs=lambda t: [*map(verbs_cell, t["verbs"])]),
    "classes": lambda now: paper.cells(now.class_table()),
}


def export_bytes(now: Snapshot, suffix: str, *, what: str = "clusters") -> bytes:
    """Write one table as .csv, all as an .xlsx workbook, or the classes as .tex or .docx.

    In a workbook, the sheet named by ``what`` comes first.
    """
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
        caveats = now.clustering.draws.caveats()
        return write(paper.Printed.of(now.class_table(), now.data.name, caveats))
    raise ValueError(
        f"Tables are exported as .csv or .xlsx, and classes as .tex or .docx; not as {suffix!r}."
    )
