"""The stored form of a tree: names, instances and parents, and nothing of the kernel's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from verbclust_lab.ciaula.hierarchy import Hierarchy
from verbclust_lab.ciaula.sentences import stored_lead, with_stored_lead
from verbclust_lab.ciaula.uses import Uses

# Version 2 lets a singleton have subclasses. A tree that cannot have any is stored as version 1.
VERSIONS = (1, 2)


def stored(tree: Hierarchy, split_verbs: bool) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return the names as a JSON-able dict, and the codes as integer arrays."""
    uses = tree.uses
    meta = {
        "version": 2 if split_verbs else 1,
        "instances": list(uses.ids),
        "verbs": list(uses.verbs),
        "pairs": [list(pair) for pair in uses.pairs],
        "heads": list(uses.heads),
        "corpus": stored_lead(uses),
    }
    arrays = {
        "verb": uses.verb_of,
        "arguments": uses.rows,
        "parent": tree.parent,
        "leaf": tree.leaf,
    }
    return meta, {name: array.astype(np.int32) for name, array in arrays.items()}


def reopened(meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Hierarchy:
    """Rebuild a tree. The kernel checks no index, so everything it relies on is checked here."""
    if meta["version"] not in VERSIONS:
        raise ValueError(
            f"The tree is stored in version {meta['version']!r} of its format, and this release "
            f"reads versions up to {VERSIONS[-1]}. Upgrade verbclust-lab."
        )
    verb, rows, parent, leaf = (
        np.asarray(arrays[name]).astype(np.int32, casting="same_kind")
        for name in ("verb", "arguments", "parent", "leaf")
    )
    pairs = [(str(role), str(kind)) for role, kind in meta["pairs"]]
    uses = Uses(
        list(meta["instances"]), list(meta["verbs"]), pairs, list(meta["heads"]), verb, rows
    )
    uses = with_stored_lead(uses, meta.get("corpus"))
    _require(verb.shape == leaf.shape == (len(set(uses.ids)),) == (len(uses),), "instances")
    _require(np.array_equal(np.unique(verb), np.arange(len(uses.verbs))), "verbs")
    _require(
        rows.ndim == 2 and rows.shape[1] == 3 and (np.diff(rows[:, 0]) >= 0).all(), "arguments"
    )
    _require(((rows >= 0) & (rows < [len(uses), len(pairs), len(uses.heads)])).all(), "arguments")
    _require(parent.ndim == 1 and (parent[:1] == -1).all(), "classes")
    above = [0]
    for index, own in enumerate(parent[1:].tolist(), 1):
        while above and above[-1] != own:
            above.pop()
        _require(bool(above), "classes")
        above.append(index)
    subclasses = np.bincount(parent[1:], minlength=len(parent))
    _require(np.array_equal(np.unique(leaf), np.flatnonzero(subclasses == 0)), "singletons")
    tree = Hierarchy(uses, parent.astype(np.int64), leaf.astype(np.int64))
    whole = tree.n_verbs == 1
    if meta["version"] == 2:
        pair_counts = tree.pair_counts
        whole &= pair_counts.sum(axis=1) == tree.size * np.diff(pair_counts.indptr)
    _require(np.array_equal(whole, subclasses == 0) and 1 not in subclasses, "classes")
    return tree


def _require(sound: Any, part: str) -> None:
    if not sound:
        raise ValueError(f"The stored tree is damaged: its {part} do not add up.")
