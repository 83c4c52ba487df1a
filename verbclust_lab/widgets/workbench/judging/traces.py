"""The chains' traces, and whether they have converged."""

from pathlib import Path
from typing import Any

from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.runner import Trace
from verbclust_lab.charts import live
from verbclust_lab.widgets.base.part import columns, number
from verbclust_lab.widgets.workbench.screen import Panel

TRACE_POINTS = 500


class TraceLayout(Panel):
    def paint(self) -> dict[str, Any]:
        return live.trace_template()


class Traces(Panel):
    script = Path(__file__).with_name("traces.js")
    slow = True

    def paint(self, trace: Trace | None) -> dict[str, Any] | None:
        if trace is None or trace.table.empty:
            return None
        tables = live.trace_tables(trace.table, trace.phases, TRACE_POINTS)
        return {name: columns(table) for name, table in tables.items()}


class Convergence(Panel):
    slow = True

    def paint(self, settled_draws: Draws | None) -> dict[str, Any] | None:
        if settled_draws is None or settled_draws.posterior.provisional:
            return None
        found = settled_draws.posterior.diagnostics()
        rows = found.table.loc[list(live.QUANTITIES)].to_numpy()[:, :2]
        return {
            "quantities": [[live.r_hat(spread), number(size)] for spread, size in rows],
            "agreement": number(found.agreement),
            "converged": bool(found.converged),
            "beats_chance": found.beats_chance,
            "firm": found.firm,
            "sentence": found.sentence,
        }
