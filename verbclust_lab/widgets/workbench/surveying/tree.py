"""The tree of classes, down to the clusters that the cards show."""

from pathlib import Path
from typing import Any

from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.dpmm.summaries.branches import branches
from verbclust_lab.widgets.workbench.screen import Panel


class Tree(Panel):
    script = Path(__file__).with_name("tree.js")
    slow = True

    def paint(self, current: Clustering | None) -> list[dict[str, Any]] | None:
        if current is None:
            return None
        posterior, labels = current.draws.posterior, current.labels()
        clusters = current.to_series().astype("Int64").reindex(posterior.verbs)
        return [
            branch._asdict()
            | {"label": labels.get(branch.cluster), "verbs": current.members.get(branch.cluster)}
            for branch in branches(posterior.tree(), clusters)
        ]
