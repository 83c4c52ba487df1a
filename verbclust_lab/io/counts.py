"""Verbs by features as a reader found them, before repeats and totals are dealt with."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.sources import Ambiguous
from verbclust_lab.io.table import keyword, look_alikes, plural, some

_TOTAL = re.compile(
    r"(grand|sub|row|col|column)?(totals?|totale|sums?)|all|gesamt\w*|summe|somme|σ"
)


def names_a_total(name: str) -> bool:
    return bool(_TOTAL.fullmatch(keyword(name)))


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
        self._drop_total_columns()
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
        totals = self.matrix.sum(axis=1)
        if (self.matrix.data % 1).any() and any(
            np.allclose(totals, whole, rtol=0.02) for whole in (1, 100)
        ):
            self.notes.append(
                "These are relative frequencies, so a rare verb looks as well attested as a "
                "common one. The raw recipe needs counts."
            )

    def _drop_total_columns(self) -> None:
        sums = [at for at, name in enumerate(self.features) if names_a_total(name)]
        maybe = {"n", "count", "freq", "frequency", "tokens", "occurrences"}
        tallies = [at for at, name in enumerate(self.features) if keyword(name) in maybe]
        rest = np.setdiff1d(np.arange(len(self.features)), sums + tallies)
        if not len(rest) or len(rest) == len(self.features):
            return
        others = self.matrix[:, rest].sum(axis=1)
        dropped = []
        for at in sums + tallies:
            column = self.matrix[:, [at]].toarray().ravel()
            # "N" or "all" may be a frame; it is a total if it adds up, or if it never falls short.
            covers = len(self.verbs) >= 10 and np.all(column >= others)
            fits = len(rest) > 1 and (covers or np.allclose(column, others, rtol=0.005))
            # Beside shares that add up to a whole, "N" is the size of the sample.
            whole = any(np.allclose(others, one, rtol=0.02) for one in (1, 100))
            if (
                fits
                or (whole and len(rest) > 1 and column.min() >= 1)
                or keyword(self.features[at]) not in ("n", "all")
            ):
                dropped.append(at)
        if dropped:
            self.notes.append(
                f"Left out the totals in {some(self.features[at] for at in dropped)}."
            )
            kept = np.setdiff1d(np.arange(len(self.features)), dropped)
            self.matrix, self.features = self.matrix[:, kept], [self.features[at] for at in kept]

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
