"""A user's corrections to senses, as plain lists that can be saved and applied again.

["merge", sense, into], ["split", sense], ["rename", sense, name] and ["move", use, into].
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.senses.by_vectors import Space, halves
from verbclust_lab.uses.senses.cues import by_verb, read_cues
from verbclust_lab.uses.senses.labels import free_label, label
from verbclust_lab.uses.store import codes
from verbclust_lab.verbdata import unknown

LONGEST_NAME = 60
_SHAPES = {"merge": (str, str), "split": (str,), "rename": (str, str), "move": (Integral, str)}


class _Senses:
    """The senses of some uses while they are corrected."""

    def __init__(self, uses: Selected) -> None:
        assert uses.senses is not None
        self._uses, self._store = uses, uses.store
        self._numbers = uses.senses.codes.astype(np.int32)
        self._labels = {name: at for at, name in enumerate(uses.senses.categories)}
        self._next = len(self._labels)

    def finished(self) -> pd.Categorical:
        places = np.full(self._next + 1, -1, dtype=np.int32)
        places[list(self._labels.values())] = np.arange(len(self._labels))
        return pd.Categorical.from_codes(places[self._numbers], list(self._labels))

    def _rows(self, sense: str) -> np.ndarray:
        if sense not in self._labels:
            raise unknown("sense", sense, self._labels)
        return np.flatnonzero(self._numbers == self._labels[sense])

    def _verb(self, rows: np.ndarray) -> str:
        return self._store.uses["verb"].iloc[rows[0]]

    def _join(self, rows: np.ndarray, into: str) -> None:
        verb, other = self._verb(rows), self._verb(self._rows(into))
        if verb != other:
            raise ValueError(f"“{into}” is not a sense of “{verb}”. Link the two instead.")
        self._numbers[rows] = self._labels[into]

    def merge(self, sense: str, into: str) -> None:
        if sense == into:
            raise ValueError(f"Choose another sense to merge “{sense}” with.")
        self._join(self._rows(sense), into)
        del self._labels[sense]

    def move(self, use: int, into: str) -> None:
        if not 1 <= use <= len(self._numbers) or self._numbers[use - 1] < 0:
            raise ValueError(f"There is no use {use} among those with a sense.")
        sense = next(name for name, at in self._labels.items() if at == self._numbers[use - 1])
        self._join(np.array([use - 1]), into)
        if self._store.attributive[self._rows(sense)].all():
            self._numbers[self._rows(sense)] = self._labels[into]
            del self._labels[sense]

    def rename(self, sense: str, name: str) -> None:
        verb, name = self._verb(self._rows(sense)), name.strip()
        if name.startswith(f"{verb} (") and name.endswith(")"):
            name = name[len(verb) + 2 : -1]
        new = label(verb, name)
        if new == label(verb, "") or len(name) > LONGEST_NAME:
            raise ValueError(f"Give the sense a name of 1 to {LONGEST_NAME} characters.")
        if new != sense and new in self._labels:
            raise ValueError(
                f"There is a sense “{new}” already. Merge the two, or pick a new name."
            )
        self._labels[new] = self._labels.pop(sense)

    def split(self, sense: str) -> None:
        verbs = codes(self._store.uses["verb"])
        rows = np.flatnonzero((verbs == verbs[self._rows(sense)[0]]) & (self._numbers >= 0))
        verb, order = next(by_verb(self._store, rows))
        cues, rows = read_cues(self._store, rows).take(order), rows[order]
        own, clauses = self._numbers[rows] == self._labels[sense], ~self._store.attributive[rows]
        parted = np.zeros(len(rows), dtype=bool)
        parted[own] = halves(cues.take(own), rows[own], clauses[own], Space.of(self._uses))
        if not parted.any():
            raise ValueError(f"“{sense}” cannot be split: nothing tells its lines apart.")
        cues = cues.take(clauses)
        if sense == verb:
            kept = free_label(verb, cues, (own & ~parted)[clauses], self._labels)
            self._labels[kept] = self._labels.pop(sense)
        self._labels[free_label(verb, cues, parted[clauses], self._labels)] = self._next
        self._numbers[rows[parted]] = self._next
        self._next += 1


def _is_correction(given: Any) -> bool:
    if not (isinstance(given, list | tuple) and given and isinstance(given[0], str)):
        return False
    shape = _SHAPES.get(given[0], ())
    return 0 < len(shape) == len(given) - 1 and all(map(isinstance, given[1:], shape))


def corrected(uses: Selected, corrections: list[Sequence[Any]]) -> Selected:
    """Apply the corrections in order, to uses that have senses."""
    if not isinstance(corrections, list) or not all(map(_is_correction, corrections)):
        raise ValueError(
            "corrections must be a list of ['merge', sense, into], ['split', sense], "
            "['rename', sense, name] and ['move', use, into]."
        )
    senses = _Senses(uses)
    for action, *arguments in corrections:
        getattr(senses, action)(*arguments)
    return replace(uses, senses=senses.finished())
