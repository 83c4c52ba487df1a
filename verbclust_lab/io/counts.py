"""The strict reader of counts and signed values: it follows a layout, and guesses no role."""

from __future__ import annotations

import numpy as np
import pandas as pd

from verbclust_lab.io.count_layout import CountLayout
from verbclust_lab.io.matrix import Counts, names_a_total
from verbclust_lab.io.numerals import read_numbers
from verbclust_lab.io.sources import Ambiguous
from verbclust_lab.io.table import Row, filled_in, plural, some


def follow(layout: CountLayout) -> tuple[Counts | None, pd.DataFrame | None]:
    """Read the counts, and the signed values, that the layout's roles point to."""
    table, long = layout.table, layout.shape == "long"
    counted, valued = layout.taken("count"), layout.taken("value")
    if long:
        layout.rows = table.without(layout.rows, lambda row: _is_subtotal(layout, row), "of totals")
    elif not counted and not valued:
        raise ValueError(
            f"{table.place(layout.rows[0].line)} ({some(layout.rows[0].filled())}) holds no count. "
            "A table needs verbs and columns of numbers; separator= says what parts them."
        )
    table.notes.insert(0, _described(layout))
    layout.note_ignored("; frame_column= and count_column= choose others" * long)
    counts = _counts(layout) if counted or not valued else None
    return counts, _values(layout) if valued else None


def _described(layout: CountLayout) -> str:
    parts = []
    for role in ("verb", "frame", "count", "value"):
        if taken := layout.taken(role):
            where = (
                plural(len(taken), "column") if taken[1:] else f"column {layout.label(taken[0])!r}"
            )
            held = "frame" if (role, layout.shape) == ("verb", "transposed") else role
            parts.append(f"{held}s in {where}")
    if layout.shape == "long" and len(parts) == 2:
        parts.append("each row counted once")
    elif layout.shape != "long" and not layout.head:
        parts.append("no header, so the frames are numbered")
    return f"Read {plural(len(layout.rows), 'row')} as a {layout.shape} table: {', '.join(parts)}."


def _counts(layout: CountLayout) -> Counts:
    table, verbs = layout.table, _names(layout, "verb")
    numbers = read_numbers(layout, "count", layout.mark)
    if layout.shape == "long":
        sums = numbers.ravel() if numbers.size else np.ones(len(verbs))
        counts = Counts.from_long(table.name, verbs, _names(layout, "frame"), sums, table.notes)
    elif layout.shape == "wide":
        return Counts.from_wide(table.name, verbs, _heads(layout, "count"), numbers, table.notes)
    else:
        counts = Counts.from_wide(
            table.name, _heads(layout, "count"), verbs, numbers.T, table.notes
        )
    counts.drop_total_frames()
    return counts


def _values(layout: CountLayout) -> pd.DataFrame:
    verbs, numbers = _names(layout, "verb"), read_numbers(layout, "value", layout.mark)
    if layout.shape == "long":
        listed = pd.DataFrame({"verb": verbs, "frame": _names(layout, "frame"), "x": numbers[:, 0]})
        means = listed.pivot_table("x", "verb", "frame", sort=False)
        for row, column in np.argwhere(means.isna().to_numpy())[:1]:
            raise ValueError(
                f"{layout.table.name} has no value for {means.index[row]!r} with "
                f"{means.columns[column]!r}. Give every verb a value for every frame."
            )
    else:
        wide = pd.DataFrame(numbers, verbs, _heads(layout, "value"))
        means = (wide if layout.shape == "wide" else wide.T).groupby(level=0, sort=False).mean()
    if means.size < numbers.size:
        layout.table.notes.append("Took the mean of values that are given more than once.")
    return means


def _names(layout: CountLayout, role: str) -> list[str]:
    [at] = layout.taken(role)
    names, wanted = layout.cells(at), layout.options.fill_down
    if role == "verb" and layout.shape == "long" and names[0] and wanted is not False:
        if wanted is None and names.count("") > 1:
            place = layout.table.place(layout.rows[names.index("")].line)
            raise Ambiguous(
                f"{place} has no verb, and may mean the one above.", "fill_down", [True]
            )
        names = filled_in(names) if wanted else names
    if "" in names:
        raise ValueError(
            f"{layout.table.place(layout.rows[names.index('')].line, at)}: the {role} is "
            "missing. Name it on every line; remove a line of totals, units or remarks."
        )
    return [*map(str, names)]


def _heads(layout: CountLayout, role: str) -> list[str]:
    for at in layout.taken(role):
        if layout.head and not layout.names[at]:
            cause = f"Column {at + 1} of {layout.table.name} has {role}s but no name."
            raise Ambiguous(cause, "ignore_columns", [layout.ignoring(at)])
    return [layout.names[at] or f"frame {n}" for n, at in enumerate(layout.taken(role), 1)]


def _is_subtotal(layout: CountLayout, row: Row) -> bool:
    verb, name = row.cells[layout.verb], row.cells[layout.frame]
    if name:
        return name[0] in "TtGgSs" and "total" in name.lower() and names_a_total(name)
    # The verb "total" with its frame missing is an error, unless it closes the table.
    last_word = (verb.split() or [""])[-1]
    return names_a_total(last_word) and (not verb.islower() or row is layout.rows[-1])
