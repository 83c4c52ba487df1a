"""Charts as SVG and PNG files, drawn with no browser and no network."""

import os
from pathlib import Path

import altair as alt

from verbclust_lab.io.files.writer import write_output

# Three pixels a point is about 290 dots an inch at the size shown on screen.
PNG_SCALE = 3


def chart_bytes(chart: alt.TopLevelMixin, suffix: str, *, scale: float = PNG_SCALE) -> bytes:
    """Draw a chart as ".svg" or ".png"."""
    import vl_convert

    kind = suffix.lower().lstrip(".")
    if kind not in ("svg", "png"):
        raise ValueError(f"Charts are saved as .svg or .png, not as {suffix!r}.")
    spec = chart.to_dict()
    if kind == "svg":
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
    return vl_convert.vegalite_to_png(spec, scale=scale, allowed_base_urls=[])


def save_chart(
    chart: alt.TopLevelMixin, path: str | os.PathLike[str], *, replace: bool | None = None
) -> Path:
    """Write a chart as .svg or .png, by the path's suffix."""
    return write_output(path, chart_bytes(chart, Path(path).suffix), "a chart", replace=replace)
