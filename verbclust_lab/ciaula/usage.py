"""One verb's uses, spread over the classes of a tree."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from verbclust_lab.ciaula.classes import VerbClass, describe, leading
from verbclust_lab.ciaula.hierarchy import Hierarchy, Level
from verbclust_lab.verbdata import unknown

# The paper says only that "low" global membership points to parsing errors. So does a rare sense.
SUSPECT_BELOW = 0.05


def verb_code(tree: Hierarchy, verb: str) -> int:
    """Return a verb's code, or raise an error with its nearest spellings."""
    if verb not in tree.instances.verbs:
        raise unknown("verb", verb, tree.instances.verbs)
    return tree.instances.verbs.index(verb)


def uses_of(tree: Hierarchy, verb: str, level: Level) -> pd.DataFrame:
    """Tabulate the classes that divide a verb's instances between them, largest share first."""
    own = np.flatnonzero(tree.instances.verb_of == verb_code(tree, verb))
    home, basic = tree.leaf[own], np.zeros(len(own), bool)
    for index in tree.basic_level(replace(level, topmost=True)).tolist():
        inside = (home >= index) & (home < tree.end[index])
        home[inside], basic[inside] = index, True
    rows, strays = [], _strays(tree, own)
    for index in np.unique(home).tolist():
        here, found = own[home == index], VerbClass(tree, index, level.alpha)
        verbs = found.verbs
        local, share = len(here) / max(verbs.values()), len(here) / len(own)
        del verbs[verb]
        rows.append(
            {
                "class": index,
                "label": found.label,
                "count": len(here),
                "local": local,
                "global": share,
                "basic_level": bool(basic[home == index][0]),
                "suspect": share < SUSPECT_BELOW and bool(np.isin(here, strays).all()),
                "with": leading(verbs, 3),
                "example": _example(tree, int(here[0])),
            }
        )
    return (
        pd.DataFrame(rows).sort_values("count", ascending=False, kind="stable").set_index("class")
    )


def _strays(tree: Hierarchy, own: np.ndarray) -> np.ndarray:
    """Find a verb's instances with a pair that it has nowhere else, if that is a surprise.

    Their share estimates the chance that a use brings a new pair (Good 1953). With a verb of
    many senses it is high, and then such a use is nothing to remark on.
    """
    pairs = tree.instances.has_pair[own]
    strays = own[pairs @ (pairs.sum(axis=0) == 1) > 0]
    return strays if len(strays) < SUSPECT_BELOW * len(own) else strays[:0]


def _example(tree: Hierarchy, instance: int) -> str:
    instances = tree.instances
    start, stop = np.searchsorted(instances.rows[:, 0], [instance, instance + 1])
    return describe(
        (instances.pairs[pair][0], instances.heads[head] or instances.pairs[pair][1])
        for _, pair, head in instances.rows[start:stop].tolist()
    )


def profile(tree: Hierarchy, verb: str) -> pd.DataFrame:
    """Tabulate each (role, type) of a verb: the share of its instances, and the head words."""
    instances = tree.instances
    own = instances.verb_of == verb_code(tree, verb)
    counts, rows = (
        instances.has_pair[np.flatnonzero(own)].sum(axis=0),
        instances.rows[own[instances.rows[:, 0]]],
    )
    table = []
    for pair in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        seen = np.bincount(rows[rows[:, 1] == pair, 2])
        seen[0] = 0
        heads = [instances.heads[at] for at in np.argsort(-seen, kind="stable")[:3] if seen[at]]
        table.append(
            (*instances.pairs[pair], counts[pair], counts[pair] / own.sum(), ", ".join(heads))
        )
    return pd.DataFrame(table, columns=["role", "type", "count", "share", "heads"])
