"""What every panel has in common."""

from __future__ import annotations

import math
from typing import Any

from verbclust_lab.analysis.clustering import Clustering
from verbclust_lab.analysis.state import Analysis


class Panel:
    """Turns an analysis into plain values for the page, and the page's requests into calls.

    ``paint`` runs whenever ``inputs`` differ from last time. A method ``on_x`` answers the request
    "x", and may return a sentence for the page. Nothing here may wait for the sampler.
    """

    # A slow panel is painted on a thread, so that a slider never waits for it.
    slow = False

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    def inputs(self) -> tuple[Any, ...]:
        return (self.current,)

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        raise NotImplementedError

    @property
    def current(self) -> Clustering | None:
        return self.analysis._readings.current

    @property
    def settled(self) -> Clustering | None:
        """The current clusters, once no newer ones are on their way."""
        at_rest = self.analysis._runner.status()["state"] in ("done", "paused")
        current = self.current
        fresh = current and current.draws.posterior.constraints == self.analysis.constraints
        return current if fresh and at_rest else None

    def verb(self, typed: str) -> str:
        """Find a verb as it was typed, or without the stray spaces and capitals."""
        verbs = self.analysis.data.verbs
        verb = next((v for v in (typed, typed.strip(), typed.strip().lower()) if v in verbs), typed)
        if verb not in verbs and verb in self.analysis.source.verbs:
            raise ValueError(f"{verb!r} is not among the selected verbs. Add it under Subset.")
        self.analysis.data.row(verb)
        return verb


def number(value: Any) -> float | None:
    """JSON has no NaN."""
    return round(float(value), 4) if math.isfinite(value) else None
