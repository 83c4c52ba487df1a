"""Verbs by features as a reader found them, with repeats added up and totals taken out."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.counts.totals import SAMPLE_ROWS, SUM, examine
from verbclust_lab.io.files.sources import Ambiguous
from verbclust_lab.io.tables.headings import TALLY, TOTAL, says
from verbclust_lab.io.tables.table import Table, look_alikes
from verbclust_lab.wording import plural, some


class Matrix:
    """Rows or columns of one name add up, so a long table's numbers may lie on a diagonal."""

    def __init__(self, table: Table, verbs: list[str], frames: list[str], numbers: Any) -> None:
        self.table, cells = table, sparse.coo_array(numbers)
        rows, self.verbs = pd.Index([*map(str, verbs)], dtype=object).factorize()
        columns, self.features = pd.Index([*map(str, frames)], dtype=object).factorize()
        places = rows[cells.row], columns[cells.col]
        self.sums = sparse.csr_array((cells.data, places), (len(self.verbs), len(self.features)))

    def counts(self, drop_empty: bool | None) -> dict[str, Any]:
        """Return the arguments of VerbData, without totals or, if allowed, verbs with no count."""
        self.drop_total_rows()
        name, notes = self.table.name, self.table.notes
        empty = self.verbs[self.sums.sum(axis=1) == 0]
        if len(empty) == len(self.verbs):
            raise ValueError(f"Every count in {name} is zero or empty ({some(empty)}).")
        if len(empty) and not drop_empty:
            cause = f"{name}: every count is zero or empty for {some(empty)}. A verb needs a count"
            advice = "to be clustered, so fill the row in or have it left out."
            raise Ambiguous(f"{cause} {advice}", "drop_empty", [True])
        if len(empty):
            self._drop(empty, f"{plural(len(empty), 'verb')} with no count: {some(empty)}")
        if "%" in self.verbs:
            raise ValueError(f"{name} has rows of percentages, headed '%'. Keep only the counts.")
        notes += look_alikes("verbs", self.verbs) + look_alikes("features", self.features)
        return {"counts": self.sums, "verbs": self.verbs, "features": self.features}

    def drop_total_frames(self) -> None:
        """Take out totals among frames that are rows of the file, and so have no role."""
        named = [says(name, TOTAL, TALLY) for name in self.features]
        if any(named) or len(named) <= SAMPLE_ROWS:
            sure, _ = examine([*self.features], self.sums[:SAMPLE_ROWS].toarray())
            if totals := [self.features[at] for at in sure if named[at] or sure[at] == SUM]:
                self.table.notes.append(f"Left out the totals in {some(totals)}.")
                kept = ~self.features.isin(totals)
                self.sums, self.features = self.sums[:, kept], self.features[kept]

    def drop_total_rows(self) -> None:
        """The numbers decide, since "total", "sum" and "mean" are verbs too."""
        lower_case = sum(verb.islower() for verb in self.verbs) >= len(self.verbs) / 2
        named = [verb for verb in self.verbs if says(verb, TOTAL)]
        means = [v for v in self.verbs if v.lower() in ("average", "mean") and not v.islower()]
        ends = (
            self.verbs[[-1, -2, -3, 0]] if min(len(self.verbs) - 2, len(self.features)) > 1 else []
        )
        # Means and shares below a table of whole counts are no part of its sum, and come last.
        broken = [v for v in ends[:2] if np.any((self.verbs == v) @ self.sums % 1)]
        whole = self.sums[~self.verbs.isin(broken)].data
        broken = [] if np.any(whole % 1) else broken
        ends = [verb for verb in ends if verb not in broken]
        styled = [v for v in named if not v.isalpha() or (lower_case and not v.islower())]
        for verb in dict.fromkeys([*means, *ends[:1], *reversed(named), *ends, *broken]):
            rest = ~self.verbs.isin([verb, *(named if verb in means else styled)])
            rest &= verb in named and verb not in ends or ~self.verbs.isin(broken)
            own, others, size = (self.verbs == verb) @ self.sums, rest @ self.sums, rest.sum()
            kind, fits = "sum", np.allclose(own, others) and (own > 9).sum() > 1
            if verb in means:
                kind, fits = "mean", size > 1 and np.allclose(own, others / size, 0.01, 0.005)
            elif verb in named:
                fits = np.allclose(own, others, 0.005) and (verb in styled or size > 1)
            elif verb in broken and others.sum() > 0:
                shown = {"shares": 100 * others / others.sum(), "mean": others / size}
                kind = min(shown, key=lambda kind: abs(own - shown[kind]).max())
                fits = np.allclose(own, shown[kind], 0, 0.051)
            elif not own @ others:  # a long table's last line, with a word of its own for a frame
                fits = np.count_nonzero(own) == 1 and own.sum() == others.sum() > 30
            if fits and size:
                self._drop([verb], f"{verb!r}, the {kind} of the other rows")
            elif size and (verb in styled or (verb in named and size > 4 and all(own >= others))):
                raise ValueError(
                    f"{self.table.name}: {verb!r} looks like a row of totals, but is not the sum "
                    "of the others. Remove it; if it is a verb, spell it as the others are spelled."
                )

    def _drop(self, verbs: Any, what: str) -> None:
        self.table.notes.append(f"Left out {what}.")
        kept = ~self.verbs.isin(verbs)
        self.sums, self.verbs = self.sums[kept], self.verbs[kept]
