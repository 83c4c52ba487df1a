"""Part a table of counts into its title, its column names and its body."""

from collections import Counter
from itertools import pairwise

from verbclust_lab.io.numerals import is_number, stands_for_number
from verbclust_lab.io.sources import Ambiguous
from verbclust_lab.io.table import Row, Table, keyword, plural, some

VERB_NAMES = {"verb", "verbs", "lemma", "lemmas", "verblemma", "lexeme", "verbe", "verbo"}
FRAME_NAMES = {
    *("frame", "frames", "feature", "features", "scf", "subcat", "subcatframe", "vsubcat"),
    *("subcategorization", "subcategorizationframe", "subcategorisationframe", "frameid"),
    *("pattern", "construction", "context"),
}
# In order of preference, for a table that has several.
COUNT_NAMES = (
    *("count", "counts", "freqcnt", "freq", "frequency", "tokens", "occurrences", "n"),
    *("value", "weight", "relfreq", "relativefrequency", "proportion", "probability", "share"),
)
_CORNERS = {"word", "words", "predicate", "target", "item", "name", "label", "term", "id", "v"}
_KNOWN = VERB_NAMES | FRAME_NAMES | set(COUNT_NAMES)
TITLE_ROWS = 30


def split_heading(table: Table, header: bool | int | None) -> tuple[list[str] | None, list[Row]]:
    """Return the column names, if any, and the rows below them, all of one length."""
    rows = table.rows
    if header is None:
        start, headed = _find_start(table)
    elif isinstance(header, bool):
        start, headed = 0, header
    else:
        lines = [row.line for row in rows[:1000]]
        if header not in lines:
            raise ValueError(
                f"header={header!r} is no line of {table.name} that holds text. "
                "Pass a line number, counted from 1, or True or False."
            )
        start, headed = lines.index(header), True
    table.leave_out(rows[:start], "above the table")
    body = rows[start + headed :]
    if headed:
        head = rows[start]
        table.leave_out([row for row in body if row.cells == head.cells], "repeating the header")
        body = [row for row in body if row.cells != head.cells]
    end = len(body)
    while end > 1 and _is_footnote(body[end - 1]):
        end -= 1
    table.leave_out(body[end:], "below the table")
    body = body[:end]
    if not body:
        raise ValueError(f"{table.name} has no row of counts below its first line.")
    if not headed:
        width = max(Counter(len(row.cells) for row in body).most_common(1)[0][0], 1)
        return None, _squared(table, body, width, "most lines have")
    names = head.cells[: head.width()]
    if header is None and head.line > 0 and not VERB_NAMES & set(map(keyword, names)):
        table.notes.append(f"Took line {head.line} as the header: {some(head.filled())}.")
    if _lacks_corner(head, body):
        names = ["", *names]
    width = len(names)
    if len(head.cells) > head.width() and any(row.width() > width for row in body):
        # Columns with a blank name, such as remarks beside the table.
        names += head.cells[head.width() :]
    return names, _squared(table, body, len(names), f"the header on line {head.line} has")


def _is_footnote(row: Row) -> bool:
    filled = row.filled()
    return len(filled) == 1 and (":" in filled[0] or len(filled[0].split()) > 3)


def _lacks_corner(head: Row, body: list[Row]) -> bool:
    """R's write.table gives the column of row names no cell in the header."""
    width = head.width()
    if any(len(row.cells) <= len(head.cells) for row in body):
        # A spreadsheet that opened such a file pads the header at its end.
        shifted = max(row.width() for row in body) == width + 1
        if not (shifted and head.cells[0] and all(len(row.cells) > width for row in body)):
            return False
    if VERB_NAMES & set(map(keyword, head.cells)):
        return all(row.cells[0].isdigit() for row in body)
    return bool(head.cells[0])


def _squared(table: Table, body: list[Row], width: int, standard: str) -> list[Row]:
    used = max(row.width() for row in body)
    for row in body:
        if row.width() > width or len(row.cells) < min(width, used):
            advice = "Give each line one cell a column."
            if table.separator == " ":
                advice = "Spaces part the cells, so quote a name with a space and write 0 for none."
            elif len(row.cells) > width and table.separator:
                advice = f"Put quotes around a name or number that holds {table.separator!r}."
            raise ValueError(
                f"{table.place(row.line)} ({row.cells[0][:40]!r}) has "
                f"{plural(len(row.cells), 'cell')}, but {standard} {width}. {advice}"
            )
    return [
        row if len(row.cells) == width else Row(row.line, (row.cells + [""] * width)[:width])
        for row in body
    ]


def _find_start(table: Table) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether that row is a header."""
    top = table.rows[:TITLE_ROWS]
    sample = [row for row in table.rows[:300] if any(map(is_number, row.cells))] or top
    sample = sample[len(sample) // 2 :]
    width = max(row.width() for row in sample)
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in sample)
    typical = Counter(map(_shape, sample)).most_common(1)[0][0]
    if (short := _short_header(top, typical)) is not None:
        return short, True
    if (named := _named_header(table, typical, width)) is not None:
        return named, True
    wordy = []
    for at, row in enumerate(top):
        if len(row.filled()) < 2:
            continue
        if not any(map(stands_for_number, row.cells)):
            wordy.append(at)
        elif len(row.cells) >= width - 1:
            break
    else:
        at = 0
    fitting = [at for at in wordy if _fits_as_header(top[at], table.rows[at + 1 : 300], width)]
    if fitting:
        return min(fitting, key=lambda at: abs(len(top[at].filled()) - width + margin)), True
    # A line of the body's length is data with a bad cell, to be reported, and not a title.
    at = next((early for early in wordy if _is_like(top[early], sample[-1], typical)), at)
    first = top[at]
    if len(first.filled()) > 1 and all(map(is_number, first.filled())) and "t" in typical:
        return at, True
    _refuse_numbered_frames(table, first)
    return at, False


def _fits_as_header(row: Row, below: list[Row], width: int) -> bool:
    if row.width() < width - 1:
        return False
    below = [other for other in below if other.cells != row.cells]
    recurs = any(
        cell and other.cells[at : at + 1] == [cell]
        for other in below
        if len(other.cells) == len(row.cells) and any(map(is_number, other.cells))
        for at, cell in enumerate(row.cells[:2])
    )
    named = _KNOWN | _CORNERS
    return not recurs or bool(named.intersection(map(keyword, row.cells)))


def _is_like(row: Row, other: Row, typical: str) -> bool:
    return len(row.cells) == len(other.cells) and typical.count("t") > 1 and all(row.cells[:2])


def _shape(row: Row) -> str:
    # "nan" at the start of a line is a verb.
    tests = [is_number, *[stands_for_number] * (len(row.cells) - 1)]
    numeric = (not cell or test(cell) for cell, test in zip(row.cells, tests, strict=True))
    return "".join("n" if is_so else "t" for is_so in numeric)


def _names_the_verbs(top: list[Row], at: int, typical: str) -> bool:
    row = top[at]
    if len(row.filled()) < 2 or not VERB_NAMES & set(map(keyword, row.cells)):
        return False
    if _shape(row) != typical or not any(map(is_number, row.cells)):
        return True
    # "verb,24,49" heads a wide table of numbered frames, but "verb" is also a verb in VALEX.
    follows_data = any(_shape(above) == typical and above.width() > 2 for above in top[:at])
    return typical.count("t") == 1 and not follows_data


def _short_header(top: list[Row], typical: str) -> int | None:
    """Find R's header below a title: it is the last line before the counts, one cell short."""
    for at, (row, below) in enumerate(pairwise(top)):
        if keyword(row.cells[0]) in VERB_NAMES or _shape(row) == typical:
            break
        if _shape(row) == "t" * (len(typical) - 1) and _shape(below) == typical and row.width() > 1:
            return at if typical.count("t") == 1 else None
    return None


def _named_header(table: Table, typical: str, width: int) -> int | None:
    """Find the row that names the column of verbs. A title may name it too, and comes first."""
    top, found, counts_above = table.rows[:TITLE_ROWS], None, 0
    for at, row in enumerate(top):
        if _names_the_verbs(top, at, typical) and (at == 0 or row.width() >= width - 1):
            if found is None or (row.cells != top[found].cells and row.width() >= width - 1):
                found = at
        elif _shape(row) == typical and row.width() == width and any(map(is_number, row.cells)):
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


def _refuse_numbered_frames(table: Table, first: Row) -> None:
    corner, *rest = first.filled()
    if len(rest) < 2 or not all(cell.isdecimal() for cell in rest) or len(set(rest)) < len(rest):
        return
    rising = len(rest) > 5 and rest == sorted(rest, key=int)
    if rising or keyword(corner) in _CORNERS | FRAME_NAMES:
        raise Ambiguous(
            f"{table.place(first.line)} could be a header of numbered frames, "
            f"or the counts of the verb {corner!r}.",
            "header",
            [first.line, False],
        )
