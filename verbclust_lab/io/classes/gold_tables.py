"""Pairs of verb and class from a table: its layout is proposed, followed and then questioned."""

import re
from functools import partial
from itertools import zip_longest
from operator import contains
from statistics import mode

from verbclust_lab.io.classes import gold_lines
from verbclust_lab.io.classes.gold_lines import (
    LAYOUTS,
    Pairs,
    has_labels,
    member_lists,
    outline_pairs,
)
from verbclust_lab.io.files.sources import Ambiguous, Answer
from verbclust_lab.io.tables import headings as h
from verbclust_lab.io.tables.header import find_header
from verbclust_lab.io.tables.layout import Layout
from verbclust_lab.io.tables.numerals import is_number
from verbclust_lab.io.tables.options import Options
from verbclust_lab.io.tables.table import Date, Number, Row, Table, clean, filled_in
from verbclust_lab.wording import plural, some

_NO_CLASS = re.compile(r"NA|NaN|[Nn]/[Aa]|#[A-Z0-9/]+[!?]|#N/A|[-–—?]")
_MEMBERS = re.compile(r"\w*members")
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(rf"\d\d?[-. ]+({_MONTH})|({_MONTH})[-. ]+\d\d?|\d+/\d+/\d+", re.IGNORECASE)


def table_pairs(table: Table, lines: list[str], known: set[str], options: Options) -> Pairs:
    """Read by columns where a header, the user or the cells show some, and else line by line."""
    heads = partial(_heads, table, known)
    headed, chosen = find_header(table, options.header, heads)[1], options.chosen()
    untold = not (options.layout or chosen or options.fill_down is False)
    # Where spaces part the cells, an outline's title may pass for a header.
    unheaded = not headed or table.separator == " "
    if untold and unheaded and (pairs := outline_pairs(table, lines, known)):
        return pairs
    by_header = headed and options.layout not in ("verbs-only", "columns")
    if chosen or by_header or (untold and _has_columns(table, known)):
        layout = Layout(table, ("verb", "class"), options, heads)
        _propose(layout, known)
        pairs = column_pairs(layout, known)
        layout.note_ignored("; class_column= chooses another")
    else:
        rows = gold_lines.with_labels_parted(table)
        shape = options.layout or gold_lines.line_layout(table, rows, known)
        pairs = _line_pairs(table, rows, known, shape)
        if not options.layout and shape != "verbs-only" and (doubt := _doubt(pairs, 6)):
            answer = Answer("layout", shape, "They are classes all the same")
            raise Ambiguous(f"In {table.name}, {doubt}.", "layout", [answer])
    if not pairs:
        raise ValueError(f"{table.name} gives no verb a class. List pairs of verb and class.")
    return pairs


def _heads(table: Table, known: set[str], row: Row) -> bool:
    at = table.rows.index(row)
    below = table.rows[at + 1 : at + 2]
    if table.separator == " " and any(2 < row.width() != other.width() for other in below):
        return False  # a title
    others = [c for c in row.filled() if not h.says(c, h.MEMBERS, h.CLASS, h.GROUP)]
    beside_names = not others and all(len(other.cells) == 2 for other in below)
    if row.names(h.CLASS, h.GROUP) and (row.names(h.MEMBERS) or beside_names):
        return True
    # "verb" and "class" are verbs too, so neither makes a header of a line of data.
    wordy = all(re.match(r"\W*[^\W\d](?!.*\d\.\d|.*-\d)", c) and c not in known for c in others)
    wordy = wordy and not (table.separator == " " and ":" in "".join(row.cells[:-1]))
    first = all(len(above.filled()) < 2 for above in table.rows[:at])
    titled = row.names(h.CLASS) and first and not row.cells[0].islower()
    over = first and _stands_out(row, table.rows[at + 1 : at + 300])
    return bool(others) and wordy and (titled or row.names(h.VERB, _MEMBERS) or over)


def _style(cell: str) -> str:
    if re.search(r"\d", cell):
        return "number" if cell.isdecimal() else "code"
    return "name" if cell[0].isupper() else "word"


def _stands_out(row: Row, below: list[Row]) -> bool:
    """In any language, a heading is written unlike some column under it, and does not recur."""
    body = [other.cells for other in below if len(other.filled()) > 1]
    if len(body) < 3 or len(row.filled()) < 2 or any(any(c[len(row.cells) :]) for c in body):
        return False
    columns = [[*filter(None, column)] for column in zip_longest(*body)][: len(row.cells)]
    styles = [{*map(_style, column)} for column in columns]
    # Names over columns of nothing but distinct words may be classes, each over its verbs.
    lists = all(s <= {"word"} and len({*c}) == len(c) for s, c in zip(styles, columns, strict=True))
    unlike = any(c and s and _style(c) not in s for c, s in zip(row.cells, styles, strict=False))
    plain = not re.search(r"\d", "".join(row.cells))
    return plain and unlike and not lists and not any(map(contains, columns, row.cells))


def _has_columns(table: Table, known: set[str]) -> bool:
    """Tell verbs and classes with an id or a gloss beside them from lists of verbs or classes."""
    rows = [row.cells for row in table.rows if len(row.filled()) > 1]
    once = 1 < len({row[1] for row in rows}) == len(rows) <= len(table.rows) / 2
    if once and table.rows[0].cells is rows[0] and {len(row.cells) for row in table.rows} == {2}:
        return all(row.cells[0] for row in table.rows)  # a class beside the first of its verbs
    if table.separator == " " or len(rows) < 3 or not all(map(all, rows)):
        return False
    if len({*map(len, rows)}) > 1 or len(rows[0]) < 3:
        return False
    columns = [set(column) for column in zip(*rows, strict=True)]
    varied = [column for column in columns if len(column) > 0.75 * len(rows)]
    marked = ([_style(cell) + " prose" * (cell.count(" ") > 2) for cell in row] for row in rows)
    styles = [*map(mode, zip(*marked, strict=True))]
    words = [c for c, s in zip(columns, styles, strict=True) if c in varied and s == "word"]
    listed = known & set().union(*columns)
    verbal = sum(len(known & column) > len(listed) / 3 for column in words)
    numbered = columns[0] in varied and styles[0] in ("number", "code") and len(words) == 1
    classed = len(words) > 1 and len(columns[0]) <= len(rows) / 2
    # A verb's several classes are written alike, and its frequency or example otherwise.
    unlike = len({*styles[1:]}) > 1 and len(varied) > 1
    beside = numbered or classed or columns[0] in (words if unlike else words[:-1])
    return beside and len(varied) < len(columns) and verbal < 2


def _propose(layout: Layout, known: set[str]) -> None:
    named = layout.free(h.CLASS) or layout.free(h.GROUP)
    numbers = [at for at in layout.free() if all(map(is_number, filter(None, layout.cells(at))))]
    repeating = [at for at in layout.free() if layout.distinct(at) <= 0.75 * len(layout.rows)]
    others = [at for at in layout.free() if at not in named + numbers]
    coded = [at for at in others if all(re.search(r"[\dA-Z]", cell) for cell in layout.cells(at))]
    others.sort(key=lambda at: (-len(known & {*layout.cells(at)}), at in coded, at in repeating))
    verb = layout.give("verb", layout.free(h.VERB) or layout.free(h.MEMBERS) or others)
    if verb is None:
        raise layout.which("verb", f"{layout.table.name} has no column of verbs.", layout.free())
    if not layout.taken("class"):
        rest = [at for at in layout.free() if at < layout.spans]
        named = [at for at in named if at in rest]
        found = named or (rest if len(rest) == 1 else [at for at in repeating if at in rest])
        counts = layout.free(h.COUNT, h.FRAME, h.TALLY)
        if layout.head and len(set(numbers) & set(rest)) > 1:
            counts += numbers
        if not named and (len(found) != 1 or found[0] in counts):
            fault = "It seems to hold counts." if counts else "Another may hold them."
            cause = f"No column of {layout.table.name} is headed 'class'. {fault}"
            raise layout.which("class", cause, rest)
        # "class 1" and "class 2" give a verb two classes.
        several = layout.keys[found[-1]][-1:].isdigit()
        layout.roles.update(dict.fromkeys(found if several else found[:1], "class"))
    # Cells past the header's end go on with its last column.
    if last := layout.roles.get(layout.spans - 1) if layout.head else None:
        layout.roles |= {at: last for at in layout.free() if at >= layout.spans}


def column_pairs(layout: Layout, known: set[str] | None = None) -> Pairs:
    """Pair verbs with classes by the columns' roles. With ``known``, a cell may list verbs."""
    table, verbs, classes = layout.table, layout.taken("verb"), layout.taken("class")
    table.notes.append(f"Read gold classes from the column {layout.label(classes[0])!r}.")
    layout.fill_down(classes[0], verbs[0])
    rows = table.without(layout.rows, lambda row: not row.cells[verbs[0]], "without a verb")
    listed = [[row.cells[at] for at in verbs if row.cells[at]] for row in rows]
    spread = zip(rows, listed if known is None else member_lists(listed, known), strict=True)
    lines = [Row(r.line, [v, *(r.cells[at] for at in classes)]) for r, own in spread for v in own]
    pairs, key = _verb_first(table, lines), layout.keys[classes[0]]
    named = bool(h.CLASS.fullmatch(key) or h.GROUP.fullmatch(key))
    told = [role for *_, role in layout.options.chosen()]
    sure = "class" in told or layout.options.layout in LAYOUTS
    least = 10 if named else 2 if h.REMARK.fullmatch(key) else 4 if key else 6
    if not sure and (doubt := _doubt(pairs, least, named)):
        cause = f"Under {layout.label(classes[0])!r} in {table.name}, {doubt}."
        spare = [layout.ignoring(classes[0])] * (known is None)
        raise layout.which("class", cause, [*layout.free(), classes[0]], *spare)
    return pairs


def _line_pairs(table: Table, rows: list[Row], known: set[str], layout: str) -> Pairs:
    table.notes.insert(0, f"Read {table.name} as gold classes, {layout}; layout= sets another.")
    if layout == "columns":
        heads, body = filled_in(table.rows[0].cells), table.rows[1:]
        return [(v, n) for row in body for n, v in zip(heads, row.cells, strict=False) if v]
    if layout != "verbs-only":
        rows = table.without(rows, lambda row: len(row.cells) < 2, "without verb and class")
    if layout == "verb-first":
        return _verb_first(table, rows)
    named = layout == "class-first"
    names = [row.cells[0] if named else f"class {n}" for n, row in enumerate(rows, 1)]
    _check_names(table, [(row.line, row.cells[0]) for row in rows if named])
    cells = [row.cells[named:] for row in rows]
    spaced = table.separator == " " and not re.search('[,;"]', "".join(map("".join, cells)))
    listed = member_lists(cells, known, share=0 if spaced and has_labels(table) else 0.5)
    return [(verb, name) for name, verbs in zip(names, listed, strict=True) for verb in verbs]


def _doubt(pairs: Pairs, least: int, named: bool = False) -> str:
    """Say why these may be no classes, if there are enough verbs to tell."""
    firsts = dict(reversed(pairs))
    names = [name for _, name in pairs]
    if not named and names and all(map(str.isdecimal, names)):
        spread = len(set(names)) > len(names) / 2 and max(map(int, names)) > 2 * len(set(names))
        numbered = max(map(int, names)) <= len(set(names))
        if (len(names) >= 1.8 * len(firsts) > 2 and not numbered) or (spread and len(firsts) > 3):
            return f"the classes ({some(names)}) look like counts"
    if (
        not named
        and sum(bool(re.fullmatch(r"0[.,]\d+|.*\d ?%", n)) for n in names) > len(names) / 2
    ):
        return f"the classes ({some(names)}) look like shares"
    framed = not named and any(map(h.PHRASE.search, names))
    if framed and len(pairs) >= 1.5 * len(firsts):
        return f"the verbs have several classes each ({some(names)}), as they would have frames"
    least = 10 if all(re.search(r"\d\.\d", name) for name in names) else least
    if len(firsts) >= least and len(set(firsts.values())) >= 0.9 * len(firsts):
        return f"nearly every verb has a class of its own ({some(names)}), as with glosses"
    return ""


def _verb_first(table: Table, rows: list[Row]) -> list[tuple[str, str]]:
    _check_names(table, [(row.line, cell) for row in rows for cell in row.cells[1:]])
    pairs, unclassed = [], []
    for row in rows:
        cells = [cell for cell in row.cells[1:] if cell]
        if table.separator == " " and not all(re.search(r"\d", cell) for cell in cells):
            cells = [" ".join(cells)]
        for cell in cells:
            if _NO_CLASS.fullmatch(cell):
                unclassed.append(Row(row.line, [row.cells[0], cell]))
                continue
            # "9.1, 13.5" lists two classes; "verbs of seeing, hearing" names one.
            names = re.split("[;|]", cell)
            if all(re.search(r"\d\.\d|\D-\d", part) for part in re.split("[,;| ]+", cell) if part):
                names = re.split("[,;| ]+", cell)
            pairs += [(row.cells[0], clean(name)) for name in names if clean(name)]
    table.leave_out(unclassed, "with a missing class")
    return pairs


def _check_names(table: Table, cells: list[tuple[int, str]]) -> None:
    for line, cell in cells:
        if isinstance(cell, Date) or _DATE.fullmatch(cell):
            raise ValueError(
                f"{table.place(line)}: the class {cell!r} is a date, which a spreadsheet makes of "
                "names such as 9.10. Format the column as text and type the classes again."
            )
    numbers = [cell for _, cell in cells if isinstance(cell, Number) and "." in cell]
    if numbers:
        table.notes.append(
            f"{table.name} stores {plural(len(set(numbers)), 'class')} as numbers, such as "
            f"{numbers[0]}, so 9.10 cannot differ from 9.1. Store classes as text to keep both."
        )
