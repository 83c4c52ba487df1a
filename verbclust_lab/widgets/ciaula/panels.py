"""The plain values that each part of the CIAULA browser draws."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.analysis.ciaula.stepping import Step, upcoming
from verbclust_lab.charts.live import plane_tables
from verbclust_lab.ciaula.classes import VerbClass, describe, leading, role_order
from verbclust_lab.ciaula.hierarchy import Hierarchy, Level
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.tree import Ciaula
from verbclust_lab.widgets.base.part import columns, records

LEADING_VERBS = 5
MAX_ROWS = 300
_NOTHING_TYPICAL = "No share can be above 1, so no role is typical. Lower alpha."


def shape(tree: Ciaula) -> dict[str, Any]:
    """Every class as arrays, so that the page can zoom and label without asking again."""
    classes = tree.hierarchy
    pairs, counts = classes.instances.pairs, classes.verb_counts
    in_clause = sorted(range(len(pairs)), key=lambda at: (role_order(pairs[at][0]), pairs[at][1]))
    shares = classes.pair_counts[:, in_clause].sorted_indices()
    owner = np.repeat(np.arange(len(classes)), classes.n_verbs)
    ranked = counts.indices[np.lexsort((counts.indices, -counts.data, owner))]
    firsts = (counts.indptr[:-1, None] + np.arange(LEADING_VERBS)).clip(max=counts.nnz - 1)
    arrays = {
        **{name: getattr(classes, name) for name in ("parent", "start", "size", "depth", "end")},
        "verbCount": classes.n_verbs,
        "leading": ranked[firsts],
        "pairStart": shares.indptr,
        "pair": shares.indices,
        "pairCount": shares.data,
    }
    return {
        "summary": tree.summary,
        "verbs": classes.instances.verbs,
        "pairs": [describe([pairs[at]]) for at in in_clause],
        "leadingWidth": LEADING_VERBS,
        "arrays": {name: array.astype("<i4").tobytes() for name, array in arrays.items()},
    }


def _listed(tree: Ciaula, numbers: list[int], level: Level, measured: bool) -> dict[str, Any]:
    stability = tree.stability(numbers, **asdict(level)).round(4).tolist() if measured else None
    return {
        "alpha": level.alpha,
        "ids": numbers,
        "typicality": tree.hierarchy.typicality(level.alpha)[numbers].round(4).tolist(),
        "stability": stability,
    }


def best(tree: Ciaula, level: Level, measured: bool) -> dict[str, Any]:
    """The classes to read first."""
    numbers = [found.id for found in tree.best_classes(alpha=level.alpha)]
    advice = (
        "No class has three or more verbs that are drawn to it. That takes several instances of "
        "each verb. See the basic level instead."
    )
    return _listed(tree, numbers, level, measured) | {
        "advice": _NOTHING_TYPICAL if level.alpha == 1 else advice
    }


def basic(tree: Ciaula, level: Level, measured: bool) -> dict[str, Any]:
    """The basic-level classes, the best first, and the plot of omega against typicality."""
    classes, tables = tree.hierarchy, plane_tables(tree.hierarchy, level)
    rank = {found.id: at for at, found in enumerate(tree.best_classes(alpha=level.alpha))}
    numbers = classes.basic_level(level).tolist()
    numbers.sort(key=lambda number: (rank.get(number, len(rank)), -classes.size[number]))
    return _listed(tree, numbers, level, measured) | {
        "plane": {name: columns(table) for name, table in tables.items()},
        "advice": "" if numbers else f"No class is basic level here. {_advice(classes, level)}",
    }


def _advice(classes: Hierarchy, level: Level) -> str:
    """Name a control that would bring a class into the list."""
    if level.alpha == 1:
        return _NOTHING_TYPICAL
    for change, advice in (
        ({"singletons": True}, "Tick singletons."),
        ({"gamma": 1}, "Raise gamma."),
        ({"delta": 0}, "Lower delta."),
        ({"gamma": 1, "delta": 0, "singletons": True}, "Raise gamma, and lower delta."),
        ({"gamma": 1, "delta": 0, "alpha": 0}, "Lower alpha."),
    ):
        if len(classes.basic_level(replace(level, **change))):
            return advice
    return "That takes a verb with two or more instances that have roles."


def detail(tree: Ciaula, selected: int, level: Level, measured: bool) -> dict[str, Any]:
    """Everything about the selected class."""
    found = VerbClass(tree.hierarchy, selected, level.alpha)
    heads, verbs = found.heads, found.memberships()
    return {
        "id": selected,
        "size": found.size,
        "omega": found.omega,
        "typicality": found.typicality,
        "stability": tree.stability([selected], **asdict(level)).item() if measured else None,
        "basic": found.omega < level.gamma and found.typicality > level.delta,
        "cells": [[*pair, round(share * found.size)] for pair, share in found.shares.items()],
        "verbs": records(verbs.head(MAX_ROWS).reset_index()),
        "verbCount": len(verbs),
        "heads": [[describe([pair]), words[:6]] for pair, words in heads.items() if words][:12],
    }


def _spread(tree: Ciaula, verb: str, level: Level) -> pd.DataFrame:
    thresholds = {"gamma": level.gamma, "delta": level.delta, "alpha": level.alpha}
    return tree.uses_of(verb, **thresholds).reset_index()


def spread(
    tree: Ciaula, instances: Instances, verb: str, level: Level, led: list[VerbClass]
) -> dict[str, Any]:
    """The classes that a verb leads, its spread over all, and the commonest verbs to offer."""
    classes = tree.hierarchy
    names = classes.instances.verbs
    offers = [names[at] for at in np.argsort(-classes.verb_totals, kind="stable")[:30]]
    if verb not in names:
        first = int(np.argmax(instances.verb_of == instances.verbs.index(verb))) + 1 if verb else 0
        return {"verb": verb, "offers": offers, "first": first}
    rows = _spread(tree, verb, level)
    return {
        "verb": verb,
        "total": int(rows["count"].sum()),
        "classes": len(rows),
        "suspects": int(rows["suspect"].sum()),
        "led": [
            {"class": found.id, "label": found.label, "verbs": leading(found.verbs)}
            | found.memberships().loc[verb].to_dict()
            for found in led
        ],
        "rows": records(rows.head(MAX_ROWS)),
        "leaves": np.unique(classes.leaf[classes.instances.verb_of == names.index(verb)]).tolist(),
    }


def comparison(domain_trees: dict[str, Ciaula], compared: str, level: Level) -> dict[str, Any]:
    """One verb in two trees, pair by pair. With no verb, the one that both have most of."""
    trees = domain_trees.values()
    totals = [pd.Series(t.hierarchy.verb_totals, t.hierarchy.instances.verbs) for t in trees]
    one, other = totals
    in_both = pd.concat(totals, axis=1, join="inner").min(axis=1)
    offers = list(in_both.sort_values(ascending=False, kind="stable").index)
    verb = compared or next(iter(offers), one.idxmax())
    view = {
        "verb": verb,
        "names": list(domain_trees),
        "offers": offers,
        "verbs": [*one.index.union(other.index)],
    }
    if verb not in one and verb not in other:
        return view | {"fault": f"Neither has an instance of “{verb}”."}
    sides: list[dict[str, Any]] = []
    pairs: dict[str, list[dict[str, Any] | None]] = {}
    for side, (tree, total) in enumerate(zip(trees, totals, strict=True)):
        sides.append({"total": int(total.get(verb, 0)), "classes": []})
        if verb in total:
            sides[-1]["classes"] = records(_spread(tree, verb, level).head(3))
            for row in records(tree.profile(verb)):
                pairs.setdefault(describe([(row["role"], row["type"])]), [None, None])[side] = row
    rows = sorted(pairs.items(), key=lambda row: -max(cell["share"] for cell in row[1] if cell))
    return view | {"sides": sides, "pairs": rows[:40]}


def explanation(tree: Ciaula, instances: Instances, step: Step | None) -> dict[str, Any] | None:
    """The options at each step, best first, of a typed instance or else of the next one."""
    if (step := step or upcoming(tree, instances)) is None:
        return None
    placement, steps = step.placement, []
    ranked = placement.options.sort_values(["won", "utility"], ascending=False, kind="stable")
    for (_, options), reason in zip(ranked.groupby("step"), placement.reasons, strict=True):
        # A wide class has hundreds of places to insert into; the other operators always show.
        kept = (options["operator"] != "insert") | (options.groupby("operator").cumcount() < 12)
        hidden = int((~kept).sum())
        steps.append({"options": records(options[kept]), "hidden": hidden, "reason": reason})
    path, classes = [found.id for found in placement.path], tree.hierarchy
    if step.kind == "added":
        path = classes.path(int(classes.leaf[-1])).tolist()
    shown = {"instance": placement.instance, "kind": step.kind, "notes": list(step.notes)}
    return shown | {"steps": steps, "path": path}


ALL: list[Callable[..., Any]] = [shape, best, basic, detail, spread, comparison, explanation]
