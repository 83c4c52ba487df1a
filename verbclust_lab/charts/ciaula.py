"""Charts of a CIAULA tree."""

from collections.abc import Iterable, Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from verbclust_lab.charts.live import AMBER, BLUE, BLUE_IF, GREY, plane_tables, plane_template
from verbclust_lab.charts.mixture import filled, paired_bars
from verbclust_lab.ciaula.classes import VerbClass, describe, leading, role_order
from verbclust_lab.ciaula.hierarchy import Level
from verbclust_lab.ciaula.placement import Placement
from verbclust_lab.ciaula.tree import Ciaula
from verbclust_lab.wording import plural

MAX_TYPES = 30


def _words(name: str) -> str:
    return name.replace("_", " ").lower()


def heat_map(found: VerbClass, *, max_roles: int = 8) -> Any:
    """Show the share of a class's instances with each role and type.

    >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nsit/(PLACE:SEAT)")
    >>> chart = vc.charts.heat_map(tree.root)
    """
    shares = found.shares
    roles = list(dict.fromkeys(role for role, _ in shares))[:max_roles]
    types = list(dict.fromkeys(kind for role, kind in shares if role in roles))[:MAX_TYPES]
    roles.sort(key=lambda role: role_order(role)[0])
    rows = [(_words(r), _words(t), shares.get((r, t), 0.0)) for r in roles for t in types]
    hidden = [
        plural(left, f"rarer {part}")
        for side, (part, shown) in enumerate((("role", roles), ("type", types)))
        if (left := len({pair[side] for pair in shares}) - len(shown))
    ]
    axis: dict[str, Any] = {"ticks": False, "domain": False, "labelLimit": 90, "title": None}
    across = alt.X("type:N", sort=[*map(_words, types)]).scale(paddingInner=0.04)
    cells = alt.Chart(pd.DataFrame(rows, columns=["role", "type", "share"])).encode(
        x=across.axis(labelAngle=-30, labelOverlap=False, **axis),
        y=alt.Y("role:N", sort=[*map(_words, roles)]).axis(**axis).scale(paddingInner=0.08),
        tooltip=["role:N", "type:N", alt.Tooltip("share:Q", format=".1%")],
    )
    shade = alt.Opacity("share:Q", legend=None).scale(domain=[0, 1], range=[0.03, 1], type="sqrt")
    ink = alt.condition("datum.share > 0.5", alt.value("white"), alt.value("currentColor"))
    figures = cells.transform_filter("datum.share >= 0.02").mark_text(fontSize=9.5)
    subtitle = f"Not shown: {' and '.join(hidden)}" if hidden else ""
    return alt.layer(
        cells.mark_rect(color=GREY, opacity=0.09),
        cells.transform_filter("datum.share > 0").mark_rect(color=BLUE).encode(opacity=shade),
        figures.encode(text=alt.Text("share:Q", format=".0%"), color=ink),
        title=alt.Title(f"Class {found.id}: {leading(found.verbs)}", subtitle=subtitle),
    ).properties(width=alt.Step(38), height=alt.Step(22))


def omega_typicality(
    tree: Ciaula,
    *,
    gamma: float = 0.6,
    delta: float = 0.75,
    alpha: float = 0.5,
    topmost: bool = False,
    singletons: bool = True,
) -> Any:
    """Plot every class, with the corner shaded that ``basic_level`` gives for these arguments.

    >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nsit/(PLACE:SEAT)")
    >>> chart = vc.charts.omega_typicality(tree, gamma=0.5)
    """
    level = Level(gamma, delta, alpha, topmost, singletons)
    tables = plane_tables(tree.hierarchy, level) | {"chosen": pd.DataFrame()}
    return filled(plane_template(), tables).properties(width=340, height=240)


def _novelty(found: VerbClass, letters: int) -> str:
    """Say what a class adds to its parent, or else its verbs, in the longest way that fits."""
    if found.parent is None:
        return "all uses"
    above, verbs = found.parent.shares, list(found.verbs)
    added = [p for p, share in found.shares.items() if share > found.alpha >= above.get(p, 0)]
    if added and len(verbs) > 1:
        ways = [describe(added), " · ".join(_words(kind) for _, kind in added)]
    else:
        ways = [", ".join(verbs[:n] + ["…"] * (n < len(verbs))) for n in (3, 2, 1)]
    return next((way for way in ways if len(way) <= letters), "")


def icicle(
    tree: Ciaula,
    *,
    top: int = 0,
    marked: Iterable[int] | None = None,
    gamma: float = 0.6,
    delta: float = 0.75,
    alpha: float = 0.5,
    topmost: bool = False,
    singletons: bool = True,
) -> Any:
    """Draw the classes from number ``top`` down, each as wide as its instances.

    The ``marked`` classes are blue. By default, the other arguments give them by ``basic_level``.

    >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nsit/(PLACE:SEAT)")
    >>> chart = vc.charts.icicle(tree)
    """
    level, classes, width = Level(gamma, delta, alpha, topmost, singletons), tree.hierarchy, 720
    basic = set(classes.basic_level(level).tolist() if marked is None else marked)
    total, rows = tree[top].size, []
    wide = top + np.flatnonzero(classes.size[top : classes.end[top]] * width >= total)
    for index in wide[np.argsort(classes.depth[wide], kind="stable")[:4000]].tolist():
        found, start = VerbClass(classes, index, alpha), int(classes.start[index])
        label = _novelty(found, letters=int(found.size / total * width / 5.2))
        rows.append((start, start + found.size, found.depth, index in basic, label))
    table = pd.DataFrame(rows, columns=["start", "end", "depth", "basic", "label"])
    boxes = alt.Chart(table).encode(
        x=alt.X("start:Q", axis=None, scale=alt.Scale(nice=False, zero=False)),
        y=alt.Y("depth:O", title="depth"),
    )
    fill = alt.condition("datum.basic", alt.value("#93bdee"), alt.value("#dfe1e5"))
    return alt.layer(
        boxes.mark_rect(stroke="white", strokeWidth=0.5).encode(x2="end:Q", color=fill),
        boxes.mark_text(align="left", dx=3, fontSize=10).encode(text="label:N"),
    ).properties(width=width, height=alt.Step(20))


def option_utilities(placement: Placement, *, step: int = 1) -> alt.Chart:
    """Compare the options at one step of a placement, the winner in blue.

    >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nsit/(PLACE:SEAT)")
    >>> chart = vc.charts.option_utilities(tree.place("owe/(OBJECT:SUM)"))
    """
    options = placement.options[placement.options["step"] == step].dropna()
    if options.empty:
        raise ValueError(f"No options were weighed at step {step!r}.")
    chart = alt.Chart(options.nlargest(20, "utility"), title=placement.instance, width=260)
    action = alt.Y("action:N", title=None, sort="-x").axis(labelLimit=380)
    return chart.mark_bar().encode(alt.X("utility:Q"), action, alt.Color("won:N", **BLUE_IF))


def verb_profiles(verb: str, trees: Mapping[str, Ciaula], *, pairs: int = 8) -> alt.Chart:
    """Compare a verb's commonest roles and types in several named trees.

    >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nsit/(PLACE:SEAT)")
    >>> chart = vc.charts.verb_profiles("pay", {"mine": tree})
    """
    table = pd.concat([tree.profile(verb).assign(domain=name) for name, tree in trees.items()])
    table["pair"] = [describe([pair]) for pair in zip(table["role"], table["type"], strict=True)]
    order = list(table.groupby("pair")["share"].max().nlargest(pairs).index)
    bars = paired_bars(
        table[table["pair"].isin(order)], "pair", order, "domain", [BLUE, AMBER, GREY]
    )
    return bars.properties(title=verb, width=300)
