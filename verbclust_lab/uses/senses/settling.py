"""The senses that follow from those that were found and from the user's marks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from verbclust_lab.uses.selected import FOUND, KEPT, TAUGHT, Selected
from verbclust_lab.uses.senses.by_vectors import Space
from verbclust_lab.uses.senses.guessing import described, guessed
from verbclust_lab.uses.senses.labels import label
from verbclust_lab.uses.senses.marks import Correction, keyed
from verbclust_lab.uses.store import codes

# As examples for guessing, all the kept uses of a sense together weigh as much as so many lines.
_SENSE_WEIGHT = 3
_MOST_KEPT = 100


def gloss_of(verb: str, name: str) -> str:
    """Take a sense's name apart: "run (out)" has the gloss "out", and "run" has none."""
    if name.startswith(f"{verb} (") and name.endswith(")"):
        return name[len(verb) + 2 : -1]
    return "" if name == verb else name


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
        rows, keys = keyed(store, lemma)
        rows, keys = rows[keys.argsort(kind="stable")], np.sort(keys)
        verbs = np.where(uses.found.codes[rows] >= 0, codes(store.uses["verb"])[rows], -1)
        for code in np.unique(verbs[verbs >= 0]):
            own, verb = rows[verbs == code], store.uses["verb"].cat.categories[code]
            glosses, standing[own] = _marked(corrections, lemma, keys[verbs == code])
            found = np.asarray(uses.found[own].map(lambda name, v=verb: gloss_of(v, name)), object)
            if pd.isna(glosses).all():
                continue
            if (open_ := standing[own] == FOUND).any():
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
            if mark.lemma == lemma and (hit := mark.among(keys)).any():
                if correction.said[0] == "label":
                    standing[standing == KEPT] = FOUND
                glosses[hit] = mark.gloss
                standing[hit] = np.maximum(standing[hit], TAUGHT if mark.taught else KEPT)
    return glosses, standing


def _examples(
    glosses: np.ndarray, found: np.ndarray, taught: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Choose the senses to guess among. Return each use's gloss and its weight as an example.

    The senses that were found stay, unless the user has taught two or more and all are new.
    """
    own = set(glosses[taught])
    if pd.isna(glosses[~taught]).all() and (len(own) < 2 or own & set(found)):
        glosses = np.where(taught, glosses, found)
    kept = pd.Series(glosses).mask(taught)
    kept = kept.where(kept.groupby(kept).cumcount() < _MOST_KEPT)
    weights = np.minimum(_SENSE_WEIGHT / kept.map(kept.value_counts()), 1).fillna(0)
    return glosses, np.where(taught, 1, weights)


def _named(verb: str, glosses: np.ndarray) -> list[str]:
    # With its particle in its name, the verb "run out" needs no gloss "out".
    if len(glosses) == 1 and glosses[0] in ("", *verb.split()[1:]):
        return [verb]
    return [label(verb, gloss or "other") for gloss in glosses]
