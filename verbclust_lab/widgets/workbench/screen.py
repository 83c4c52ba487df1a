"""The page that hosts the workbench's panels, and the parts that it shares with other screens."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import traitlets

from verbclust_lab.analysis.edits.work_by_table import continues
from verbclust_lab.analysis.state import Analysis
from verbclust_lab.constraints import Constraints
from verbclust_lab.io.counts.verbs import read_verbs
from verbclust_lab.verbdata import VerbData
from verbclust_lab.widgets.alternations.part import Alternating, Alternations
from verbclust_lab.widgets.compare.part import Compare
from verbclust_lab.widgets.concordance.part import Lines
from verbclust_lab.widgets.corpus.part import Corpus
from verbclust_lab.widgets.framing.part import FramingForm
from verbclust_lab.widgets.grow import Grow
from verbclust_lab.widgets.page import Page
from verbclust_lab.widgets.part import Part
from verbclust_lab.widgets.senses.part import Senses
from verbclust_lab.widgets.upload import VerbUpload
from verbclust_lab.widgets.workbench import clusters, evidence, links, toolbar
from verbclust_lab.widgets.workbench.corrections import Corrections
from verbclust_lab.widgets.workbench.earlier import EarlierWork
from verbclust_lab.widgets.workbench.files import Files
from verbclust_lab.widgets.workbench.inspector import Inspector
from verbclust_lab.widgets.workbench.names import Names

# Each panel that users can name, and the parts that feed it. Parts are painted in this order.
PANELS: dict[str, dict[str, type[Part]]] = {
    "cards": {"cards": clusters.Cards, "corrections": Corrections, "alternating": Alternating},
    "thresholds": {"thresholds": clusters.Thresholds, "coverage": clusters.Coverage},
    "links": {"links": links.Links, "doubts": links.Doubts},
    "suggestion": {"suggestion": links.Suggestion},
    "traces": {
        "trace_layout": evidence.TraceLayout,
        "traces": evidence.Traces,
        "convergence": evidence.Convergence,
    },
    "matrix": {"matrix": evidence.Matrix},
    "inspector": {"inspector": Inspector, "senses": Senses},
    "change": {"change": links.LastChange},
    "toolbar": {
        "toolbar": toolbar.Toolbar,
        "files": Files,
        "corpus": Corpus,
        "framing": FramingForm,
        "autosave": EarlierWork,
        "convergence": evidence.Convergence,
    },
    "scores": {"scores": evidence.Scores},
    "names": {"names": Names},
    "grow": {"grow": Grow},
    "alternations": {"alternations": Alternations},
    "compare": {"compare": Compare},
}
ALWAYS: dict[str, type[Part]] = {
    "vocabulary": toolbar.Vocabulary,
    "status": toolbar.Status,
    "history": links.History,
    "concordance": Lines,
}
TABS = ("traces", "matrix", "inspector", "scores", "names", "grow", "alternations", "compare")
# These read the whole table or corpus, and the clusters should not wait for that.
_AFTER_THE_DRAWS = ("alternating", "doubts")
_SCRIPTS = (
    "chips focus toolbar files earlier thresholds cards corrections links traces matrix inspector "
    "scores names screen"
)


class Screen(Page):
    """Shows one analysis. Other parts reach it as ``page.analysis``."""

    assets = (
        *(f"workbench/{name}.js" for name in _SCRIPTS.split()),
        *(f"workbench/{name}.css" for name in ("screen", "clusters", "links", "evidence")),
    )
    settable = (*Page.settable, "tab")
    panels = traitlets.List(traitlets.Unicode()).tag(sync=True)
    tab = traitlets.Unicode().tag(sync=True)

    def __init__(self, analysis: Analysis, panels: Collection[str]) -> None:
        self.analysis = analysis
        self._inspected = ""
        kinds = ALWAYS | {
            part: kind for name in PANELS if name in panels for part, kind in PANELS[name].items()
        }
        parts = {name: kind() for name, kind in kinds.items()}
        if "toolbar" in panels:
            parts["upload"] = VerbUpload(self.take_table, on_open=self.attach)
        super().__init__(
            parts,
            panels=list(panels),
            tab=next((tab for tab in TABS if tab in panels), ""),
        )
        analysis._watch(self.refresh)

    @property
    def inspected(self) -> str:
        """The verb in the inspector."""
        verbs = self.analysis.data.verbs
        return self._inspected if self._inspected in verbs else verbs[0]

    @inspected.setter
    def inspected(self, verb: str) -> None:
        self._inspected = verb

    @property
    def uses(self) -> Any:
        return self.analysis._now().uses

    def knows_uses(self) -> bool:
        return self.analysis._now().has_uses

    def take_uses(self, uses: Any) -> None:
        """Turn to a corpus. The same one with other frames keeps its gold classes."""
        earlier, table = self.analysis._now().base, uses.verbs(uses.suitable_min_count())
        gold = {verb: earlier.classes[verb] for verb in table.verbs if verb in earlier.classes}
        keeps_gold = gold and continues(earlier, table)
        self.take_table(read_verbs(table, gold=gold) if keeps_gold else table)

    def take_table(self, data: VerbData | None, links: Constraints | None = None) -> None:
        """Turn to another table, or add links to this one."""
        if data is not None:
            self.analysis._visit(data, links)
        elif links is not None:
            self.analysis.add_links(links)

    def attach(self, analysis: Analysis) -> None:
        """Show this analysis in place of the present one."""
        earlier, self.analysis = self.analysis, analysis
        earlier._unwatch(self.refresh)
        self._painter.forget()
        analysis._watch(self.refresh)

    def verb(self, typed: str) -> str:
        """Find a selected verb as it was typed. Every box does it this way."""
        return self.analysis._now().verb(typed)

    def shows(self, name: str) -> bool:
        if name in _AFTER_THE_DRAWS:
            return self.analysis._now().settled is not None
        return name not in TABS or name == self.tab

    def close(self) -> None:
        if getattr(self, "parts", None):
            self.analysis._unwatch(self.refresh)
        super().close()
