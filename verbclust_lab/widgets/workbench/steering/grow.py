"""Rank verbs for a class, take the user's yes or no on each, and keep the finished class."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from verbclust_lab.analysis.edits.classes import VerbClass
from verbclust_lab.analysis.exports import lexicon
from verbclust_lab.io.files.sources import File
from verbclust_lab.questions.expand import Growth
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.base.work import Work
from verbclust_lab.widgets.workbench.panel import Panel
from verbclust_lab.widgets.workbench.steering.names import write_on
from verbclust_lab.wording import plural

LISTED = 30


class Grow(Panel):
    """The class lives in the analysis, so it has a card, is saved, and can be undone."""

    script = Path(__file__).with_name("grow.js")
    slow = True

    def __init__(self) -> None:
        self._only_new = False
        self._listed = LISTED

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        return (now.data, now.settings.evidence, now.edits.growing, self._only_new, self._listed)

    def paint(self, *inputs: Any) -> dict[str, Any]:
        data, evidence, growing, only_new, listed = inputs
        growing = growing or VerbClass(())
        seeds, rejected = growing.members, growing.rejected
        view = {
            "name": growing.name,
            "number": growing.number,
            "seeds": seeds,
            "rejected": rejected,
            "gold": bool(data.classes),
            "only_new": only_new,
        }
        # Verbs outside the present subset stay in the class, but cannot guide the ranking.
        here = set(data.verbs)
        if not here.intersection(seeds) or len(here) < 2:
            return view | {"rows": [], "more": False}
        growth = Growth(data, here.intersection(seeds), here.intersection(rejected), evidence)
        scores = growth.scores
        scores = scores[~scores.index.isin(data.classes)] if only_new else scores
        verbs = list(scores.index[:listed])
        counts = data.counts[:, data.families().get("frame", [])].sum(axis=1)
        rows = [
            {
                "verb": verb,
                "score": number(scores[verb]),
                "nearest": nearest,
                "classes": data.classes.get(verb, ()),
                "uses": 0 if data.relative else number(counts[data.row(verb)]),
                "shared": [each._asdict() for each in shared],
            }
            for verb, nearest, shared in zip(
                verbs, growth.nearest(verbs), growth.shared(verbs), strict=True
            )
        ]
        return view | {"rows": rows, "more": len(scores) > listed}

    def on_add(self, typed: str) -> None:
        if not typed.strip():
            raise ValueError("Type a verb or two that belong to the class.")
        self.analysis.grow(self.now.verbs(typed))

    def on_answer(self, verb: str, belongs: bool | None) -> None:
        self.analysis.grow([verb], belongs)

    def on_clear(self) -> None:
        self._listed = LISTED
        self.analysis.start_growing()

    def on_only_new(self, only_new: bool) -> None:
        self._only_new = only_new

    def on_more(self) -> None:
        self._listed += LISTED

    def on_keep(self, name: str, confirmed: bool = False) -> str:
        growing = self.now.edits.growing
        if not (growing and growing.members and (name.strip() or growing.name)):
            raise ValueError("A class needs some verbs and a name.")
        write_on(self.analysis, growing.number, "name", name.strip() or growing.name, confirmed)
        kept = self.now.edits.growing or growing
        return f"Kept {plural(len(kept.members), 'verb')} as {kept.title}, on card #{kept.number}."

    def on_lexicon(self, kind: str) -> None:
        now, name = self.now, f"lexicon.{kind}"

        def write(_: Work) -> File:
            return File(name, lexicon.export_bytes(now, kind))

        self.page.work(f"Preparing {name}…", write)
