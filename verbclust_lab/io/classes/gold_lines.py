"""Gold classes from lines that each hold a verb and its classes, or a class and its verbs."""

import re
from collections.abc import Collection
from itertools import zip_longest
from operator import contains

from verbclust_lab.io.files.sources import Ambiguous, Answer
from verbclust_lab.io.tables.headings import PHRASE
from verbclust_lab.io.tables.table import Date, Number, Row, Table, clean, filled_in
from verbclust_lab.wording import plural, some

LAYOUTS = ("verb-first", "class-first", "verbs-only", "columns")
Pairs = list[tuple[str, str]]
CODED = re.compile(r"[\dA-Z]")  # Classes often have capitals or digits, and verbs seldom do.
_GLOSS = re.compile(r" +(‘[^’]*’|“[^”]*”|'[^']*'(?!\w))")
_BRACKETED = re.compile(r" +\([^()]*\)")
_NO_CLASS = re.compile(r"NA|NaN|[Nn]/[Aa]|#[A-Z0-9/]+[!?]|#N/A|[-–—?]")
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(rf"\d\d?[-. ]+({_MONTH})|({_MONTH})[-. ]+\d\d?|\d+/\d+/\d+", re.IGNORECASE)


def line_pairs(table: Table, known: set[str], told: str | None) -> Pairs:
    """Read the lines in the layout that was told, or else in the one that their cells show."""
    rows = [Row(row.line, row.filled()) for row in table.rows if row.filled()]
    spaced = table.separator == " "
    labelled = (
        sum(":" in "".join(row.cells[: None if spaced else 1]) for row in rows) > len(rows) / 2
    )
    if labelled:  # "put-9.1: put, place"
        parts = ((r.line, (" " if spaced else ",").join(r.cells).split(":", 1)) for r in rows)
        rows = [Row(line, [*filter(None, map(clean, cells))]) for line, cells in parts]
    if not (told or spaced):
        _ask_about_columns(table, rows, known)
    layout = told or line_layout(table, rows, known, labelled)
    table.notes.insert(0, f"Read {table.name} as gold classes, {layout}; layout= sets another.")
    if layout == "columns":
        heads, body = filled_in(table.rows[0].cells), table.rows[1:]
        return [(v, n) for row in body for n, v in zip(heads, row.cells, strict=False) if v]
    if layout == "verbs-only":
        rows = [Row(row.line, [f"class {n}", *row.cells]) for n, row in enumerate(rows, 1)]
    rows = table.without(rows, lambda row: len(row.cells) < 2, "without verb and class")
    if layout == "verb-first":
        pairs = verb_first(table, rows)
    else:
        _check_names(table, [(row.line, row.cells[0]) for row in rows])
        cells = [row.cells[1:] for row in rows]
        bare = spaced and labelled and not re.search('[,;"]', "".join(map("".join, cells)))
        listed = member_lists(cells, known, share=0 if bare else 0.5)
        pairs = [(v, row.cells[0]) for row, verbs in zip(rows, listed, strict=True) for v in verbs]
    if not told and layout != "verbs-only" and (reason := doubt(pairs)):
        answer = Answer("layout", layout, "They are classes all the same")
        raise Ambiguous(f"In {table.name}, {reason}.", "layout", [answer])
    return pairs


def _ask_about_columns(table: Table, rows: list[Row], known: set[str]) -> None:
    head, *body = member_lists([row.cells for row in rows], known)
    width = max(map(len, body), default=0)
    named = all(map(CODED.search, head)) and not any(CODED.search("".join(v)) for v in body)
    verbal = all(known & {*column} for column in zip_longest(*body)) if known else len(head) > 2
    if named and 1 < len(head) <= width and (verbal or len(head) < width):
        cause = f"({some(head)}) holds none of the verbs, so the classes may run down the columns."
        answers = ["columns", "verbs-only", "verb-first"]
        raise Ambiguous(f"{table.place(rows[0].line)} {cause}", "layout", answers)


def line_layout(table: Table, rows: list[Row], known: set[str], labelled: bool) -> str:
    """Tell what a line holds by which of its cells are verbs."""
    if not (rows := [row for row in rows if len(row.cells) > 1]):
        raise ValueError(f"{table.name} has one column. List pairs of verb and class.")
    firsts = [row.cells[0] for row in rows]
    lists = member_lists([row.cells[1:] for row in rows], known)
    others = [cell for cells in lists for cell in cells]
    if not known & {*firsts, *others}:
        known = {cell for cell in (*firsts, *others) if not CODED.search(cell)}
    first, other = (
        sum(map(known.__contains__, side)) / max(len(side), 1) for side in (firsts, others)
    )
    if bool(first) != bool(other):
        return "verb-first" if first else "class-first"
    # Classes are often named after a verb, so both ends of a line may hold one.
    if len(others) < 1.5 * len(rows):
        left, right = len(set(firsts)), len(set(others))
        if left > right and first >= other / 2:
            return "verb-first"
        if left < min(right, len(rows)) and other >= first / 2:
            return "class-first"
    elif labelled or sum(map(contains, lists, firsts)) > len(rows) / 2:
        return "class-first"
    elif first >= 0.75 * other > 0 and (table.separator == " " or any(r.cells[2:] for r in rows)):
        return "verbs-only"
    cause = f"{some(firsts[:1])} could be a verb or the name of a class."
    raise Ambiguous(f"{table.place(rows[0].line)}: {cause}", "layout", LAYOUTS)


def member_lists(
    lines: list[list[str]], known: Collection[str], share: float = 0.5
) -> list[list[str]]:
    """Split cells into verbs: at commas, or at spaces where this share of lines lists them so."""
    # Brackets that differ from verb to verb hold glosses; "(sich)" or "(up)" is part of a verb.
    notes = {note for cells in lines for cell in cells for note in _BRACKETED.findall(cell)}
    size = sum(_BRACKETED.sub("", cell).count(",") + 1 for cells in lines for cell in cells)
    if len(notes) > max(2, size / 2) and not any(map(_BRACKETED.search, known)):
        lines = [[_BRACKETED.sub("", cell) for cell in cells] for cells in lines]
    listed = [[verb for cell in cells for verb in _verbs_in(cell, known)] for cells in lines]
    spaced = [len(verbs) == 1 and " " in verbs[0] and verbs[0] not in known for verbs in listed]
    if sum(spaced) > share * len(listed):
        return [[w for v in verbs for w in ([v] if v in known else v.split())] for verbs in listed]
    # "pocket bag" is two verbs even among lines with commas, if the counts have each of them.
    return [
        verbs[0].split() if alone and all(word in known for word in verbs[0].split()) else verbs
        for verbs, alone in zip(listed, spaced, strict=True)
    ]


def _verbs_in(cell: str, known: Collection[str]) -> list[str]:
    """Leave out glosses, a title such as "Give verbs", and Levin's "?" before a doubtful member."""
    *parts, last = re.split("[,;，、]| [/|] ", _GLOSS.sub("", cell))
    last = last.rstrip(".…。") if parts and clean(last) not in known else last
    verbs = [clean(part).lstrip("?{[").rstrip("]}") for part in (*parts, last)]
    verbs = [verb if verb in known else verb.replace("\xa0", " ") for verb in verbs]
    verbs = [verb for verb in verbs if not re.fullmatch(r"\W*|etc\.?|[A-Z].* [Vv]erbs", verb)]
    return [cell] if cell in known else verbs


def verb_first(table: Table, rows: list[Row]) -> Pairs:
    _check_names(table, [(row.line, cell) for row in rows for cell in row.cells[1:]])
    pairs, unclassed = [], []
    for line, (verb, *cells) in rows:
        if table.separator == " " and not all(re.search(r"\d|^$", cell) for cell in cells):
            cells = [clean(" ".join(cells))]
        unclassed += [Row(line, [verb, cell]) for cell in cells if _NO_CLASS.fullmatch(cell)]
        for cell in (cell for cell in cells if not _NO_CLASS.fullmatch(cell)):
            # "9.1, 13.5" lists two classes; "verbs of seeing, hearing" names one.
            names = re.findall("[^,;| ]+", cell)
            if not all(re.search(r"\d\.\d|\D-\d", name) for name in names):
                names = re.split("[;|]", cell)
            pairs += [(verb, name) for name in map(clean, names) if name]
    table.leave_out(unclassed, "with a missing class")
    return pairs


def _check_names(table: Table, cells: list[tuple[int, str]]) -> None:
    for line, cell in cells:
        if isinstance(cell, Date) or _DATE.fullmatch(cell):
            raise ValueError(
                f"{table.place(line)}: the class {cell!r} is a date, which a spreadsheet makes of "
                "names such as 9.10. Format the column as text and type the classes again."
            )
    if numbers := [cell for _, cell in cells if isinstance(cell, Number) and "." in cell]:
        table.notes.append(
            f"{table.name} stores {plural(len(set(numbers)), 'class')} as numbers, such as "
            f"{numbers[0]}, so 9.10 cannot differ from 9.1. Store classes as text to keep both."
        )


def doubt(pairs: Pairs, least: int = 6, named: bool = False) -> str:
    """Say why these may be no classes. It takes ``least`` verbs to tell classes from glosses."""
    firsts, names = dict(reversed(pairs)), [name for _, name in pairs]
    least = 10 if named or all(re.search(r"\d\.\d", name) for name in names) else least
    if names and not named:
        if all(map(str.isdecimal, names)) and (top := max(map(int, names))) > len({*names}):
            spread = len(firsts) > 3 and top > 2 * len({*names}) > len(names)
            if spread or len(names) >= 1.8 * len(firsts) > 2:
                return f"the classes ({some(names)}) look like counts"
        if sum(bool(re.fullmatch(r"0[.,]\d+|.*\d ?%", name)) for name in names) > len(names) / 2:
            return f"the classes ({some(names)}) look like shares"
        if any(map(PHRASE.search, names)) and len(pairs) >= 1.5 * len(firsts):
            return f"the verbs have several classes each ({some(names)}), as they would have frames"
    if len(firsts) >= least and len(set(firsts.values())) >= 0.9 * len(firsts):
        return f"nearly every verb has a class of its own ({some(names)}), as with glosses"
    return ""
