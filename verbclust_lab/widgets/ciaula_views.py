"""The plain values that each part of the CIAULA browser draws."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.charts import ciaula as charts
from verbclust_lab.ciaula.classes import VerbClass, describe, role_order
from verbclust_lab.ciaula.hierarchy import Level
from verbclust_lab.ciaula.placement import Placement
from verbclust_lab.ciaula.tree import Ciaula
from verbclust_lab.ciaula.usage import SUSPECT_BELOW
from verbclust_lab.verbdata import unknown
from verbclust_lab.widgets.themed import columns

LEADING_VERBS = 5
MAX_ROWS = 300
FEW_ROLES, MANY_ROLES = 5, 60


def _packed(values: np.ndarray) -> bytes:
    return values.astype("<i4").tobytes()


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    packed = columns(table.head(MAX_ROWS))
    return [dict(zip(packed, row, strict=True)) for row in zip(*packed.values(), strict=True)]


def shape(tree: Ciaula) -> dict[str, Any]:
    """Every class as arrays, so that the page can zoom and label without asking again."""
    classes = tree._fitted()
    pairs, counts = classes.uses.pairs, classes.verb_counts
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
        "summary": tree._summary(),
        "verbs": classes.uses.verbs,
        "pairs": [describe([pairs[at]]) for at in in_clause],
        "leadingWidth": LEADING_VERBS,
        "arrays": {name: _packed(array) for name, array in arrays.items()},
    }


def basic(tree: Ciaula, level: Level, measured: bool) -> dict[str, Any]:
    """The listed classes, and the plot of omega against typicality."""
    classes = tree._fitted()
    listed = classes.basic_level(level)
    tables = charts.plane_tables(classes, level)
    return {
        "alpha": level.alpha,
        "ids": listed.tolist(),
        "typicality": classes.typicality(level.alpha)[listed].round(4).tolist(),
        "stability": tree.stability(**asdict(level)).round(4).tolist() if measured else None,
        "plane": {name: columns(table) for name, table in tables.items()},
    }


def detail(
    tree: Ciaula, number: int, level: Level, measured: bool, all_roles: bool
) -> dict[str, Any]:
    """Everything about the selected class."""
    found = VerbClass(tree._fitted(), number, level.alpha)
    shares, heads, verbs = found.shares, found.heads, found.memberships()
    return {
        "id": number,
        "label": found.label,
        "size": found.size,
        "omega": found.omega,
        "typicality": found.typicality,
        "stability": tree.stability([number], **asdict(level)).item() if measured else None,
        "basic": found.omega < level.gamma and found.typicality > level.delta,
        "cells": columns(charts.heat_table(found, MANY_ROLES if all_roles else FEW_ROLES)),
        "moreRoles": max(0, len({role for role, _ in shares}) - FEW_ROLES),
        "allRoles": all_roles,
        "verbs": _records(verbs.reset_index()),
        "verbCount": len(verbs),
        "heads": [[describe([pair]), words[:6]] for pair, words in heads.items() if words][:12],
    }


def _spread(tree: Ciaula, verb: str, level: Level) -> pd.DataFrame:
    thresholds = {"gamma": level.gamma, "delta": level.delta, "alpha": level.alpha}
    return tree.uses_of(verb, **thresholds).reset_index()


def verb_uses(tree: Ciaula, verb: str, level: Level) -> dict[str, Any]:
    """A verb's spread over the classes, and the commonest verbs to offer."""
    classes = tree._fitted()
    names = classes.uses.verbs
    offers = [names[at] for at in np.argsort(-classes.verb_totals, kind="stable")[:30]]
    if verb not in names:
        return {"verb": "", "offers": offers}
    spread = _spread(tree, verb, level)
    return {
        "verb": verb,
        "total": int(spread["count"].sum()),
        "classes": len(spread),
        "suspects": int(spread["suspect"].sum()),
        "threshold": SUSPECT_BELOW,
        "rows": _records(spread),
        "leaves": np.unique(classes.leaf[classes.uses.verb_of == names.index(verb)]).tolist(),
    }


def comparison(trees: Mapping[str, Ciaula], verb: str, level: Level) -> dict[str, Any]:
    """One verb in two trees, pair by pair. With no verb, the one that both have most of."""
    one, other = totals = [
        pd.Series(tree._fitted().verb_totals, tree._fit.uses.verbs) for tree in trees.values()
    ]
    in_both = pd.concat(totals, axis=1, join="inner").min(axis=1)
    offers = list(in_both.sort_values(ascending=False, kind="stable").index)
    verb = verb or next(iter(offers), one.idxmax())
    view = {"verb": verb, "names": list(trees), "offers": offers}
    if verb not in one and verb not in other:
        return view | {"fault": str(unknown("verb", verb, {*one.index, *other.index}))}
    sides: list[dict[str, Any]] = []
    pairs: dict[str, list[dict[str, Any] | None]] = {}
    for side, (tree, total) in enumerate(zip(trees.values(), totals, strict=True)):
        sides.append({"total": int(total.get(verb, 0)), "classes": []})
        if verb in total:
            sides[-1]["classes"] = _records(_spread(tree, verb, level).head(3))
            for row in _records(tree.profile(verb)):
                pairs.setdefault(describe([(row["role"], row["type"])]), [None, None])[side] = row
    rows = sorted(pairs.items(), key=lambda row: -max(cell["share"] for cell in row[1] if cell))
    return view | {"sides": sides, "pairs": rows[:40]}


def explanation(placement: Placement | None, typed: bool) -> dict[str, Any] | None:
    """The options at each step, best first, of the next instance or a typed one."""
    if placement is None:
        return None
    ranked = placement.options.sort_values(["won", "utility"], ascending=False, kind="stable")
    steps = []
    for _, options in ranked.groupby("step"):
        # A wide class has hundreds of places to insert into; the other operators always show.
        kept = (options["operator"] != "insert") | (options.groupby("operator").cumcount() < 12)
        steps.append({"options": _records(options[kept]), "hidden": int((~kept).sum())})
    path = [found.id for found in placement.path]
    return {"instance": placement.instance, "typed": typed, "steps": steps, "path": path}
