"""A whole result at a glance: the map, the tree of classes, and the flows between two results.

Each is as wide as a journal's column unless told otherwise, and says nothing by colour alone.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from verbclust_lab.analysis.results.draws import cluster_labels
from verbclust_lab.dpmm.summaries.branches import branches
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.evaluation.flows import Flows
from verbclust_lab.verbdata import VerbData

COLUMN = 320
FONT = 10
INK, MUTED = "#1b1f24", "#5b626c"
TINTS = ["#cfe0f7", "#fbe0b8", "#c8ead9", "#f2d2e6", "#ddd7f7", "#f8d2cc", "#c9e9f1", "#e6e9b9"]
BANDS = {"none": ("#ececee", 1), "main": ("#b9cfee", 1), "stray": ("#8f3f06", 0.7)}
UNSURE = 0.5


def _table(rows: pd.DataFrame | Iterable[Mapping[str, Any]]) -> alt.Chart:
    """Start a chart of places in pixels. Plain values pass Altair's limit of 5,000 rows."""
    values = rows.round(2).to_dict("records") if isinstance(rows, pd.DataFrame) else list(rows)
    return alt.Chart({"values": values}).encode(alt.X("x:Q").scale(None), alt.Y("y:Q").scale(None))


def _texts(rows: Iterable[Mapping[str, Any]], **style: Any) -> alt.Chart:
    style = {"fontSize": FONT, "color": INK, **style}
    return _table(rows).mark_text(**style).encode(text="text:N")


def _framed(layers: list[alt.Chart], width: float, height: float, *note: str) -> alt.LayerChart:
    title = alt.Title([*note], orient="bottom", anchor="start", color=MUTED, fontSize=FONT - 1)
    chart = alt.layer(*layers, width=width, height=round(height), title=title)
    return chart.configure_title(fontWeight="normal").configure_view(stroke=None)


def _breadth(text: str) -> float:
    """Estimate a label's width. East Asian letters are as wide as they are high."""
    return FONT * sum(1.0 if letter >= "⺀" else 0.54 for letter in text)


def _clipped(text: str, room: float) -> str:
    """Shorten a label to fit: first by its last parts, and then by its last letters."""
    while _breadth(text) > room and (cut := max(text.rfind(", "), text.rfind(": "))) > 0:
        text = text[:cut]
    while _breadth(text) > room and len(text) > 2:
        text = text[:-2] + "…"
    return text


def _labels(
    posterior: Posterior,
    clusters: pd.Series,
    given: Mapping[Any, str] | None,
    data: VerbData | None,
) -> dict[Any, str]:
    """Of equally sure verbs the short go first, as they tend to be common."""
    known = {} if data is None else cluster_labels(posterior, clusters, data)
    known, sure = known | {**(given or {})}, posterior.sureness().round(1).to_dict()
    return {
        number: known.get(number) or ", ".join(sorted(verbs, key=lambda v: (-sure[v], len(v)))[:3])
        for number, verbs in clusters.groupby(clusters).groups.items()
    }


def verb_map(
    posterior: Posterior,
    clusters: pd.Series | None = None,
    labels: Mapping[Any, str] | None = None,
    *,
    data: VerbData | None = None,
    width: int = COLUMN,
) -> alt.LayerChart:
    """Plot each verb as a point, and each cluster as a region. Unsure verbs are hollow.

    ``clusters`` is by default the best partition. ``labels`` has a text for each cluster, by
    default its surest verbs, or given the ``data`` the label of its card. The largest clusters
    are labelled, as far as there is room.

    >>> post = vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw")
    >>> vc.charts.verb_map(post, labels={1: "motion", 2: "speech"}).width
    320
    """
    points, sureness = posterior.map(), posterior.sureness()
    points -= points.min() - 2
    unit = min(width / (points["x"].max() + 2), width / (points["y"].max() + 2), 24)
    points, height = points * unit, unit * (points["y"].max() + 2)
    points["x"] += (width - points["x"].max() - 2 * unit) / 2
    points["cluster"] = clusters = posterior.partition() if clusters is None else clusters
    points["unsure"] = (sureness < UNSURE) | points["cluster"].isna()
    points["tint"] = [
        TINTS[code % len(TINTS)] if code >= 0 else "transparent"
        for code in pd.factorize(points["cluster"], sort=True)[0]
    ]
    groups = sorted(points.groupby("cluster"), key=lambda group: -len(group[1]))
    texts = _labels(posterior, clusters, labels, data)
    placed = _placed_labels([(texts[number], own) for number, own in groups], width, unit)
    dots, dot = _table(points.drop(columns="cluster").reset_index()), min(0.55 * unit, 5)
    hollow = alt.condition("datum.unsure", alt.value("white"), alt.value(MUTED))
    verbs = dots.mark_circle(size=dot**2, opacity=1, stroke=MUTED, strokeWidth=dot / 5)
    layers = [
        dots.mark_circle(size=(2.3 * unit) ** 2, opacity=1).encode(alt.Color("tint:N").scale(None)),
        verbs.encode(color=hollow, tooltip="verb:N"),
        _texts(placed, stroke="white", strokeWidth=3, strokeJoin="round", aria=False),
        _texts(placed),
    ]
    note = f"{len(points):,} verbs; {len(placed):,} of {len(groups):,} clusters are labelled."
    return _framed(layers, width, height, note, "A hollow point is an unsure verb.")


def _placed_labels(
    groups: list[tuple[str, pd.DataFrame]], width: float, unit: float
) -> list[dict[str, Any]]:
    """Label each group in turn, over its middle, unless that would cover an earlier label."""
    placed: list[dict[str, Any]] = []
    for label, own in groups:
        spots = own["x"].to_numpy() + 1j * own["y"].to_numpy()
        # A cluster may lie in several discs, with nothing at its mean.
        middle = spots[np.abs(spots - spots.mean()).argmin()]
        first = _breadth(label.split(", ")[0][:14])
        text = _clipped(label, max(np.ptp(spots.real) + 5 * unit, first))
        half = _breadth(text) / 2 + 2
        x, y = float(np.clip(middle.real, half, width - half)), float(middle.imag)
        if all(abs(x - p["x"]) > half + p["half"] or abs(y - p["y"]) > FONT + 3 for p in placed):
            placed.append({"x": x, "y": y, "half": half, "text": text})
    return placed


def class_tree(
    posterior: Posterior,
    clusters: pd.Series | None = None,
    labels: Mapping[Any, str] | None = None,
    *,
    data: VerbData | None = None,
    width: int = COLUMN,
) -> alt.LayerChart:
    """Plot how the clusters join in ``posterior.tree()``, with a labelled row for each.

    ``clusters`` is by default the best partition, or its first 40 branches if it has more.
    ``labels`` and ``data`` are as for ``verb_map``. Clusters that no draw joins are left apart.

    >>> post = vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw")
    >>> vc.charts.class_tree(post, post.partition(n=3)).height
    39
    """
    if clusters is None:
        clusters = posterior.partition()
        if clusters.nunique() > 40:
            clusters = posterior.partition(n=max(40, posterior.levels().start))
    texts, step, trunk = _labels(posterior, clusters, labels, data), FONT + 3, 0.3 * width
    members = clusters.groupby(clusters).groups
    rows: list[dict[str, Any]] = []
    lines: list[dict[str, float]] = []
    drawn: dict[int, tuple[float, float]] = {}
    for at, branch in enumerate(branches(posterior.tree(), clusters.reindex(posterior.verbs))):
        if not branch.children:
            verbs = members[branch.cluster]
            text = f"{_clipped(texts[branch.cluster], width - trunk - 36)} ({len(verbs):,})"
            drawn[at] = trunk, step * (len(rows) + 0.5)
            rows.append({"x": trunk + 3, "y": drawn[at][1], "text": text})
            continue
        # Joins between classes are mostly improbable, and a fourth root spreads them out.
        x, ends = trunk * branch.probability**0.25, [drawn[child] for child in branch.children]
        lines += [{"x": x, "y": y, "x2": end, "y2": y} for end, y in ends]
        if branch.probability:
            lines.append({"x": x, "y": ends[0][1], "x2": x, "y2": ends[-1][1]})
        drawn[at] = x, (ends[0][1] + ends[-1][1]) / 2
    ticks = [{"x": trunk * at**0.25, "y": -7, "text": f"{at:g}"} for at in (0, 0.01, 0.2, 1)]
    layers = [
        _texts(ticks, fontSize=FONT - 1, color=MUTED),
        _table(lines).mark_rule(color=INK, strokeWidth=0.8).encode(x2="x2:Q", y2="y2:Q"),
        _texts(rows, align="left"),
    ]
    note = "Branches join at their mean link probability.", "The number of verbs is in brackets."
    return _framed(layers, width, step * len(rows), *note)


def flows(
    clusters: pd.Series | Mapping[str, Any],
    other: pd.Series | Mapping[str, Any],
    *,
    titles: tuple[str, str] | None = None,
    width: int = COLUMN,
) -> alt.LayerChart:
    """Plot which verbs went where between two classifications, each from verb to class.

    A band is as thick as its verbs are many. It is dark if they leave the main stream between
    their two classes. A verb that one side lacks is under "(none)" there, and classes past the
    60 largest are under "(others)". ``titles`` head the sides, by default with the Series' names.

    >>> before = {"run": 1, "walk": 1, "say": 2}
    >>> vc.charts.flows(before, {"run": "go", "walk": "go", "say": "talk"}).width
    320
    """
    found = Flows.between(clusters, other, most=60)
    unit = min(3.0, 1.2 * width / sum(len(band.verbs) for band in found.bands))
    nodes, ends = found.stacked(unit, least=FONT, gap=2)
    widest = [max(_breadth(node.name) for node in side) + 24 for side in nodes]
    left, right = min(widest[0], 0.33 * width), width - min(widest[1], 0.33 * width)
    paths: dict[str, list[dict[str, Any]]] = {kind: [] for kind in BANDS}
    for at, (band, (start, end)) in enumerate(zip(found.bands, ends, strict=True)):
        for along, y in ((0, start), (0.3, start), (0.7, end), (1, end)):
            place = {"x": left + (right - left) * along, "y": y, "y2": y + unit * len(band.verbs)}
            paths[band.kind].append({"band": at, **place, "verbs": ", ".join(band.verbs[:30])})
    layers = [
        _table(paths[kind])
        .mark_area(interpolate="basis", orient="vertical", color=colour, opacity=opacity)
        .encode(y2="y2:Q", detail="band:N", tooltip="verbs:N")
        for kind, (colour, opacity) in BANDS.items()
    ]
    headings = titles or [str(getattr(side, "name", None) or "") for side in (clusters, other)]
    for side, x, sign, heading in zip(nodes, (left, right), (-1, 1), headings, strict=True):
        room = (left if sign < 0 else width - right) - 24
        bars = [{"x": x, "y": node.top, "y2": node.top + unit * node.size} for node in side]
        texts = {n.top + unit * n.size / 2: f"{_clipped(n.name, room)} ({n.size:,})" for n in side}
        names = [{"x": x, "y": y, "text": text} for y, text in texts.items()]
        beside: dict[str, Any] = {"align": "right" if sign < 0 else "left", "dx": 4 * sign}
        layers += [
            _table(bars).mark_rule(color=INK, strokeWidth=3).encode(y2="y2:Q"),
            _texts(names, **beside),
            _texts([{"x": x, "y": -8, "text": heading}], **beside, fontWeight="bold"),
        ]
    height = max(side[-1].top + unit * side[-1].size + FONT / 2 for side in nodes)
    return _framed(layers, width, height, "Dark bands leave the main stream between two classes.")
