"""Counts, examples and CIAULA's instances, each a view of the same uses."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.steps.places import portable
from verbclust_lab.uses.columns import spelled
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import Store, Vectors, among, codes
from verbclust_lab.verbdata import FAMILIES, family_of
from verbclust_lab.wording import plural

EXAMPLES = 5
# A sentence of about this many tokens shows a verb's arguments and is still quick to read.
BEST_LENGTH = 14
_ROWS_AT_ONCE = 100_000


def table(uses: Selected, min_count: int, by: str) -> dict[str, Any]:
    """Give the parts of a VerbData with a row for each verb, or sense, that has so many uses."""
    store, labels = uses.store, uses.labels(by)
    sizes = np.bincount(labels.codes[uses.rows], minlength=len(labels.categories))
    kept = np.flatnonzero(sizes >= min_count)
    if not len(kept):
        most = f"the commonest has {sizes.max():,}" if sizes.any() else "no use is selected"
        raise ValueError(f"No {by} has {plural(min_count, 'use')}: {most}.")
    kept = kept[labels.categories[kept].argsort()]
    names = labels.categories[kept].tolist()
    place = np.full(len(sizes), -1, dtype=np.int32)
    place[kept] = np.arange(len(kept))
    groups = np.full(len(store), -1, dtype=np.int32)
    groups[uses.counted] = place[labels.codes[uses.counted]]
    rows = np.flatnonzero(groups >= 0)
    matrix, features = counts(store, rows, groups[rows], len(kept))
    rows = rows[~store.attributive[rows]]
    sentences = {names[at]: texts for at, texts in examples(store, rows, groups[rows]).items()}
    parts = {"counts": matrix, "verbs": names, "features": features, "examples": sentences}
    notes = list(store.notes)
    if rare := int(((sizes > 0) & (sizes < min_count)).sum()):
        notes.append(f"Left out {plural(rare, by)} with fewer than {min_count} uses.")
    if uses.vectors is not None and (means := mean_vectors(uses.vectors, groups, len(kept))).any():
        parts |= {"vectors": pd.DataFrame(means, names), "encoder": portable(uses.vectors.model)}
    return parts | {"name": store.name, "notes": notes}


def _membership(groups: np.ndarray, size: int) -> sparse.csr_array:
    cells = (np.ones(len(groups)), (groups, np.arange(len(groups))))
    return sparse.csr_array(cells, shape=(size, len(groups)))


def counts(
    store: Store, rows: np.ndarray, groups: np.ndarray, size: int
) -> tuple[sparse.csr_array, list[str]]:
    """Count each group's uses that have each feature. Columns are by family and then by name."""
    names = store.feature_names
    total = sparse.csr_array((size, len(names)))
    for at in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(at, at + _ROWS_AT_ONCE)
        total += _membership(groups[part], size) @ store.matrix(rows[part])[0]
    seen = np.unique(total.indices).tolist()
    seen.sort(key=lambda column: (FAMILIES.index(family_of(names[column])), names[column]))
    return total[:, seen], [names[column] for column in seen]


def mean_vectors(vectors: Vectors, group_of_row: np.ndarray, size: int) -> np.ndarray:
    """Average each group's vectors. A group with none has zeros."""
    groups = group_of_row[vectors.rows]
    inside = np.flatnonzero(groups >= 0)
    places = inside if vectors.shared is None else vectors.shared[inside]
    cells = (np.ones(len(inside), dtype=np.float32), (groups[inside], places))
    members = sparse.csr_array(cells, shape=(size, len(vectors.values)))
    return members @ vectors.values.astype(np.float32) / members.sum(axis=1).clip(1)[:, None]


def examples(store: Store, rows: np.ndarray, groups: np.ndarray) -> dict[int, list[str]]:
    """Give each group one sentence for each of its commonest frames."""
    parts = (slice(at, at + _ROWS_AT_ONCE) for at in range(0, max(len(rows), 1), _ROWS_AT_ONCE))
    merits = pd.concat(_merits(store, rows[part], groups[part]) for part in parts)
    best = merits.groupby(["group", "frame"]).agg({"size": "sum", "min": "min"}).reset_index()
    best = best.sort_values(["group", "size", "frame"], ascending=[True, False, True])
    # A sentence may be the best for two frames, so a few more are read than are needed.
    best = best.groupby("group").head(2 * EXAMPLES)
    texts = store.texts(best["min"].to_numpy().astype(np.uint32))
    found: dict[int, dict[str, None]] = {}
    for group, text in zip(best["group"].tolist(), texts, strict=True):
        if text and len(kept := found.setdefault(group, {})) < EXAMPLES:
            kept[text] = None
    return {group: list(kept) for group, kept in found.items()}


def _merits(store: Store, rows: np.ndarray, groups: np.ndarray) -> pd.DataFrame:
    """Count each group's uses of each frame, and find the best. A merit's low bits are its row."""
    words = store.sentences["words"].to_numpy()[store.sentence_rows(rows)]
    # Ties in length fall by lot, so the choice does not depend on the order of the files.
    merit = np.minimum(abs(words - BEST_LENGTH), 255).astype(np.uint64) << np.uint64(56)
    merit |= (store.uses["lot"].to_numpy()[rows] >> 8).astype(np.uint64) << np.uint64(32)
    table = pd.DataFrame({"group": groups, "frame": codes(store.uses["frame"])[rows]})
    table["merit"] = merit | rows.astype(np.uint64)
    return table.groupby(["group", "frame"])["merit"].agg(["size", "min"]).reset_index()


def instances(store: Store, rows: np.ndarray) -> pd.DataFrame:
    """List the arguments that have a role: instance, verb, role, type and head."""
    arguments = store.arguments_of(rows)
    arguments = arguments[~among(arguments["role"], [""])[codes(arguments["role"])]]
    owners = arguments["row"].to_numpy()
    return pd.DataFrame(
        {
            "instance": owners.astype(np.int64) + 1,
            "verb": spelled(store.uses["verb"].take(owners)),
            "role": spelled(arguments["role"]),
            "type": spelled(arguments["concept"]),
            "head": spelled(arguments["head"]),
        }
    )
