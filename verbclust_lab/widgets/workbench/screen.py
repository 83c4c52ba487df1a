"""The page that hosts the workbench's panels, and what those have in common."""

from pathlib import Path
from typing import Any

import traitlets

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.storage.work_by_table import continues
from verbclust_lab.constraints import Constraints
from verbclust_lab.uses.verb_tables import read_verbs
from verbclust_lab.verbdata import VerbData
from verbclust_lab.widgets.base.page import Page
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.wording import plural

# These read the whole table or corpus, and the clusters should not wait for that.
_AFTER_THE_DRAWS = ("alternating", "doubts")


class Screen(Page):
    """Shows one analysis."""

    analysis: Analysis
    script = Path(__file__).with_name("screen.js")
    settable = (*Page.settable, "area", "tab")
    panels = traitlets.List(traitlets.Unicode()).tag(sync=True)
    areas = traitlets.Dict().tag(sync=True)
    area = traitlets.Unicode().tag(sync=True)
    tabs = traitlets.Dict().tag(sync=True)
    tab = traitlets.Unicode().tag(sync=True)

    def __init__(self, analysis: Analysis, parts: dict[str, Part], **layout: Any) -> None:
        self.analysis = analysis
        area, tab = (next(iter(layout[name]), "") for name in ("areas", "tabs"))
        super().__init__(parts, area=area, tab=tab, **layout)
        analysis.watch(self.refresh)

    @property
    def state(self) -> Snapshot:
        return self.analysis.snapshot()

    @property
    def uses(self) -> Any:
        return self.state.uses

    @property
    def given_uses(self) -> Any:
        return self.state.base.uses

    def knows_uses(self) -> bool:
        return self.state.has_uses

    def take_uses(self, uses: Any, min_count: int | None = None) -> str | None:
        """Turn to a corpus. With other frames, it keeps its gold classes and its ``min_count``."""
        earlier = self.state.base
        reframed = earlier.steps[:1] == uses.steps[:1]
        min_count = min_count or (earlier.min_count if reframed else uses.suitable_min_count())
        table = uses.verbs(min_count)
        gold = {verb: earlier.classes[verb] for verb in table.verbs if verb in earlier.classes}
        keeps_gold = gold and continues(earlier, table)
        self.take_table(read_verbs(table, gold=gold) if keeps_gold else table)
        if not (rare := uses.column("verb").nunique() - len(table)):
            return None
        return (
            f"Clustering {len(table):,} of {plural(len(table) + rare, 'verb')}: the other {rare:,} "
            f"have fewer than {min_count} uses. To change that, set “Fewest uses "
            "of a verb” under Corpus…"
        )

    def take_table(self, data: VerbData | None, links: Constraints | None = None) -> None:
        """Turn to another table, or add links to this one. A new version takes the work along."""
        if data is not None:
            self.analysis.turn_to(data, links, carry=continues(self.analysis.source, data))
        elif links is not None:
            self.analysis.add_links(links)

    def attach(self, analysis: Analysis) -> None:
        """Show this analysis in place of the present one."""
        earlier, self.analysis = self.analysis, analysis
        earlier.unwatch(self.refresh)
        self._painter.forget()
        analysis.watch(self.refresh)

    def shows(self, name: str) -> bool:
        if name in _AFTER_THE_DRAWS:
            return self.state.settled is not None
        # The map and the tree read the cards' values.
        return name in ("cards", self.area, self.tab) or name not in self.areas | self.tabs

    def close(self) -> None:
        if getattr(self, "parts", None):
            self.analysis.unwatch(self.refresh)
        super().close()


class Panel(Part):
    """A part whose ``paint`` reads the analysis's snapshot, so it never waits for the sampler."""

    page: Screen

    @property
    def analysis(self) -> Analysis:
        return self.page.analysis

    @property
    def now(self) -> Snapshot:
        return self.page.state
