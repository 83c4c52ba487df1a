"""The CIAULA browser's page."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.analysis.ciaula.autosave import Autosave
from verbclust_lab.analysis.ciaula.browsing import Browsing, View
from verbclust_lab.charts.live import plane_template
from verbclust_lab.widgets.base.earlier import EarlierWork
from verbclust_lab.widgets.base.page import Page
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.ciaula import panels
from verbclust_lab.widgets.ciaula.controls import Controls
from verbclust_lab.widgets.ciaula.figures import Figures
from verbclust_lab.widgets.concordance.part import Lines
from verbclust_lab.widgets.corpus.part import Corpus
from verbclust_lab.widgets.framing.part import FramingForm
from verbclust_lab.widgets.upload.kinds import InstanceUpload


class _Painted(Part):
    """Paints with one function, whose parameters name what it reads of the view."""

    def __init__(self, paint: Callable[..., Any]) -> None:
        vars(self)["paint"] = paint


class CiaulaPage(Page):
    """Has a trait for each view of one ``Browsing``."""

    script = Path(__file__).with_name("ciaula_browser.js")

    def __init__(self, browsing: Browsing) -> None:
        self.browsing, self._shown = browsing, browsing.view
        self._drawing = threading.RLock()
        self._autosave = Autosave(browsing)
        parts = {
            "autosave": EarlierWork(self._autosave),
            "controls": Controls(browsing),
            "plane": _Painted(plane_template),
            **{paint.__name__: _Painted(paint) for paint in panels.ALL},
            "behind": Figures(),
            "concordance": Lines(),
            "corpus": Corpus(),
            "framing": FramingForm(offered=("particles",)),
            "upload": InstanceUpload(),
        }
        super().__init__(parts)

    @property
    def state(self) -> View:
        return self._shown

    @property
    def uses(self) -> Any:
        link = self.browsing.view.instances.corpus
        return None if link is None else link.uses()

    def knows_uses(self) -> bool:
        return self.browsing.view.instances.corpus is not None

    def take_uses(self, uses: Any, min_count: int | None = None) -> None:
        self.take_instances(uses.instances, uses.name)

    def take_instances(self, instances: pd.DataFrame, name: str) -> None:
        self.browsing.take(instances, name)
        self.refresh()

    def shows(self, name: str) -> bool:
        tab = {"comparison": "compare", "explanation": "steps"}.get(name)
        return tab in (None, self._shown.tab)

    def refresh(self) -> None:
        # Class numbers mean nothing apart from their tree, so all views travel in one message.
        with self._drawing, self.hold_sync():
            self._shown = self.browsing.view
            self._autosave.record()
            super().refresh()
