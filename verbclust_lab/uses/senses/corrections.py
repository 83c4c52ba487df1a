"""``Uses.senses``: finding the senses, and tying what a user says of them to the uses it is about.

A user says ["merge", sense, into], ["split", sense], ["rename", sense, name] or
["move", use, into]. The first of these on a verb also keeps its other uses where they are.
["label", uses, senses] marks only those uses, and the verb's others are guessed from them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.uses.selected import FOUND, Selected, same_names
from verbclust_lab.uses.senses.cues import Space, by_verb, read_cues
from verbclust_lab.uses.senses.induction import find_senses, halves
from verbclust_lab.uses.senses.marks import TIED, Correction, Mark, frozen, marking, settled
from verbclust_lab.uses.senses.naming import free_label, gloss_of, glosses, label
from verbclust_lab.uses.store import codes
from verbclust_lab.verbdata import unknown

LONGEST_NAME = 60
_SHAPES = {"merge": (str, str), "split": (str,), "rename": (str, str), "move": (int, str)}
_MALFORMED = (
    "corrections must be a list of ['merge', sense, into], ['split', sense], "
    "['rename', sense, name], ['move', use, into] and ['label', uses, senses], or the "
    "corrections of other uses."
)


def with_senses(uses: Selected, found: pd.Categorical | None = None) -> Selected:
    """Find the senses afresh, or take these. Apply to them the corrections that the uses have."""
    if found is None:
        preset = uses.preset
        fits = preset is not None and same_names(preset.verbs, uses.store.uses["verb"].array)
        found = preset.senses if preset and fits else find_senses(uses)
    fresh = replace(uses, found=found, senses=found, corrections=(), standings=None)
    return settled(fresh, uses.corrections)


class Correcting:
    """One verb's uses, in the order of their lots, while a correction changes their senses."""

    space, glosses = staticmethod(Space.of), staticmethod(glosses)

    def __init__(self, uses: Selected, sense: str) -> None:
        assert uses.senses is not None
        self._uses, self._store, self._senses = uses, uses.store, uses.senses
        verbs = codes(self._store.uses["verb"])
        own = verbs == verbs[np.argmax(self._senses == self._known(sense))]
        rows = np.flatnonzero(own & (self._senses.codes >= 0))
        self._verb, order = next(by_verb(self._store, rows))
        self._rows = rows[order]
        self._names = np.array(self._senses[self._rows], dtype=object)
        self._clauses = ~self._store.attributive[self._rows]
        self._taught = np.zeros(len(rows), dtype=bool)

    def marks(self) -> Iterator[Mark]:
        """Mark the uses whose sense has changed, or was not yet the user's."""
        before = np.array(self._senses[self._rows], dtype=object)
        news = (self._names != before) | (self._uses.standing(self._rows) == FOUND)
        for name in sorted(set(self._names)):
            for taught, flags in ((False, news & ~self._taught), (True, self._taught)):
                rows = self._rows[flags & (self._names == name)]
                yield from marking(self._store, rows, gloss_of(self._verb, name), taught)

    def _known(self, sense: str) -> str:
        if sense not in self._senses.categories:
            raise unknown("sense", sense, self._senses.categories)
        return sense

    def merge(self, sense: str, into: str) -> None:
        if sense == into:
            raise ValueError(f"Choose another sense to merge “{sense}” with.")
        if self._known(into) not in self._names:
            raise ValueError(f"“{into}” is not a sense of “{self._verb}”. Link the two instead.")
        self._names[self._names == sense] = into

    def move(self, use: int, into: str) -> None:
        if not 1 <= use <= len(self._senses) or pd.isna(sense := self._senses[use - 1]):
            raise ValueError(f"There is no use {use} among those with a sense.")
        if use - 1 not in self._rows:
            verb = self._store.uses["verb"].iloc[use - 1]
            raise ValueError(f"“{into}” is not a sense of “{verb}”. Link the two instead.")
        self._taught = self._rows == use - 1
        self._names[self._taught] = into
        if not self._clauses[self._names == sense].any():
            self._names[self._names == sense] = into

    def rename(self, sense: str, name: str) -> None:
        new = label(self._verb, _checked_gloss(self._verb, name))
        if new != sense and new in self._names:
            raise ValueError(
                f"There is a sense “{new}” already. Merge the two, or pick a new name."
            )
        self._names[self._names == sense] = new

    def split(self, sense: str) -> None:
        cues = read_cues(self._store, self._rows)
        own, clauses = self._names == sense, self._clauses
        parted = np.zeros(len(own), dtype=bool)
        parted[own] = halves(cues.take(own), self._rows[own], clauses[own], self.space(self._uses))
        if not parted.any():
            raise ValueError(f"“{sense}” cannot be split: nothing tells its lines apart.")
        for half in [own & ~parted] * (sense == self._verb) + [parted]:
            offered = self.glosses(cues.take(clauses), half[clauses])
            self._names[half] = free_label(self._verb, offered, set(self._names))


def _checked_gloss(verb: str, name: str) -> str:
    """Read a sense's name as a user types it, with or without its verb, as a gloss."""
    gloss = gloss_of(verb, label(verb, gloss_of(verb, name.strip()) or name))
    if not 0 < len(gloss) <= LONGEST_NAME:
        raise ValueError(f"Give the sense a name of 1 to {LONGEST_NAME} characters.")
    return gloss


def corrected(uses: Selected, corrections: Any, kind: type[Correcting] = Correcting) -> Selected:
    """Apply corrections in order, each as a user says it or as it was tied to its uses."""
    given = frozen(corrections)
    if not isinstance(given, tuple) or not all(isinstance(one, tuple) and one for one in given):
        raise ValueError(_MALFORMED)
    for is_tied, alike in groupby(given, lambda one: one[0] == TIED):
        if is_tied:
            uses = settled(uses, [Correction.read(one) for one in alike])
        else:
            for said in alike:
                uses = settled(uses, [_tied(uses, said, kind)])
    return uses


def _tied(uses: Selected, said: tuple[Any, ...], kind: type[Correcting]) -> Correction:
    action, *arguments = said
    if action == "label" and len(arguments) == 2:
        return Correction(TIED, said, tuple(_labelling(uses, *arguments)))
    if tuple(map(type, arguments)) != _SHAPES.get(action):
        raise ValueError(_MALFORMED)
    verb = kind(uses, arguments[-1] if action == "move" else arguments[0])
    getattr(verb, action)(*arguments)
    return Correction(TIED, said, tuple(verb.marks()))


def _labelling(uses: Selected, ids: Any, names: Any) -> Iterator[Mark]:
    """Mark one use or several, with one sense or one each. Letter case makes no other sense."""
    assert uses.senses is not None
    ids = ids if isinstance(ids, tuple) else (ids,)
    names = names if isinstance(names, tuple) else (names,) * len(ids)
    if not ids or len(ids) != len(names) or not all(isinstance(name, str) for name in names):
        raise ValueError(_MALFORMED)
    if strange := [use for use in ids if type(use) is not int or not 1 <= use <= len(uses.store)]:
        raise ValueError(f"There is no use {strange[0]!r}. Ids run from 1 to {len(uses.store):,}.")
    rows = np.array(ids) - 1
    spellings = {sense.casefold(): sense for sense in uses.senses.categories}
    groups: dict[str, list[int]] = {}
    for row, verb, name in zip(rows, uses.store.uses["verb"].take(rows), names, strict=True):
        whole = name == verb and verb in uses.senses.categories
        sense = verb if whole else label(verb, _checked_gloss(verb, name))
        spelt = spellings.setdefault(sense.casefold(), sense)
        groups.setdefault(gloss_of(verb, spelt), []).append(row)
    for gloss, own in groups.items():
        yield from marking(uses.store, np.array(own), gloss, taught=True)
