"""The CIAULA browser's page: which view each trait carries, and what its controls ask for."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import traitlets

from verbclust_lab.analysis.ciaula import exports
from verbclust_lab.analysis.ciaula.autosave import Autosave
from verbclust_lab.analysis.ciaula.browsing import Browsing, View
from verbclust_lab.bundled.tables import INSTANCE_SETS
from verbclust_lab.charts import ciaula as charts
from verbclust_lab.charts.images import chart_bytes
from verbclust_lab.io.files.sources import File
from verbclust_lab.widgets.base.page import Page
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.ciaula import panels
from verbclust_lab.widgets.ciaula.earlier import EarlierInstances
from verbclust_lab.widgets.ciaula.figures import Figures
from verbclust_lab.widgets.concordance.part import Lines
from verbclust_lab.widgets.corpus.part import Corpus
from verbclust_lab.widgets.framing.part import FramingForm
from verbclust_lab.widgets.upload import InstanceUpload


@cache
def _plane() -> dict[str, Any]:
    return charts.plane_template().to_dict()


class _Panel(Part):
    """Paints with one function of panels.py, whenever what it reads of the view has changed."""

    def __init__(self, paint: Callable[..., Any], reads: Callable[[View], tuple[Any, ...]]) -> None:
        self._paint, self._reads = paint, reads

    def inputs(self) -> tuple[Any, ...]:
        return self._reads(self.page.shown)

    def paint(self, *inputs: Any) -> Any:
        return self._paint(*inputs)


class _Controls(Part):
    quiet = ("measure",)

    def __init__(self, browsing: Browsing) -> None:
        self._browsing = browsing

    def inputs(self) -> tuple[Any, ...]:
        return (self.page.shown,)

    def paint(self, view: View) -> dict[str, Any]:
        done, undone = self._browsing.done, self._browsing.undone
        return (asdict(view.level) | view.tree.settings) | {
            "name": view.name,
            "names": view.names,
            "verbs": view.instances.verbs,
            "ownCorpus": view.instances.corpus not in (None, *INSTANCE_SETS),
            "tab": view.tab,
            "listing": view.listing,
            "upto": len(view.tree),
            "total": len(view.instances),
            "example": view.instances.written(0),
            "undo": done[-1][0] if done else "",
            "redo": undone[-1][0] if undone else "",
        }

    def on_show(self, settings: dict[str, Any]) -> None:
        self._browsing.show(**settings)

    def on_open(self, name: str) -> None:
        self._browsing.open(name)

    def on_add(self, text: str) -> str | None:
        before = self._browsing.view.name
        self._browsing.add(text)
        name = self._browsing.view.name
        return None if name == before else f"Added to a copy, “{name}”. “{before}” is unchanged."

    def on_undo(self) -> str:
        return f"Undid {self._browsing.undo()}."

    def on_redo(self) -> str:
        return f"Redid {self._browsing.redo()}."

    def on_measure(self) -> None:
        self._browsing.view.tree.stability([0])

    def on_instances(self) -> File:
        return exports.instances_csv(self._browsing.view)

    def on_classes(self, numbers: list[int]) -> File:
        return exports.classes_csv(self._browsing.view, numbers)

    def on_tree(self) -> File:
        return exports.tree_json(self._browsing.view)

    def on_figure(self, top: int, suffix: str) -> File:
        view = self._browsing.view
        chart = charts.icicle(
            view.tree, top=top, marked=view.listed().tolist(), **asdict(view.level)
        )
        return File(exports.file_name(view, "hierarchy", suffix), chart_bytes(chart, suffix))


def _measured(view: View) -> bool:
    return view.tree.stability_is_ready


class CiaulaPage(Page):
    """Has a trait for each view of one ``Browsing``."""

    script = Path(__file__).with_name("ciaula_browser.js")
    plane = traitlets.Dict().tag(sync=True)

    def __init__(self, browsing: Browsing) -> None:
        self.browsing, self.shown = browsing, browsing.view
        self._drawing = threading.RLock()
        self._autosave = Autosave(browsing)
        parts = {
            "autosave": EarlierInstances(self._autosave),
            "controls": _Controls(browsing),
            "shape": _Panel(panels.shape, lambda v: (v.tree,)),
            "best": _Panel(panels.best, lambda v: (v.tree, v.level, _measured(v))),
            "basic": _Panel(panels.basic, lambda v: (v.tree, v.level, _measured(v))),
            "detail": _Panel(panels.detail, lambda v: (v.tree, v.selected, v.level, _measured(v))),
            "spread": _Panel(
                panels.spread, lambda v: (v.tree, v.instances, v.verb, v.level, v.led())
            ),
            "comparison": _Panel(
                panels.comparison,
                lambda v: ([(n, v.whole(n)) for n in v.domains], v.compared, v.level),
            ),
            "explanation": _Panel(panels.explanation, lambda v: (v,)),
            "behind": Figures(),
            "concordance": Lines(),
            "corpus": Corpus(),
            "framing": FramingForm(offered=("particles",)),
            "upload": InstanceUpload(self._take),
        }
        super().__init__(parts, plane=_plane())

    @property
    def uses(self) -> Any:
        link = self.browsing.view.instances.corpus
        return None if link is None else link.uses()

    def knows_uses(self) -> bool:
        return self.browsing.view.instances.corpus is not None

    def take_uses(self, uses: Any, min_count: int | None = None) -> None:
        self._take(uses.instances, uses.name)

    def shows(self, name: str) -> bool:
        tab = {"comparison": "compare", "explanation": "steps"}.get(name)
        return tab in (None, self.shown.tab)

    def refresh(self) -> None:
        # Class numbers mean nothing apart from their tree, so all views travel in one message.
        with self._drawing, self.hold_sync():
            self.shown = self.browsing.view
            self._autosave.record()
            super().refresh()

    def _take(self, instances: pd.DataFrame, name: str) -> None:
        self.browsing.take(instances, name)
        self.refresh()
