"""Corrections as they are kept, as marks on uses, and the senses that follow from them.

A use's key is its lot, a hash of the sentence and of the verb's place in it. So a correction finds
its uses again in another reading of the corpus, whatever their ids, frames or vectors are there.
"""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from verbclust_lab.uses.selected import FOUND, KEPT, TAUGHT, Selected
from verbclust_lab.uses.senses.cues import Space
from verbclust_lab.uses.senses.guessing import described, guessed
from verbclust_lab.uses.senses.naming import gloss_of, label
from verbclust_lab.uses.store import Store, codes
from verbclust_lab.wording import plural

TIED = "tied"
# The second copy of a sentence has its lot plus this, the third plus twice this, and so on.
_COPY = 0x9E3779B1
# As examples for guessing, all the kept uses of a sense together weigh as much as so many lines.
_SENSE_WEIGHT = 3
_MOST_KEPT = 100


class Mark(NamedTuple):
    """These uses of a lemma have this gloss. If ``taught``, the user chose it line by line."""

    lemma: str
    gloss: str
    keys: str
    taught: bool

    def listed(self) -> np.ndarray:
        return np.frombuffer(base64.b64decode(self.keys), "<u4")

    def only(self, keys: Iterable[int]) -> Mark:
        """Give the same gloss to just these uses."""
        packed = np.array(sorted(keys), "<u4").tobytes()
        return self._replace(keys=base64.b64encode(packed).decode())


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
            mark.listed()
        return cls(TIED, frozen(said), marks)


def frozen(value: Any) -> Any:
    """Turn lists into tuples and NumPy's numbers into Python's, so that corrections compare."""
    if isinstance(value, list | tuple | np.ndarray | pd.Series):
        return tuple(map(frozen, value))
    return value.item() if isinstance(value, np.generic) else value


def _keyed(store: Store, lemma: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of a lemma, and each one's key."""
    rows = store.in_corpus_order(np.flatnonzero(store.uses["lemma"].array == lemma))
    lots = pd.Series(store.uses["lot"].to_numpy()[rows].astype(np.int64))
    return rows, (lots + lots.groupby(lots).cumcount() * _COPY).to_numpy().astype("<u4")


def marking(store: Store, rows: np.ndarray, gloss: str, taught: bool = False) -> Iterator[Mark]:
    """Make the marks that give these rows a gloss."""
    for lemma in sorted(set(store.uses["lemma"].array[rows])):
        own, keys = _keyed(store, lemma)
        yield Mark(lemma, gloss, "", taught).only(keys[np.isin(own, rows)])


def settled(uses: Selected, added: Sequence[Correction]) -> Selected:
    """Add these corrections, and work out again the senses of each lemma that they mark."""
    if not added:
        return uses
    assert uses.found is not None and uses.senses is not None
    store, corrections = uses.store, (*uses.corrections, *added)
    numbers = uses.senses.codes.astype(np.int32)
    names = {name: at for at, name in enumerate(uses.senses.categories)}
    standing = uses.standing(np.arange(len(store)))
    space = cache(lambda: Space.of(uses))
    for lemma in sorted({mark.lemma for correction in added for mark in correction.marks}):
        rows, keys = _keyed(store, lemma)
        rows, keys = rows[keys.argsort(kind="stable")], np.sort(keys)
        verbs = np.where(uses.found.codes[rows] >= 0, codes(store.uses["verb"])[rows], -1)
        for code in np.unique(verbs[verbs >= 0]):
            own, verb = rows[verbs == code], store.uses["verb"].cat.categories[code]
            glosses, standing[own] = _marked(corrections, lemma, keys[verbs == code])
            if pd.isna(glosses).all():
                continue
            if (open_ := standing[own] == FOUND).any():
                found = np.array(
                    [gloss_of(verb, name) for name in uses.found[own].tolist()], object
                )
                examples = _examples(glosses, found, standing[own] == TAUGHT)
                glosses[open_] = guessed(described(uses, own, space()), *examples)[open_]
            places, distinct = pd.factorize(glosses)
            named = [names.setdefault(name, len(names)) for name in _named(verb, distinct)]
            numbers[own] = np.array(named)[places]
    senses = pd.Categorical.from_codes(numbers, list(names)).remove_unused_categories()
    return replace(uses, senses=senses, corrections=corrections, standings=standing)


def _marked(
    corrections: Sequence[Correction], lemma: str, keys: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give each use of one verb the gloss that it was last given, or None, and its standing."""
    glosses, standing = np.full(len(keys), None), np.full(len(keys), FOUND, dtype=np.int8)
    for correction in corrections:
        for mark in correction.marks:
            if mark.lemma == lemma and (hit := np.isin(keys, mark.listed())).any():
                if correction.said[0] == "label":
                    standing[standing == KEPT] = FOUND
                glosses[hit] = mark.gloss
                standing[hit] = np.maximum(standing[hit], TAUGHT if mark.taught else KEPT)
    return glosses, standing


def _examples(
    glosses: np.ndarray, found: np.ndarray, taught: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Choose the senses to guess among. Return each use's gloss and its weight as an example.

    Once two new senses are taught, a sense that was found stays only if a label confirms it.
    """
    own = set(glosses[taught])
    if pd.isna(glosses[~taught]).all():
        staying = pd.Index(found).isin(own) | (len(own - set(found)) < 2)
        glosses = np.where(staying & ~taught, found, glosses)
    weights = taught * 1.0
    for gloss in set(glosses[~taught]) - {None}:
        kept = np.flatnonzero((glosses == gloss) & ~taught)[:_MOST_KEPT]
        weights[kept] = min(_SENSE_WEIGHT / len(kept), 1)
    return glosses, weights


def _named(verb: str, glosses: np.ndarray) -> list[str]:
    # With its particle in its name, the verb "run out" needs no gloss "out".
    if len(glosses) == 1 and glosses[0] in ("", *verb.split()[1:]):
        return [verb]
    return [label(verb, gloss or "other") for gloss in glosses]
