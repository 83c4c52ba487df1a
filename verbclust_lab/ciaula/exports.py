"""A tree as JSON, and its classes as a table for a spreadsheet."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.ciaula.classes import Classes
from verbclust_lab.ciaula.hierarchy import Hierarchy, Level


def tree_json(tree: Hierarchy, settings: Mapping[str, Any], level: Level, **more: Any) -> str:
    """List every class with its parent. The list is flat, as a deep tree would stop a parser."""
    basic, tau = set(tree.basic_level(level).tolist()), tree.typicality(level.alpha).tolist()
    classes = [
        {
            "id": own.id,
            "parent": own.parent and own.parent.id,
            "children": tree.children(own.id).tolist(),
            "label": own.label,
            "size": own.size,
            "omega": own.omega,
            "typicality": tau[own.id],
            "basic_level": own.id in basic,
            "verbs": own.verbs,
            "shares": [{"role": r, "type": t, "share": x} for (r, t), x in own.shares.items()],
            "instances": own.instances if tree.is_leaf[own.id] else [],
        }
        for own in Classes.of(tree, range(len(tree)), level.alpha)
    ]
    head = {"format": "verbclust-lab CIAULA tree", "version": 2, **settings}
    head |= {name: float(getattr(level, name)) for name in ("gamma", "delta", "alpha")}
    head |= {"topmost": bool(level.topmost), "singletons": bool(level.singletons)}
    return json.dumps({**head, **more, "classes": classes}, ensure_ascii=False)


def class_table(classes: Classes, stability: np.ndarray) -> pd.DataFrame:
    """Return a row for each class, with all its verbs and their counts."""
    table = classes.to_frame().reset_index()
    table.insert(1, "parent", pd.array([c.parent and c.parent.id for c in classes], dtype="Int64"))
    table.insert(len(table.columns) - 1, "stability", stability)
    table["verbs"] = [", ".join(f"{v} ({n})" for v, n in c.verbs.items()) for c in classes]
    return table.round(4)
