"""The tabs under the cards: traces, link matrix and scores."""

from __future__ import annotations

from typing import Any

import numpy as np

from verbclust_lab.analysis.results.wording import r_hat
from verbclust_lab.charts import mixture
from verbclust_lab.widgets.part import number
from verbclust_lab.widgets.themed import columns
from verbclust_lab.widgets.workbench.panel import Panel

MATRIX_PAGE = 250
TRACE_POINTS = 500


class TraceLayout(Panel):
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        return ()

    def paint(self, *inputs: Any) -> dict[str, Any]:
        return mixture.trace_template().to_dict(validate=False)


class Traces(Panel):
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        return (self.now.trace,)

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        (trace,) = inputs
        if trace is None or trace.table.empty:
            return None
        tables = mixture.trace_tables(trace.table, trace.phases, TRACE_POINTS)
        return {name: columns(table) for name, table in tables.items()}


class Convergence(Panel):
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        settled = self.now.settled
        return (settled and settled.draws,)

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        (draws,) = inputs
        if draws is None or draws.posterior.provisional:
            return None
        found = draws.posterior.diagnostics()
        rows = found.table.loc[list(mixture.QUANTITIES)].to_numpy()[:, :2]
        return {
            "quantities": [[r_hat(spread), number(size)] for spread, size in rows],
            "agreement": number(found.agreement),
            "converged": bool(found.converged),
            "sentence": found.sentence,
        }


class Matrix(Panel):
    slow = True

    def __init__(self) -> None:
        self.leaf = 0

    def inputs(self) -> tuple[Any, ...]:
        return self.now.current, self.leaf

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        clustering, leaf = inputs
        if clustering is None:
            return None
        posterior, numbers = clustering.draws.posterior, clustering.numbers()
        order = mixture.matrix_order(posterior, clustering.to_series())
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
        order = mixture.matrix_order(clustering.draws.posterior, clustering.to_series())
        self.leaf = order.index(verb) // MATRIX_PAGE
        return {"verb": verb}


class Scores(Panel):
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
