"""Follow a layout to verbs by features, with repeats added up and totals taken out."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.counts.numbers import as_numbers, read_numbers
from verbclust_lab.io.counts.roles import CountLayout
from verbclust_lab.io.counts.totals import SAMPLE_ROWS, examine, named_totals, summing_rows
from verbclust_lab.io.files.sources import Ambiguous, Answer
from verbclust_lab.io.tables.headings import TOTAL, says
from verbclust_lab.io.tables.options import Options
from verbclust_lab.io.tables.table import Row, Table, look_alikes
from verbclust_lab.wording import plural, some


def follow(layout: CountLayout) -> dict[str, Any]:
    """Read the counts and the signed values that the roles point to, as arguments of VerbData."""
    table, long = layout.table, layout.shape == "long"
    counted, valued = layout.taken("count"), layout.taken("value")
    if long:
        layout.rows = table.without(layout.rows, lambda row: _is_subtotal(layout, row), "of totals")
        _fill_down_verbs(layout)
        for at in layout.free() if counted and layout.options.totals is not False else ():
            _drop_sum_of_groups(layout, at)
    elif not counted and not valued:
        raise ValueError(
            f"{table.place(layout.rows[0].line)} ({some(layout.rows[0].filled())}) holds no count. "
            "A table needs verbs and columns of numbers; separator= says what parts them."
        )
    for at in [layout.verb, *layout.taken("frame")]:
        if row := next((row for row in layout.rows if not row.cells[at]), None):
            raise ValueError(
                f"{table.place(row.line, at)}: the {layout.roles[at]} is missing. Name it on every "
                "line; remove a line of totals, units or remarks."
            )
    table.notes.insert(0, _described(layout))
    layout.note_ignored("; frame_column= and count_column= choose others" if long else "")
    found: dict[str, Any] = {"vectors": _values(layout) if valued else None}
    if counted or not valued:
        numbers = read_numbers(layout, "count", layout.mark)
        counts = _matrix(layout, "count", numbers if counted else np.ones((len(numbers), 1)))
        found |= counts.counts(layout.options, layout.shape)
    return found


class Matrix:
    """Rows or columns of one name add up, so a long table's numbers may lie on a diagonal."""

    def __init__(self, table: Table, verbs: list[str], frames: list[str], numbers: Any) -> None:
        self.table, self._names, cells = table, (verbs, frames), sparse.coo_array(numbers)
        rows, self.verbs = pd.Index([*map(str, verbs)], dtype=object).factorize()
        columns, self.features = pd.Index([*map(str, frames)], dtype=object).factorize()
        places = rows[cells.row], columns[cells.col]
        self.sums = sparse.csr_array((cells.data, places), (len(self.verbs), len(self.features)))

    def counts(self, options: Options, shape: str) -> dict[str, Any]:
        """Return the arguments of VerbData, without totals or, if allowed, verbs with no count."""
        name, notes = self.table.name, self.table.notes
        notes += self._repeats(shape)
        if options.totals is not False:
            self.drop(named_totals(self.verbs, self.sums, name))
            while len(self.verbs) > 3 and len(totals := self.verbs[summing_rows(self.sums)]):
                self._confirm(totals, "verbs", options.totals)
                self.drop(totals)
            if shape != "wide":
                self._drop_total_frames(options.totals)
        empty = self.verbs[self.sums.sum(axis=1) == 0]
        if len(empty) == len(self.verbs):
            raise ValueError(f"Every count in {name} is zero or empty ({some(empty)}).")
        if len(empty) and not options.drop_empty:
            cause = f"{name}: every count is zero or empty for {some(empty)}. A verb needs a count"
            advice = "to be clustered, so fill the row in or have it left out."
            raise Ambiguous(f"{cause} {advice}", "drop_empty", [True])
        self.drop(empty, f"{plural(len(empty), 'verb')} with no count:")
        if "%" in self.verbs:
            raise ValueError(f"{name} has rows of percentages, headed '%'. Keep only the counts.")
        notes += look_alikes("verbs", self.verbs) + look_alikes("features", self.features)
        return {"counts": self.sums, "verbs": self.verbs, "features": self.features}

    def drop(self, verbs: Any, what: str = "the totals in") -> None:
        if len(verbs):
            self.table.notes.append(f"Left out {what} {some(verbs)}.")
            kept = ~self.verbs.isin(verbs)
            self.sums, self.verbs = self.sums[kept], self.verbs[kept]

    def _drop_total_frames(self, told: bool | None) -> None:
        """Take out totals among frames that are rows of the file, and so have no role."""
        sample = self.sums[:SAMPLE_ROWS].toarray()
        totals = self.features[[*examine(self.features, sample, self.verbs[:SAMPLE_ROWS])[0]]]
        frames = ~self.features.isin(totals) & ~self.features.str.contains(":")
        if len(summing := self.features[frames][summing_rows(self.sums[:, frames].T.tocsr())]):
            self._confirm(summing, "frames", told)
        if len(totals := totals.append(summing)):
            self.table.notes.append(f"Left out the totals in {some(totals)}.")
            kept = ~self.features.isin(totals)
            self.sums, self.features = self.sums[:, kept], self.features[kept]

    def _confirm(self, totals: Any, kind: str, told: bool | None) -> None:
        if not told:
            cause = f"In {self.table.name}, the numbers of {some(totals)} sum up the other {kind}."
            yes = Answer("totals", True, "They are totals: leave them out")
            raise Ambiguous(cause, "totals", [yes, Answer("totals", False, f"They are {kind}")])

    def _repeats(self, shape: str) -> list[str]:
        if shape == "long":
            pairs = pd.MultiIndex.from_arrays(self._names)
            again = pairs[pairs.duplicated()]
            rows = plural(len(again), "repeated verb-frame row")
            return [f"Added up {rows}, such as {some([v])} with {some([f])}." for v, f in again[:1]]
        axes = ("rows", "columns") if shape == "wide" else ("columns", "rows")
        return [
            f"Added up the repeated {axis} of {some(names[names.duplicated()].unique())}."
            for axis, names in zip(axes, map(pd.Index, self._names), strict=True)
            if names.has_duplicates
        ]


def _described(layout: CountLayout) -> str:
    parts = []
    for role in ("verb", "frame", "count", "value"):
        if taken := layout.taken(role):
            one = f"column {layout.label(taken[0])!r}"
            held = "frame" if (role, layout.shape) == ("verb", "transposed") else role
            parts.append(f"{held}s in {plural(len(taken), 'column') if taken[1:] else one}")
    if layout.shape == "long" and len(parts) == 2:
        parts.append("each row counted once")
    elif layout.shape != "long" and not layout.head:
        parts.append("no header, so the frames are numbered")
    return f"Read {plural(len(layout.rows), 'row')} as a {layout.shape} table: {', '.join(parts)}."


def _values(layout: CountLayout) -> pd.DataFrame:
    """Average the values of each verb and frame. A gap is no value, and never a zero."""
    numbers, table = read_numbers(layout, "value", layout.mark), layout.table
    means = _matrix(layout, "value", np.nan_to_num(numbers))
    given = _matrix(layout, "value", np.isfinite(numbers).astype(float)).sums.toarray()
    lacking = means.verbs[given.min(axis=1) == 0]
    verbs, some_left = plural(len(lacking), "verb"), len(lacking) < len(means.verbs)
    if len(lacking) and not (layout.options.drop_empty and some_left):
        row, column = np.argwhere(given == 0)[0]
        cause = (
            f"{table.name} has no value for {means.verbs[row]!r} with {means.features[column]!r}"
        )
        advice = f"Fill in the gaps of {verbs} ({some(lacking)}), or have them left out."
        raise Ambiguous(f"{cause}. {advice}", "drop_empty", [True] if some_left else [])
    if given.max() > 1:
        gaps = int(np.isnan(numbers).sum())
        ending = f", leaving out {plural(gaps, 'gap')}" if gaps else ""
        table.notes.append(f"Took the mean of values that are given more than once{ending}.")
    means.sums = sparse.csr_array(means.sums / np.maximum(given, 1))
    means.drop(lacking, f"{verbs} with a gap:")
    if layout.options.totals is not False:
        means.drop(named_totals(means.verbs, means.sums, table.name))
    return pd.DataFrame(means.sums.toarray(), means.verbs, means.features)


def _matrix(layout: CountLayout, role: str, numbers: np.ndarray) -> Matrix:
    table, names = layout.table, layout.cells(layout.verb)
    if layout.shape == "long":
        return Matrix(table, names, layout.cells(layout.frame), sparse.diags_array(numbers[:, 0]))
    for at in layout.taken(role):
        if layout.head and not layout.names[at]:
            cause = f"Column {at + 1} of {table.name} has {role}s but no name."
            raise Ambiguous(cause, "ignore_columns", [layout.ignoring(at)])
    heads = [layout.names[at] or f"frame {n}" for n, at in enumerate(layout.taken(role), 1)]
    if layout.shape == "wide":
        return Matrix(table, names, heads, numbers)
    return Matrix(table, heads, names, numbers.T)


def _fill_down_verbs(layout: CountLayout) -> None:
    verbs = layout.cells(layout.verb)
    if layout.options.fill_down:
        layout.fill(layout.verb)
    elif layout.options.fill_down is None and verbs.count("") > 1 and verbs[0]:
        cause = f"{layout.table.place(layout.rows[verbs.index('')].line)} has no verb"
        raise Ambiguous(f"{cause}, and may mean the one above.", "fill_down", [True])


def _drop_sum_of_groups(layout: CountLayout, at: int) -> None:
    """Leave out the rows whose genre or the like is "all", if they add up the others."""
    if names := {name for name in {*layout.cells(at)} if says(name, TOTAL)}:
        counts = as_numbers(layout.rows, layout.taken("count"), layout.mark)[:, 0]
        own = np.isin(layout.cells(at), [*names])
        if np.isclose(own @ counts, ~own @ counts):
            rows = layout.rows
            layout.rows = layout.table.without(
                rows, lambda row: row.cells[at] in names, "of totals"
            )


def _is_subtotal(layout: CountLayout, row: Row) -> bool:
    verb, name = row.cells[layout.verb], row.cells[layout.frame]
    if name:
        return "total" in name.lower() and says(name, TOTAL)
    # The verb "total" with its frame missing is an error, unless it closes the table.
    return says(verb.rpartition(" ")[2], TOTAL) and (not verb.islower() or row is layout.rows[-1])
