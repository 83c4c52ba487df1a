"""What the pages draw as soon as they open: tables, and layouts in plain Vega-Lite.

None of it needs Altair, which takes seconds to import.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from verbclust_lab.ciaula.hierarchy import Hierarchy, Level
from verbclust_lab.dpmm.summaries.diagnostics import R_HAT_CEILING
from verbclust_lab.dpmm.summaries.posterior import Posterior

BLUE, AMBER, GREY = "#3b82d6", "#e08a1e", "#8a8f98"
CHAINS = [BLUE, AMBER, "#2fa37c", "#c765a8", "#8b7ae0", "#d9574a", "#3aa9c4", GREY]
QUANTITIES = {"alpha": "alpha", "n_clusters": "|K|", "log_joint": "log joint"}
# Altair refuses tables of more than 5,000 rows, and a browser is slow well before that.
MAX_POINTS = 1_000
BLUE_IF: Any = {"scale": {"domain": [True, False], "range": [BLUE, GREY]}, "legend": None}


def trace_tables(
    trace: pd.DataFrame, phases: Sequence[tuple[int, int]], points: int = MAX_POINTS
) -> dict[str, pd.DataFrame]:
    """Thin a trace, and bin the sweeps that came after the last burn-in."""
    last, chains = int(trace["sweep"].max()), int(trace["chain"].max()) + 1
    stride = -(-last * min(chains, len(CHAINS)) // points)
    kept = ((last - trace["sweep"]) % stride == 0) & (trace["chain"] < len(CHAINS))
    ends = [*(start for start, _ in phases[1:]), last]
    spans = [
        (start, min(end, stop), at > 0)
        for at, ((start, end), stop) in enumerate(zip(phases, ends, strict=True))
    ]
    # The first sweeps are far from the rest, and would flatten everything after them.
    shown = trace["sweep"] > min(5, last // 5)
    tables = {
        "lines": trace[kept & shown].round(4),
        "phases": pd.DataFrame(spans, columns=["sweep", "end", "relinked"]),
    }
    settled = trace[trace["sweep"] > phases[-1][1]]
    for quantity in QUANTITIES:
        low, high = trace.loc[shown, quantity].agg(["min", "max"])
        if quantity == "n_clusters":
            step = max(1, (high - low) // 20)
            edges = np.arange(low - 0.5, high + step, step)
        else:
            # A constant trace may differ by rounding alone, which is too little to divide.
            edges = np.histogram_bin_edges([low, high if high - low > 1e-6 else low], 24)
        sweeps = np.histogram(settled[quantity], edges)[0]
        tables[quantity] = pd.DataFrame({"low": edges[:-1], "high": edges[1:], "sweeps": sweeps})
    return tables


def trace_template(width: int = 190, height: int = 130) -> dict[str, Any]:
    """Lay out the traces over named data, which ``trace_tables`` provides."""
    ticks = {"grid": False, "tickCount": 3, "format": "d"}
    sweep = _field("sweep", title="sweep", axis=ticks, scale={"nice": False})
    grey = {"type": "rect", "color": GREY, "opacity": 0.16}
    burn_in = _marks("phases", grey, x=sweep, x2={"field": "end"})
    dashes = {"type": "rule", "color": "currentColor", "strokeDash": [3, 2]}
    rule = _marks("phases", dashes, x=sweep) | {"transform": [{"filter": "datum.relinked"}]}
    chain = _field("chain", type="nominal", legend=None, scale={"range": CHAINS})
    scale, panels = {"zero": False, "nice": False}, []
    axis = {"tickCount": 4, "domain": False, "ticks": False, "format": "~r", "labelPadding": 3}
    heading = {"anchor": "start", "frame": "group", "fontSize": 11, "offset": 2}
    for quantity, title in QUANTITIES.items():
        line = {"type": "line", "strokeWidth": 1, "strokeOpacity": 0.75}
        y = _field(quantity, title=None, scale=scale, axis=axis)
        trace = {
            "layer": [burn_in, _marks("lines", line, x=sweep, y=y, color=chain), rule],
            "width": width,
            "height": height,
            "title": {"text": title, **heading},
        }
        bins = _marks(
            quantity,
            {"type": "rect", "color": BLUE, "opacity": 0.7},
            x=_field("sweeps", axis=None, scale={"nice": False}),
            x2={"datum": 0},
            y=_field("low", axis=None, scale=scale),
            y2={"field": "high"},
        )
        sized = [trace, bins | {"width": width // 5, "height": height}]
        panels.append({"hconcat": sized, "spacing": 2, "resolve": {"scale": {"y": "shared"}}})
    config = {"axis": {"titleFontWeight": "normal"}, "view": {"stroke": None}}
    return {"hconcat": panels, "spacing": 10, "config": config}


def r_hat(value: float) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:.2f}" if value < R_HAT_CEILING else f"{R_HAT_CEILING:.0f} or more"


def matrix_order(posterior: Posterior, clusters: pd.Series) -> list[str]:
    """Order verbs by cluster. One that is not covered follows the cluster it is most drawn with."""
    labels = posterior.labels.reshape(-1, len(posterior.verbs))
    numbers = clusters.reindex(posterior.verbs).to_numpy(dtype=float, copy=True)
    loose = np.isnan(numbers)
    nearest = np.empty((len(labels), loose.sum()))
    for at, draw in enumerate(labels):
        host = np.full(draw.max() + 1, np.inf)
        np.minimum.at(host, draw[~loose], numbers[~loose])
        nearest[at] = host[draw[loose]]
    if loose.any():
        numbers[loose] = stats.mode(nearest, axis=0).mode
    return [posterior.verbs[row] for row in np.lexsort((labels[-1], loose, numbers))]


def plane_tables(tree: Hierarchy, level: Level) -> dict[str, pd.DataFrame]:
    """Place the classes by omega and typicality. The largest stands for those at one spot."""
    tau, basic = tree.typicality(level.alpha), np.zeros(len(tree), bool)
    basic[tree.basic_level(level)] = True
    spots = (np.rint(tree.omega * 60) * 61 + np.rint(tau * 60)) * 2 + basic
    by_size = np.argsort(-tree.size, kind="stable")
    _, first, alike = np.unique(spots[by_size], return_index=True, return_counts=True)
    drawn = np.lexsort((first, basic[by_size[first]]))
    shown = by_size[first[drawn]]
    points = {
        "class": shown,
        "omega": tree.omega[shown].round(3),
        "typicality": tau[shown].round(3),
        "instances": tree.size[shown],
        "classes here": alike[drawn],
        "basic": basic[shown],
    }
    corner = {"omega": [level.gamma], "typicality": [level.delta]}
    return {"points": pd.DataFrame(points), "corner": pd.DataFrame(corner)}


def plane_template() -> dict[str, Any]:
    """Lay out omega against typicality over ``plane_tables``, with a ring on "chosen"."""
    unit = {"domain": [0, 1], "nice": False, "padding": 6}
    axis = {"values": [0, 0.5, 1], "grid": False, "format": "~g", "titleFontWeight": "normal"}
    x = _field("omega", scale=unit, axis=axis, title="omega (verbs per instance)")
    y = _field("typicality", scale=unit, axis=axis, title="typicality")
    shade = {"type": "rect", "color": BLUE, "opacity": 0.13}
    corner = _marks("corner", shade, x=x, x2={"datum": 0}, y=y, y2={"datum": 1})
    points = _marks(
        "points",
        {"type": "circle", "opacity": 0.55, "cursor": "pointer"},
        x=x,
        y=y,
        size=_field("instances", scale={"type": "sqrt", "range": [8, 130]}, legend=None),
        color=_field("basic", type="nominal", **BLUE_IF),
        tooltip=list(map(_field, ("class", "instances", "omega", "typicality", "classes here"))),
    )
    chosen = _marks("chosen", {"type": "point", "color": "currentColor", "size": 110}, x=x, y=y)
    return {"layer": [corner, points, chosen], "width": "container", "height": "container"}


def _marks(table: str, mark: dict[str, Any], **encoding: Any) -> dict[str, Any]:
    return {"data": {"name": table}, "mark": mark, "encoding": encoding}


def _field(name: str, **options: Any) -> dict[str, Any]:
    return {"field": name, "type": "quantitative", **options}
