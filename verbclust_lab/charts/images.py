"""Charts as SVG, PNG and PDF files, drawn with no browser and no network."""

import os
import re
from pathlib import Path
from typing import Any

from verbclust_lab.io.files.writer import write_output

# Three pixels a point is about 290 dots an inch at the size shown on screen.
PNG_SCALE = 3
# Shrunk to a journal's column of 240 points, a chart this wide has its 10-pixel text at 7 points.
COLUMN = 340
Spec = dict[str, Any]


def chart_bytes(chart: Any, suffix: str, *, scale: float = PNG_SCALE) -> bytes:
    """Draw a chart as ".svg", ".png" or ".pdf"."""
    import vl_convert

    kind = suffix.lower().lstrip(".")
    if kind not in ("svg", "png", "pdf"):
        raise ValueError(f"Charts are saved as .svg, .png or .pdf, not as {suffix!r}.")
    spec = chart.to_dict()
    if kind == "png":
        return vl_convert.vegalite_to_png(spec, scale=scale, allowed_base_urls=[])
    if kind == "svg":
        return _svg(spec).encode()
    return vl_convert.svg_to_pdf(_svg(_for_print(spec)))


def _svg(spec: Spec) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def _width(spec: Spec) -> float:
    return float(re.findall(r'width="([\d.]+)"', _svg(spec))[0])


def _for_print(spec: Spec) -> Spec:
    """Make a chart legible in a column, and in grey. Sizes and dashes that it sets itself stay."""
    _dash_lines(spec)
    if "hconcat" in spec and _width(spec) > COLUMN:
        spec["vconcat"] = spec.pop("hconcat")
    spec |= {"columns": min(spec["columns"], 2)} if "columns" in spec else {}
    size = 10 * min(max(_width(spec) / COLUMN, 1), 1.6)
    config = spec.setdefault("config", {})
    for part in ("axis", "legend", "header"):
        config[part] = {"labelFontSize": size, "titleFontSize": 1.1 * size} | config.get(part, {})
    config["title"] = {"fontSize": 1.2 * size} | config.get("title", {})
    return spec


def _dash_lines(spec: Spec) -> None:
    """Give a dash of its own to each line that a legend tells apart only by colour."""
    mark, channels = spec.get("mark"), spec.get("encoding", {})
    colour = channels.get("color", {})
    is_line = (mark.get("type") if isinstance(mark, dict) else mark) == "line"
    if is_line and colour.get("type") == "nominal" and colour.get("legend", {}) is not None:
        domain = {k: v for k, v in (colour.get("scale") or {}).items() if k == "domain"}
        legend = colour.get("legend", {}) | {"symbolType": "stroke", "symbolSize": 500}
        channels.setdefault("strokeDash", colour | {"scale": domain, "legend": legend})
    for key in ("layer", "concat", "hconcat", "vconcat"):
        for part in spec.get(key, ()):
            _dash_lines(part)


def save_chart(chart: Any, path: str | os.PathLike[str], *, replace: bool | None = None) -> Path:
    """Write a chart as .svg, .png or .pdf, by the path's suffix. A PDF is laid out for a column.

    >>> post = vc.cluster([[9, 0], [8, 1], [0, 9]], "raw", chains=1, burn_in=5)
    >>> vc.save_chart(vc.charts.coverage(post), "coverage.pdf").name
    'coverage.pdf'
    """
    return write_output(path, chart_bytes(chart, Path(path).suffix), "a chart", replace=replace)
