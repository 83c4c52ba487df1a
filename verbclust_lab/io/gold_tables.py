"""Pairs of verb and class from a table, whichever way its lines run."""

from __future__ import annotations

import re
from collections.abc import Collection
from operator import contains

from verbclust_lab.io.heading import TITLE_ROWS, VERB_NAMES
from verbclust_lab.io.layouts import CLASS_NAMES
from verbclust_lab.io.sources import Ambiguous
from verbclust_lab.io.table import (
    Date,
    Number,
    Row,
    Table,
    clean,
    keyword,
    plural,
    some,
)

LAYOUTS = ("verb-first", "class-first", "verbs-only")
_MEMBERS = VERB_NAMES | {"member", "members", "word", "words"}
_LABELS = {"cluster", "label", "group", "category"}
_NO_CLASS = re.compile(r"NA|NaN|[Nn]/[Aa]|#[A-Z0-9/]+[!?]|#N/A|[-–—?]")
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(rf"\d\d?[-. ]+({_MONTH})|({_MONTH})[-. ]+\d\d?|\d+/\d+/\d+", re.IGNORECASE)


def _picked(row: Row, columns: list[int]) -> Row:
    return Row(row.line, [row.cells[at] if at < len(row.cells) else "" for at in columns])


def column_pairs(table: Table, rows: list[Row], verb: int, column: int) -> list[tuple[str, str]]:
    """Pair the verbs in one column with the classes in another."""
    return _verb_first(table, [_picked(row, [verb, column]) for row in rows])


def table_pairs(table: Table, known: set[str], layout: str | None) -> list[tuple[str, str]]:
    """Pair verbs with classes, by the header if there is one, and else by the layout."""
    rows = _headed(table) if layout != "verbs-only" else None
    if rows is not None:
        # Under a header of verbs and classes, a cell may list the verbs of a whole class.
        listed = _member_lists([[row.cells[0]] for row in rows], known)
        spread = [
            Row(row.line, [verb, *row.cells[1:]])
            for row, verbs in zip(rows, listed, strict=True)
            for verb in verbs
        ]
        pairs = _verb_first(table, spread)
    else:
        rows = _with_labels_parted(table)
        if layout is None:
            layout = _layout(table, rows, known)
            if layout == "verbs-only":
                _refuse_headings(table, rows, known)
        if layout != "verbs-only":
            table.leave_out([row for row in rows if len(row.cells) < 2], "without verb and class")
            rows = [row for row in rows if len(row.cells) > 1]
        if layout == "verb-first":
            pairs = _verb_first(table, rows)
        else:
            named = layout == "class-first"
            names = [row.cells[0] if named else f"class {n}" for n, row in enumerate(rows, 1)]
            _check_names(table, [(row.line, row.cells[0]) for row in rows if named])
            listed = _member_lists([row.cells[named:] for row in rows], known)
            pairs = [(v, name) for name, verbs in zip(names, listed, strict=True) for v in verbs]
        table.notes.insert(0, f"Read {table.name} as gold classes, with layout={layout!r}.")
    if not pairs:
        raise ValueError(f"{table.name} gives no verb a class. List pairs of verb and class.")
    return pairs


def _headed(table: Table) -> list[Row] | None:
    """Return the rows below a header as a verb cell followed by class cells, if there is one."""
    for start, head in enumerate(table.rows[:TITLE_ROWS]):
        keys, body = [keyword(cell) for cell in head.cells], table.rows[start + 1 :]
        if body and all(len(row.cells) == len(keys) + 1 for row in body):
            # R's header has no cell for the row names, which are numbers or else the verbs.
            numbered = [row.cells[0] for row in body] == [str(n + 1) for n in range(len(body))]
            keys = ["", *keys] if numbered or len(keys) == 1 else keys
        classes = [at for at, key in enumerate(keys) if CLASS_NAMES.fullmatch(key)]
        classes = classes or [at for at, key in enumerate(keys) if key in _LABELS]
        verb = next((at for at, key in enumerate(keys) if key in _MEMBERS), None)
        if verb is None and classes and not keys[0] and len(keys) == 2:
            verb = 0
        elif verb is not None and not classes and keys[verb] in VERB_NAMES:
            others = [at for at, key in enumerate(keys) if key and at != verb]
            classes = others if len(others) == 1 and keys[others[0]].isalpha() else []
        prose = table.separator == " " and len(keys) > 2 and body and body[0].width() != len(keys)
        if verb is None or not classes or prose:
            continue
        if not keys[classes[-1]][-1].isdigit():
            classes = classes[:1]
        table.leave_out(table.rows[:start], "above the table")
        last = max(at for at, key in enumerate(keys) if key)
        rows = []
        for row in body:
            cells, beyond = _picked(row, [verb, *classes]).cells, row.cells[last + 1 :]
            if verb == last:
                cells[0] = ",".join(filter(None, [cells[0], *beyond]))
            elif classes[-1] == last:
                cells += beyond
            rows.append(Row(row.line, cells))
        table.leave_out([row for row in rows if not row.cells[0]], "without a verb")
        if classes[0] < verb:
            _refuse_dittos(table, rows)
        heading = head.cells[classes[0] - len(keys) + len(head.cells)]
        table.notes.insert(0, f"Read gold classes from the column {heading!r}.")
        return rows
    return None


def _refuse_dittos(table: Table, rows: list[Row]) -> None:
    """Stop where each class is written once, beside its first verb, as merged cells leave it."""
    named = [row.cells[1] for row in rows if row.cells[1]]
    blank = [row for row in rows if row.cells[0] and not any(row.cells[1:])]
    if blank and rows[0].cells[1] and len(blank) >= len(named) == len(set(named)) > 1:
        raise ValueError(
            f"{table.place(blank[0].line)}: {some(blank[0].cells[:1])} has an empty class, which "
            "could mean the class above it, or none. Fill the class in on every line, with NA "
            "for none."
        )


def _has_labels(table: Table) -> bool:
    heads = [row.filled()[: None if table.separator == " " else 1] for row in table.rows]
    return sum(":" in "".join(head) for head in heads) > len(heads) / 2


def _with_labels_parted(table: Table) -> list[Row]:
    """Drop empty cells, and part "put-9.1: put, place" at its colon."""
    rows = [Row(row.line, row.filled()) for row in table.rows if row.filled()]
    if not _has_labels(table):
        return rows
    glue = " " if table.separator == " " else ","
    parted = []
    for row in rows:
        label, _, rest = glue.join(row.cells).partition(":")
        parted.append(Row(row.line, [cell for cell in (clean(label), clean(rest)) if cell]))
    return parted


def _member_lists(lines: list[list[str]], known: Collection[str]) -> list[list[str]]:
    """Split cells into verbs: at commas, or at spaces where most lines list verbs that way."""
    listed = [
        [
            clean(verb)
            for cell in cells
            for verb in ([cell] if cell in known else re.split("[,;]", cell))
            if clean(verb)
        ]
        for cells in lines
    ]
    spaced = sum(len(verbs) == 1 and " " in verbs[0] and verbs[0] not in known for verbs in listed)
    # "pocket bag" is two verbs even among lines with commas, if the counts have each of them.
    listed = [_parted(verbs, known) for verbs in listed]
    if spaced > len(listed) / 2:
        return [" ".join(verbs).split() for verbs in listed]
    return listed


def _parted(verbs: list[str], known: Collection[str]) -> list[str]:
    words = verbs[0].split() if len(verbs) == 1 and verbs[0] not in known else []
    return words if words and all(word in known for word in words) else verbs


def _refuse_headings(table: Table, rows: list[Row], known: set[str]) -> None:
    """Stop where classes are named on lines of their own, which would pass for lists of verbs."""
    lines = _member_lists([row.cells for row in rows], known)
    bare = [at for at, verbs in enumerate(lines) if not known.intersection(verbs)]
    if not known or not bare or len(bare) == len(rows):
        return
    head = rows[0].cells
    names = all(re.search(r"[\dA-Z]", cell) for cell in head)
    across = bare == [0] and names and len(head) == max(len(row.cells) for row in rows) > 1
    if across and table.separator != " ":
        cause = "the classes may run down the columns"
    elif len(bare) > 1 and all(re.search(r"\d", rows[at].cells[0]) for at in bare):
        cause = "it may name the class of the verbs below it"
    else:
        return
    raise Ambiguous(
        f"{table.place(rows[bare[0]].line)} ({some(rows[bare[0]].cells)}) holds none of the "
        f"verbs, so {cause}. Write each class on one line with its verbs, unless every line "
        "already lists one unnamed class.",
        "layout",
        ["verbs-only"],
    )


def _layout(table: Table, rows: list[Row], known: set[str]) -> str:
    rows = [row for row in rows if len(row.cells) > 1]
    if not rows:
        raise ValueError(f"{table.name} has one column. List pairs of verb and class.")
    firsts = [row.cells[0] for row in rows]
    lists = _member_lists([row.cells[1:] for row in rows], known)
    others = [cell for cells in lists for cell in cells]
    if not known & {*firsts, *others}:
        known = {cell for cell in (*firsts, *others) if not re.search(r"[\dA-Z]", cell)}
    first = sum(cell in known for cell in firsts) / len(firsts)
    other = sum(cell in known for cell in others) / max(len(others), 1)
    if first and not other:
        return "verb-first"
    if other and not first:
        return "class-first"
    # Classes are often named after a verb, so both ends of a line may hold one.
    if len(others) < 1.5 * len(rows):
        if len(set(firsts)) > len(set(others)) and first >= other / 2:
            return "verb-first"
        if (
            len(set(firsts)) < len(set(others))
            and other >= first / 2
            and len(set(firsts)) < len(rows)
        ):
            return "class-first"
    elif _has_labels(table) or sum(map(contains, lists, firsts)) > len(rows) / 2:
        return "class-first"
    elif first and first >= 0.75 * other:
        return "verbs-only"
    raise Ambiguous(
        f"{table.place(rows[0].line)}: {some([firsts[0]])} could be a verb or the name of a class.",
        "layout",
        LAYOUTS,
    )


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
