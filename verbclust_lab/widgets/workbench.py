"""The workbench: steer a clustering live, and see why each verb landed where it did."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import ipywidgets
import pandas as pd
from IPython.core.getipython import get_ipython

from verbclust_lab.analysis.state import Analysis
from verbclust_lab.constraints import Constraints
from verbclust_lab.io.bundled import load_verbs
from verbclust_lab.verbdata import VerbData, unknown
from verbclust_lab.widgets.screen import PANELS, Screen
from verbclust_lab.widgets.upload import VerbUpload

# For each notebook cell, its latest run and the workbenches that the run made.
_made_in: dict[str, tuple[str, list[Workbench]]] = {}


class Workbench(ipywidgets.VBox):
    """The clustering on one screen. Sampling starts at once, in the background.

    Parameters
    ----------
    data
        A VerbData, a DataFrame of verbs by features, or an Analysis. By default, levin17.
    panels
        Show only these: "toolbar", "thresholds", "cards", "links", "suggestion", "change",
        "traces", "matrix", "inspector", "scores". Workbenches on one Analysis stay in step.
    **options
        Passed to ``Analysis``, unless ``data`` is one.
    """

    def __init__(
        self,
        data: VerbData | pd.DataFrame | Analysis | None = None,
        *,
        panels: Iterable[str] | None = None,
        **options: Any,
    ) -> None:
        chosen = list(PANELS if panels is None else [panels] if isinstance(panels, str) else panels)
        for name in set(chosen) - PANELS.keys():
            raise ValueError(f"{unknown('panel', name, PANELS)} The panels: {', '.join(PANELS)}.")
        if not isinstance(data, Analysis):
            data = Analysis(load_verbs("levin17") if data is None else data, **options)
        elif options:
            raise ValueError(f"Set {', '.join(options)} on the Analysis, which has its own.")
        self._screen = Screen(chosen)
        self._upload: VerbUpload | None = None
        super().__init__([self._screen])
        self._replace_earlier_run()
        self._screen.observe(self._toggle_upload, "uploading")
        self._screen.attach(data)

    @property
    def analysis(self) -> Analysis:
        """What the page shows. Ask it for results, or change it and the page follows."""
        return self._screen.analysis

    def wait(self) -> None:
        """Return when the draws are complete and shown. Raise any error met in showing them."""
        self.analysis.wait()
        self._screen.wait()

    def close(self) -> None:
        """Take the workbench off the page and end its threads. The analysis stays usable."""
        # ipywidgets also closes an object whose constructor raised.
        if hasattr(self, "_upload"):
            self._screen.close()
            if self._upload is not None:
                self._upload.close()
            super().close()

    def __repr__(self) -> str:
        return f"Workbench({self.analysis.data.name!r}, {len(self.analysis.data):,} verbs)"

    def _replace_earlier_run(self) -> None:
        """Close what this cell made when it last ran: its output is gone, but not its thread."""
        request: dict[str, Any] = getattr(get_ipython(), "get_parent", dict)()
        cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
        if not cell:
            return
        run = request["header"]["msg_id"]
        last_run, made = _made_in.get(cell, (run, []))
        if last_run != run:
            while made:
                made.pop().close()
        _made_in[cell] = (run, [*made, self])

    def _toggle_upload(self, change: Any) -> None:
        if change.new and self._upload is None:
            self._upload = VerbUpload(self._take_upload, on_open=self._take_analysis)
            self.children = [self._upload, self._screen]
        if self._upload is not None:
            self._upload.layout.display = None if change.new else "none"

    def _take_upload(self, data: VerbData, links: Constraints | None) -> None:
        self.analysis.load(data, constraints=links)
        self._screen.uploading = False

    def _take_analysis(self, analysis: Analysis) -> None:
        self._screen.attach(analysis)
        self._screen.uploading = False
