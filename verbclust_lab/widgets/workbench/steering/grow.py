"""Rank verbs for a class, take the user's yes or no on each, and keep the finished class."""

from pathlib import Path
from typing import Any

from verbclust_lab.analysis.edits.classes import VerbClass
from verbclust_lab.analysis.edits.edits import Edits
from verbclust_lab.analysis.exports import lexicon
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.io.files.sources import File
from verbclust_lab.questions.expand import Growth
from verbclust_lab.verbdata import VerbData
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.screen import Panel
from verbclust_lab.widgets.workbench.steering.names import write_on
from verbclust_lab.wording import plural

LISTED = 30


class Grow(Panel):
    """The class lives in the analysis, so it has a card, is saved, and can be undone."""

    script = Path(__file__).with_name("grow.js")
    slow = True
    only_new, listed = False, LISTED

    def paint(
        self, data: VerbData, settings: Settings, edits: Edits, only_new: bool, listed: int
    ) -> dict[str, Any]:
        growing, evidence = edits.growing or VerbClass(()), settings.evidence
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
        self.listed = LISTED
        self.analysis.start_growing()

    def on_only_new(self, only_new: bool) -> None:
        self.only_new = only_new

    def on_more(self) -> None:
        self.listed += LISTED

    def on_keep(self, name: str, confirmed: bool = False) -> str:
        growing = self.now.edits.growing
        if not (growing and growing.members and (name.strip() or growing.name)):
            raise ValueError("A class needs some verbs and a name.")
        write_on(self.analysis, growing.number, "name", name.strip() or growing.name, confirmed)
        kept = self.now.edits.growing or growing
        return f"Kept {plural(len(kept.members), 'verb')} as {kept.title}, on card #{kept.number}."

    def on_lexicon(self, kind: str) -> None:
        now, name = self.now, f"lexicon.{kind}"
        self.page.work(f"Preparing {name}…", lambda _: File(name, lexicon.export_bytes(now, kind)))
