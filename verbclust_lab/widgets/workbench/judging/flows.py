"""The present clusters beside the previous result, or beside the gold classes."""

from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab import charts
from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.analysis.results.previous import Previous, Result
from verbclust_lab.charts.images import chart_bytes
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.evaluation.flows import Flows
from verbclust_lab.io.files.sources import File
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.screen import Panel

PREVIOUS, GOLD = "previous result", "gold classes"
SCORES = {"verbs": "verbs scored", "ami": "AMI", "v_measure": "V-measure", "f": "F"}


class SideBySide(Panel):
    script = Path(__file__).with_name("flows.js")
    slow = True
    wanted = PREVIOUS

    def paint(
        self, settled: Clustering | None, settings: Settings, previous: Previous | None, wanted: str
    ) -> dict[str, Any] | None:
        if settled is None:
            return None
        present, others, chosen = _sides(settled, settings, previous, wanted)
        values: dict[str, Any] = {"others": list(others), "chosen": chosen}
        if not chosen:
            return values
        other = others[chosen]
        values["differences"] = other.differences(present)
        values["scores"] = [
            ["verbs placed", len(other.clusters), len(present.clusters)],
            ["classes", other.clusters.nunique(), present.clusters.nunique()],
            *(
                [label, *(number(side.scores.get(name, float("nan"))) for side in (other, present))]
                for name, label in SCORES.items()
                if "ami" in other.scores or "ami" in present.scores
            ),
        ]
        if other.clusters.index.intersection(present.clusters.index).empty:
            return values
        flows = Flows.between(other.clusters, present.clusters)
        unit = min(2.0, 1200 / sum(len(band.verbs) for band in flows.bands))
        nodes, ends = flows.stacked(unit, least=12, gap=2)
        bands = [b._asdict() | {"ends": at} for b, at in zip(flows.bands, ends, strict=True)]
        return values | {"unit": unit, "nodes": nodes, "bands": bands}

    def on_choose(self, other: str) -> None:
        self.wanted = other

    def on_download(self, suffix: str) -> None:
        inputs = self.inputs()
        if inputs[0] is None:
            raise ValueError("Wait for the draws, or press Pause.")

        def draw(_: Any) -> File:
            present, others, chosen = _sides(*inputs)
            chart = charts.flows(others[chosen].clusters, present.clusters, titles=(chosen, "now"))
            return File(f"flows{suffix}", chart_bytes(chart, suffix))

        self.page.work(f"Preparing flows{suffix}…", draw)


def _sides(
    clustering: Clustering, settings: Settings, previous: Previous | None, wanted: str
) -> tuple[Result, dict[str, Result], str]:
    """Return the present result, all that it can be set beside, and which of those it is."""
    others, data = {}, clustering.draws.data
    if previous is not None:
        others[PREVIOUS] = previous()[clustering.lens.view]
    if data.gold is not None:
        others[GOLD] = Result({}, data.gold.dropna(), pd.Series(dtype=float))
    chosen = wanted if wanted in others else next(iter(others), "")
    return Result.of(clustering, settings), others, chosen
