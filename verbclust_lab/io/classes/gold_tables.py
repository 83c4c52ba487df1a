"""Pairs of verb and class from a table's columns, under a header or with none."""

import re
from functools import partial
from itertools import pairwise, zip_longest
from operator import contains
from statistics import mode

from verbclust_lab.io.classes import gold_lines
from verbclust_lab.io.classes.gold_lines import CODED, LAYOUTS, Pairs
from verbclust_lab.io.classes.outlines import outline_pairs
from verbclust_lab.io.files.sources import Ambiguous
from verbclust_lab.io.tables import headings as h
from verbclust_lab.io.tables.header import find_header
from verbclust_lab.io.tables.layout import Layout, narrowed
from verbclust_lab.io.tables.numerals import is_number
from verbclust_lab.io.tables.options import Options
from verbclust_lab.io.tables.table import Row, Table

_MEMBERS = re.compile(r"\w*members")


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
        _propose(layout := Layout(table, ("verb", "class"), options, heads), known)
        pairs = column_pairs(layout, known)
        layout.note_ignored("; class_column= chooses another")
    else:
        pairs = gold_lines.line_pairs(table, known, options.layout)
    if not pairs:
        raise ValueError(f"{table.name} gives no verb a class. List pairs of verb and class.")
    return pairs


def _heads(table: Table, known: set[str], row: Row) -> bool:
    at, spaced = table.rows.index(row), table.separator == " "
    below = table.rows[at + 1 : at + 300] or [row]
    named = below[0].names(h.CLASS) and below[0].names(h.MEMBERS)
    if (spaced and 2 < row.width() != below[0].width()) or (named and below[0] is not row):
        return False  # a title
    others = [cell for cell in row.filled() if not h.says(cell, h.MEMBERS, h.CLASS, h.GROUP)]
    if not others:
        return row.names(h.CLASS, h.GROUP) and (row.names(h.MEMBERS) or len(below[0].cells) == 2)
    if row.names(h.CLASS, h.GROUP) and row.names(h.MEMBERS):
        return True
    # "verb" and "class" are verbs too, so neither makes a header of a line of data.
    wordy = all(re.match(r"\W*[^\W\d](?!.*\d\.\d|.*-\d)", c) and c not in known for c in others)
    if not wordy or (spaced and ":" in "".join(row.cells[:-1])):
        return False
    first = not any(above.filled()[1:] for above in table.rows[:at])
    titled = row.names(h.CLASS) and not row.cells[0].islower()
    return row.names(h.VERB, _MEMBERS) or (first and (titled or _stands_out(row, below)))


def _style(cell: str) -> str:
    if re.search(r"\d", cell):
        return "number" if cell.isdecimal() else "code"
    return "prose" if cell.count(" ") > 2 else "name" if cell[0].isupper() else "word"


def _stands_out(row: Row, below: list[Row]) -> bool:
    """In any language, a heading is written unlike some column under it, and does not recur."""
    body = [other.cells for other in below if other.filled()[1:]]
    columns = [[*filter(None, column)] for column in zip_longest(*body)]
    styles = [{*map(_style, column)} for column in columns]
    if len(body) < 3 or len(row.filled()) < 2 or any(columns[len(row.cells) :]):
        return False
    # Names over columns of nothing but distinct words may be classes, each over its verbs.
    lists = all(s <= {"word"} and len({*c}) == len(c) for s, c in zip(styles, columns, strict=True))
    unlike = any(c and s and _style(c) not in s for c, s in zip(row.cells, styles, strict=False))
    plain = not re.search(r"\d", "".join(row.cells))
    return plain and unlike and not lists and not any(map(contains, columns, row.cells))


def _has_columns(table: Table, known: set[str]) -> bool:
    """Tell verbs and classes with an id or a gloss beside them from lists of verbs or classes."""
    rows = [row.cells for row in table.rows if row.filled()[1:]]
    if all(len(row.cells) == 2 and row.cells[0] for row in table.rows):
        # A class may stand beside only the first of its verbs.
        once = 1 < len({row[1] for row in rows}) == len(rows) <= len(table.rows) / 2
        return once and table.rows[0].cells is rows[0]
    square = len(rows) > 2 and len({*map(len, rows)}) == 1 and len(rows[0]) > 2
    if table.separator == " " or not (square and all(map(all, rows))) or ":" in rows[0][0]:
        return False
    columns = [set(column) for column in zip(*rows, strict=True)]
    styles = [mode(map(_style, column)) for column in zip(*rows, strict=True)]
    varied = [column for column in columns if len(column) > 0.75 * len(rows)]
    verbal = sum(len(known & each) > len(known & set().union(*columns)) / 3 for each in varied)
    # A verb's several classes are written alike, as are a class's verbs.
    alike = len({*styles[1:]}) == 1 and columns[0] in varied
    beside = styles[1] == "word" and len(varied) == 2  # an id or a gloss, and the verb
    return 0 < len(varied) < len(columns) and verbal < 2 and (beside or not alike)


def _propose(layout: Layout, known: set[str]) -> None:
    named = layout.free(h.CLASS) or layout.free(h.GROUP)
    numbers = [at for at in layout.free() if all(map(is_number, filter(None, layout.cells(at))))]
    repeating = [at for at in layout.free() if layout.distinct(at) <= 0.75 * len(layout.rows)]

    def unlike_verbs(at: int) -> tuple[int, bool, bool]:
        cells = layout.cells(at)
        return -len(known & {*cells}), all(map(CODED.search, cells)), at in repeating

    others = sorted((at for at in layout.free() if at not in named + numbers), key=unlike_verbs)
    layout.choose("verb", (layout.free(h.VERB) or layout.free(h.MEMBERS) or others)[:1])
    rest = [at for at in layout.free() if at < layout.spans]
    if named := [at for at in named if at in rest and not layout.taken("class")]:
        # "class 1" and "class 2" give a verb two classes.
        several = layout.keys[named[-1]][-1:].isdigit()
        layout.roles |= dict.fromkeys(named if several else named[:1], "class")
    elif not layout.taken("class"):
        found, counts = narrowed(rest, repeating.__contains__), layout.free(h.COUNT, h.FRAME)
        counts += numbers if layout.head and len({*numbers} & {*rest}) > 1 else []
        if counts and (len(found) != 1 or found[0] in counts):
            cause = f"No column of {layout.table.name} is headed 'class'. It seems to hold counts."
            raise layout.which("class", cause, rest)
        layout.choose("class", found)
    # Cells past the header's end go on with its last column.
    if last := layout.roles.get(layout.spans - 1) if layout.head else None:
        layout.roles |= {at: last for at in layout.free() if at >= layout.spans}


def column_pairs(layout: Layout, known: set[str] | None = None) -> Pairs:
    """Pair verbs with classes by the columns' roles. With ``known``, a cell may list verbs."""
    table, verbs, classes = layout.table, layout.taken("verb"), layout.taken("class")
    label, key = layout.label(classes[0]), layout.keys[classes[0]]
    table.notes.append(f"Read gold classes from the column {label!r}.")
    wanted = layout.options.fill_down
    if wanted or (wanted is None and _is_written_once(layout, classes[0], verbs[0])):
        layout.fill(classes[0])
        layout.rows = [row for row in layout.rows if row.filled() != [row.cells[classes[0]]]]
        note = f"Took an empty cell under {label!r} for the one above it"
        table.notes.append(f"{note}; fill_down=False leaves it empty.")
    rows = table.without(layout.rows, lambda row: not row.cells[verbs[0]], "without a verb")
    listed = [[row.cells[at] for at in verbs if row.cells[at]] for row in rows]
    listed = listed if known is None else gold_lines.member_lists(listed, known)
    spread = zip(rows, listed, strict=True)
    lines = [Row(r.line, [v, *(r.cells[at] for at in classes)]) for r, own in spread for v in own]
    pairs, options = gold_lines.verb_first(table, lines), layout.options
    told = options.layout in LAYOUTS or "class" in [role for *_, role in options.chosen()]
    least = 2 if h.REMARK.fullmatch(key) else 4 if key else 6
    if not told and (reason := gold_lines.doubt(pairs, least, h.says(key, h.CLASS, h.GROUP))):
        spare = [layout.ignoring(classes[0])] if known is None else []
        cause = f"Under {label!r} in {table.name}, {reason}."
        raise layout.which("class", cause, [*layout.free(), classes[0]], *spare)
    return pairs


def _is_written_once(layout: Layout, at: int, verb: int) -> bool:
    """Tell whether a class stands once, above or before a run of verbs. After them, ask."""
    rows = [row for row in layout.rows if row.cells[at] or row.cells[verb]]
    named = [row.cells[at] for row in rows if row.cells[at]]
    classed = {"", *(row.cells[verb] for row in rows if row.cells[at])}
    blank = [row for row in rows if row.cells[verb] not in classed]
    if not (blank and rows[0].cells[at]) or any(a == b for a, b in pairwise(named)):
        return False
    many = len(blank) >= len(named) > 1
    runs = many or any(row.cells[at] for row in rows[rows.index(blank[0]) :])
    if not rows[0].cells[verb] or (at < verb and runs and len(set(named)) == len(named)):
        return True
    if many:
        fault = f"{blank[0].cells[verb]!r} has nothing under {layout.label(at)!r}"
        cause = f"{fault}, which could mean the class above it, or none."
        raise Ambiguous(f"{layout.table.place(blank[0].line)}: {cause}", "fill_down", [True, False])
    return False
