"""Senses as format 2 grouped and named them. Its files refer to them by name and store no more.

docs/senses.md describes today's method, which differs with vectors and in its names.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from importlib.resources import files
from itertools import chain
from itertools import count as counting

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, ward

from verbclust_lab.uses.selected import Selected, same_names
from verbclust_lab.uses.senses import by_rules
from verbclust_lab.uses.senses.by_vectors import (
    Space,
    extended,
    group_means,
    k_means,
    nearest_centres,
)
from verbclust_lab.uses.senses.corrections import Correcting
from verbclust_lab.uses.senses.cues import Cues, by_size, by_verb, ranked, read_cues
from verbclust_lab.uses.senses.labels import label
from verbclust_lab.uses.store import Vectors, codes


def find_senses(uses: Selected) -> pd.Categorical:
    store, rows = uses.store, uses.counted
    if uses.preset and same_names(uses.preset.verbs, store.uses["verb"].array):
        with files("verbclust_lab.data").joinpath("novels_senses_format2.npz").open("rb") as stream:
            arrays = np.load(stream, allow_pickle=False)
            numbers = np.repeat(arrays["first"], arrays["sizes"]) + arrays["ranks"]
            return pd.Categorical.from_codes(numbers, arrays["labels"].tolist())
    cues, space = read_cues(store, rows), _OldSpace.of(uses)
    names: list[str] = []
    numbers = np.full(len(store), -1, dtype=np.int32)
    for verb, places in by_verb(store, rows):
        own, clauses = cues.take(places), ~store.attributive[rows[places]]
        groups, first = _groups(own, rows[places], np.flatnonzero(clauses), space), len(names)
        numbers[rows[places]] = first + groups
        for group in range(groups.max() + 1):
            flags = (groups == group)[clauses]
            names += [
                _free_label(verb, own.take(clauses), flags, names[first:]) if groups.any() else verb
            ]
    return pd.Categorical.from_codes(numbers, names)


def _groups(cues: Cues, rows: np.ndarray, known: np.ndarray, space: Space | None) -> np.ndarray:
    if len(known) < 8:
        return np.zeros(len(rows), dtype=int)
    if space is None or len(encoded := known[space.has(rows[known])]) < 8:
        return by_size(extended(cues, known, by_rules.group_by_rules(cues.take(known))))
    own, points = cues.take(encoded), space.points(rows[encoded])
    gain = (0.0375 if by_rules.is_versatile(own) else 0.07) * len(points[:300]) + 0.6
    groups = k_means(points, fcluster(ward(points[:300]), np.sqrt(2 * gain), "distance"))
    phrasal = by_rules.phrasal_groups(own)
    if (plain := phrasal == 0).any():
        sized = by_size(groups[plain])
        kept = max(1, (np.bincount(sized) >= max(3, 0.05 * len(points))).sum())
        nearest = nearest_centres(points[plain], group_means(points[plain], sized)[:kept])
        phrasal[plain] = -1 - np.where(sized < kept, sized, nearest)
    return by_size(extended(cues, encoded, phrasal))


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
    elsewhere = dict(ranked(cues, column[~own]))
    odds = own.sum() / (~own).sum()
    best = [
        (word, count)
        for word, count in ranked(cues, column[own])
        if count > 2 * odds * elsewhere.get(word, 0)
    ][:2]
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
        for kind in _marks(cues, column, own):
            plain = kind.replace("HUMAN_ENTITY", "person").removesuffix("_ENTITY")
            yield pattern.format(plain.replace("_", " ").lower())
    yield from _marks(cues, cues.shape, own)
    if own.sum() > (~own).sum():
        yield "general"
    yield from (word for word in (objects[1], subjects[1] and f"of {subjects[1]}") if word)
    yield "other"


def _free_label(verb: str, cues: Cues, own: np.ndarray, taken: Collection[str]) -> str:
    """Name the uses flagged by ``own`` among all of a verb's, with no name that is taken."""
    glosses = chain(_glosses(cues, own), (f"other {number}" for number in counting(2)))
    return next(name for gloss in glosses if (name := label(verb, gloss)) not in taken)


class OldCorrecting(Correcting):
    space = staticmethod(_OldSpace.of)
    free_label = staticmethod(_free_label)
