"""Senses as format 2 grouped and named them. Its files refer to them by name and store no more.

docs/senses.md describes today's method, which differs with vectors and in its names.
"""

from __future__ import annotations

from collections.abc import Iterator
from importlib.resources import files

import numpy as np
import pandas as pd

from verbclust_lab.uses.selected import Selected, same_names
from verbclust_lab.uses.senses import induction
from verbclust_lab.uses.senses.corrections import Correcting
from verbclust_lab.uses.senses.cues import Cues, Space, by_size, group_means, ranked
from verbclust_lab.uses.senses.naming import distinctive, kind_in_words
from verbclust_lab.uses.store import Vectors, codes


def find_senses(uses: Selected) -> pd.Categorical:
    if uses.preset and same_names(uses.preset.verbs, uses.store.uses["verb"].array):
        with files("verbclust_lab.data").joinpath("novels_senses_format2.npz").open("rb") as stream:
            arrays = np.load(stream, allow_pickle=False)
            numbers = np.repeat(arrays["first"], arrays["sizes"]) + arrays["ranks"]
            return pd.Categorical.from_codes(numbers, arrays["labels"].tolist())
    space = _OldSpace.of(uses)

    def grouping(cues: Cues, rows: np.ndarray, clauses: np.ndarray) -> np.ndarray:
        if space is None or len(encoded := clauses[space.has(rows[clauses])]) < 8:
            return induction.extended(cues, clauses, induction.group_by_rules(cues.take(clauses)))
        own, points = cues.take(encoded), space.points(rows[encoded])
        groups, found = induction.group_by_vectors(own, points), induction.phrasal_groups(own)
        if (plain := found == 0).any():
            sized = by_size(groups[plain])
            kept = max(1, (np.bincount(sized) >= max(3, 0.05 * len(points))).sum())
            centres = group_means(points[plain], sized)[:kept]
            nearest = induction.nearest_centres(points[plain], centres)
            found[plain] = -1 - np.where(sized < kept, sized, nearest)
        return induction.extended(cues, encoded, found)

    return induction.named_groups(uses, grouping, _glosses)


class _OldSpace(Space):
    """The scale was set by whichever uses had been encoded."""

    def reference(self, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
        lots = self._store.uses["lot"].to_numpy()[vectors.rows]
        rows = vectors.rows[np.argsort(lots, kind="stable")[:20_000]]
        return rows, pd.factorize(codes(self._store.uses["verb"])[rows])[0]


def _marks(cues: Cues, column: np.ndarray, own: np.ndarray) -> list[str]:
    """List the value that most of the sense's uses have, if few of the others do."""
    return [
        word
        for word, count in ranked(cues, column[own])[:1]
        if (share := count / own.sum()) >= 0.5 and cues.are(column[~own], word).mean() < share / 2
    ]


def _typical(cues: Cues, column: np.ndarray, own: np.ndarray) -> tuple[int, str]:
    """Give the two words that are commonest here and rare elsewhere, with their joint count."""
    best = distinctive(cues, column, own)[:2]
    return sum(count for _, count in best), "/".join(word for word, _ in best)


def _glosses(cues: Cues, own: np.ndarray) -> Iterator[str]:
    """Yield what could tell these uses from the verb's others, the most telling first."""
    yield from _marks(cues, cues.particle, own)
    if (cues.particle[own] > 0).all() and len(mixed := ranked(cues, cues.particle[own])) > 1:
        yield "/".join(word for word, _ in mixed[:2]) + "/…" * (len(mixed) > 2)
    yield from _marks(cues, cues.complement, own)
    has_object = (cues.object_type[own] > 0).mean() >= 0.5
    objects, subjects = _typical(cues, cues.object, own), _typical(cues, cues.subject, own)
    enough = max(3, own.sum() / 20)
    if has_object and objects[0] >= enough:
        yield objects[1]
    for word in _marks(cues, cues.preposition, own):
        yield word.partition("+")[0].replace("_", " ")
    if subjects[0] >= max(enough, own.sum() / 8):
        yield f"of {subjects[1]}"
    for column, pattern in ((cues.object_kind, "{}"), (cues.subject_kind, "of {}")):
        yield from (pattern.format(kind_in_words(kind)) for kind in _marks(cues, column, own))
    yield from _marks(cues, cues.shape, own)
    if own.sum() > (~own).sum():
        yield "general"
    yield from (word for word in (objects[1], subjects[1] and f"of {subjects[1]}") if word)


class OldCorrecting(Correcting):
    space, glosses = staticmethod(_OldSpace.of), staticmethod(_glosses)
