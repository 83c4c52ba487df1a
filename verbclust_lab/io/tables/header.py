"""Find the line that heads a table: by the names in it, or by the counts below it."""

from collections.abc import Callable
from statistics import mode

from verbclust_lab.io.files.sources import Ambiguous
from verbclust_lab.io.tables.headings import COUNT, FRAME, VERB, WORD, says
from verbclust_lab.io.tables.numerals import is_number, stands_for_number
from verbclust_lab.io.tables.table import Row, Table

TITLE_ROWS = 30
Heads = Callable[[Row], bool]


def find_header(table: Table, header: bool | int | None, heads: Heads | None) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether that row is a header.

    ``heads`` knows a header by its names. Frames may have any name, so counts pass None.
    """
    if isinstance(header, bool):
        return 0, header
    if header is not None:
        lines = [row.line for row in table.rows[:1000]]
        if header not in lines:
            raise ValueError(
                f"Line {header!r} of {table.name} holds no text, so it cannot be the header; "
                "header= takes a line number, counted from 1, or True or False."
            )
        return lines.index(header), True
    if heads is None:
        return _above_the_counts(table)
    first = next((at for at, row in enumerate(table.rows[:TITLE_ROWS]) if heads(row)), None)
    return first or 0, first is not None


def _above_the_counts(table: Table) -> tuple[int, bool]:
    """Take the line that names the verbs, or else a line of words that fits the counts."""
    top = table.rows[:TITLE_ROWS]
    sample = [row for row in table.rows[:300] if any(map(is_number, row.cells))] or top
    sample = sample[len(sample) // 2 :]
    width, usual = max(map(Row.width, sample)), mode(map(_shape, sample))
    # A title is narrower than the table. R's header is one cell short.
    full = [at for at, row in enumerate(top) if row.filled()[1:] and len(row.cells) >= width - 1]
    # In a short line, a dash is no count: Sketch Engine writes "subcorpus,-" above its header.
    tests = [is_number if len(row.cells) < width else stands_for_number for row in top]
    numeric = [at for at in full if any(map(tests[at], top[at].cells))]
    if (named := _naming_the_verbs(table, full, numeric, usual)) is not None:
        return named, True
    if numeric:
        wordy = [at for at in full if at < numeric[0] and top[at].width() >= width - 1]
    else:  # With no counts to end the titles, only the first full line can be the header.
        wordy = [at for at in full if top[at].width() == width][:1]
    if fitting := [at for at in wordy if not _recurs(top[at], table.rows[at + 1 : 300])]:
        span = max(len(row.filled()) for row in sample)
        return min(fitting, key=lambda at: abs(len(top[at].filled()) - span)), True
    start = [*wordy, *numeric, 0][0]
    corner, *rest = top[start].filled()
    if rest and all(map(is_number, [corner, *rest])) and "t" in usual:
        return start, True
    numbered = len(set(rest)) == len(rest) > 1 and all(map(str.isdecimal, rest))
    if numbered and (says(corner, WORD, FRAME) or (rest[5:] and rest == sorted(rest, key=int))):
        cause = f"could be a header of numbered frames, or the counts of the verb {corner!r}."
        line = top[start].line
        raise Ambiguous(f"{table.place(line)} {cause}", "header", [line, False])
    return start, False


def _naming_the_verbs(table: Table, full: list[int], numeric: list[int], usual: str) -> int | None:
    """Of the lines that name the verbs, take the nearest to the counts: the others are titles."""
    rows, wide = table.rows, usual.count("t") == 1
    counts = [at for at in numeric if _shape(rows[at]) == usual]
    # "verb,24,49" heads a wide table of numbered frames, but "verb" is also a verb in VALEX.
    data = counts[1:] if wide else counts
    if not (named := [at for at in full if rows[at].names(VERB) and at not in data]):
        return None
    fitting = [at + 1 for at in named if len(rows[at].cells) == len(usual)]
    end = [*(at for at in counts if at > named[0]), *fitting, named[0] + 1][0]
    cornerless = wide and end - 1 in full and _shape(rows[end - 1]) == "t" * (len(usual) - 1)
    start = end - 1 if cornerless else max(at for at in named if at < end)
    if (above := sum(at < start for at in counts)) > (1 if len(usual) > 2 else 3):
        cause = f"{table.place(rows[start].line)} looks like the header, but {above} lines above"
        advice = "it look like counts. Move it to the top, or have those lines left out."
        raise Ambiguous(f"{cause} {advice}", "header", [rows[start].line])
    return start


def _shape(row: Row) -> str:
    """Write n for each number or empty cell, and t for text. A "nan" that comes first is a verb."""
    first, *rest = (cell or "0" for cell in row.cells)
    return "".join("n" if it else "t" for it in (is_number(first), *map(stands_for_number, rest)))


def _recurs(row: Row, below: list[Row]) -> bool:
    """Tell data from a header by a verb or frame that another row has too."""
    others = [each.cells for each in below if len(each.cells) == len(row.cells)]
    shared = any(
        cell and cell == cells[at] and cells != row.cells
        for cells in others
        for at, cell in enumerate(row.cells[:2])
    )
    return shared and not row.names(FRAME, COUNT, WORD)
