"""The constructions tab: its half in the kernel."""

from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from verbclust_lab.analysis.edits.spellings import Spellings, containing
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.files.spreadsheet import csv_bytes
from verbclust_lab.uses.table import Uses
from verbclust_lab.widgets.base.part import Part, number
from verbclust_lab.wording import some

_MOST_ROWS, _MOST_FEATURES = 100, 30
_WHOLE_WORD = 20
_SLOTS = {"subject": "subj", "object": "obj", "indirect": "iobj"}
# The keywords of ``Uses.select`` that make one side.
Side = dict[str, Any]


class Question(NamedTuple):
    """Two constructions, or two groups of verbs. An empty second side is all the other uses."""

    of_groups: bool
    first: Side
    second: Side

    def ranked(self, uses: Uses, by: str) -> pd.DataFrame:
        if self.of_groups:
            return uses.contrast(self.first["verb"], self.second.get("verb"))
        return uses.association(against=self.second or None, by=by, **self.first)

    def sides(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        """Give the ids of the uses that each side counts."""
        first = uses.select(**self.first).clauses().ids
        second = uses.select(**self.second).clauses().ids
        return np.setdiff1d(first, second) if self.second else first, np.setdiff1d(second, first)

    def names(self) -> list[str]:
        return [_described(self.first), _described(self.second) or "all other uses"]


class Constructions(Part):
    """Hosts name it "constructions"."""

    script = Path(__file__).with_name("constructions.js")
    slow = True
    quiet = ("features", "count")
    question: Question | None = None
    typed = ""
    side = 0

    def __init__(self) -> None:
        self._counts = lru_cache(maxsize=1)(Uses.feature_counts)

    def paint(
        self, uses: Uses | None, by: str, question: Question | None, typed: str, side: int
    ) -> dict[str, Any]:
        if uses is None or question is None:
            return {"missing": uses is None}
        shown: dict[str, Any] = {"question": question._asdict(), "names": question.names()}
        shown |= {"side": side, "typed": typed}
        try:
            ranked = question.ranked(uses, by)
        except ValueError as error:
            # The question was put to other frames, or to another corpus.
            return shown | {"fault": str(error)}
        found = ranked[ranked["attracted"] != bool(side)].iloc[:: -1 if side else 1]
        found = ranked.loc[containing(typed, ranked.index)] if typed.strip() else found
        return shown | {
            "sizes": [ranked.attrs["first"], ranked.attrs["second"]],
            "sample": uses.is_sample,
            "more": max(len(found) - _MOST_ROWS, 0),
            "rows": [_row(row) for row in found.head(_MOST_ROWS).itertuples()],
        }

    def on_features(self, typed: str) -> list[tuple[str, int]]:
        """List the commonest features whose names hold all the typed words."""
        counts = self._counts(self._uses())
        for word in typed.casefold().split():
            names = counts.index.str.casefold()
            counts = counts[names.str.contains(_SLOTS.get(word, word), regex=False)]
        # "np" should bring the frame NP before the commoner parts and frames that hold it.
        endings = counts.index.str.casefold().str.replace(r"^(form:|.*=)", "", regex=True)
        whole = endings == (typed.casefold().split() or [""])[-1]
        merit = counts.to_numpy() * np.where(whole, _WHOLE_WORD, 1)
        ordered = counts.iloc[np.argsort(-merit, kind="stable")[:_MOST_FEATURES]]
        return [(name, int(count)) for name, count in ordered.items()]

    def on_count(self, sides: list[Side]) -> list[int]:
        return [len(self._uses().select(**_checked(side)).clauses()) for side in sides]

    def on_construction(self, first: Side, second: Side) -> None:
        if not _checked(first):
            raise ValueError("Require or exclude at least one feature in A.")
        self._ask(Question(False, _checked(first), _checked(second)))

    def on_groups(self, first: str, second: str) -> None:
        uses = self._uses()
        spellings = Spellings({*uses.column("verb").unique(), *uses.column("sense").unique()})
        sides = [
            {"verb": verbs} if verbs else {} for verbs in map(spellings.verbs, (first, second))
        ]
        if not sides[0]:
            raise ValueError("Type at least one verb in A.")
        self._ask(Question(True, *sides))

    def on_show(self, side: int, typed: str) -> None:
        self.side, self.typed = side, typed

    def on_lines(self, name: str, side: int | None) -> None:
        """Open a row's lines on one side, or on both."""
        uses, question = self._uses(), self._asked()
        ids, names = question.sides(uses), question.names()
        row: Side = {"frame" if question.of_groups else self.by: name}
        own = uses.select(**row)
        chosen = np.intersect1d(own.ids, np.concatenate(ids) if side is None else ids[side])
        about = "both sides" if side is None else names[side]
        self.lines(uses.select(use=chosen), f"{name}: {about}")

    def on_export(self) -> File:
        ranked = self._asked().ranked(self._uses(), self.by)
        return File("constructions.csv", csv_bytes(ranked.reset_index()))

    def _ask(self, question: Question) -> None:
        question.ranked(self._uses(), self.by)
        self.question, self.typed, self.side = question, "", 0

    def _asked(self) -> Question:
        if self.question is None:
            raise ValueError("Build a construction first.")
        return self.question

    def _uses(self) -> Uses:
        if self.page.uses is None:
            raise ValueError("These counts came without their sentences. Read a corpus first.")
        return self.page.uses

    @property
    def by(self) -> str:
        """Rank what the workbench's rows are."""
        return self.page.analysis.source.by if self.page.analysis else "verb"


def _checked(side: Side) -> Side:
    return {key: list(side[key]) for key in ("having", "without") if side.get(key)}


def _described(side: Side) -> str:
    if "verb" in side:
        return some(side["verb"], 4).replace("'", "")
    return ", ".join([*side.get("having", ()), *(f"no {name}" for name in side.get("without", ()))])


def _row(row: Any) -> dict[str, Any]:
    return {
        "name": row.Index,
        "uses": [int(row.first), int(row.second)],
        "expected": number(row.expected),
        "strength": number(row.log_likelihood),
        "odds": [number(value) for value in (row.low, row.log_odds, row.high)],
        "side": int(not row.attracted),
        "documents": [int(row.first_documents), int(row.second_documents)],
        "top": [number(row.first_top_share), number(row.second_top_share)],
    }
