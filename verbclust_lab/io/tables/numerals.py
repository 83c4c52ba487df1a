"""Counts as people write them: 1,234.5, 1.234,5, 1 234,5, 12% or an empty cell."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from verbclust_lab.io.tables.table import Date, Gap, Merged, Number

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
def readings(cell: str) -> tuple[float | None, float | None]:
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
    return isinstance(cell, Number) or readings(cell) != (None, None)


def is_gap(cell: str) -> bool:
    """Tell whether a cell says that there is no value."""
    return not cell or cell in DASHES or cell.lower() in ("na", "n/a", "#n/a", "nan", "?")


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
    value = readings(cell)[mark == ","] if cell and cell not in DASHES else 0.0
    return np.nan if value is None else value
