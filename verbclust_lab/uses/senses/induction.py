"""Each verb's uses in groups, as many as it needs."""

from __future__ import annotations

import numpy as np
import pandas as pd

from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.senses.by_rules import LEAST_USES, group_by_rules, is_versatile
from verbclust_lab.uses.senses.by_vectors import Space, extended, group_by_vectors, with_phrasal
from verbclust_lab.uses.senses.cues import Cues, by_size, by_verb, read_cues
from verbclust_lab.uses.senses.labels import name_senses


def find_senses(uses: Selected, given: np.ndarray | None = None) -> pd.Categorical:
    """Give each of the store's rows the label of its sense, or NaN if it is not selected.

    ``given`` has a group, or -1, for each of the store's rows, and stands in for the vectors.
    """
    store, rows = uses.store, uses.counted
    cues, space = read_cues(store, rows), Space.of(uses)
    labels: list[str] = []
    numbers = np.full(len(store), -1, dtype=np.int32)
    for verb, places in by_verb(store, rows):
        # An attributive participle has no clause, and follows the uses that it resembles.
        known = np.flatnonzero(~store.attributive[rows[places]])
        own, clauses = cues.take(places[known]), rows[places[known]]
        if len(known) < LEAST_USES:
            groups = np.zeros(len(places), dtype=int)
        else:
            groups = (
                _groups(own, clauses, space) if given is None else with_phrasal(own, given[clauses])
            )
            groups = by_size(extended(cues.take(places), known, groups))
        numbers[rows[places]] = len(labels) + groups
        labels += name_senses(verb, own, groups[known])
    return pd.Categorical.from_codes(numbers, labels)


def _groups(cues: Cues, rows: np.ndarray, space: Space | None) -> np.ndarray:
    if space is None or (encoded := space.has(rows)).sum() < LEAST_USES:
        return group_by_rules(cues)
    groups = np.full(len(rows), -1)
    groups[encoded] = group_by_vectors(space.points(rows[encoded]), is_versatile(cues))
    return with_phrasal(cues, groups)
