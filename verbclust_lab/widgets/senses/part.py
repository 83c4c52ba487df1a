"""One verb's senses: their shares, typical arguments and lines, and the user's corrections."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.uses.succession import verbs_of
from verbclust_lab.uses.table import Uses
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.base.work import Work

_FIRST_LINES, _MORE_LINES, _FILLERS, _REACH = 4, 20, 5, 90


class Senses(Part):
    """The workbench names it "senses"."""

    script = Path(__file__).with_name("senses.js")
    slow = True
    quiet = ("close", "more")
    verb = ""
    # Each sense, once for each time that more of its lines were asked for.
    more: tuple[str, ...] = ()

    def paint(self, verb: str, more: tuple[str, ...], edits: Any, base: Any) -> Any:
        if not verb:
            return None
        uses = self.page.analysis.find_senses()
        if verb not in uses.column("verb").cat.categories:
            return None
        own = uses.select(verb)
        senses = [
            _described(own.select(sense=name), name, more.count(name))
            for name in own.column("sense").unique()
        ]
        senses.sort(key=lambda sense: (-sense["uses"], sense["label"]))
        encoded = bool(own.column("encoded").any())
        about = {"encoded": encoded, "labelled": int(own.column("labelled").sum())}
        return {"verb": verb, "senses": senses, "sample": uses.is_sample} | about

    def on_open(self) -> None:
        """Show the senses of the inspected verb, or of the verb whose sense is inspected."""
        row = self.page.parts["inspector"].verb

        def find(work: Work) -> None:
            verb = verbs_of(self.page.analysis.find_senses()).get(row, row)
            work.progress()
            self.verb, self.more = verb, ()
            self.page.emit("senses", verb)

        self.page.work("Finding senses…", find)

    def on_close(self) -> None:
        self.verb = ""

    def on_more(self, sense: str) -> None:
        self.more += (sense,)

    def on_lines(self, sense: str, feature: str | None = None) -> None:
        uses = self.page.analysis.find_senses().select(sense=sense)
        if feature is not None:
            uses = uses.select(feature=feature).clauses()
        self.lines(uses, sense if feature is None else f"{sense}: {feature.rpartition('=')[2]}")

    def on_teach(self) -> None:
        uses = self.page.analysis.find_senses().select(self.verb)
        title = f"Teach the senses of {self.verb}"
        self.page.parts["concordance"].open(uses, title, teaching=True)

    def on_correct(self, *correction: str | int) -> None:
        correct = self.page.analysis.correct_sense
        self.page.work("Correcting…", lambda _: correct(correction), cancellable=False)


def _described(uses: Uses, label: str, pages: int) -> dict[str, Any]:
    # The lines that the user has moved here come first, so that they are seen to arrive.
    order = np.lexsort((uses.column("lot"), ~uses.column("labelled")))
    shown = uses.lines(uses.ids[order[: _FIRST_LINES + pages * _MORE_LINES]])
    arguments = uses.arguments.query("head != '' and not adjunct").drop_duplicates(["use", "slot"])
    heads = {slot: arguments["head"][arguments["slot"] == slot] for slot in ("subj", "obj")}
    return {
        "label": label,
        "uses": len(uses),
        "frames": _commonest(uses.column("frame"), 3),
        "arguments": [[slot, _commonest(own, _FILLERS)] for slot, own in heads.items() if len(own)],
        "lines": [
            [line.use, line.left[-_REACH:], line.verb, line.right[:_REACH], line.rtl]
            for line in shown
        ],
    }


def _commonest(column: pd.Series, most: int) -> list[list[Any]]:
    counts = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return [[name, int(count)] for name, count in counts.head(most).items() if count]
