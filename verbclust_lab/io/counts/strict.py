"""The strict reader of counts and signed values: it follows a layout, and guesses no role."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.counts.matrix import Matrix
from verbclust_lab.io.counts.roles import CountLayout
from verbclust_lab.io.counts.totals import subtotals
from verbclust_lab.io.files.sources import Ambiguous
from verbclust_lab.io.tables.headings import TOTAL, says
from verbclust_lab.io.tables.numerals import read_numbers
from verbclust_lab.io.tables.table import Row
from verbclust_lab.wording import plural, some


def follow(layout: CountLayout) -> dict[str, Any]:
    """Read the counts and the signed values that the roles point to, as arguments of VerbData."""
    table, long = layout.table, layout.shape == "long"
    counted, valued = layout.taken("count"), layout.taken("value")
    if long:
        layout.rows = table.without(layout.rows, lambda row: _is_subtotal(layout, row), "of totals")
    elif not counted and not valued:
        raise ValueError(
            f"{table.place(layout.rows[0].line)} ({some(layout.rows[0].filled())}) holds no count. "
            "A table needs verbs and columns of numbers; separator= says what parts them."
        )
    _check_names(layout, "verb")
    if long:
        _check_names(layout, "frame")
    table.notes.insert(0, _described(layout))
    layout.note_ignored("; frame_column= and count_column= choose others" * long)
    counts = _counts(layout) if counted or not valued else {}
    return counts | {"vectors": _values(layout) if valued else None}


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


def _counts(layout: CountLayout) -> dict[str, Any]:
    numbers, notes = read_numbers(layout, "count", layout.mark), layout.table.notes
    if layout.shape != "long" and (totals := subtotals(numbers)):
        lines = {layout.rows[at].line for at in totals}
        layout.rows = layout.table.without(layout.rows, lambda row: row.line in lines, "of totals")
        numbers = np.delete(numbers, totals, axis=0)
    counts = _matrix(layout, "count", numbers if numbers.size else np.ones((len(numbers), 1)))
    if layout.shape == "long":
        pairs = pd.MultiIndex.from_arrays([layout.cells(layout.verb), layout.cells(layout.frame)])
        if len(again := pairs[pairs.duplicated()]):
            such = f"such as {some(again[0][:1])} with {some(again[0][1:])}"
            notes.append(f"Added up {plural(len(again), 'repeated verb-frame row')}, {such}.")
    else:
        notes += repeats(layout.cells(layout.verb), _heads(layout, "count"))
    if layout.shape != "wide":
        counts.drop_total_frames()
    return counts.counts(layout.options.drop_empty)


def repeats(rows: list[str], columns: list[str]) -> list[str]:
    """Note the rows and columns of a wide table that share a name."""
    axes = {"rows": pd.Index(rows), "columns": pd.Index(columns)}
    again = {axis: names[names.duplicated()].unique() for axis, names in axes.items()}
    return [f"Added up the repeated {axis} of {some(n)}." for axis, n in again.items() if len(n)]


def _values(layout: CountLayout) -> pd.DataFrame:
    numbers = read_numbers(layout, "value", layout.mark)
    means = _matrix(layout, "value", numbers)
    given = _matrix(layout, "value", np.ones_like(numbers)).sums.toarray()
    for row, column in np.argwhere(given == 0)[:1]:
        raise ValueError(
            f"{layout.table.name} has no value for {means.verbs[row]!r} with "
            f"{means.features[column]!r}. Give every verb a value for every frame."
        )
    if given.max() > 1:
        layout.table.notes.append("Took the mean of values that are given more than once.")
    means.sums = sparse.csr_array(means.sums / given)
    means.drop_total_rows()
    return pd.DataFrame(means.sums.toarray(), means.verbs, means.features)


def _matrix(layout: CountLayout, role: str, numbers: np.ndarray) -> Matrix:
    table, names = layout.table, layout.cells(layout.verb)
    if layout.shape == "long":
        return Matrix(table, names, layout.cells(layout.frame), sparse.diags_array(numbers[:, 0]))
    if layout.shape == "wide":
        return Matrix(table, names, _heads(layout, role), numbers)
    return Matrix(table, _heads(layout, role), names, numbers.T)


def _check_names(layout: CountLayout, role: str) -> None:
    [at] = layout.taken(role)
    names, wanted = layout.cells(at), layout.options.fill_down
    if role == "verb" and layout.shape == "long" and names[0] and wanted is not False:
        if wanted is None and names.count("") > 1:
            cause = f"{layout.table.place(layout.rows[names.index('')].line)} has no verb"
            raise Ambiguous(f"{cause}, and may mean the one above.", "fill_down", [True])
        names = layout.fill(at) if wanted else names
    if "" in names:
        raise ValueError(
            f"{layout.table.place(layout.rows[names.index('')].line, at)}: the {role} is "
            "missing. Name it on every line; remove a line of totals, units or remarks."
        )


def _heads(layout: CountLayout, role: str) -> list[str]:
    for at in layout.taken(role):
        if layout.head and not layout.names[at]:
            cause = f"Column {at + 1} of {layout.table.name} has {role}s but no name."
            raise Ambiguous(cause, "ignore_columns", [layout.ignoring(at)])
    return [layout.names[at] or f"frame {n}" for n, at in enumerate(layout.taken(role), 1)]


def _is_subtotal(layout: CountLayout, row: Row) -> bool:
    verb, name = row.cells[layout.verb], row.cells[layout.frame]
    if name:
        return name[0] in "TtGgSs" and "total" in name.lower() and says(name, TOTAL)
    # The verb "total" with its frame missing is an error, unless it closes the table.
    last_word = (verb.split() or [""])[-1]
    return says(last_word, TOTAL) and (not verb.islower() or row is layout.rows[-1])
