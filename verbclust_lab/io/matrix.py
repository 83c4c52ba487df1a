"""Verbs by features as a reader found them, before repeats and totals are dealt with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.derived import SAMPLE_ROWS, examine
from verbclust_lab.io.headings import TALLY, TOTAL
from verbclust_lab.io.sources import Ambiguous
from verbclust_lab.io.table import keyword, look_alikes, plural, some


def names_a_total(name: str) -> bool:
    return bool(TOTAL.fullmatch(keyword(name)))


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
        """The numbers decide, since "total", "sum" and "mean" are verbs too."""
        lower_case = sum(verb.islower() for verb in self.verbs) >= len(self.verbs) / 2
        named = [verb for verb in self.verbs if names_a_total(verb)]
        means = [v for v in self.verbs if v.lower() in ("average", "mean") and not v.islower()]
        ends = [self.verbs[-1], self.verbs[0]] * (len(self.verbs) > 3 and len(self.features) > 1)
        for verb in dict.fromkeys([*means, *reversed(named), *ends]):
            if len(self.verbs) == 1:
                return
            # A row of means is a mean of the verbs, and not of their total.
            rest = [v != verb and not (verb in means and v in named) for v in self.verbs]
            own, others = self.matrix[[self.verbs.index(verb)]].toarray()[0], rest @ self.matrix
            styled = not verb.isalpha() or (lower_case and not verb.islower())
            if verb in means:
                fits = sum(rest) > 1 and np.allclose(own, others / sum(rest), 0.01, 0.005)
            elif verb in named:
                fits = np.allclose(own, others, 0.005) and (styled or sum(rest) > 1)
            else:
                fits = np.allclose(own, others) and int((own > 9).sum()) > 1
            if fits:
                kind = "mean" if verb in means else "sum"
                self.notes.append(f"Left out {verb!r}, the {kind} of the other rows.")
                self._drop_verbs([verb])
            elif verb in named and (styled or (sum(rest) > 4 and np.all(own >= others))):
                raise ValueError(
                    f"{self.name}: {verb!r} looks like a row of totals, but is not the sum of the "
                    "other rows. Remove it; if it is a verb, spell it as the others are spelled."
                )

    def _drop_verbs(self, verbs: list[str]) -> None:
        dropped = set(verbs)
        kept = [at for at, verb in enumerate(self.verbs) if verb not in dropped]
        self.matrix, self.verbs = self.matrix[kept], [self.verbs[at] for at in kept]


def _numbered(names: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    codes: dict[str, int] = {}
    numbers = np.array([codes.setdefault(name, len(codes)) for name in names], dtype=np.int64)
    return numbers, [str(name) for name in codes]
