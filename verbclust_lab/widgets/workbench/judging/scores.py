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
        return now.settled and now.settled.draws, now.before and now.before.draws

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        draws, before = inputs
        if draws is None:
            return None
        earlier = {} if before is None else before.scores()
        return {
            "scores": [
                [name, number(value), number(earlier.get(name, np.nan))]
                for name, value in draws.scores().items()
            ],
            "scored": len(draws.data.classes),
        }
