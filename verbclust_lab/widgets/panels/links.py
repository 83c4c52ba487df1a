"""Entering links, being asked for one, and seeing what they moved."""

from __future__ import annotations

import time
from typing import Any

import pandas as pd

from verbclust_lab.analysis.change import SLIGHT
from verbclust_lab.analysis.clustering import Clustering
from verbclust_lab.analysis.state import Analysis
from verbclust_lab.constraints import Constraints
from verbclust_lab.io.links import parse_links
from verbclust_lab.widgets.panels.panel import Panel, number

# Seconds of sampling after which a pair from unfinished draws is better than none.
IMPATIENCE = 4
HEADLINE = {"clusters": "|K|", "ami": "AMI", "v_measure": "V", "covered": "covered"}


class Links(Panel):
    def inputs(self) -> tuple[Any, ...]:
        history = self.analysis._history
        return history.links, history.can_move(-1), history.can_move(1)

    def paint(self, *inputs: Any) -> dict[str, Any]:
        links, undo, redo = inputs
        return {"links": [list(link) for link in reversed(links)], "undo": undo, "redo": redo}

    def on_add(self, a: str, b: str, kind: str) -> str | None:
        if not (a and b) or self.verb(a) == self.verb(b):
            raise ValueError(
                "A link needs two different verbs. Type them, or click two in the cards."
            )
        return self._add(Constraints(**{kind: [(self.verb(a), self.verb(b))]}))

    def on_paste(self, text: str, kind: str) -> str | None:
        links = parse_links(text, verbs=self.analysis.data.verbs, kind=kind)
        if not links:
            raise ValueError("The text holds no links.")
        return self._add(links)

    def _add(self, constraints: Constraints) -> str | None:
        before = self.analysis._history.links
        self.analysis.add_links(constraints)
        return "Already in the list of links." if self.analysis._history.links == before else None

    def on_remove(self, a: str, b: str) -> None:
        self.analysis.remove_link(a, b)

    def on_undo(self) -> None:
        self.analysis.undo()

    def on_redo(self) -> None:
        self.analysis.redo()


class Suggestion(Panel):
    slow = True

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self._job: Any = None
        self._since = 0.0
        self._early: Clustering | None = None

    def inputs(self) -> tuple[Any, ...]:
        job, current = self.analysis._runner.job, self.current
        if job is not self._job:
            self._job, self._since, self._early = job, time.monotonic(), None
        fresh = current and current.draws.posterior.constraints == job.constraints
        if self._early is None and fresh and time.monotonic() - self._since > IMPATIENCE:
            self._early = current
        # An early pair is kept until the draws are complete, so that it can be read and answered.
        clustering = self.settled or self._early
        return clustering and clustering.draws, self.analysis._skipped

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        draws, skipped = inputs
        if draws is None:
            return None
        pair = draws.suggestion(skipped)
        if pair is None:
            return {"pair": None}
        a, b = pair
        return {
            "pair": [a, b],
            "probability": number(draws.posterior.neighbours(a)[b]),
            "frames": list(draws.profiles.frames(a, [b], limit=3).round(3).itertuples(name=None)),
            "arguments": [list(draws.profiles.arguments(verb).items()) for verb in pair],
        }

    def on_same(self, a: str, b: str) -> None:
        self.analysis.must_link(a, b)

    def on_different(self, a: str, b: str) -> None:
        self.analysis.cannot_link(a, b)

    def on_skip(self, a: str, b: str) -> None:
        self.analysis.skip(a, b)


class LastChange(Panel):
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        settled = self.settled
        return self.analysis._readings.before, settled and settled.draws

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        before, after = inputs
        if before is not None and after is None:
            return {"pending": True}
        if (change := self.analysis._change()) is None:
            return None
        moved = change.moved
        real = (moved["shift"] >= SLIGHT) | moved["named"]
        scores = change.scores
        return {
            "description": change.description,
            "moved": [
                [verb, *(None if pd.isna(n) else int(n) for n in (was, now)), bool(named)]
                for verb, was, now, named, _ in moved[real].itertuples(name=None)
            ],
            "slight": int((~real).sum()),
            "scores": [
                [label, *map(number, scores.loc[name])]
                for name, label in HEADLINE.items()
                if name in scores.index
            ],
        }
