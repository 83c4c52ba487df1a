"""One verb's senses: their shares, typical arguments and lines, and the user's corrections."""

from __future__ import annotations

from typing import Any

import numpy as np

from verbclust_lab.uses.lines import lines
from verbclust_lab.uses.senses.corrections import verbs_of
from verbclust_lab.uses.senses.cues import ranked, read_cues
from verbclust_lab.uses.table import Uses
from verbclust_lab.widgets.part import Part, Work

_FIRST_LINES, _MORE_LINES, _FILLERS, _REACH = 4, 20, 5, 90


class Senses(Part):
    """The workbench names it "senses"."""

    assets = ("senses/senses.js", "senses/senses.css")
    slow = True
    quiet = ("close", "more")
    page: Any

    def __init__(self) -> None:
        self._verb = ""
        self._more: tuple[str, ...] = ()

    def inputs(self) -> tuple[Any, ...]:
        edits = self.page.analysis._now().edits.senses if self._verb else ()
        return self._verb, edits, self._more, self.page.analysis._now().base

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        verb, corrections, more, _ = inputs
        if not verb:
            return None
        uses = self.page.analysis.find_senses()
        if verb not in uses._store.uses["verb"].cat.categories:
            return None
        own = uses.select(verb)
        labels = own._labels("sense")[own._rows]
        moved = [use - 1 for action, use, *_ in corrections if action == "move"]
        senses = [
            _described(own, name, own._rows[labels == name], moved, more.count(name))
            for name in labels.unique()
        ]
        senses.sort(key=lambda sense: (-sense["uses"], sense["label"]))
        vectors = uses._vectors
        encoded = vectors is not None and bool(np.isin(own._rows, vectors.rows).any())
        return {"verb": verb, "senses": senses, "encoded": encoded, "sample": uses.is_sample}

    def on_open(self) -> None:
        """Show the senses of the inspected verb, or of the verb whose sense is inspected."""
        row = self.page.inspected

        def find(work: Work) -> None:
            verb = verbs_of(self.page.analysis.find_senses()).get(row, row)
            work.progress()
            self._verb, self._more = verb, ()
            self.page.emit("senses", verb)

        self.page.work("Finding senses…", find)

    def on_close(self) -> None:
        self._verb = ""

    def on_more(self, sense: str) -> None:
        self._more += (sense,)

    def on_lines(self, sense: str, feature: str | None = None) -> None:
        uses = self.page.analysis.find_senses().select(sense=sense)
        if feature is not None:
            uses = uses._take(uses._rows[uses._store.having([feature])[uses._rows]])
        self.lines(uses, sense if feature is None else f"{sense}: {feature.rpartition('=')[2]}")

    def on_correct(self, *correction: str | int) -> None:
        correct = self.page.analysis.correct_sense
        self.page.work("Correcting…", lambda _: correct(correction), cancellable=False)


def _described(
    uses: Uses, label: str, rows: np.ndarray, moved: list[int], pages: int
) -> dict[str, Any]:
    cues = read_cues(uses._store, rows)
    # The lines that the user has moved here come first, so that they are seen to arrive.
    order = np.lexsort((uses._store.uses["lot"].to_numpy()[rows], ~np.isin(rows, moved)))
    shown = lines(uses, rows[order[: _FIRST_LINES + pages * _MORE_LINES]])
    slots = {"subj": cues.subject, "obj": cues.object}
    frames = uses._store.uses["frame"].take(rows).value_counts().head(3)
    return {
        "label": label,
        "uses": len(rows),
        "frames": [[frame, int(count)] for frame, count in frames.items() if count],
        "arguments": [
            [slot, fillers]
            for slot, column in slots.items()
            if (fillers := ranked(cues, column)[:_FILLERS])
        ],
        "lines": [
            [line.use, line.left[-_REACH:], line.verb, line.right[:_REACH], line.rtl]
            for line in shown
        ],
    }
