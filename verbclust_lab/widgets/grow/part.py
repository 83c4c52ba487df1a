"""Rank verbs for a class, take the user's yes or no on each, and keep the finished class."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from verbclust_lab.io.files.sources import File
from verbclust_lab.io.tables.table import clean
from verbclust_lab.questions.expand import Growth
from verbclust_lab.questions.lexicon import lexicon_bytes
from verbclust_lab.widgets.base.part import Part, number
from verbclust_lab.widgets.base.work import Work
from verbclust_lab.wording import plural

LISTED = 30


class Grow(Part):
    """The answers live in the analysis, so they are saved and can be undone."""

    script = Path(__file__).with_name("grow.js")
    slow = True
    page: Any

    def __init__(self) -> None:
        self._only_new = False
        self._listed = LISTED

    def inputs(self) -> tuple[Any, ...]:
        now = self.page.analysis._now()
        return (now.data, now.settings.evidence, now.edits.growing, self._only_new, self._listed)

    def paint(self, *inputs: Any) -> dict[str, Any]:
        data, evidence, (seeds, rejected), only_new, listed = inputs
        view = {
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
        self._answer(self.page.analysis._now().verbs(typed), True)

    def on_answer(self, verb: str, belongs: bool | None) -> None:
        self._answer([verb], belongs)

    def _answer(self, verbs: list[str], belongs: bool | None) -> None:
        analysis = self.page.analysis
        seeds, rejected = (
            [v for v in own if v not in verbs] for own in analysis._now().edits.growing
        )
        analysis._grow(seeds + verbs * (belongs is True), rejected + verbs * (belongs is False))

    def on_clear(self) -> None:
        self._listed = LISTED
        self.page.analysis._grow([])

    def on_only_new(self, only_new: bool) -> None:
        self._only_new = only_new

    def on_more(self) -> None:
        self._listed += LISTED

    def on_keep(self, name: str) -> str:
        seeds, _ = self.page.analysis._now().edits.growing
        self.page.analysis._keep_grown(name)
        return f"Kept {plural(len(seeds), 'verb')} as “{clean(name)}”. It is listed under Names."

    def on_lexicon(self, kind: str) -> None:
        now, name = self.page.analysis._now(), f"lexicon.{kind}"

        def write(_: Work) -> File:
            return File(name, lexicon_bytes(now.source, now.names_frame(), kind))

        self.page.work(f"Preparing {name}…", write)
