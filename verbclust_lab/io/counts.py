"""The strict reader of counts: it follows a layout, adds up repeats and takes out total rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.count_layout import CountLayout
from verbclust_lab.io.derived import SAMPLE_ROWS, examine
from verbclust_lab.io.headings import TALLY, TOTAL
from verbclust_lab.io.numerals import read_numbers
from verbclust_lab.io.sources import Ambiguous
from verbclust_lab.io.table import Row, keyword, look_alikes, plural, some


def names_a_total(name: str) -> bool:
    return bool(TOTAL.fullmatch(keyword(name)))


def follow(layout: CountLayout) -> tuple[Counts | None, pd.DataFrame | None]:
    """Read the counts, and the signed values, that the layout's roles point to."""
    table, long = layout.table, layout.shape == "long"
    if long:
        layout.rows = table.without(layout.rows, lambda row: _is_subtotal(layout, row), "of totals")
    elif not layout.taken("count") + layout.taken("value"):
        raise ValueError(
            f"{table.place(layout.rows[0].line)} ({some(layout.rows[0].filled())}) holds no count. "
            "A table needs verbs and columns of numbers; separator= says what parts them."
        )
    verbs, counts, values = _names(layout, "verb"), None, None
    roles = [
        f"{r}s in column {layout.label(at)!r}"
        for at, r in layout.roles.items()
        if r in ("verb", "frame")
    ]
    if long and not layout.taken("value") or layout.taken("count"):
        numbers = read_numbers(layout, "count", layout.mark)
        if long:
            sums = numbers.ravel() if numbers.size else np.ones(len(verbs))
            counts = Counts.from_long(table.name, verbs, _names(layout, "frame"), sums, table.notes)
        elif layout.shape == "wide":
            counts = Counts.from_wide(
                table.name, verbs, _heads(layout, "count"), numbers, table.notes
            )
        else:
            counts = Counts.from_wide(
                table.name, _heads(layout, "count"), verbs, numbers.T, table.notes
            )
        if layout.shape != "wide":
            counts.drop_total_frames()
    if layout.taken("value"):
        values = _values(layout, verbs)
    for role in ("count", "value"):
        if taken := layout.taken(role):
            where = f"column {layout.label(taken[0])!r}" if long else plural(len(taken), "column")
            roles.append(f"{role}s in {where}")
    roles += ["each row counted once"] * (len(roles) == 2 and long)
    roles += ["no header, so the frames are numbered"] * (not layout.head and not long)
    how = f"Read {plural(len(verbs), 'row')} as a {layout.shape} table: {', '.join(roles)}."
    table.notes.insert(
        0, how.replace("verbs in", "frames in") if layout.shape == "transposed" else how
    )
    layout.note_ignored("; frame_column= and count_column= choose others" * long)
    return counts, values


def _values(layout: CountLayout, verbs: list[str]) -> pd.DataFrame:
    numbers = read_numbers(layout, "value", layout.mark)
    if layout.shape == "long":
        listed = pd.Series(
            numbers.ravel(), pd.MultiIndex.from_arrays([verbs, _names(layout, "frame")])
        )
        means = (
            listed.groupby(level=[0, 1], sort=False).mean().unstack().loc[[*dict.fromkeys(verbs)]]
        )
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
    if "" in (names := layout.cells(at)):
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


@dataclass
class Counts:
    name: str
    matrix: sparse.csr_array
    verbs: list[str]
    features: list[str]
    notes: list[str]

    @classmethod
    def from_long(
        cls, name: str, verbs: Sequence[str], frames: Sequence[str], values: Any, notes: list[str]
    ) -> Counts:
        """Build the matrix from one count a row. Repeated verb-frame rows add up."""
        (rows, verb_names), (columns, features) = _numbered(verbs), _numbered(frames)
        shape = len(verb_names), len(features)
        matrix = sparse.csr_array((values, (rows, columns)), shape=shape)
        if repeats := len(rows) - matrix.nnz:
            at = int(pd.Series(rows * shape[1] + columns).duplicated().argmax())
            notes.append(
                f"Added up {plural(repeats, 'repeated verb-frame row')}, "
                f"such as {some([verbs[at]])} with {some([frames[at]])}."
            )
        return cls(name, matrix, verb_names, features, notes)

    @classmethod
    def from_wide(
        cls, name: str, verbs: Sequence[str], frames: Sequence[str], values: Any, notes: list[str]
    ) -> Counts:
        """Build the matrix from one verb a row. Rows or columns of one name add up."""
        matrix = sparse.csr_array(values)
        merged = []
        for kind, names in (("row", verbs), ("column", frames)):
            codes, distinct = _numbered(names)
            if len(distinct) < len(names):
                repeated = [distinct[code] for code in np.flatnonzero(np.bincount(codes) > 1)]
                notes.append(f"Added up the repeated {kind}s of {some(repeated)}.")
                matrix = (
                    sparse.csr_array((np.ones(len(names)), (codes, range(len(names))))) @ matrix
                )
            matrix = sparse.csr_array(matrix.T)
            merged.append(distinct)
        return cls(name, matrix, merged[0], merged[1], notes)

    def tidy(self, drop_empty: bool) -> None:
        """Take out totals and, if allowed, verbs with no count; note names that look alike."""
        self.matrix.eliminate_zeros()
        self._drop_total_rows()
        empty = [self.verbs[row] for row in np.flatnonzero(np.diff(self.matrix.indptr) == 0)]
        if len(empty) == len(self.verbs):
            raise ValueError(f"Every count in {self.name} is zero or empty ({some(empty)}).")
        if empty and not drop_empty:
            raise Ambiguous(
                f"{self.name}: every count is zero or empty for {some(empty)}. A verb needs a "
                "count to be clustered, so fill the row in or have it left out.",
                "drop_empty",
                [True],
            )
        if empty:
            self.notes.append(
                f"Left out {plural(len(empty), 'verb')} with no count: {some(empty)}."
            )
            self._drop_verbs(empty)
        self.notes += look_alikes("verbs", self.verbs) + look_alikes("features", self.features)

    def drop_total_frames(self) -> None:
        """Take out totals among frames that are rows of the file, and so have no role."""
        named = [names_a_total(name) or TALLY.fullmatch(keyword(name)) for name in self.features]
        if any(named):
            sure, _ = examine(self.features, self.matrix[:SAMPLE_ROWS].toarray())
            if dropped := [self.features[at] for at in sure if named[at]]:
                self.notes.append(f"Left out the totals in {some(dropped)}.")
                kept = [at for at, name in enumerate(self.features) if name not in dropped]
                self.matrix, self.features = self.matrix[:, kept], [self.features[a] for a in kept]

    def _drop_total_rows(self) -> None:
        # "total" and "sum" are verbs too, so the name alone never decides.
        self._drop_mean_rows()
        suspects = [at for at, verb in enumerate(self.verbs) if names_a_total(verb)]
        if not suspects or len(self.verbs) == 1:
            return
        everything = self.matrix.sum(axis=0)
        lower_case = sum(verb.islower() for verb in self.verbs) >= len(self.verbs) / 2
        for at in reversed(suspects):
            verb, own = self.verbs[at], self.matrix[[at]].toarray().ravel()
            others = everything - own
            styled = not verb.isalpha() or (lower_case and not verb.islower())
            if np.allclose(own, others, rtol=0.005) and (styled or len(self.verbs) > 2):
                self.notes.append(f"Left out {verb!r}, the sum of the other rows.")
                self._drop_verbs([verb])
                everything = others
            elif styled or (len(self.verbs) > 5 and np.all(own >= others)):
                raise ValueError(
                    f"{self.name}: {verb!r} looks like a row of totals, but is not the sum of the "
                    "other rows. Remove it; if it is a verb, spell it as the others are spelled."
                )

    def _drop_mean_rows(self) -> None:
        rows = [at for at, verb in enumerate(self.verbs) if not names_a_total(verb)]
        for at in rows if len(rows) > 2 else []:
            verb = self.verbs[at]
            if verb.lower() in ("average", "mean") and not verb.islower():
                own = self.matrix[[at]].toarray().ravel()
                means = (self.matrix[rows].sum(axis=0) - own) / (len(rows) - 1)
                if np.allclose(own, means, rtol=0.01, atol=0.005):
                    self.notes.append(f"Left out {verb!r}, the mean of the other rows.")
                    self._drop_verbs([verb])
                    return

    def _drop_verbs(self, verbs: list[str]) -> None:
        dropped = set(verbs)
        kept = [at for at, verb in enumerate(self.verbs) if verb not in dropped]
        self.matrix, self.verbs = self.matrix[kept], [self.verbs[at] for at in kept]


def _numbered(names: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    codes: dict[str, int] = {}
    numbers = np.array([codes.setdefault(name, len(codes)) for name in names], dtype=np.int64)
    return numbers, [str(name) for name in codes]
