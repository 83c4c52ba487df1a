"""A tree as JSON, and its classes as a table for a spreadsheet."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.ciaula.classes import Classes, VerbClass
from verbclust_lab.ciaula.hierarchy import Hierarchy, Level


def tree_json(tree: Hierarchy, settings: Mapping[str, Any], level: Level, **more: Any) -> str:
    """List every class with its parent. The list is flat, as a deep tree would stop a parser."""
    basic = set(tree.basic_level(level).tolist())
    tau = tree.typicality(level.alpha).tolist()
    classes: list[dict[str, Any]] = []
    for index, parent in enumerate(tree.parent.tolist()):
        own = VerbClass(tree, index, level.alpha)
        classes.append(
            {
                "id": index,
                "parent": parent if index else None,
                "children": [],
                "label": own.label,
                "size": own.size,
                "omega": own.omega,
                "typicality": tau[index],
                "basic_level": index in basic,
                "verbs": own.verbs,
                "shares": [
                    {"role": role, "type": kind, "share": share}
                    for (role, kind), share in own.shares.items()
                ],
                "instances": own.instances if tree.is_leaf[index] else [],
            }
        )
        if index:
            classes[parent]["children"].append(index)
    thresholds = {name: float(getattr(level, name)) for name in ("gamma", "delta", "alpha")}
    filters = {"topmost": bool(level.topmost), "singletons": bool(level.singletons)}
    head = {"format": "verbclust-lab CIAULA tree", "version": 2}
    whole = {**head, **settings, **thresholds, **filters, **more, "classes": classes}
    return json.dumps(whole, ensure_ascii=False)


def class_table(classes: Classes, stability: np.ndarray) -> pd.DataFrame:
    """Return a row for each class, with all its verbs and their counts."""
    table = classes.to_frame().reset_index()
    table.insert(1, "parent", pd.array([c.parent and c.parent.id for c in classes], dtype="Int64"))
    table.insert(len(table.columns) - 1, "stability", stability)
    table["verbs"] = [", ".join(f"{v} ({n})" for v, n in c.verbs.items()) for c in classes]
    return table.round(4)
