"""One sheet of an xlsx workbook as rows of text cells."""

import datetime
import re
import warnings
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from verbclust_lab.io.files.sources import Ambiguous, File, check_size, unless_damaged
from verbclust_lab.io.tables.headings import CLASS, keyword
from verbclust_lab.io.tables.table import (
    Date,
    Indented,
    Merged,
    Number,
    Row,
    Table,
    check_cells,
    clean,
)
from verbclust_lab.wording import some

_BAD_XML = LookupError, SyntaxError, TypeError, ValueError


def read_sheet(file: File, sheet: str | int | None, prefer: str) -> Table:
    """Read the named or zero-based sheet, or else the first visible one that holds a table."""
    check_size(file.name, sum(part.file_size for part in file.zip().infolist()))
    with warnings.catch_warnings():
        # openpyxl warns of each feature that it would lose if it wrote the workbook back.
        warnings.filterwarnings("ignore", module="openpyxl")
        book = _open(file, values=False)
        titles = [each.title for each in book.worksheets]
        if not titles:
            raise ValueError(
                f"{file.name} has no sheet that can be read. If it is Strict Open XML, save it as "
                "an ordinary Excel workbook (xlsx), or as CSV."
            )
        if sheet is None:
            shown = [each for each in book.worksheets if each.sheet_state == "visible"]
            chosen = min(shown or book.worksheets, key=lambda each: _rank(file, each, prefer))
        elif sheet in titles or sheet in range(len(titles)):
            chosen = book.worksheets[sheet] if isinstance(sheet, int) else book[sheet]
        else:
            raise Ambiguous(f"{file.name} has no sheet {sheet!r}.", "sheet", titles)
        table = Table(f"{file.name}, sheet {chosen.title!r}", _rows(file, chosen))
    if sheet is None and (others := [title for title in titles if title != chosen.title]):
        note = f"Read the sheet {chosen.title!r}, not {some(others)}; sheet= chooses another."
        table.notes.append(note)
    return table


def sheet_names(file: File) -> list[str]:
    """List a workbook's sheets. Any other file, or a damaged one, has none."""
    with warnings.catch_warnings(action="ignore"), suppress(ValueError):
        return _open(file, values=False).sheetnames if file.is_workbook() else []
    return []


def _rank(file: File, sheet: Any, prefer: str) -> list[bool]:
    top = [Row(0, [*map(_text, cells)]) for cells in islice(_cells(file, sheet), 200)]
    lines = [row for row in top if len(row.filled()) > 1]
    titled = bool(prefer and re.fullmatch(prefer, keyword(sheet.title)))
    # A table of classes is known by a heading too, but not by one beside counts.
    headed = [r for r in lines[:3] if r.names(CLASS) and CLASS.pattern == prefer]
    bare = headed and not any(isinstance(cell, Number) for cell in lines[-1].cells[2:])
    return [not titled, not bare, not headed, len(lines) < 2, not any(map(Row.filled, top))]


def _open(file: File, values: bool) -> Any:
    with unless_damaged(file.name, *_BAD_XML):
        return load_workbook(BytesIO(file.content), read_only=True, data_only=values)


def _cells(file: File, sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs record a wrong size for the sheet, which openpyxl would believe.
    sheet.reset_dimensions()
    with unless_damaged(file.name, *_BAD_XML):
        yield from sheet.iter_rows()


def _rows(file: File, sheet: Any) -> list[Row]:
    rows, formulas, size = {}, set(), 0
    for line, cells in enumerate(_cells(file, sheet), 1):
        size += len(cells) + 1
        check_cells(file.name, size)
        if any(cell.value is not None for cell in cells):
            rows[line] = [_text(cell) for cell in cells]
            formulas |= {(line, at) for at, cell in enumerate(cells) if cell.data_type == "f"}
    if formulas:
        # A formula that was never calculated keeps its text, so it is not taken for an empty cell.
        for line, cells in enumerate(_cells(file, _open(file, values=True)[sheet.title]), 1):
            for at, cell in enumerate(cells):
                if (line, at) in formulas and (cell.value is not None or cell.data_type == "str"):
                    rows[line][at] = _text(cell)
    _spread_merged(file, sheet, rows)
    kept = [Row(line, cells) for line, cells in rows.items() if any(cells)]
    width = max((row.width() for row in kept), default=0)
    check_cells(file.name, width * len(kept))
    return [Row(line, (cells + [""] * width)[:width]) for line, cells in kept]


def _spread_merged(file: File, sheet: Any, rows: dict[int, list[str]]) -> None:
    """Repeat a cell on each row that it spans. openpyxl lists none when it streams a sheet."""
    lines, xml = sorted(rows), file.zip().read(sheet._worksheet_path)
    for span in re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml):
        column, first, _, last = range_boundaries(span.decode())
        for text in filter(None, rows.get(first, [])[column - 1 : column]):
            for line in lines[bisect(lines, first) : bisect(lines, last)]:
                rows[line] += [""] * (column - len(rows[line]))
                rows[line][column - 1] = text if isinstance(text, Date) else Merged(text)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        # A spreadsheet stores the typed verb "true" as a truth value.
        return str(value).lower()
    if isinstance(value, int | float):
        # Under the format 0.00, the class 9.10 still shows as it was typed.
        fixed = re.fullmatch(r"0\.(0+)", cell.number_format or "")
        return Number(value, f"{value:.{len(fixed[1])}f}" if fixed else None)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Date(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, str):
        return (Indented if cell.alignment.indent else str)(clean(unescape(value)))
    return getattr(value, "text", None) or "=TABLE()"  # an array formula, or a data table's
