from io import BytesIO
from pathlib import Path

from openpyxl import Workbook

CASES = Path(__file__).parent / "cases"


def workbook(formats=(), **sheets):
    """Return xlsx bytes with these rows on each sheet, and number formats on the last."""
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cell, number_format in dict(formats).items():
        sheet[cell].number_format = number_format
    out = BytesIO()
    book.save(out)
    return out.getvalue()
