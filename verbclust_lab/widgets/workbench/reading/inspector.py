"""One verb: its frames and arguments, and the clusters that it is drawn with."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from verbclust_lab.analysis.results.inspection import Inspection
from verbclust_lab.verbdata import VerbData
from verbclust_lab.widgets.workbench.panel import Panel
from verbclust_lab.widgets.workbench.totals import totals


class Inspector(Panel):
    script = Path(__file__).with_name("inspector.js")
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        return self.now.current, self.page.inspected

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        clustering, verb = inputs
        if clustering is None or verb not in clustering.draws.data.verbs:
            return None
        data, found = clustering.draws.data, Inspection.of(verb, clustering)
        labels = clustering.labels()
        (uses,) = totals(data, [([verb], list(found.frames.index))])
        return {
            "verb": found.verb,
            "cluster": found.cluster,
            "compared": found.compared,
            "occurrences": found.occurrences,
            "frames": [
                [name, *shares, uses.get(name)]
                for name, *shares in found.frames.round(3).itertuples(name=None)
            ],
            "arguments": counted_arguments(data, verb, found.arguments),
            "wavers": [[n, labels[n], share] for n, share in found.wavers.head(4).items()],
            "neighbours": list(found.neighbours.items()),
            "examples": found.examples[:10],
        }

    def on_verb(self, verb: str) -> None:
        self.page.inspected = self.now.row(verb)


def counted_arguments(data: VerbData, verb: str, arguments: dict[str, list[str]]) -> list[Any]:
    """List each slot with its fillers, and each filler with its feature and that one's count."""
    candidates = {
        (slot, filler): [f"{family}:{slot}={filler}" for family in ("head", "type")]
        for slot, fillers in arguments.items()
        for filler in fillers
    }
    (uses,) = totals(data, [([verb], [name for names in candidates.values() for name in names])])

    def counted(slot: str, filler: str) -> list[Any]:
        feature = next((name for name in candidates[slot, filler] if uses.get(name)), "")
        return [filler, feature, uses.get(feature)]

    return [
        [slot, [counted(slot, each) for each in fillers]] for slot, fillers in arguments.items()
    ]
