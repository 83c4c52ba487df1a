"""The workbench: steer a clustering live, and see why each verb landed where it did."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import ipywidgets
import pandas as pd
from IPython.core.getipython import get_ipython

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.bundled.tables import load_verbs
from verbclust_lab.verbdata import VerbData, unknown
from verbclust_lab.widgets.workbench.catalogue import PANELS, assemble

# For each notebook cell, its latest run and the workbenches that the run made.
_made_in: dict[str, tuple[str, list[Workbench]]] = {}


class Workbench(ipywidgets.VBox):
    """The clustering on one screen. Sampling starts at once, in the background.

    Parameters
    ----------
    data
        A VerbData, a DataFrame of verbs by features, or an Analysis. By default, levin17.
    panels
        Show only these, such as "thresholds", "cards" or "map". The manual lists them all.
        Workbenches on one Analysis stay in step.
    **options
        Passed to ``Analysis``, unless ``data`` is one.

    Examples
    --------
    >>> bench = vc.Workbench(vc.VerbData([[9, 0], [8, 1], [0, 9]]), recipe="raw", panels=["map"])
    >>> bench
    Workbench('your data', 3 verbs)
    >>> bench.close()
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
        # What this cell made when it last ran goes first, so that its work can be offered back.
        made = _made_by_this_run()
        self._screen = assemble(data, chosen)
        super().__init__([self._screen])
        made.append(self)

    @property
    def analysis(self) -> Analysis:
        """What the page shows. Ask it for results, or change it and the page follows."""
        return self._screen.analysis

    def wait(self) -> None:
        """Return when the draws are complete and shown. Raise any error met in showing them."""
        self._screen.wait()
        self.analysis.wait()
        self._screen.wait()

    def close(self) -> None:
        """Take the workbench off the page and end its threads. The analysis stays usable."""
        # ipywidgets also closes an object whose constructor raised.
        if hasattr(self, "_screen"):
            self._screen.close()
            super().close()

    def __repr__(self) -> str:
        return f"Workbench({self.analysis.data.name!r}, {len(self.analysis.data):,} verbs)"


def _made_by_this_run() -> list[Workbench]:
    """Close what the running cell made last time: its output is gone, but not its threads.

    Only an id tells a cell from another with the same text. With none, nothing is closed.
    """
    request: dict[str, Any] = getattr(get_ipython(), "get_parent", dict)()
    if not (cell := request.get("metadata", {}).get("cellId")):
        return []
    run = request["header"]["msg_id"]
    last_run, made = _made_in.get(cell, (run, []))
    while made and last_run != run:
        made.pop().close()
    _made_in[cell] = (run, made)
    return made
