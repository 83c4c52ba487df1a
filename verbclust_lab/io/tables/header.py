"""Find the line that heads a table: by the names in it, or by the shape of the counts below."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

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
    top = table.rows[:TITLE_ROWS]
    if heads is not None:
        first = next((at for at, row in enumerate(top) if heads(row)), None)
        if first is None:
            return 0, False
        # Headings that span columns have gaps between them, and stand over the header proper.
        below = top[first + 1] if first + 1 < len(top) else None
        if below and len(below.filled()) > len(top[first].filled()) and heads(below):
            return first + 1, True
        return first, True
    sample = [row for row in table.rows[:300] if any(map(is_number, row.cells))] or top
    sample = sample[len(sample) // 2 :]
    width = max(row.width() for row in sample)
    typical = Counter(map(_shape, sample)).most_common(1)[0][0]
    if (named := _naming_the_verbs(table, typical, width)) is not None:
        return named, True
    wordy, start = [], 0
    for at, row in enumerate(top):
        if len(row.filled()) > 1 and not any(map(stands_for_number, row.cells)):
            wordy.append(at)
        elif len(row.filled()) > 1 and len(row.cells) >= width - 1:
            start = at
            break
    else:
        # With no counts to end the titles, only the first full line can be the header.
        wordy = [at for at in wordy if top[at].width() == width][:1]
    if fitting := [at for at in wordy if _fits(top[at], table.rows[at + 1 : 300], width)]:
        span = width - min(row.cells.index(row.filled()[0]) for row in sample)
        return min(fitting, key=lambda at: abs(len(top[at].filled()) - span)), True
    # A line of the body's length is data with a bad cell, to be reported, and not a title.
    alike = [at for at in wordy if len(top[at].cells) == len(typical) and all(top[at].cells[:2])]
    start = alike[0] if alike and typical.count("t") > 1 else start
    corner, *rest = top[start].filled()
    if rest and all(map(is_number, [corner, *rest])) and "t" in typical:
        return start, True
    if len(set(rest)) == len(rest) > 1 and all(map(str.isdecimal, rest)):
        rising = len(rest) > 5 and rest == sorted(rest, key=int)
        if rising or says(corner, WORD, FRAME):
            raise Ambiguous(
                f"{table.place(top[start].line)} could be a header of numbered frames, "
                f"or the counts of the verb {corner!r}.",
                "header",
                [top[start].line, False],
            )
    return start, False


def _shape(row: Row) -> str:
    # "nan" at the start of a line is a verb.
    tests = [is_number, *[stands_for_number] * (len(row.cells) - 1)]
    numeric = (not cell or test(cell) for cell, test in zip(row.cells, tests, strict=True))
    return "".join("n" if is_so else "t" for is_so in numeric)


def _fits(row: Row, below: list[Row], width: int) -> bool:
    recurs = any(
        cell and other.cells[at] == cell
        for other in below
        if len(other.cells) == len(row.cells) and other.cells != row.cells
        for at, cell in enumerate(row.cells[:2])
    )
    return row.width() >= width - 1 and (not recurs or row.names(VERB, FRAME, COUNT, WORD))


def _naming_the_verbs(table: Table, typical: str, width: int) -> int | None:
    """Find the row that names the column of verbs. A title may name it too, and comes first."""
    top, found, counts_above = table.rows[:TITLE_ROWS], None, 0
    # R's header is the last line before the counts, and one cell short.
    for at, (row, below) in enumerate(pairwise(top if typical.count("t") == 1 else [])):
        if says(row.cells[0], VERB) or _shape(row) == typical:
            break
        if _shape(row) == "t" * (len(typical) - 1) and _shape(below) == typical and row.width() > 1:
            return at
    for at, row in enumerate(top):
        counts = _shape(row) == typical and any(map(is_number, row.cells))
        # "verb,24,49" heads a wide table of numbered frames, but "verb" is also a verb in VALEX.
        follows = any(_shape(above) == typical and above.width() > 2 for above in top[:at])
        is_data = counts and (typical.count("t") != 1 or follows)
        spans = len(row.filled()) > 1 and (at == 0 or row.width() >= width - 1)
        if spans and not is_data and row.names(VERB):
            found = at if found is None or row.cells != top[found].cells else found
        elif counts and row.width() == width:
            if found is not None:
                break
            counts_above += 1
    if found is not None and counts_above > (1 if width > 2 else 3):
        raise Ambiguous(
            f"{table.place(top[found].line)} looks like the header, but {counts_above} lines "
            "above it look like counts. Move it to the top, or have those lines left out.",
            "header",
            [top[found].line],
        )
    return found
