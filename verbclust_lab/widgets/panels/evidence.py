"""The tabs under the cards: traces, link matrix, verb inspector and scores."""

from __future__ import annotations

from typing import Any

import numpy as np

from verbclust_lab.analysis.inspection import Inspection
from verbclust_lab.analysis.state import Analysis
from verbclust_lab.charts import mixture
from verbclust_lab.widgets.panels.panel import Panel, number
from verbclust_lab.widgets.themed import columns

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
        return (self.analysis._runner.trace,)

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        (trace,) = inputs
        if trace is None or trace.table.empty:
            return None
        tables = mixture.trace_tables(trace.table, trace.phases, TRACE_POINTS)
        return {name: columns(table) for name, table in tables.items()}


class Convergence(Panel):
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        settled = self.settled
        return (settled and settled.draws,)

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        (draws,) = inputs
        if draws is None or draws.posterior.provisional:
            return None
        found = draws.posterior.diagnostics()
        return {
            "quantities": [list(map(number, found.table.loc[name])) for name in mixture.QUANTITIES],
            "agreement": number(found.agreement),
            "converged": bool(found.converged),
            "sentence": found.sentence,
        }


class Matrix(Panel):
    slow = True

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self._page = 0

    def inputs(self) -> tuple[Any, ...]:
        return self.current, self._page

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        clustering, page = inputs
        if clustering is None:
            return None
        posterior, numbers = clustering.draws.posterior, clustering.numbers()
        order = mixture.matrix_order(posterior, clustering.to_series())
        pages = [order[start : start + MATRIX_PAGE] for start in range(0, len(order), MATRIX_PAGE)]
        page = min(page, len(pages) - 1)
        shares = posterior.link_probabilities(pages[page]).to_numpy()
        return {
            "verbs": pages[page],
            "clusters": [numbers.get(verb) for verb in pages[page]],
            "percent": np.rint(100 * shares).astype(np.uint8).tobytes(),
            "pages": [f"{verbs[0]} … {verbs[-1]}" for verbs in pages],
            "page": page,
        }

    def on_page(self, page: int) -> None:
        self._page = page


class Inspector(Panel):
    slow = True

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self._verb = ""

    def inputs(self) -> tuple[Any, ...]:
        return self.current, self._verb

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        clustering, verb = inputs
        if clustering is None:
            return None
        verbs = clustering.draws.data.verbs
        found = Inspection.of(verb if verb in verbs else verbs[0], clustering)
        return {
            "verb": found.verb,
            "cluster": found.cluster,
            "compared": found.compared,
            "occurrences": found.occurrences,
            "frames": list(found.frames.round(3).itertuples(name=None)),
            "arguments": list(found.arguments.items()),
            "wavers": [
                [n, clustering.annotation(n).name or ", ".join(clustering.members[n][:4]), share]
                for n, share in found.wavers.head(4).items()
            ],
            "neighbours": list(found.neighbours.items()),
            "examples": found.examples[:10],
        }

    def on_verb(self, verb: str) -> None:
        self._verb = self.verb(verb)


class Scores(Panel):
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        settled, before = self.settled, self.analysis._readings.before
        return settled and settled.draws, before and before.draws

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
