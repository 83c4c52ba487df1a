"""One verb: its frames and arguments, and the clusters that it is drawn with."""

from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.analysis.results.features import Profiles, filler_of
from verbclust_lab.analysis.results.inspection import Inspection
from verbclust_lab.widgets.workbench.screen import Panel


class Inspector(Panel):
    script = Path(__file__).with_name("inspector.js")
    slow = True
    _picked = ""

    @property
    def verb(self) -> str:
        """The verb that was picked, while it is a row."""
        verbs = self.analysis.data.verbs
        return self._picked if self._picked in verbs else verbs[0]

    def paint(self, current: Clustering | None, verb: str) -> dict[str, Any] | None:
        if current is None or verb not in current.draws.data.verbs:
            return None
        profiles, labels = current.draws.profiles, current.labels()
        found = Inspection.of(verb, current)
        return {
            "verb": found.verb,
            "cluster": found.cluster,
            "compared": found.compared,
            "occurrences": found.occurrences,
            "frames": counted_frames(profiles, found.frames, [verb]),
            "arguments": counted_arguments(profiles, verb),
            "wavers": [[n, labels[n], share] for n, share in found.wavers.head(4).items()],
            "neighbours": list(found.neighbours.items()),
            "examples": found.examples[:10],
        }

    def on_verb(self, verb: str) -> None:
        self._picked = self.now.row(verb)


def counted_frames(profiles: Profiles, shares: pd.DataFrame, verbs: list[str]) -> list[Any]:
    """List each frame with its shares, and then with its count for each of these verbs."""
    counts = profiles.totals([([verb], list(shares.index)) for verb in verbs])
    rows = shares.round(3).itertuples(name=None)
    return [[*row, *(own[row[0]] for own in counts)] for row in rows]


def counted_arguments(profiles: Profiles, verb: str) -> list[Any]:
    """List each slot with its fillers, and each filler with its feature and that one's count."""
    slots = profiles.arguments(verb)
    (uses,) = profiles.totals([([verb], [name for names in slots.values() for name in names])])
    return [
        [slot, [[filler_of(name), name, uses[name]] for name in names]]
        for slot, names in slots.items()
    ]
