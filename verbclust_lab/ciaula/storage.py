"""The stored form of a tree: names, instances and parents, and nothing of the kernel's."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from verbclust_lab.ciaula.hierarchy import Hierarchy
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.sentences import RequiredUses
from verbclust_lab.steps.migrations import of_uses
from verbclust_lab.steps.record import from_json
from verbclust_lab.uses.backlink import Backlink

VERSION = 3
Arrays = Mapping[str, np.ndarray]
_ARRAYS = ("verb", "arguments", "parent", "leaf")


def stored(tree: Hierarchy, settings: Mapping[str, Any]) -> tuple[dict[str, Any], Arrays]:
    """Return the names as a JSON-able dict, and the codes as integer arrays."""
    instances, corpus = tree.instances, None
    if (link := instances.corpus) is not None:
        steps = (link.uses if isinstance(link.uses, RequiredUses) else link.uses()).steps
        others = np.flatnonzero(~instances.linked).tolist()
        corpus = {"name": str(link), "steps": [*map(list, steps)], "others": others}
    meta = {
        "version": VERSION,
        **settings,
        "instances": list(instances.ids),
        "verbs": list(instances.verbs),
        "pairs": [list(pair) for pair in instances.pairs],
        "heads": list(instances.heads),
        "corpus": corpus,
    }
    arrays = instances.verb_of, instances.rows, tree.parent, tree.leaf
    return meta, {name: each.astype(np.int32) for name, each in zip(_ARRAYS, arrays, strict=True)}


def reopened(meta: Mapping[str, Any], arrays: Arrays) -> tuple[Hierarchy, dict[str, Any]]:
    """Rebuild a tree and its settings. The kernel checks no index, so all are checked here."""
    if (version := meta["version"]) not in range(1, VERSION + 1):
        raise ValueError(
            f"The tree is stored in version {version!r} of its format, and this release reads "
            f"versions up to {VERSION}. Upgrade verbclust-lab."
        )
    # Version 2 was written for trees whose verbs are split, and version 1 for all others.
    split_verbs = meta["split_verbs"] if version == VERSION else version == 2
    verb, rows, parent, leaf = (arrays[n].astype(np.int32, casting="same_kind") for n in _ARRAYS)
    ids, verbs, heads = (list(meta[name]) for name in ("instances", "verbs", "heads"))
    pairs = [(str(role), str(kind)) for role, kind in meta["pairs"]]
    link, linked = None, np.zeros(len(ids), bool)
    if corpus := meta.get("corpus"):
        steps = from_json(corpus["steps"]) if version == VERSION else of_uses(corpus["origin"])
        link = Backlink(corpus["name"], RequiredUses(steps))
        linked = ~np.isin(np.arange(len(ids)), corpus["others"])
    _require(verb.shape == leaf.shape == (len(set(ids)),) == (len(ids),), "instances")
    _require(np.array_equal(np.unique(verb), np.arange(len(verbs))), "verbs")
    _require(rows.shape[1:] == (3,) and (np.diff(rows[:, 0]) >= 0).all(), "arguments")
    _require(((rows >= 0) & (rows < [len(ids), len(pairs), len(heads)])).all(), "arguments")
    _require(parent.ndim == 1 and (parent[:1] == -1).all(), "classes")
    above = [0]
    for index, own in enumerate(parent[1:].tolist(), 1):
        while above and above[-1] != own:
            above.pop()
        _require(above, "classes")
        above.append(index)
    subclasses = np.bincount(parent[1:], minlength=len(parent))
    _require(np.array_equal(np.unique(leaf), np.flatnonzero(subclasses == 0)), "singletons")
    instances = Instances(ids, verbs, pairs, heads, verb, rows, link, linked)
    tree = Hierarchy(instances, parent.astype(np.int64), leaf.astype(np.int64))
    whole = tree.n_verbs == 1
    if split_verbs:
        whole &= tree.pair_counts.sum(axis=1) == tree.size * np.diff(tree.pair_counts.indptr)
    _require(np.array_equal(whole, subclasses == 0) and 1 not in subclasses, "classes")
    return tree, {"nu": meta["nu"], "utility": meta["utility"], "split_verbs": split_verbs}


def _require(sound: Any, part: str) -> None:
    if not sound:
        raise ValueError(f"The stored tree is damaged: its {part} do not add up.")
