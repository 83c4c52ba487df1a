"""Charts of the mixture: traces, coverage, link probabilities and one verb's frames."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from scipy import stats

from verbclust_lab.analysis.results.features import Profiles
from verbclust_lab.dpmm.summaries.posterior import PROB_LINK, PROB_SINGLE, Posterior
from verbclust_lab.verbdata import VerbData

BLUE, AMBER, GREY = "#3b82d6", "#e08a1e", "#8a8f98"
CHAINS = [BLUE, AMBER, "#2fa37c", "#c765a8", "#8b7ae0", "#d9574a", "#3aa9c4", GREY]
QUANTITIES = {"alpha": "alpha", "n_clusters": "|K|", "log_joint": "log joint"}
# Altair refuses tables of more than 5,000 rows, and a browser is slow well before that.
MAX_POINTS = 1_000
MAX_MATRIX_VERBS = 300


def filled(template: Any, tables: Mapping[str, pd.DataFrame]) -> Any:
    """Give a chart over named data its tables. A page sends them later instead."""
    return template.properties(datasets={name: t.to_dict("records") for name, t in tables.items()})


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


def trace_template(width: int = 190, height: int = 130) -> alt.HConcatChart:
    """Lay out the traces over named data, which ``trace_tables`` provides."""
    sweep = alt.X("sweep:Q", title="sweep", axis=alt.Axis(grid=False, tickCount=3, format="d"))
    sweep = sweep.scale(nice=False)
    phases = alt.Chart(alt.NamedData("phases"))
    burn_in = phases.mark_rect(color=GREY, opacity=0.16).encode(x=sweep, x2="end:Q")
    relinked = phases.transform_filter("datum.relinked").encode(x=sweep)
    rule = relinked.mark_rule(color="currentColor", strokeDash=[3, 2])
    chains = alt.Chart(alt.NamedData("lines")).mark_line(strokeWidth=1, strokeOpacity=0.75)
    chains = chains.encode(sweep, alt.Color("chain:N", legend=None).scale(range=CHAINS))
    scale, panels = alt.Scale(zero=False, nice=False), []
    axis = alt.Axis(tickCount=4, domain=False, ticks=False, format="~r", labelPadding=3)
    for quantity, title in QUANTITIES.items():
        lines = chains.encode(y=alt.Y(f"{quantity}:Q", title=None, scale=scale, axis=axis))
        bins = alt.Chart(alt.NamedData(quantity), width=width // 5, height=height).encode(
            x=alt.X("sweeps:Q", axis=None).scale(nice=False),
            x2=alt.datum(0),
            y=alt.Y("low:Q", axis=None, scale=scale),
            y2="high:Q",
        )
        heading = alt.Title(title, anchor="start", frame="group", fontSize=11, offset=2)
        trace = alt.layer(burn_in, lines, rule, width=width, height=height, title=heading)
        both = alt.hconcat(trace, bins.mark_rect(color=BLUE, opacity=0.7), spacing=2)
        panels.append(both.resolve_scale(y="shared"))
    return alt.hconcat(*panels, spacing=10).configure_axis(titleFontWeight="normal")


def traces(posterior: Posterior) -> alt.HConcatChart:
    """Plot alpha, |K| and the log joint of each chain, beside their histograms after burn-in.

    Burn-in is shaded, and a dashed line marks each change of links.

    >>> post = vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw")
    >>> chart = vc.charts.traces(post)
    """
    tables = trace_tables(posterior.trace, posterior.phases)
    return filled(trace_template(), tables).configure_view(stroke=None)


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
