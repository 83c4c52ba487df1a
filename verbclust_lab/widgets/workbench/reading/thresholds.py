"""The two sliders, with the counts and the curve of coverage beside them."""

from __future__ import annotations

from typing import Any

import numpy as np

from verbclust_lab.evaluation.measures import breakdown
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.panel import Panel


class Thresholds(Panel):
    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        return now.current, now.lens

    def paint(self, *inputs: Any) -> dict[str, Any]:
        clustering, lens = inputs
        values = lens._asdict()
        if clustering is None:
            return values
        data = clustering.draws.data
        values |= clustering.counts() | {"total": len(data)}
        if data.gold is not None and values["clusters"]:
            row = breakdown(data.gold, clustering.to_series())
            shares = [number(row[name]) for name in ("one_class", "two_classes", "more_classes")]
            values["breakdown"] = None if None in shares else shares
        return values

    def on_set(self, prob_link: float, prob_single: float) -> None:
        self.analysis.give_way()
        self.analysis.set_thresholds(prob_link, prob_single)
        # The thresholds are the consensus's, so whoever moves one wants to see it.
        if self.now.view != "consensus":
            self.analysis.show("consensus", self.now.lens.n)

    def on_classes(self, n: int | None) -> None:
        """Cut the partition into so many classes, or with None let the data decide."""
        self.analysis.show("partition", n)


class Coverage(Panel):
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        return now.current and now.current.draws, now.prob_single

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        draws, prob_single = inputs
        if draws is None:
            return None
        table = draws.posterior.coverage(np.arange(51) / 50, prob_single)
        return {"shares": (table["verbs"] / len(draws.data)).round(3).tolist()}
