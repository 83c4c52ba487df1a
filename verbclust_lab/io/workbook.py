"""One sheet of an xlsx workbook as rows of text cells."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from verbclust_lab.io.sources import UNREADABLE, Ambiguous, File, check_size, damaged
from verbclust_lab.io.table import Date, Number, Row, Table, check_cells, clean, keyword, some


def read_sheet(file: File, sheet: str | int | None, prefer: str) -> Table:
    """Read the named or zero-based sheet, or else the first visible one that holds a table."""
    parts = zipfile.ZipFile(BytesIO(file.content)).infolist()
    check_size(file.name, sum(part.file_size for part in parts))
    with warnings.catch_warnings():
        # openpyxl warns of each feature that it would lose if it wrote the workbook back.
        warnings.filterwarnings("ignore", module="openpyxl")
        book = _open(file, values=False)
        titles = [each.title for each in book.worksheets]
        if sheet is None:
            candidates = [each.title for each in book.worksheets if each.sheet_state == "visible"]
            preferred = [title for title in candidates if re.fullmatch(prefer, keyword(title))]
            candidates = preferred[:1] if prefer and preferred else candidates
        elif sheet in titles or sheet in range(len(titles)):
            candidates = [titles[sheet] if isinstance(sheet, int) else sheet]
        else:
            raise Ambiguous(f"{file.name} has no sheet {sheet!r}.", "sheet", titles)
        table = Table(file.name, [])
        for title in candidates:
            rows = _rows(file, book[title])
            tabular = sum(len(row.filled()) > 1 for row in rows[:100]) > 1
            if tabular or not table.rows:
                table = Table(f"{file.name}, sheet {title!r}", rows)
                others = [other for other in titles if other != title]
                if others and sheet is None:
                    table.notes.append(
                        f"Read the sheet {title!r}, not {some(others)}; sheet= chooses another."
                    )
            if tabular:
                break
    return table


def _open(file: File, values: bool) -> Any:
    from openpyxl import load_workbook

    try:
        return load_workbook(BytesIO(file.content), read_only=True, data_only=values)
    except (*UNREADABLE, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise damaged(file.name, error) from None


def _cells(file: File, sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs record a wrong size for the sheet, which openpyxl would believe.
    sheet.reset_dimensions()
    try:
        yield from sheet.iter_rows()
    except (*UNREADABLE, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise damaged(file.name, error) from None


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
    kept = [Row(line, cells) for line, cells in rows.items() if any(cells)]
    width = max((row.width() for row in kept), default=0)
    check_cells(file.name, width * len(kept))
    return [Row(line, (cells + [""] * width)[:width]) for line, cells in kept]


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
    return clean(re.sub(r"_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), str(value)))
