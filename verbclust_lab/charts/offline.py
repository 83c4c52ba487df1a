"""Charts that draw themselves in a notebook with no network, and leave other charts alone.

Altair's default renderer loads Vega from another host, and choosing a renderer would choose it for
every chart in the kernel. So the package's charts are subclasses that show as a picture.
"""

import struct
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import altair as alt

from verbclust_lab.charts.images import chart_bytes

Arguments = ParamSpec("Arguments")
AnyChart = TypeVar("AnyChart")
SCREEN_SCALE = 2


class _Picture:
    def _repr_mimebundle_(self: Any, *args: Any, **kwargs: Any) -> Any:
        if alt.renderers.active != "default":
            return alt.TopLevelMixin._repr_mimebundle_(self, *args, **kwargs)
        png = chart_bytes(self, ".png", scale=SCREEN_SCALE)
        (width,) = struct.unpack(">I", png[16:20])
        return {"image/png": png}, {"image/png": {"width": width // SCREEN_SCALE}}

    def __add__(self, other: Any) -> Any:
        return _adopted(super().__add__(other))  # type: ignore[misc]

    def __or__(self, other: Any) -> Any:
        return _adopted(super().__or__(other))  # type: ignore[misc]

    def __and__(self, other: Any) -> Any:
        return _adopted(super().__and__(other))  # type: ignore[misc]


_KINDS = "Chart LayerChart HConcatChart VConcatChart ConcatChart FacetChart"
_OFFLINE = {
    getattr(alt, name): type(name, (_Picture, getattr(alt, name)), {"__module__": __name__})
    for name in _KINDS.split()
}
# Pickling looks a class up by its module and name.
globals().update({kind.__name__: kind for kind in _OFFLINE.values()})


def _adopted(chart: AnyChart) -> AnyChart:
    object.__setattr__(chart, "__class__", _OFFLINE.get(type(chart), type(chart)))
    return chart


def offline(make: Callable[Arguments, AnyChart]) -> Callable[Arguments, AnyChart]:
    """Make a function's chart show with no set-up. A renderer that the user enables still wins."""

    @wraps(make)
    def made(*args: Arguments.args, **kwargs: Arguments.kwargs) -> AnyChart:
        return _adopted(make(*args, **kwargs))

    return made
