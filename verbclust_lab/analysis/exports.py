"""Clusters and links as spreadsheets."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from verbclust_lab.io.atomic import write_atomically
from verbclust_lab.io.spreadsheet import csv_bytes, xlsx_bytes

if TYPE_CHECKING:
    from verbclust_lab.analysis.state import Analysis

TABLES = ("clusters", "links")


def export(analysis: Analysis, path: str | os.PathLike[str], *, what: str = "clusters") -> Path:
    """Write "clusters" or "links" as .csv, or both as the sheets of an .xlsx workbook."""
    return write_atomically(path, export_bytes(analysis, Path(path).suffix, what=what))


def export_bytes(analysis: Analysis, suffix: str, *, what: str = "clusters") -> bytes:
    """Return the file's bytes. In a workbook, the sheet named by ``what`` comes first."""
    if what not in TABLES:
        raise ValueError(f"what must be 'clusters' or 'links'; got {what!r}.")
    kind = suffix.lower().lstrip(".")
    if kind == "csv":
        return csv_bytes(_table(analysis, what))
    if kind == "xlsx":
        return xlsx_bytes({name: _table(analysis, name) for name in dict.fromkeys((what, *TABLES))})
    raise ValueError(f"Tables are exported as .csv or .xlsx, not as {suffix!r}.")


def _table(analysis: Analysis, what: str) -> pd.DataFrame:
    return analysis.to_frame() if what == "clusters" else analysis.constraints.to_frame()
