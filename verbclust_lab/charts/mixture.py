"""Charts of the mixture: traces, coverage, link probabilities and one verb's frames."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from verbclust_lab.analysis.results.features import Profiles
from verbclust_lab.charts.live import AMBER, BLUE, matrix_order, trace_tables, trace_template
from verbclust_lab.dpmm.summaries.posterior import PROB_LINK, PROB_SINGLE, Posterior
from verbclust_lab.verbdata import VerbData

MAX_MATRIX_VERBS = 300


def filled(template: dict[str, Any], tables: Mapping[str, pd.DataFrame]) -> Any:
    """Make a chart of a layout in ``live``, with the tables that a page would send later."""

    def chart(spec: dict[str, Any]) -> Any:
        for key, kind in (("hconcat", alt.HConcatChart), ("layer", alt.LayerChart)):
            if key in spec:
                spec = spec | {key: list(map(chart, spec[key]))}
                return kind(**spec)
        spec = spec | {"encoding": alt.FacetedEncoding(**spec["encoding"])}
        return alt.Chart(**spec)

    return chart(template | {"datasets": {n: t.to_dict("records") for n, t in tables.items()}})


def traces(posterior: Posterior) -> alt.HConcatChart:
    """Plot alpha, |K| and the log joint of each chain, beside their histograms after burn-in.

    Burn-in is shaded, and a dashed line marks each change of links.

    >>> post = vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw")
    >>> chart = vc.charts.traces(post)
    """
    tables = trace_tables(posterior.trace, posterior.phases)
    return filled(trace_template(), tables)


def coverage(
    posterior: Posterior, prob_link: float = PROB_LINK, prob_single: float = PROB_SINGLE
) -> alt.LayerChart:
    """Plot the verbs covered and the clusters found at each prob_link, and mark this one.

    >>> post = vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw")
    >>> chart = vc.charts.coverage(post, prob_link=0.9)
    """
    table = posterior.coverage(np.arange(101) / 100, prob_single)
    base = alt.Chart(table, width=300, height=150).encode(x="prob_link:Q", tooltip=list(table))
    covered = alt.Y("verbs:Q", title="verbs covered (shaded)").axis(titleColor=BLUE)
    rule = alt.Chart(pd.DataFrame({"prob_link": [prob_link]})).mark_rule(color="currentColor")
    return alt.layer(
        base.mark_area(color=BLUE, opacity=0.25, line={"color": BLUE}).encode(covered),
        base.mark_line(color=AMBER).encode(alt.Y("clusters:Q").axis(titleColor=AMBER)),
        rule.encode(x="prob_link:Q"),
    ).resolve_scale(y="independent")


def link_matrix(
    posterior: Posterior, clusters: pd.Series | None = None, *, labels: bool = False, start: int = 0
) -> alt.Chart:
    """Plot link probabilities, ordered by cluster, for up to 300 verbs from ``start`` on.

    Up to 40 verbs are named. With ``labels`` the chart grows until every verb can be.

    >>> post = vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw")
    >>> chart = vc.charts.link_matrix(post, post.partition())
    """
    clusters = posterior.consensus() if clusters is None else clusters
    verbs = matrix_order(posterior, clusters)[start : start + MAX_MATRIX_VERBS]
    if not verbs:
        raise ValueError(f"start must be below the {len(posterior.verbs):,} verbs; got {start}.")
    shares = posterior.link_probabilities(verbs).to_numpy().round(2)
    # One row a verb, flattened in the browser, keeps the table far below Altair's limit.
    rows: list[Any] = [
        {"verb": verb, "to": np.flatnonzero(row).tolist(), "probability": row[row > 0].tolist()}
        for verb, row in zip(verbs, shares, strict=True)
    ]
    names = alt.InlineData([{"to": at, "other": verb} for at, verb in enumerate(verbs)])
    few = len(verbs) <= 40
    side = 8 * len(verbs) if labels and not few else min(480, 14 * len(verbs))
    axis = alt.Axis(labels=labels or few, labelFontSize=10 if few else 7, ticks=False, domain=False)
    named: dict[str, Any] = {"scale": alt.Scale(domain=verbs), "axis": axis, "title": None}
    shade = alt.Color("probability:Q").scale(domain=[0, 1], range=["#fff", BLUE], interpolate="rgb")
    span = f"{start + 1:,} to {start + len(verbs):,}" if start else f"the first {len(verbs)}"
    shown = f"{span} of " if len(verbs) < len(posterior.verbs) else ""
    title = f"Link probabilities of {shown}{len(posterior.verbs):,} verbs"
    return (
        alt.Chart(alt.InlineData(rows), width=side, height=side, title=title)
        .transform_flatten(["to", "probability"])
        .transform_lookup("to", from_=alt.LookupData(names, "to", ["other"]))
        .mark_rect()
        .encode(alt.X("other:N", **named), alt.Y("verb:N", **named), shade)
        .encode(tooltip=["verb:N", "other:N", "probability:Q"])
    )


def verb_profile(data: VerbData, verb: str, companions: Sequence[str] = ()) -> alt.Chart:
    """Plot a verb's share of its commonest frames beside the mean share among other verbs.

    >>> chart = vc.charts.verb_profile(vc.load_verbs("levin17"), "stare", ["gaze"])
    """
    others = [other for other in companions if other != verb]
    frames = Profiles(data).frames(verb, others)
    sides = ["verb", "companions"] if others else ["verb"]
    table = frames.reset_index().melt("frame", sides, "of", "share")
    table["of"] = table["of"].map({"verb": verb, "companions": "the other verbs"})
    return paired_bars(table, "frame", list(frames.index), "of", [BLUE, "#c3c8d0"])


def paired_bars(
    table: pd.DataFrame, row: str, order: list[str], side: str, colours: list[str]
) -> alt.Chart:
    """Plot the column "share", with a bar on each row for each side."""
    sides = list(table[side].unique())
    return (
        alt.Chart(table, width=260, height=alt.Step(10))
        .mark_bar()
        .encode(
            x=alt.X("share:Q", title="share of the uses").axis(format="%"),
            y=alt.Y(f"{row}:N", sort=order, title=None),
            yOffset=alt.YOffset(f"{side}:N", sort=sides),
            color=alt.Color(f"{side}:N", title=None).scale(domain=sides, range=colours),
            tooltip=[row, side, alt.Tooltip("share", format=".1%")],
        )
    )
