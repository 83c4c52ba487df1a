"""The stored form of a tree: names, instances and parents, and nothing of the kernel's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from verbclust_lab.ciaula.hierarchy import Hierarchy
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.migrations import VERSION, upgraded
from verbclust_lab.ciaula.sentences import stored_corpus, with_stored_corpus


def stored(
    tree: Hierarchy, settings: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return the names as a JSON-able dict, and the codes as integer arrays."""
    instances = tree.instances
    meta = {
        "version": VERSION,
        **settings,
        "instances": list(instances.ids),
        "verbs": list(instances.verbs),
        "pairs": [list(pair) for pair in instances.pairs],
        "heads": list(instances.heads),
        "corpus": stored_corpus(instances),
    }
    arrays = {
        "verb": instances.verb_of,
        "arguments": instances.rows,
        "parent": tree.parent,
        "leaf": tree.leaf,
    }
    return meta, {name: array.astype(np.int32) for name, array in arrays.items()}


def reopened(
    meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> tuple[Hierarchy, dict[str, Any]]:
    """Rebuild a tree and its settings. The kernel checks no index, so all are checked here."""
    meta = upgraded(meta)
    verb, rows, parent, leaf = (
        np.asarray(arrays[name]).astype(np.int32, casting="same_kind")
        for name in ("verb", "arguments", "parent", "leaf")
    )
    pairs = [(str(role), str(kind)) for role, kind in meta["pairs"]]
    instances = Instances(
        list(meta["instances"]), list(meta["verbs"]), pairs, list(meta["heads"]), verb, rows
    )
    instances = with_stored_corpus(instances, meta.get("corpus"))
    _require(
        verb.shape == leaf.shape == (len(set(instances.ids)),) == (len(instances),), "instances"
    )
    _require(np.array_equal(np.unique(verb), np.arange(len(instances.verbs))), "verbs")
    _require(
        rows.ndim == 2 and rows.shape[1] == 3 and (np.diff(rows[:, 0]) >= 0).all(), "arguments"
    )
    _require(
        ((rows >= 0) & (rows < [len(instances), len(pairs), len(instances.heads)])).all(),
        "arguments",
    )
    _require(parent.ndim == 1 and (parent[:1] == -1).all(), "classes")
    above = [0]
    for index, own in enumerate(parent[1:].tolist(), 1):
        while above and above[-1] != own:
            above.pop()
        _require(bool(above), "classes")
        above.append(index)
    subclasses = np.bincount(parent[1:], minlength=len(parent))
    _require(np.array_equal(np.unique(leaf), np.flatnonzero(subclasses == 0)), "singletons")
    tree = Hierarchy(instances, parent.astype(np.int64), leaf.astype(np.int64))
    whole = tree.n_verbs == 1
    if meta["split_verbs"]:
        pair_counts = tree.pair_counts
        whole &= pair_counts.sum(axis=1) == tree.size * np.diff(pair_counts.indptr)
    _require(np.array_equal(whole, subclasses == 0) and 1 not in subclasses, "classes")
    return tree, {name: meta[name] for name in ("nu", "utility", "split_verbs")}


def _require(sound: Any, part: str) -> None:
    if not sound:
        raise ValueError(f"The stored tree is damaged: its {part} do not add up.")
