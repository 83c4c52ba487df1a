"""Entering links, being asked for one, and seeing what they moved."""

import time
from typing import Any

import pandas as pd

from verbclust_lab.analysis.edits.edits import Edits
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.results.change import Change
from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.results.snapshot import doubted
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.constraints import Constraints, Pair
from verbclust_lab.verbdata import VerbData
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.reading.inspector import counted_arguments, counted_frames
from verbclust_lab.widgets.workbench.screen import Panel

# Seconds of sampling after which a pair from unfinished draws is better than none.
IMPATIENCE = 4
HEADLINE = {"clusters": "|K|", "ami": "AMI", "v_measure": "V", "covered": "covered"}


class Undoing(Panel):
    """The one undo stack, of links, names and corrections."""

    def paint(self, history: History) -> dict[str, Any]:
        names = sum(each.kept for each in history.edits.classes)
        return {"undo": history.undo, "redo": history.redo, "names": names}

    def on_undo(self) -> None:
        self.analysis.undo()

    def on_redo(self) -> None:
        self.analysis.redo()


class Links(Panel):
    def paint(self, edits: Edits) -> dict[str, Any]:
        corrections = edits.corrections
        made_by = {link.key: at for at, made in enumerate(corrections) for link in made.links}
        return {
            "links": [[*link, made_by.get(link.key)] for link in reversed(edits.links)],
            "corrections": [correction.text for correction in corrections],
            "locked": [[verbs[0], len(verbs)] for verbs in reversed(edits.locked)],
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

    def paint(self, data: VerbData, settings: Settings, constraints: Constraints) -> list[Any]:
        return list(map(list, doubted(data, settings, constraints)))


class Suggestion(Panel):
    slow = True
    _job: object = None
    _since = 0.0
    _early: Draws | None = None

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        if now.job is not self._job:
            self._job, self._since, self._early = now.job, time.monotonic(), None
        fresh = now.draws and now.draws.posterior.constraints == now.constraints
        if self._early is None and fresh and time.monotonic() - self._since > IMPATIENCE:
            self._early = now.draws
        # An early pair is kept until the draws are complete, so that it can be read and answered.
        return now.settled_draws or self._early, now.edits.skipped

    def paint(self, draws: Draws | None, skipped: tuple[Pair, ...]) -> dict[str, Any] | None:
        if draws is None:
            return None
        again = self.now.second_look() if draws.data is self.now.data else None
        pair = again[:2] if again else draws.suggestion(skipped)
        if pair is None:
            return {"pair": None}
        (a, b), profiles = pair, draws.profiles
        return {
            "pair": [a, b],
            "earlier": again and ("same" if again.kind == "must" else "different"),
            "occurrences": [profiles.occurrences(verb) for verb in pair],
            "probability": number(draws.posterior.neighbours(a)[b]),
            "frames": counted_frames(profiles, profiles.frames(a, [b], limit=3), [a, b]),
            "arguments": [counted_arguments(profiles, verb) for verb in pair],
        }

    def on_same(self, a: str, b: str) -> None:
        self.analysis.answer(a, b, same=True)

    def on_different(self, a: str, b: str) -> None:
        self.analysis.answer(a, b, same=False)

    def on_skip(self, a: str, b: str) -> None:
        self.analysis.skip(a, b)


class LastChange(Panel):
    slow = True

    def paint(
        self, before: Clustering | None, settled: Clustering | None, uncompared: bool
    ) -> dict[str, Any] | None:
        if before is None:
            early = "The links changed before any clusters had settled, so no move can be put down "
            return {"waiting": early + "to them."} if uncompared else None
        if settled is None:
            return {"waiting": "Sampling under the new links…"}
        change = Change.between(before, settled)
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
