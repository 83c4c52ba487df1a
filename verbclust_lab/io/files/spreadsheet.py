"""Tables written so that a spreadsheet shows text as text and never runs it as a formula."""

import os
import re
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.io.files.writer import write_output

# Text that already starts with apostrophes gains one too, so that reading is an exact inverse.
# What would be read as a comment is marked in the same way.
_FORMULA = re.compile(r"'*([=+\-@\t\r]|#[ #]|#$|```)")
# XML cannot hold these, so a workbook spells them _x001B_, and marks text that looks like that.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
MOST_IN_A_CELL = 32_767


def unguarded(cell: str) -> str:
    """Remove the apostrophe that ``csv_text`` puts before a would-be formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_text(frame: pd.DataFrame) -> str:
    """Return the columns, without the index, as CSV."""
    return "".join((",".join(map(csv_cell, row)) or '""') + "\n" for row in _rows(frame))


def csv_cell(value: Any) -> str:
    text = "" if value is None else str(value)
    text = f"'{text}" if isinstance(value, str) and _FORMULA.match(text) else text
    # Spreadsheets also end a cell at a semicolon, tab or lone return, which csv leaves unquoted.
    return '"' + text.replace('"', '""') + '"' if re.search('[",;\t\r\n]', text) else text


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """Return CSV with the byte-order mark that Excel needs in order to show accents."""
    return csv_text(frame).encode("utf-8-sig")


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Return a workbook with one sheet a table, in which every string is a text cell.

    Text that is too long for a cell goes on in further columns, headed "NAME (continued 1)".
    """
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.active)
    for title, frame in sheets.items():
        sheet = book.create_sheet(title)
        for line, row in enumerate(_rows(_spilled(frame)), 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(line, column)
                if isinstance(value, str):
                    cell.value = _escaped(value)
                    cell.data_type, cell.number_format = "s", "@"
                else:
                    cell.value = value
        for cell in sheet[1]:
            cell.font = Font(bold=True)
            sheet.column_dimensions[cell.column_letter].width = 18
        sheet.freeze_panes = "A2"
    out = BytesIO()
    book.save(out)
    return out.getvalue()


def _escaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _spilled(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.astype(object).reset_index(drop=True)
    for at, name in enumerate(frame.columns):
        parts = [_pieces(v) if isinstance(v, str) else [v] for v in frame.iloc[:, at]]
        if (most := max(map(len, parts), default=1)) > 1:
            frame.isetitem(at, [pieces[0] for pieces in parts])
            for n in range(1, most):
                frame[f"{name} (continued {n})"] = ["".join(p[n:][:1]) or None for p in parts]
    return frame


def _pieces(text: str) -> list[str]:
    if len(text) < 4000 or len(_escaped(text).encode("utf-16-le")) <= 2 * MOST_IN_A_CELL:
        return [text]
    # Readers trim a cell's spaces, so the cut is made between two letters.
    within = re.compile(r"(?<=\S)\S").search(text, len(text) // 2)
    cut = within.start() if within else len(text) // 2
    return [*_pieces(text[:cut]), *_pieces(text[cut:])]


def write_table(
    frame: pd.DataFrame,
    path: str | os.PathLike[str],
    *,
    sheet: str = "table",
    replace: bool | None = None,
) -> Path:
    """Write the columns as CSV or xlsx, by the path's suffix."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise ValueError(f"Cannot write a table to {path}: end its name in .csv or .xlsx.")
    content = csv_bytes(frame) if suffix == ".csv" else xlsx_bytes({sheet: frame})
    return write_output(path, content, f"a table of {sheet}", replace=replace)


def _rows(frame: pd.DataFrame) -> Iterator[list[Any]]:
    yield [str(name) for name in frame.columns]
    yield from frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
