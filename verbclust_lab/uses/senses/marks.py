"""A correction as it is kept: the senses that it gave to some uses, each known by its sentence.

A use's key is its lot, a hash of the sentence and of the verb's place in it. So a correction finds
its uses again in another reading of the corpus, whatever their ids, frames or vectors are there.
"""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from verbclust_lab.uses.store import Store, among, codes
from verbclust_lab.wording import plural

TIED = "tied"
# The second copy of a sentence has its lot plus this, the third plus twice this, and so on.
_COPY = 0x9E3779B1


class Mark(NamedTuple):
    """These uses of a lemma have this gloss. If ``taught``, the user chose it line by line."""

    lemma: str
    gloss: str
    keys: str
    taught: bool

    def among(self, keys: np.ndarray) -> np.ndarray:
        return np.isin(keys, self.listed())

    def listed(self) -> np.ndarray:
        return np.frombuffer(base64.b64decode(self.keys), "<u4")

    def only(self, keys: Iterable[int]) -> Mark:
        """Give the same gloss to just these uses."""
        return self._replace(
            keys=base64.b64encode(np.array(sorted(keys), "<u4").tobytes()).decode()
        )


class Correction(NamedTuple):
    """What the user ``said``, such as ("merge", sense, into), and what that did to the uses."""

    tag: str
    said: tuple[Any, ...]
    marks: tuple[Mark, ...]

    @property
    def words(self) -> str:
        """What undoing it would take back."""
        action, what = self.said[:2]
        if action == "label":
            return f"label {plural(len(what) if isinstance(what, tuple) else 1, 'line')}"
        return "move a line" if action == "move" else f"{action} {what}"

    @classmethod
    def read(cls, stored: Any) -> Correction:
        """Check a correction that has been through JSON."""
        _, said, listed = stored
        marks = tuple(Mark(*mark) for mark in listed)
        if len(said) < 2 or any([*map(type, mark)] != [str, str, str, bool] for mark in marks):
            raise ValueError("a correction of senses is malformed")
        for mark in marks:
            mark.among(np.zeros(0))
        return cls(TIED, frozen(said), marks)


def frozen(value: Any) -> Any:
    """Turn lists into tuples and NumPy's numbers into Python's, so that corrections compare."""
    if isinstance(value, list | tuple | np.ndarray | pd.Series):
        return tuple(map(frozen, value))
    return value.item() if isinstance(value, np.generic) else value


def keyed(store: Store, lemma: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of a lemma, and each one's key."""
    lemmas = store.uses["lemma"]
    rows = store.in_corpus_order(np.flatnonzero(among(lemmas, [lemma])[codes(lemmas)]))
    lots = pd.Series(store.uses["lot"].to_numpy()[rows].astype(np.int64))
    return rows, (lots + lots.groupby(lots).cumcount() * _COPY).to_numpy().astype("<u4")


def marking(store: Store, rows: np.ndarray, gloss: str, taught: bool = False) -> Iterator[Mark]:
    """Make the marks that give these rows a gloss."""
    for lemma in sorted(store.uses["lemma"].take(rows).unique()):
        own, keys = keyed(store, lemma)
        packed = base64.b64encode(np.sort(keys[np.isin(own, rows)]).tobytes()).decode()
        yield Mark(lemma, gloss, packed, taught)
