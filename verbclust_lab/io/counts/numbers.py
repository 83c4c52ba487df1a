"""The cells of counts or values as numbers, under the decimal mark that the table shows."""

import numpy as np

from verbclust_lab.io.counts.embeddings import SIGNED
from verbclust_lab.io.counts.totals import adds_up
from verbclust_lab.io.files.sources import Ambiguous, Answer
from verbclust_lab.io.tables.headings import COUNT, TOTAL, says
from verbclust_lab.io.tables.layout import Layout
from verbclust_lab.io.tables.numerals import is_gap, readings, stands_for_number, value_of
from verbclust_lab.io.tables.table import Date, Gap, Merged, Number, Row
from verbclust_lab.wording import plural, some

MARKS = {".": "point", ",": "comma"}


def as_numbers(rows: list[Row], columns: list[int], mark: str) -> np.ndarray:
    cells = (value_of(row.cells[at], mark) for row in rows for at in columns)
    return np.fromiter(cells, float).reshape(len(rows), len(columns))


def decimal_mark(layout: Layout, columns: list[int]) -> str:
    """Return the mark that the user gave, or that a number or the totals prove. Otherwise ask."""
    if (given := layout.options.decimal) not in (None, *MARKS):
        raise Ambiguous(f"{given!r} is no decimal mark.", "decimal", [*MARKS])
    cells = (row.cells[at] for row in layout.rows for at in columns)
    texts = dict.fromkeys(c for c in cells if not (isinstance(c, Number) or c.isdigit()))
    differing = [text for text in texts if len(set(readings(text))) > 1]
    proof = next((text for text in differing if None in readings(text)), None)
    either = next((text for text in differing if None not in readings(text)), None)
    mark = given or ("," if proof and readings(proof)[0] is None else ".")
    if either and not proof:
        proven = _mark_of_the_totals(layout, columns)
        # Where commas part the cells and nothing says otherwise, they are not decimal marks.
        settled = proven in (None, given) if given else proven or layout.table.separator == ","
        if not settled:
            raise _which_mark(layout, columns, either, proven)
        mark = proven or mark
    if not given and (shown := either or proof) and (mark == "," or "," in shown or not proof):
        layout.table.notes.append(
            f"Took {mark!r} as the decimal mark, so {shown!r} is {value_of(shown, mark):.12g}; "
            "decimal= sets it."
        )
    return mark


def _mark_of_the_totals(layout: Layout, columns: list[int]) -> str | None:
    """Return the one mark under which the rows or columns named as totals add up, if any."""
    labels = [*layout.taken("verb"), *layout.taken("frame")]
    down = np.array([any(says(row.cells[at], TOTAL) for at in labels) for row in layout.rows])
    across = np.array([says(layout.names[at], TOTAL, COUNT) for at in columns])
    fitting = {
        mark
        for mark in MARKS
        for numbers in [as_numbers(layout.rows, columns, mark)]
        for lines, totals in ((numbers, down), (numbers.T, across))
        if totals.any() and adds_up(totals @ lines, ~totals @ lines, 1e-9)
    }
    return fitting.pop() if len(fitting) == 1 else None


def _which_mark(layout: Layout, columns: list[int], cell: str, proven: str | None) -> Ambiguous:
    row, at = next((r, at) for r in layout.rows for at in columns if r.cells[at] == cell)
    values = {mark: f"{value_of(cell, mark):.12g}" for mark in MARKS}
    why = f"only a decimal {MARKS[proven]} fits the totals" if proven else "nothing settles it"
    return Ambiguous(
        f"{_place(layout, row, at)}: {cell!r} is {values['.']} with a decimal point and "
        f"{values[',']} with a decimal comma, and {why}.",
        "decimal",
        [Answer("decimal", m, f"Decimal {MARKS[m]}: it is {values[m]}") for m in proven or MARKS],
    )


def read_numbers(layout: Layout, role: str, mark: str) -> np.ndarray:
    """Read the columns of counts, where an empty cell is zero, or of values, where it is NaN."""
    columns = layout.taken(role)
    numbers, blank = as_numbers(layout.rows, columns, mark), 0
    unusual = ~np.isfinite(numbers) | (numbers <= 0 if role == "count" else numbers == 0)
    for line, column in np.argwhere(unusual).tolist():
        row, at = layout.rows[line], columns[column]
        cell, value = row.cells[at], numbers[line, column]
        if role == "value" and is_gap(cell):
            numbers[line, column] = np.nan
        elif value == 0:
            blank += is_gap(cell)
        elif -np.inf < value < 0:
            cause = f"the count {cell} is negative. Ratings and embeddings may be."
            raise Ambiguous(f"{_place(layout, row, at)}: {cause}", "signed", [SIGNED])
        else:
            fault = f"{_place(layout, row, at)}: {_fault(cell, role, mark, early=line < 3)}"
            if cell and not any(map(stands_for_number, layout.cells(at))):
                raise Ambiguous(fault, "ignore_columns", [layout.ignoring(at)])
            raise ValueError(fault)
    if blank:
        layout.table.notes.append(f"Read {plural(blank, 'empty cell')} as zero.")
    return numbers


def _place(layout: Layout, row: Row, at: int) -> str:
    verb = some([row.cells[layout.taken("verb")[0]]])
    return f"{layout.table.place(row.line, at)} (verb {verb}, {layout.label(at)!r})"


def _fault(cell: str, role: str, mark: str, early: bool) -> str:
    if isinstance(cell, Gap):
        return f"the {role} is missing. Use .fillna(0) if that means zero."
    if np.isinf(value_of(cell, mark)):
        return f"the {role} {cell} is infinite."
    advice = "Write a number" + ", or leave the cell empty for zero" * (role == "count")
    if isinstance(cell, Date):
        advice = "The spreadsheet turned it into a date: type the number again"
    elif isinstance(cell, Merged):
        advice = "It is merged over several rows: give each row its own"
    elif cell.startswith("="):
        advice = "The formula has no stored result: open the workbook and save it"
    elif readings(cell) != (None, None):
        advice = f"The decimal mark is {mark!r}: write every number the same way"
    elif early:
        advice += "; header= takes this line's number, if it is the header"
    return f"{some([cell])} is not a {role}. {advice}."
