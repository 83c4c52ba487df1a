"""One verb's uses, spread over the classes of a tree."""

from dataclasses import replace

import numpy as np
import pandas as pd

from verbclust_lab.ciaula.classes import VerbClass, describe, leading
from verbclust_lab.ciaula.hierarchy import Hierarchy, Level
from verbclust_lab.verbdata import unknown

# The paper says only that "low" global membership points to parsing errors. So does a rare sense.
SUSPECT_BELOW = 0.05
_COLUMNS = ["label", "count", "local", "global", "basic_level", "suspect", "with", "example"]


def verb_code(tree: Hierarchy, verb: str) -> int:
    """Return a verb's code, or raise an error with its nearest spellings."""
    if verb not in tree.instances.verbs:
        raise unknown("verb", verb, tree.instances.verbs)
    return tree.instances.verbs.index(verb)


def uses_of(tree: Hierarchy, verb: str, level: Level) -> pd.DataFrame:
    """Tabulate the classes that divide a verb's instances between them, largest share first."""
    own = np.flatnonzero(tree.instances.verb_of == verb_code(tree, verb))
    home, basic = tree.leaf[own], tree.basic_level(replace(level, topmost=True)).tolist()
    for index in basic:
        home[(home >= index) & (home < tree.end[index])] = index
    rows, strays = [], _strays(tree, own)
    for index in np.unique(home).tolist():
        here, found = own[home == index], VerbClass(tree, index, level.alpha)
        verbs = found.verbs
        local, share = len(here) / max(verbs.values()), len(here) / len(own)
        del verbs[verb]
        suspect = share < SUSPECT_BELOW and bool(np.isin(here, strays).all())
        marks = index in basic, suspect, leading(verbs, 3), _example(tree, int(here[0]))
        rows.append((index, found.label, len(here), local, share, *marks))
    table = pd.DataFrame(rows, columns=["class", *_COLUMNS]).set_index("class")
    return table.sort_values("count", ascending=False, kind="stable")


def _strays(tree: Hierarchy, own: np.ndarray) -> np.ndarray:
    """Find a verb's instances with a pair that it has nowhere else, if that is a surprise.

    Their share estimates the chance that a use brings a new pair (Good 1953). With a verb of
    many senses it is high, and then such a use is nothing to remark on.
    """
    pairs = tree.instances.has_pair[own]
    strays = own[pairs @ (pairs.sum(axis=0) == 1) > 0]
    return strays if len(strays) < SUSPECT_BELOW * len(own) else strays[:0]


def _example(tree: Hierarchy, instance: int) -> str:
    names, heads = tree.instances.pairs, tree.instances.heads
    arguments = tree.instances.arguments(instance)
    return describe((names[pair][0], heads[head] or names[pair][1]) for pair, head in arguments)


def profile(tree: Hierarchy, verb: str) -> pd.DataFrame:
    """Tabulate each (role, type) of a verb: the share of its instances, and the head words."""
    instances = tree.instances
    own = instances.verb_of == verb_code(tree, verb)
    counts = instances.has_pair[np.flatnonzero(own)].sum(axis=0)
    table, rows = [], instances.rows[own[instances.rows[:, 0]]]
    for pair in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        seen = np.bincount(rows[(rows[:, 1] == pair) & (rows[:, 2] > 0), 2])
        heads = (instances.heads[at] for at in np.argsort(-seen, kind="stable")[:3] if seen[at])
        times = counts[pair]
        table.append((*instances.pairs[pair], times, times / own.sum(), ", ".join(heads)))
    return pd.DataFrame(table, columns=["role", "type", "count", "share", "heads"])
