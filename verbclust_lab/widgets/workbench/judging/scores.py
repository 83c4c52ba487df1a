"""The scores against the gold classes."""

from pathlib import Path
from typing import Any

import numpy as np

from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.screen import Panel


class Scores(Panel):
    script = Path(__file__).with_name("scores.js")
    slow = True

    def paint(self, settled: Clustering | None, before: Clustering | None) -> dict[str, Any] | None:
        if settled is None:
            return None
        earlier = before.reread(settled.lens, like=settled).scores() if before else {}
        scores, means = settled.scores(), settled.draws.mean_scores()
        return {
            "scores": [
                [name, *(number(of.get(name, np.nan)) for of in (scores, earlier, means))]
                for name in scores.index.drop("verbs")
            ],
            "view": settled.lens.view,
            "scored": int(scores["verbs"]),
            "gold": len(settled.draws.data.classes),
        }
