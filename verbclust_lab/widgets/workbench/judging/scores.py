"""The scores against the gold classes."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.panel import Panel


class Scores(Panel):
    script = Path(__file__).with_name("scores.js")
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        return now.settled, now.before

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        shown, before = inputs
        if shown is None:
            return None
        earlier = {}
        if before is not None:
            earlier = before.reread(shown.lens, before.classes.values(), like=shown).scores()
        scores, means = shown.scores(), shown.draws.mean_scores()
        return {
            "scores": [
                [name, *(number(of.get(name, np.nan)) for of in (scores, earlier, means))]
                for name in scores.index.drop("verbs")
            ],
            "view": shown.lens.view,
            "scored": int(scores["verbs"]),
            "gold": len(shown.draws.data.classes),
        }
