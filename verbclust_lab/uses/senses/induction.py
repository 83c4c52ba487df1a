"""``Uses.senses``: each verb's uses in groups, as many as it needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.uses.selected import Selected, same_names
from verbclust_lab.uses.senses.by_rules import LEAST_USES, group_by_rules
from verbclust_lab.uses.senses.by_vectors import Space, extended, group_by_vectors
from verbclust_lab.uses.senses.corrections import corrected
from verbclust_lab.uses.senses.cues import Cues, by_size, by_verb, read_cues
from verbclust_lab.uses.senses.labels import name_senses


def senses(uses: Selected, *, corrections: list[Sequence[Any]] | None = None) -> Selected:
    """Find the senses. Given corrections, apply them to the senses that the uses have, if any."""
    if corrections is None or uses.senses is None:
        preset = uses.preset
        fits = preset is not None and same_names(preset.verbs, uses.store.uses["verb"].array)
        uses = replace(uses, senses=preset.senses if preset and fits else find_senses(uses))
    return uses if corrections is None else corrected(uses, corrections)


def find_senses(uses: Selected) -> pd.Categorical:
    """Give each of the store's rows the label of its sense, or NaN if it is not selected."""
    store, rows = uses.store, uses.counted
    cues, space = read_cues(store, rows), Space.of(uses)
    labels: list[str] = []
    numbers = np.full(len(store), -1, dtype=np.int32)
    for verb, places in by_verb(store, rows):
        own, clauses = cues.take(places), ~store.attributive[rows[places]]
        groups = _groups(own, rows[places], clauses, space)
        numbers[rows[places]] = len(labels) + groups
        labels += name_senses(verb, own.take(clauses), groups[clauses])
    return pd.Categorical.from_codes(numbers, labels)


def _groups(cues: Cues, rows: np.ndarray, clauses: np.ndarray, space: Space | None) -> np.ndarray:
    """Group one verb's rows. An attributive participle has no clause, and follows the others."""
    known = np.flatnonzero(clauses)
    if len(known) < LEAST_USES:
        return np.zeros(len(rows), dtype=int)
    encoded = known[:0] if space is None else known[space.has(rows[known])]
    if space is not None and len(encoded) >= LEAST_USES:
        known, groups = encoded, group_by_vectors(cues.take(encoded), space.points(rows[encoded]))
    else:
        groups = group_by_rules(cues.take(known))
    return by_size(extended(cues, known, groups))
