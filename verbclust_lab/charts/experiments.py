"""Charts of the experiments: scores against links, and calibration."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from verbclust_lab.charts.live import CHAINS, GREY
from verbclust_lab.verbdata import unknown

TITLES = {
    "homogeneity": "homogeneity",
    "completeness": "completeness",
    "v_measure": "V-measure",
    "v_beta": "V-beta",
    "vi": "VI (lower is better)",
    "ami": "AMI",
    "f": "F",
    "rand": "Rand index",
    "constrained_rand": "constrained Rand index",
    "clusters": "|K|",
}
PAPERS_PANELS = ("homogeneity", "completeness", "v_measure", "vi", "constrained_rand", "clusters")


def link_curves(runs: pd.DataFrame, measures: Sequence[str] = PAPERS_PANELS) -> alt.ConcatChart:
    """Plot ``table3`` or ``suggested_links``: the mean over repeats, and its standard error.

    >>> runs = pd.DataFrame({"kind": "must", "links": [0, 0, 10, 10], "ami": [0.5, 0.6, 0.7, 0.8]})
    >>> len(vc.charts.link_curves(runs, ["ami"]).concat)
    1
    """
    kinds = alt.Scale(domain=list(runs["kind"].unique()), range=CHAINS)
    # The legend would otherwise be as faint as the bands.
    legend = alt.Legend(title=None, orient="top", symbolOpacity=1)
    base = alt.Chart(width=190, height=130).encode(
        x=alt.X("links:Q", axis=alt.Axis(grid=False, tickCount=5)),
        color=alt.Color("kind:N", scale=kinds, legend=legend),
    )
    panels = []
    for measure in [measures] if isinstance(measures, str) else measures:
        if measure not in TITLES:
            raise unknown("measure", measure, TITLES)
        y = alt.Y(f"{measure}:Q", title=None, scale=alt.Scale(zero=False)).axis(tickCount=4)
        band = base.mark_errorband(extent="stderr", opacity=0.15).encode(y=y)
        line = base.mark_line(point=True).encode(y=y.aggregate("mean"))
        heading = alt.Title(TITLES[measure], anchor="start", frame="group", fontSize=12)
        panels.append(alt.layer(band, line, title=heading))
    return alt.concat(*panels, data=runs, columns=3).configure_view(stroke=None)


def calibration(**tables: pd.DataFrame) -> alt.LayerChart | alt.FacetChart:
    """Plot tables from ``experiments.calibration``, each under its keyword, beside the diagonal.

    >>> post = vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw")
    >>> table = vc.experiments.calibration(pd.Series(list("aabb"), post.verbs), post)
    >>> len(vc.charts.calibration(raw=table).layer)
    3
    """
    if not tables:
        raise ValueError("Name at least one table, as in calibration(default=table).")
    unit = alt.Scale(domain=[0, 1])
    x = alt.X("link_probability:Q", title="link probability", scale=unit)
    y = alt.Y("same_class:Q", title="share of pairs in one gold class", scale=unit)
    ideal = pd.DataFrame({"link_probability": [0, 1], "same_class": [0, 1]})
    diagonal = alt.Chart(ideal).mark_line(color=GREY, strokeDash=[4, 3]).encode(x, y)
    colour = alt.Color("run:N", title=None, scale=alt.Scale(domain=list(tables), range=CHAINS))
    base = alt.Chart(pd.concat(tables, names=["run"]).reset_index("run")).encode(x, y, colour)
    points = base.mark_circle(opacity=1).encode(
        size=alt.Size("pairs:Q", scale=alt.Scale(type="log", range=[15, 160])),
        tooltip=["run", "link_probability", "same_class", "pairs"],
    )
    return alt.layer(diagonal, base.mark_line(), points, width=240, height=240)
