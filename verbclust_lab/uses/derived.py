"""Counts, examples and CIAULA's instances, each a view of the same uses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.steps.places import portable
from verbclust_lab.uses.columns import spelled
from verbclust_lab.uses.numbering import Coded, Numbering
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import Store, Vectors, among, codes
from verbclust_lab.verbdata import FAMILIES, family_of
from verbclust_lab.wording import plural

EXAMPLES = 5
# A sentence of about this many tokens shows a verb's arguments and is still quick to read.
BEST_LENGTH = 14
_PAIRS_AT_ONCE = 100_000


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
    matrix, features = counts(store, groups, len(kept))
    sentences = {names[at]: texts for at, texts in examples(store, groups).items()}
    parts = {"counts": matrix, "verbs": names, "features": features, "examples": sentences}
    notes = list(store.notes)
    if rare := int(((sizes > 0) & (sizes < min_count)).sum()):
        notes.append(f"Left out {plural(rare, by)} with fewer than {min_count} uses.")
    if uses.vectors is not None and (means := mean_vectors(uses.vectors, groups, len(kept))).any():
        parts |= {"vectors": pd.DataFrame(means, names), "encoder": portable(uses.vectors.model)}
    return parts | {"name": store.name, "notes": notes}


class Cells:
    """Counts of rows by ``names``, in memory that grows only with their variety."""

    def __init__(self, rows: int = 0) -> None:
        self.names = Numbering()
        self._counts = sparse.csr_array((rows, 0), dtype=np.int32)
        self._waiting: list[np.ndarray] = []

    def add(self, rows: np.ndarray, names: Coded) -> None:
        """Count each pair of a row and a name, unless the row is -1."""
        self._waiting.append(np.stack([rows, self.names.of(names)]).compress(rows >= 0, axis=1))
        if sum(pairs.shape[1] for pairs in self._waiting) > _PAIRS_AT_ONCE + self._counts.nnz // 4:
            self.counts()

    def counts(self) -> sparse.csr_array:
        if self._waiting:
            pairs, self._waiting = np.hstack(self._waiting), []
            shape = max(self._counts.shape[0], pairs[0].max(initial=-1) + 1), len(self.names)
            self._counts.resize(shape)
            self._counts += sparse.csr_array((np.ones(pairs.shape[1], np.int32), pairs), shape)
        return self._counts


def counts(store: Store, groups: np.ndarray, size: int) -> tuple[sparse.csr_array, list[str]]:
    """Count each group's uses that have each feature. Columns are by family and then by name.

    ``groups`` has a number for each row of the store, or -1.
    """
    cells = Cells(size)
    for clauses, frames in _clauses(store, groups, "frame"):
        cells.add(clauses, frames)
    for rows, features in store.features.scan("row", "feature"):
        cells.add(groups[rows], features)
    names, total = list(cells.names), cells.counts()
    seen = sorted(np.flatnonzero(np.bincount(total.indices)).tolist(), key=names.__getitem__)
    seen.sort(key=lambda column: FAMILIES.index(family_of(names[column])))
    return total[:, seen].sorted_indices(), [names[column] for column in seen]


def _clauses(store: Store, groups: np.ndarray, *names: str) -> Iterator[list[Any]]:
    """Scan columns of the uses, after their groups. An attributive participle is in none."""
    end = 0
    for attributive, *columns in store.uses.scan("attributive", *names):
        start, end = end, end + len(attributive)
        yield [np.where(attributive, -1, groups[start:end]), *columns]


def mean_vectors(vectors: Vectors, group_of_row: np.ndarray, size: int) -> np.ndarray:
    """Average each group's vectors. A group with none has zeros."""
    groups = group_of_row[vectors.rows]
    inside = np.flatnonzero(groups >= 0)
    places = inside if vectors.shared is None else vectors.shared[inside]
    cells = (np.ones(len(inside), dtype=np.float32), (groups[inside], places))
    members = sparse.csr_array(cells, shape=(size, len(vectors.values)))
    return members @ vectors.values.astype(np.float32) / members.sum(axis=1).clip(1)[:, None]


def examples(store: Store, groups: np.ndarray) -> dict[int, list[str]]:
    """Give each group one sentence for each of its commonest frames."""
    best = _merits(store, groups).sort_values(
        ["group", "size", "frame"], ascending=[True, False, True]
    )
    # A sentence may be the best for two frames, so a few more are read than are needed.
    best = best.groupby("group").head(2 * EXAMPLES)
    texts = store.sentences.fetch(best["merit"].to_numpy().astype(np.uint32), ["text"])["text"]
    found: dict[int, dict[str, None]] = {}
    for group, text in zip(best["group"].tolist(), texts.tolist(), strict=True):
        if text and len(kept := found.setdefault(group, {})) < EXAMPLES:
            kept[text] = None
    return {group: list(kept) for group, kept in found.items()}


def _merits(store: Store, groups: np.ndarray) -> pd.DataFrame:
    """Count each group's uses of each frame, and find the best: a merit ends in its sentence."""
    excess = (abs(words - BEST_LENGTH) for (words,) in store.sentences.scan("words"))
    lengths = np.concatenate([words.clip(max=255).astype(np.uint8) for words in excess])
    frames, keys, merits = Numbering(), np.zeros(0, int), np.zeros(0, np.uint64)
    sizes: np.ndarray = np.zeros(0)
    for group, frame, sentence, lot in _clauses(store, groups, "frame", "sentence", "lot"):
        inside = np.flatnonzero(group >= 0)
        key = group[inside].astype(np.int64) << 32 | frames.of(frame)[inside]
        # Ties in length fall by lot, so the choice does not depend on the order of the files.
        merit = lengths[sentence].astype(np.uint64) << 56 | (lot >> 8).astype(np.uint64) << 32
        merit = np.concatenate([merits, (merit | sentence.astype(np.uint64))[inside]])
        keys, places = np.unique(np.concatenate([keys, key]), return_inverse=True)
        sizes = np.bincount(places, np.concatenate([sizes, np.ones(len(key))]))
        merits = np.full(len(keys), np.iinfo(np.uint64).max)
        np.minimum.at(merits, places, merit)
    names = pd.Categorical(list(frames))[keys.astype(np.int32)]
    return pd.DataFrame({"group": keys >> 32, "frame": names, "size": sizes, "merit": merits})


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
