"""Rows of text cells that remember where they came from."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from verbclust_lab.io.tables.headings import says
from verbclust_lab.wording import plural, some

MAX_CELLS = 20_000_000
# Spaces of every kind, and the invisible marks that come along with pasted text.
PADDING = " \t\r\n\f\v\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


class Number(str):
    """A cell stored as a number: the text it shows, and a ``value`` that needs no parsing."""

    value: float

    def __new__(cls, value: float, shown: str | None = None) -> Self:
        cell = super().__new__(cls, shown or f"{value:.15g}")
        cell.value = value
        return cell


class Date(str):
    """A cell that a spreadsheet stored as a date, whatever was typed into it."""


class Merged(str):
    """A cell that is merged with the one above it, and shows its text."""


class Indented(str):
    """A cell that a spreadsheet shows indented, as under a heading of an outline."""


class Gap(str):
    """A missing value in a DataFrame. It shows as empty, but is not a count of zero."""


class Row(NamedTuple):
    line: int
    cells: list[str]

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def names(self, *patterns: re.Pattern[str]) -> bool:
        """Tell whether some cell is a heading that fits one of the patterns."""
        return any(says(cell, *patterns) for cell in self.cells)

    def width(self) -> int:
        """Count the cells up to the last one that holds something."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width


@dataclass
class Table:
    """The rows that are not blank. ``separator`` is " " for any spaces, None if not from text."""

    name: str
    rows: list[Row]
    separator: str | None = None
    notes: list[str] = field(default_factory=list)

    def place(self, line: int, column: int | None = None) -> str:
        """Name a line, or one of its cells by zero-based column, for a message."""
        where = f"{self.name}, {'row' if self.separator is None else 'line'} {line}"
        return where if column is None else f"{where}, column {column + 1}"

    def lines(self) -> list[str]:
        """Write a sheet as lines of text, each in its row's place."""
        lines = [""] * max((row.line for row in self.rows), default=0)
        for line, cells in self.rows:
            lines[line - 1] = "\t" * isinstance(cells[0], Indented) + "\t".join(cells)
        return lines

    def leave_out(self, rows: list[Row], why: str) -> None:
        if rows:
            quoted = some(" ".join(row.filled()) for row in rows[:4])
            self.notes.append(f"Left out {plural(len(rows), 'line')} {why}: {quoted}.")

    def without(self, rows: list[Row], test: Callable[[Row], Any], why: str) -> list[Row]:
        self.leave_out([row for row in rows if test(row)], why)
        return [row for row in rows if not test(row)]


def clean(name: Any) -> str:
    """Return a name as the readers spell it: accents composed, no padding."""
    return unicodedata.normalize("NFC", str(name)).strip(PADDING)


def filled_in(cells: Iterable[str]) -> list[str]:
    """Put the last text before it in each empty cell."""
    filled: Iterable[str] = accumulate(cells, lambda before, own: own or before)
    return list(filled)


def folded(name: str) -> str:
    """Take out what differs between two typings of one name: case, width and a final stop."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def look_alikes(kind: str, names: Iterable[str]) -> list[str]:
    """Return a note if some names may be one name typed in two ways."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(folded(name), []).append(name)
    return [
        f"Kept apart {kind} that differ only in case or a final stop, such as {some(group)}."
        for group in spellings.values()
        if len(group) > 1
    ][:1]


def check_cells(name: str, count: int) -> None:
    if count > MAX_CELLS:
        raise ValueError(
            f"{name} has more than the limit of {MAX_CELLS:,} cells. List the counts that are "
            "not zero as rows of verb, frame and count, or pass a sparse matrix."
        )


def frame_table(frame: pd.DataFrame, headed: bool = False) -> Table:
    """Turn a DataFrame into rows: from 1, under its column names if they are more than numbers."""
    check_cells("The DataFrame", frame.size)
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        unnamed = ["" if name is None else name for name in frame.index.names]
        frame = frame.reset_index(names=unnamed, allow_duplicates=True)
    numbered = list(frame.columns) == list(range(frame.shape[1])) and not headed
    rows = [] if numbered else [Row(0, [clean(name) for name in frame.columns])]
    for line, values in enumerate(frame.itertuples(index=False, name=None), 1):
        rows.append(Row(line, [_frame_cell(value) for value in values]))
    return Table("The DataFrame", rows)


def _frame_cell(value: Any) -> str:
    if isinstance(value, int | float | np.number | np.bool_):
        return Number(float(value)) if value == value else Gap()
    if isinstance(value, list | tuple):
        return ", ".join(map(clean, value))
    return Gap() if pd.isna(value) else clean(value)
