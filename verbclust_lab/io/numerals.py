"""Counts as people write them: 1,234.5, 1.234,5, 1 234,5, 12% or an empty cell."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from verbclust_lab.io.sources import Ambiguous
from verbclust_lab.io.table import Date, Gap, Number, Row, Table, plural, some

DASHES = {"-", "–", "—"}
_MISSING = re.compile(r"[+-]?(nan|inf|infinity)|n/?a|\?|#[A-Z0-9/]+[!?]?|=.*", re.IGNORECASE)
_NUMERALS = {
    mark: re.compile(
        rf"[+-]?(?=[.,]?\d)(?:\d*|[1-9]\d{{0,2}}([{group} '’])\d{{3}}(?:\1\d{{3}})*)"
        rf"(?:[{mark}]\d*)?(?:e[+-]?\d+)?(?: ?%)?",
        re.IGNORECASE,
    )
    for mark, group in ((".", ","), (",", "."))
}


@lru_cache(maxsize=4096)
def _readings(cell: str) -> tuple[float | None, float | None]:
    """Return the cell's value under a decimal point, and under a decimal comma."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-")

    def under(mark: str) -> float | None:
        if not _NUMERALS[mark].fullmatch(text):
            return None
        value = float(re.sub(rf"[^\d{mark}eE+-]", "", text).replace(",", "."))
        return value / 100 if text.endswith("%") else value

    return under("."), under(",")


def is_number(cell: str) -> bool:
    return isinstance(cell, Number) or _readings(cell) != (None, None)


def stands_for_number(cell: str) -> bool:
    """Tell whether a cell holds a number, or what a program leaves in the place of one."""
    marked = isinstance(cell, Date) or cell in DASHES or bool(_MISSING.fullmatch(cell))
    return marked or is_number(cell)


class CountReader:
    """Reads chosen columns as counts, under one decimal mark for the whole table."""

    def __init__(
        self, table: Table, rows: Sequence[Row], columns: dict[int, str], verb: int
    ) -> None:
        self.table, self.rows, self.columns, self.verb = table, rows, columns, verb

    def read(self, decimal: str | None) -> np.ndarray:
        """Return an array of shape (rows, columns). Empty cells and dashes are zero."""
        if decimal not in (None, ".", ","):
            raise Ambiguous(f"{decimal!r} is no decimal mark.", "decimal", [".", ","])
        cells = [row.cells[column] for row in self.rows for column in self.columns]
        texts = dict.fromkeys(cell for cell in cells if not isinstance(cell, Number))
        if "" in texts and self.table.separator is None:
            for at in (at for at, cell in enumerate(cells) if isinstance(cell, Gap)):
                raise ValueError(
                    f"{self._place(at)}: the count is missing. Use .fillna(0) if that means zero."
                )
        readings = {text: _readings(text) for text in texts if text and text not in DASHES}
        for text, both in readings.items():
            if both == (None, None):
                raise self._not_a_count(cells.index(text), text)
        mark = decimal or self._decimal_mark(readings, cells)
        values = dict.fromkeys(["", *DASHES], 0.0)
        for text, (point, comma) in readings.items():
            if (value := point if mark == "." else comma) is None:
                raise ValueError(
                    f"{self._place(cells.index(text))}: {text!r} is not a number when the "
                    f"decimal mark is {mark!r}. Write every number the same way."
                )
            values[text] = value
        counts = np.array([c.value if isinstance(c, Number) else values[c] for c in cells], float)
        for at in np.flatnonzero(~np.isfinite(counts) | (counts < 0))[:1].tolist():
            fault = "negative" if counts[at] < 0 else "infinite"
            raise ValueError(f"{self._place(at)}: the count {cells[at]} is {fault}.")
        if blank := sum(cells.count(empty) for empty in ("", *DASHES) if empty in texts):
            self.table.notes.append(f"Read {plural(blank, 'empty cell')} as zero.")
        return counts.reshape(len(self.rows), len(self.columns))

    def _decimal_mark(
        self, readings: dict[str, tuple[float | None, float | None]], cells: list[str]
    ) -> str:
        differing = [text for text, (point, comma) in readings.items() if point != comma]
        proof = next((text for text in differing if None in readings[text]), None)
        either = next((text for text in differing if None not in readings[text]), None)
        if proof is None and either is not None and self.table.separator != ",":
            point, comma = readings[either]
            raise Ambiguous(
                f"{self._place(cells.index(either))}: {either!r} is {point:g} with a decimal "
                f"point and {comma:g} with a decimal comma, and no other number settles it.",
                "decimal",
                [".", ","],
            )
        # Where commas part the cells and nothing says otherwise, they are not decimal marks.
        mark = "," if proof is not None and readings[proof][0] is None else "."
        shown = either or proof
        if shown and (mark == "," or "," in shown or proof is None):
            value = readings[shown][mark == ","]
            self.table.notes.append(
                f"Took {mark!r} as the decimal mark, so {shown!r} is {value:.12g}; "
                "decimal= sets it."
            )
        return mark

    def _place(self, at: int) -> str:
        row = self.rows[at // len(self.columns)]
        column, name = list(self.columns.items())[at % len(self.columns)]
        return (
            f"{self.table.place(row.line, column)} (verb {some([row.cells[self.verb]])}, {name!r})"
        )

    def _not_a_count(self, at: int, text: str) -> ValueError:
        advice = "Write a number, or leave the cell empty for zero."
        if isinstance(text, Date):
            advice = "The spreadsheet turned it into a date: type the number again."
        elif text.startswith("="):
            advice = "The formula has no stored result: open the workbook and save it."
        elif at < 3 * len(self.columns):
            advice += " If this line is the header, pass its number as header=."
        return ValueError(f"{self._place(at)}: {some([text])} is not a count. {advice}")
