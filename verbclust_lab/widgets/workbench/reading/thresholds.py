"""The two sliders, with the counts and the curve of coverage beside them."""

from typing import Any

import numpy as np

from verbclust_lab.analysis.results.clustering import Clustering, Lens
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.evaluation.measures import breakdown
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.screen import Panel


class Thresholds(Panel):
    def paint(self, current: Clustering | None, lens: Lens) -> dict[str, Any]:
        values = lens._asdict()
        if current is None:
            return values
        data = current.draws.data
        values |= current.counts() | {"total": len(data)}
        values["n"] = lens.n and len(current.draws.partition(lens.n))
        if data.gold is not None and values["clusters"]:
            row = breakdown(data.gold, current.to_series())
            shares = [number(row[name]) for name in ("one_class", "two_classes", "more_classes")]
            values["breakdown"] = None if None in shares else shares
        return values

    def on_set(self, prob_link: float, prob_single: float) -> None:
        self.analysis.give_way()
        self.analysis.set_thresholds(prob_link, prob_single)
        # The thresholds are the consensus's, so whoever moves one wants to see it.
        if self.now.lens.view != "consensus":
            self.analysis.show("consensus", self.now.lens.n)

    def on_classes(self, n: int | None) -> None:
        """Cut the partition into so many classes, or with None let the data decide."""
        self.analysis.show("partition", n)


class Coverage(Panel):
    slow = True

    @property
    def prob_single(self) -> float:
        return self.now.lens.prob_single

    def paint(self, draws: Draws | None, prob_single: float) -> dict[str, Any] | None:
        if draws is None:
            return None
        table = draws.posterior.coverage(np.arange(51) / 50, prob_single)
        return {"shares": (table["verbs"] / len(draws.data)).round(3).tolist()}
