"""A chart under a few controls, which leaves a still picture in a saved notebook."""

import base64
import math
from numbers import Real
from typing import Any

import ipywidgets

from verbclust_lab.charts.images import chart_bytes
from verbclust_lab.widgets.live_chart import LiveChart

ALPHA_RANGE = (0.01, 100.0)


def alpha_slider(alpha: float) -> ipywidgets.FloatLogSlider:
    low, high = ALPHA_RANGE
    if not isinstance(alpha, Real) or not low <= alpha <= high:
        raise ValueError(f"alpha must be a number from {low:g} to {high:g}; got {alpha!r}.")
    span = {"min": math.log10(low), "max": math.log10(high), "step": 0.05}
    return ipywidgets.FloatLogSlider(alpha, **span, description="alpha", layout={"width": "400px"})


class Figure(ipywidgets.VBox):
    """Subclasses make their controls, and draw their present state in ``_chart``."""

    def __init__(self, *rows: list[ipywidgets.ValueWidget]) -> None:
        self._view = LiveChart()
        self._redraw()
        super().__init__([*map(ipywidgets.HBox, rows), self._view])
        for row in rows:
            for control in row:
                control.observe(lambda _: self._redraw(), "value")

    def _redraw(self) -> None:
        self._view.spec = self._chart().to_dict(validate=False)

    def _chart(self) -> Any:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        picture = base64.b64encode(chart_bytes(self._chart(), ".png", scale=1)).decode()
        return super()._repr_mimebundle_(**options) | {"image/png": picture}

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
