"""An Altair chart that draws offline and changes in place."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import traitlets

from verbclust_lab.widgets.base.scripts import link, read_module
from verbclust_lab.widgets.base.themed import ThemedWidget, columns


class LiveChart(ThemedWidget):
    """Show an Altair chart. ``tables`` fill the chart's ``alt.NamedData`` of the same names."""

    _esm, _css = link(read_module(Path(__file__).with_name("live_chart.js")))
    _spec = traitlets.Dict(None, allow_none=True).tag(sync=True)
    _tables = traitlets.Dict().tag(sync=True)

    def __init__(self, chart: Any = None, **tables: pd.DataFrame) -> None:
        super().__init__()
        if chart is not None:
            self.show(chart, **tables)

    def show(self, chart: Any, **tables: pd.DataFrame) -> None:
        """Replace the whole chart."""
        with self.hold_sync():
            self._spec = chart.to_dict(validate=False)
            self._tables = {name: columns(table) for name, table in tables.items()}

    def update(self, **tables: pd.DataFrame) -> None:
        """Replace named data and keep the chart, which is much quicker than ``show``."""
        self._tables = self._tables | {name: columns(table) for name, table in tables.items()}

    def on_click(self, callback: Callable[[dict[str, Any]], None]) -> None:
        """Call back with the row of each mark that is clicked."""

        def receive(_widget: Any, message: dict[str, Any], _buffers: Any) -> None:
            if message.get("kind") == "click":
                callback(message["datum"])

        self.on_msg(receive)
