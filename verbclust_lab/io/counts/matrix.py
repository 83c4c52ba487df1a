"""Follow a layout to verbs by features, with repeats added up and totals taken out."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.counts.numbers import read_numbers
from verbclust_lab.io.counts.roles import CountLayout
from verbclust_lab.io.counts.totals import SAMPLE_ROWS, adds_up, examine, summing_rows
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
    elif not counted and not valued:
        raise ValueError(
            f"{table.place(layout.rows[0].line)} ({some(layout.rows[0].filled())}) holds no count. "
            "A table needs verbs and columns of numbers; separator= says what parts them."
        )
    for role in ("verb", "frame") if long else ("verb",):
        _check_names(layout, role)
    table.notes.insert(0, _described(layout))
    layout.note_ignored("; frame_column= and count_column= choose others" * long)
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
        name = self.table.name
        self._note_repeats(shape)
        if options.totals is not False:
            if shape != "wide":
                self._drop_total_frames(options.totals)
            self.drop_named_totals()
            while rows := summing_rows(self.sums):
                self._ask_if_totals(self.verbs[rows], "verbs", options.totals)
                self.drop(self.verbs[rows], f"the totals in {some(self.verbs[rows])}")
        empty = self.verbs[self.sums.sum(axis=1) == 0]
        if len(empty) == len(self.verbs):
            raise ValueError(f"Every count in {name} is zero or empty ({some(empty)}).")
        if len(empty) and not options.drop_empty:
            cause = f"{name}: every count is zero or empty for {some(empty)}. A verb needs a count"
            advice = "to be clustered, so fill the row in or have it left out."
            raise Ambiguous(f"{cause} {advice}", "drop_empty", [True])
        self.drop(empty, f"{plural(len(empty), 'verb')} with no count: {some(empty)}")
        if "%" in self.verbs:
            raise ValueError(f"{name} has rows of percentages, headed '%'. Keep only the counts.")
        self.table.notes += look_alikes("verbs", self.verbs)
        self.table.notes += look_alikes("features", self.features)
        return {"counts": self.sums, "verbs": self.verbs, "features": self.features}

    def drop(self, verbs: Any, what: str) -> None:
        if len(verbs):
            self.table.notes.append(f"Left out {what}.")
            kept = ~self.verbs.isin(verbs)
            self.sums, self.verbs = self.sums[kept], self.verbs[kept]

    def drop_named_totals(self) -> None:
        """As "total", "sum" and "mean" are verbs too, the spelling or the numbers must agree."""
        lower_case = sum(verb.islower() for verb in self.verbs) >= len(self.verbs) / 2
        odd = [v for v in self.verbs if not v.islower() and (lower_case or not v.isalpha())]
        means = [verb for verb in odd if verb.lower() in ("average", "mean")]
        self.drop(means, f"the means in {some(means)}")
        named = [v for v in odd if says(v, TOTAL) or says(v.rpartition(" ")[2], TOTAL)]
        for rows in (named, *([v] for v in self.verbs if v not in named and says(v, TOTAL))):
            own = self.verbs.isin(rows)
            if not own.any() or (~own).sum() < 1 + (rows is not named):
                continue
            totals, parts = own @ self.sums, ~own @ self.sums
            if adds_up(totals, parts):
                self.drop(rows, f"{some(rows)}, the sum of the other rows")
            elif rows is named or ((~own).sum() > 4 and all(totals >= parts)):
                raise ValueError(
                    f"{self.table.name}: {some(rows)} looks like a row of totals, but is not the "
                    "sum of the others. Remove it; totals=False keeps it as a verb."
                )

    def _drop_total_frames(self, told: bool | None) -> None:
        """Take out totals among frames that are rows of the file, and so have no role."""
        sample = self.sums[:SAMPLE_ROWS].toarray()
        plain, _ = examine([*self.features], sample, [*self.verbs[:SAMPLE_ROWS]])
        frames = np.flatnonzero([":" not in name for name in self.features])
        frames = frames[~np.isin(frames, [*plain])]
        if len(frames) > 2:
            at = int(frames[self.sums[:, frames].sum(axis=0).argmax()])
            own, rest = sample[:, at], sample[:, frames].sum(axis=1) - sample[:, at]
            if np.allclose(own, rest) and (np.count_nonzero(sample, axis=1) > 2).sum() > 2:
                self._ask_if_totals([self.features[at]], "frames", told)
                plain[at] = "a total"
        if plain:
            self.table.notes.append(f"Left out the totals in {some(self.features[[*plain]])}.")
            kept = ~np.isin(range(len(self.features)), [*plain])
            self.sums, self.features = self.sums[:, kept], self.features[kept]

    def _ask_if_totals(self, names: Any, kind: str, told: bool | None) -> None:
        if not told:
            answers = [
                Answer("totals", True, "They are totals: leave them out"),
                Answer("totals", False, f"They are {kind}"),
            ]
            cause = f"In {self.table.name}, the numbers of {some(names)} sum up the other {kind}."
            raise Ambiguous(cause, "totals", answers)

    def _note_repeats(self, shape: str) -> None:
        verbs, frames = map(pd.Index, self._names)
        if shape == "long":
            pairs = pd.MultiIndex.from_arrays([verbs, frames])
            for verb, frame in (again := pairs[pairs.duplicated()])[:1]:
                rows = plural(len(again), "repeated verb-frame row")
                self.table.notes.append(
                    f"Added up {rows}, such as {some([verb])} with {some([frame])}."
                )
            return
        axes = (verbs, frames) if shape == "wide" else (frames, verbs)
        for axis, names in zip(("rows", "columns"), axes, strict=True):
            if len(again := names[names.duplicated()].unique()):
                self.table.notes.append(f"Added up the repeated {axis} of {some(again)}.")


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


def _values(layout: CountLayout) -> pd.DataFrame:
    """Average the values of each verb and frame. A gap is no value, and never a zero."""
    numbers, table = read_numbers(layout, "value", layout.mark), layout.table
    means = _matrix(layout, "value", np.nan_to_num(numbers))
    given = _matrix(layout, "value", np.isfinite(numbers).astype(float)).sums.toarray()
    lacking = means.verbs[given.min(axis=1) == 0]
    if len(lacking) == len(means.verbs) or (len(lacking) and not layout.options.drop_empty):
        row, column = np.argwhere(given == 0)[0]
        raise Ambiguous(
            f"{table.name} has no value for {means.verbs[row]!r} with {means.features[column]!r}. "
            f"Fill in the gaps of {plural(len(lacking), 'verb')} ({some(lacking)}), or have them "
            "left out.",
            "drop_empty",
            [True] * (len(lacking) < len(means.verbs)),
        )
    if given.max() > 1:
        gaps = f", leaving out {plural(int(np.isnan(numbers).sum()), 'gap')}"
        ending = gaps * bool(np.isnan(numbers).any())
        table.notes.append(f"Took the mean of values that are given more than once{ending}.")
    means.sums = sparse.csr_array(means.sums / np.maximum(given, 1))
    means.drop(lacking, f"{plural(len(lacking), 'verb')} with a gap: {some(lacking)}")
    if layout.options.totals is not False:
        means.drop_named_totals()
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


def _is_subtotal(layout: CountLayout, row: Row) -> bool:
    verb, name = row.cells[layout.verb], row.cells[layout.frame]
    if name:
        return "total" in name.lower() and says(name, TOTAL)
    # The verb "total" with its frame missing is an error, unless it closes the table.
    last_word = (verb.split() or [""])[-1]
    return says(last_word, TOTAL) and (not verb.islower() or row is layout.rows[-1])
