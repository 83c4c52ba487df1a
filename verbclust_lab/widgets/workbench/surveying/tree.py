"""The tree of classes, down to the clusters that the cards show."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from verbclust_lab.dpmm.summaries.branches import branches
from verbclust_lab.widgets.workbench.panel import Panel


class Tree(Panel):
    script = Path(__file__).with_name("tree.js")
    slow = True

    def paint(self, *inputs: Any) -> list[dict[str, Any]] | None:
        (clustering,) = inputs
        if clustering is None:
            return None
        posterior, labels = clustering.draws.posterior, clustering.labels()
        clusters = clustering.to_series().astype("Int64").reindex(posterior.verbs)
        return [
            branch._asdict()
            | {"label": labels.get(branch.cluster), "verbs": clustering.members.get(branch.cluster)}
            for branch in branches(posterior.tree(), clusters)
        ]
