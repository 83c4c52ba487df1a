"""Counts as people write them: 1,234.5, 1.234,5, 1 234,5, 12% or an empty cell."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from verbclust_lab.io.files.sources import Ambiguous, Answer
from verbclust_lab.io.tables.table import Date, Gap, Merged, Number, Row
from verbclust_lab.wording import plural, some

if TYPE_CHECKING:
    from verbclust_lab.io.tables.layout import Layout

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
    # In print, a count often has its share behind it: "120 (80%)".
    text = re.sub(r"(?<=\d) ?\([\d.,]+ ?%?\)$", "", unicodedata.normalize("NFKC", cell))
    text = re.sub("^–|−", "-", text)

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


def value_of(cell: str, mark: str) -> float:
    """Return a cell's number: zero if it is empty or a dash, and NaN if it is none."""
    if isinstance(cell, Number):
        return cell.value
    if isinstance(cell, Gap | Merged):
        return np.nan
    value = _readings(cell)[mark == ","] if cell and cell not in DASHES else 0.0
    return np.nan if value is None else value


def decimal_mark(layout: Layout, columns: list[int]) -> str:
    """Return these columns' decimal mark, which any number that allows no other proves."""
    if (decimal := layout.options.decimal) not in (None, ".", ","):
        raise Ambiguous(f"{decimal!r} is no decimal mark.", "decimal", [".", ","])
    cells = (row.cells[at] for row in layout.rows for at in columns)
    texts = dict.fromkeys(c for c in cells if not (decimal or isinstance(c, Number) or c.isdigit()))
    differing = [text for text in texts if len(set(_readings(text))) > 1]
    proof = next((text for text in differing if None in _readings(text)), None)
    either = next((text for text in differing if None not in _readings(text)), None)
    # Where commas part the cells and nothing says otherwise, they are not decimal marks.
    if proof is None and either is not None and layout.table.separator != ",":
        row, at = next((r, at) for r in layout.rows for at in columns if r.cells[at] == either)
        point, comma = _readings(either)
        raise Ambiguous(
            f"{_place(layout, row, at)}: {either!r} is {point:g} with a decimal point and "
            f"{comma:g} with a decimal comma, and no other number settles it.",
            "decimal",
            [".", ","],
        )
    mark = decimal or ("," if proof is not None and _readings(proof)[0] is None else ".")
    if (shown := either or proof) and (mark == "," or "," in shown or proof is None):
        layout.table.notes.append(
            f"Took {mark!r} as the decimal mark, so {shown!r} is {value_of(shown, mark):.12g}; "
            "decimal= sets it."
        )
    return mark


def read_numbers(layout: Layout, role: str, mark: str) -> np.ndarray:
    """Read the columns of counts, where an empty cell is zero, or of values, which have a sign."""
    columns = layout.taken(role)
    cells = [row.cells[at] for row in layout.rows for at in columns]
    values = np.fromiter((value_of(cell, mark) for cell in cells), float, len(cells))
    blank = [at for at in np.flatnonzero(values == 0) if not cells[at] or cells[at] in DASHES]
    wrong = ~np.isfinite(values) | ((values < 0) & (role == "count"))
    wrong[blank] = role == "value"
    for at in np.flatnonzero(wrong)[:1].tolist():
        place = _place(layout, layout.rows[at // len(columns)], columns[at % len(columns)])
        if values[at] < 0 and np.isfinite(values[at]):
            signed = Answer("signed", True, "They are ratings or embeddings")
            cause = f"{place}: the count {cells[at]} is negative. Ratings and embeddings may be."
            raise Ambiguous(cause, "signed", [signed])
        fault = f"{place}: {_fault(cells[at], role, mark, at < 3 * len(columns))}"
        if cells[at] and not any(map(stands_for_number, cells[at % len(columns) :: len(columns)])):
            raise Ambiguous(fault, "ignore_columns", [layout.ignoring(columns[at % len(columns)])])
        raise ValueError(fault)
    if blank:
        layout.table.notes.append(f"Read {plural(len(blank), 'empty cell')} as zero.")
    return values.reshape(len(layout.rows), len(columns))


def _place(layout: Layout, row: Row, at: int) -> str:
    verb = some([row.cells[layout.taken("verb")[0]]])
    return f"{layout.table.place(row.line, at)} (verb {verb}, {layout.label(at)!r})"


def _fault(cell: str, role: str, mark: str, early: bool) -> str:
    if not cell or cell in DASHES:
        hint = "Use .fillna(0)" if isinstance(cell, Gap) else "Write 0"
        return f"the {role} is missing. {hint} if that means zero."
    if np.isinf(value_of(cell, mark)):
        return f"the {role} {cell} is infinite."
    advice = "Write a number" + ", or leave the cell empty for zero" * (role == "count")
    if isinstance(cell, Date):
        advice = "The spreadsheet turned it into a date: type the number again"
    elif isinstance(cell, Merged):
        advice = "It is merged over several rows: give each row its own"
    elif cell.startswith("="):
        advice = "The formula has no stored result: open the workbook and save it"
    elif is_number(cell):
        advice = f"The decimal mark is {mark!r}: write every number the same way"
    elif early:
        advice += "; header= takes this line's number, if it is the header"
    return f"{some([cell])} is not a {role}. {advice}."
