"""The link probabilities, a page of verbs at a time."""

from pathlib import Path
from typing import Any

import numpy as np

from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.charts.live import matrix_order
from verbclust_lab.widgets.workbench.screen import Panel

MATRIX_PAGE = 250


class Matrix(Panel):
    script = Path(__file__).with_name("matrix.js")
    slow = True
    leaf = 0

    def paint(self, current: Clustering | None, leaf: int) -> dict[str, Any] | None:
        if current is None:
            return None
        posterior, numbers = current.draws.posterior, current.numbers()
        order = matrix_order(posterior, current.to_series())
        pages = [order[start : start + MATRIX_PAGE] for start in range(0, len(order), MATRIX_PAGE)]
        leaf = min(leaf, len(pages) - 1)
        shares = posterior.link_probabilities(pages[leaf]).to_numpy()
        return {
            "verbs": pages[leaf],
            "clusters": [numbers.get(verb) for verb in pages[leaf]],
            "percent": np.rint(100 * shares).astype(np.uint8).tobytes(),
            "pages": [f"{verbs[0]} … {verbs[-1]}" for verbs in pages],
            "page": leaf,
        }

    def on_page(self, leaf: int) -> None:
        self.leaf = leaf

    def on_find(self, typed: str) -> dict[str, str]:
        now = self.now
        verb, clustering = now.verb(typed), now.clustering
        order = matrix_order(clustering.draws.posterior, clustering.to_series())
        self.leaf = order.index(verb) // MATRIX_PAGE
        return {"verb": verb}
