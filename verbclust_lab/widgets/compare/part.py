"""The tab that compares corpora: its half in the kernel."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from verbclust_lab.bundled.tables import load_uses
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.files.spreadsheet import csv_bytes
from verbclust_lab.questions.compare import Comparison
from verbclust_lab.uses.table import Uses
from verbclust_lab.widgets.base.part import Part, number
from verbclust_lab.widgets.base.work import Work
from verbclust_lab.widgets.corpus.part import READING, Corpus

_BUNDLED = ("novels", "legal", "commercial", "italian", "french")
_MOST_VALUES = 200
_MOST_VERBS = 300


class _SecondCorpus(Corpus):
    """Reads a corpus as the corpus form does, but for a comparison and not for the page."""

    def __init__(self, compare: Compare) -> None:
        super().__init__()
        self._compare = compare

    def _start(self, read: Callable[[Work], tuple[Uses, str]], options: dict[str, Any]) -> None:
        def alone(work: Work) -> Uses:
            with READING:
                return read(work)[0]

        self._compare.against(alone)


class Compare(Part):
    """Hosts name it "compare"."""

    script = Path(__file__).with_name("compare.js")
    slow = True

    def __init__(self) -> None:
        self._second = _SecondCorpus(self)
        self._work: Work | None = None
        # The page's corpus when the comparison was made, the names of its sides, and the result.
        self.latest: tuple[Uses, tuple[str, str], Comparison] | None = None

    def paint(self, uses: Uses | None, latest: Any) -> dict[str, Any]:
        if uses is None:
            return {"missing": True}
        fields = {
            field: [[value, int(count)] for value, count in counts.sort_index().items()]
            for field, column in sorted(uses.documents.items(), key=_usefulness)
            # A field such as a title, with a value for each document, makes no groups.
            if 1 < len(counts := column.value_counts()) <= _MOST_VALUES and counts.max() > 1
        }
        current = latest is not None and _same_uses(latest[0], uses)
        return {
            "fields": fields,
            "others": [*_BUNDLED, *self._second.on_earlier()],
            "result": _result(*latest[1:]) if current else None,
        }

    def on_values(self, field: str, first: list[str], second: list[str]) -> None:
        """Compare the documents that have some values with those that have others, or the rest."""
        uses = self.page.uses
        if not first:
            raise ValueError(f"Choose at least one value of {field} for A.")
        if both := sorted({*first} & {*second}):
            raise ValueError(f"{both[0]} cannot be on both sides.")
        rest = [value for value in uses.documents[field].dropna().unique() if value not in first]
        if not rest:
            raise ValueError("No document is left for B.")
        names = (", ".join(first), ", ".join(second) or "the rest")
        a, b = (uses.select(metadata={field: values}) for values in (first, second or rest))
        self._run(lambda _: (names, a, b))

    def on_corpus(self, typed: str) -> None:
        if typed.strip() in _BUNDLED:
            self.against(lambda _: load_uses(typed.strip()))
        else:
            self._second.on_folder(typed, {})

    def on_upload(self, files: list[File]) -> None:
        self._second.on_upload(files, {})

    def against(self, read: Callable[[Work], Uses]) -> None:
        own = self.page.uses

        def sides(work: Work) -> tuple[tuple[str, str], Uses, Uses]:
            other = read(work)
            return (own.name, other.name), own, other

        self._run(sides)

    def _run(self, sides: Callable[[Work], tuple[tuple[str, str], Uses, Uses]]) -> None:
        own = self.page.uses
        if self._work is not None:
            self.page.cancel(id(self._work))

        def task(work: Work) -> None:
            names, a, b = sides(work)
            work.progress(None, "Comparing…")
            found = Comparison(
                a,
                b,
                progress=lambda done: work.progress(None, f"Shuffled the documents {done:,} times"),
            )
            work.progress()
            self.latest = own, names, found

        self._work = self.page.work("Comparing…", task)

    def on_lines(self, side: int, verb: str, feature: str | None, title: str) -> None:
        self.lines(self._comparison().uses(side, verb, feature), title)

    def on_export(self) -> File:
        table = self._comparison().table.reset_index()
        for column in ("more_in_a", "more_in_b", "gained", "lost"):
            table[column] = table[column].map(", ".join)
        return File("comparison.csv", csv_bytes(table))

    def _comparison(self) -> Comparison:
        if self.latest is None:
            raise ValueError("Nothing has been compared yet.")
        return self.latest[2]


def _same_uses(first: Uses, second: Uses) -> bool:
    """Senses and vectors play no part in a comparison, so it outlives a change of rows."""
    alike = first.same_corpus(second) and first.framing == second.framing
    return alike and np.array_equal(first.ids, second.ids)


def _usefulness(field: tuple[Any, Any]) -> tuple[bool, bool]:
    """The form opens on the first field: a genre if there is one, and the file only if need be."""
    return str(field[0]).casefold() != "genre", field[0] == "file"


def _result(names: tuple[str, str], found: Comparison) -> dict[str, Any]:
    tested = found.table[found.table["note"] == ""]
    rows = []
    for row in tested.head(_MOST_VERBS).itertuples():
        counts = found.differences(row.Index) if row.changed else None
        more = [
            [[name, *counts.loc[name, ["a", "b"]].astype(int).tolist()] for name in features]
            for features in (row.more_in_a, row.more_in_b)
            if counts is not None
        ]
        rows.append(
            {
                "verb": row.Index,
                "changed": bool(row.changed),
                "q": number(row.q_value),
                "uses": [int(row.uses_a), int(row.uses_b)],
                "more": more,
                "gained": row.gained,
                "lost": row.lost,
            }
        )
    return {
        "names": list(names),
        "documents": list(found.documents),
        "cautions": found.cautions,
        "changed": int(tested["changed"].sum()),
        "tested": len(tested),
        "untested": len(found.table) - len(tested),
        "rows": rows,
    }
