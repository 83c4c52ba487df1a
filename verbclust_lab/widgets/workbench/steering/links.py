"""Entering links, being asked for one, and seeing what they moved."""

from __future__ import annotations

import time
from typing import Any

import pandas as pd

from verbclust_lab.analysis.results.change import Change
from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.constraints import Constraints
from verbclust_lab.recipes.answers import DOUBTFUL
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.panel import Panel
from verbclust_lab.widgets.workbench.reading.inspector import counted_arguments
from verbclust_lab.widgets.workbench.totals import totals

# Seconds of sampling after which a pair from unfinished draws is better than none.
IMPATIENCE = 4
HEADLINE = {"clusters": "|K|", "ami": "AMI", "v_measure": "V", "covered": "covered"}


class History(Panel):
    """The one undo stack, of links, names and corrections."""

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        return now.undo, now.redo, sum(each.kept for each in now.edits.classes)

    def paint(self, *inputs: Any) -> dict[str, Any]:
        return dict(zip(("undo", "redo", "names"), inputs, strict=True))

    def on_undo(self) -> None:
        self.analysis.undo()

    def on_redo(self) -> None:
        self.analysis.redo()


class Links(Panel):
    def inputs(self) -> tuple[Any, ...]:
        edits = self.now.edits
        return edits.links, edits.corrections, edits.locked

    def paint(self, *inputs: Any) -> dict[str, Any]:
        links, corrections, locked = inputs
        made_by = {link.key: at for at, made in enumerate(corrections) for link in made.links}
        return {
            "links": [[*link, made_by.get(link.key)] for link in reversed(links)],
            "corrections": [correction.text for correction in corrections],
            "locked": [[verbs[0], len(verbs)] for verbs in reversed(locked)],
        }

    def on_add(self, a: str, b: str, kind: str) -> str | None:
        now = self.now
        if not (a.strip() and b.strip()) or now.verb(a) == now.verb(b):
            raise ValueError(
                "A link needs two different verbs. Type them, or click two in the cards."
            )
        return self._add(Constraints(**{kind: [(now.verb(a), now.verb(b))]}))

    def on_paste(self, text: str, kind: str) -> str | None:
        links = self.now.links(text, kind) if text.strip() else Constraints()
        for verb in (a for a, b in links.must if a == b):
            raise ValueError(f"A link needs two different verbs, and one has {verb} twice.")
        if not links:
            raise ValueError("The text holds no links.")
        return self._add(links)

    def _add(self, constraints: Constraints) -> str | None:
        before = self.now.edits
        self.analysis.add_links(constraints)
        return "Already in the list of links." if self.now.edits == before else None

    def on_remove(self, a: str, b: str) -> None:
        self.analysis.remove_link(a, b)

    def on_unlock(self, verb: str) -> None:
        self.analysis.unlock(verb)


class Doubts(Panel):
    """The links that the evidence most contradicts."""

    slow = True

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        return now.data, now.settings, now.constraints

    def paint(self, *inputs: Any) -> list[list[str]]:
        if not (now := self.now).constraints:
            return []
        table = now.doubtful()
        return (
            table.loc[table["support"] < DOUBTFUL, ["verb1", "verb2", "link"]].to_numpy().tolist()
        )


class Suggestion(Panel):
    slow = True

    def __init__(self) -> None:
        self._job: Any = None
        self._since = 0.0
        self._early: Clustering | None = None

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        job, current = now.job, now.current
        if job is not self._job:
            self._job, self._since, self._early = job, time.monotonic(), None
        fresh = current and current.draws.posterior.constraints == now.constraints
        if self._early is None and fresh and time.monotonic() - self._since > IMPATIENCE:
            self._early = current
        # An early pair is kept until the draws are complete, so that it can be read and answered.
        clustering = now.settled or self._early
        return clustering and clustering.draws, now.edits.skipped

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        draws, skipped = inputs
        if draws is None:
            return None
        again = self.now.second_look() if draws.data is self.now.data else None
        pair = again[:2] if again else draws.suggestion(skipped)
        if pair is None:
            return {"pair": None}
        a, b = pair
        frames = draws.profiles.frames(a, [b], limit=3).round(3)
        of_a, of_b = totals(draws.data, [([verb], list(frames.index)) for verb in pair])
        return {
            "pair": [a, b],
            "earlier": again and ("same" if again.kind == "must" else "different"),
            "occurrences": [draws.profiles.occurrences(verb) for verb in pair],
            "probability": number(draws.posterior.neighbours(a)[b]),
            "frames": [
                [name, *shares, of_a.get(name), of_b.get(name)]
                for name, *shares in frames.itertuples(name=None)
            ],
            "arguments": [
                counted_arguments(draws.data, verb, draws.profiles.arguments(verb)) for verb in pair
            ],
        }

    def on_same(self, a: str, b: str) -> None:
        self.analysis.answer(a, b, same=True)

    def on_different(self, a: str, b: str) -> None:
        self.analysis.answer(a, b, same=False)

    def on_skip(self, a: str, b: str) -> None:
        self.analysis.skip(a, b)


class LastChange(Panel):
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        return now.before, now.settled, now.uncompared

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        before, after, uncompared = inputs
        if before is None:
            early = "The links changed before any clusters had settled, so no move can be put down "
            return {"waiting": early + "to them."} if uncompared else None
        if after is None:
            return {"waiting": "Sampling under the new links…"}
        change = Change.between(before, after)
        scores = change.scores
        return {
            "description": change.description,
            "sentences": change.sentences(),
            "moved": [
                [verb, *(None if pd.isna(n) else int(n) for n in places)]
                for verb, *places in change.moved[["before", "after"]].itertuples(name=None)
            ],
            "scores": [
                [label, *map(number, scores.loc[name])]
                for name, label in HEADLINE.items()
                if name in scores.index
            ],
        }
