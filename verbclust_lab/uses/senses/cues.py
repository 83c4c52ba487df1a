"""What a use shows of its sense with no encoder: its construction and its main arguments."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from verbclust_lab.uses.frames.codings import read_coding
from verbclust_lab.uses.store import Store, among, codes

TRANSITIVE, INTRANSITIVE = "transitive", "intransitive"
PREDICATIVE, NON_FINITE = "predicative", "non-finite"
# A complement's name for the reader, and the shape that it gives a clause. A finite clause stands
# where an object does.
_COMPLEMENTS = {
    "ADJ": ("+ adjective", PREDICATIVE),
    "PRED": ("+ predicate", PREDICATIVE),
    "BARE": ("+ bare infinitive", NON_FINITE),
    "INF": ("+ infinitive", NON_FINITE),
    "ING": ("+ -ing", NON_FINITE),
    "QUOTE": ("+ quotation", TRANSITIVE),
    "S": ("+ clause", TRANSITIVE),
    "WH": ("+ clause", TRANSITIVE),
}


class Cues(NamedTuple):
    """For each of some uses, positions in ``words``. Position 0 is "", for none.

    A reflexive clitic counts as a particle. A kind is one of CIAULA's broad types, and a type is
    a fine one.
    """

    words: np.ndarray
    particle: np.ndarray
    shape: np.ndarray
    complement: np.ndarray
    preposition: np.ndarray
    subject_kind: np.ndarray
    object_kind: np.ndarray
    object_type: np.ndarray
    subject: np.ndarray
    object: np.ndarray
    oblique: np.ndarray

    def take(self, chosen: np.ndarray) -> Cues:
        return Cues(self.words, *(column[chosen] for column in self[1:]))

    def are(self, column: np.ndarray, word: str) -> np.ndarray:
        return self.words[column] == word

    def indicators(self) -> np.ndarray:
        """Return a row for each use, with a column for each value of each cue."""
        return np.hstack([column[:, None] == np.unique(column) for column in self[1:]])


def _construction(text: str) -> tuple[str, str, str]:
    """Read the particle, the shape and the complement from a coding."""
    coding = read_coding(text)
    parts = {part.kind: part.word for part in coding.parts}
    particle = parts.get("prt") or parts.get("clitic") or ("reflexive" if "refl" in parts else "")
    name, shape = _COMPLEMENTS.get(parts.get("comp", "").partition("(")[0], ("", ""))
    plain = TRANSITIVE if "obj" in parts or coding.attributive else INTRANSITIVE
    return particle, shape or plain, name


def read_cues(store: Store, rows: np.ndarray) -> Cues:
    """Read the cues of these rows, which must be sorted."""
    vocabulary = {"": 0}

    def numbered(names: object) -> np.ndarray:
        listed = np.asarray(names, dtype=object).tolist()
        return np.array([vocabulary.setdefault(name, len(vocabulary)) for name in listed], np.int32)

    codings, coding_of_use = store.uses["coding"].cat.categories, codes(store.uses["coding"])[rows]
    seen, coding_of_use = np.unique(coding_of_use, return_inverse=True)
    read = np.array([_construction(codings[at]) for at in seen], dtype=object).reshape(-1, 3)
    particle, shape, complement = (numbered(column)[coding_of_use] for column in read.T)

    arguments = store.arguments_of(rows)
    owners = np.searchsorted(rows, arguments["row"].to_numpy())
    wanted = ~arguments["adjunct"].to_numpy()

    def first(slot: str, field: str) -> np.ndarray:
        found = np.flatnonzero(among(arguments["slot"], [slot])[codes(arguments["slot"])] & wanted)
        found = found[np.diff(owners[found], prepend=-1) > 0]
        used, places = np.unique(codes(arguments[field])[found], return_inverse=True)
        column = np.zeros(len(rows), np.int32)
        column[owners[found]] = numbered(arguments[field].cat.categories[used])[places]
        return column

    columns = [
        first("obl", "marker"),
        *(first("subj", "concept"), first("obj", "concept"), first("obj", "type")),
        *(first("subj", "head"), first("obj", "head"), first("obl", "head")),
    ]
    return Cues(np.array(list(vocabulary), dtype=object), particle, shape, complement, *columns)


def by_verb(store: Store, rows: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each verb with its positions in ``rows``, by lot, so in no file's order."""
    verbs = store.uses["verb"]
    own = codes(verbs)[rows].astype(np.int64)
    order = np.argsort(own << 32 | store.uses["lot"].to_numpy()[rows], kind="stable")
    for places in np.split(order, np.flatnonzero(np.diff(own[order])) + 1):
        if len(places):
            yield verbs.cat.categories[own[places[0]]], places


def ranked(cues: Cues, column: np.ndarray) -> list[tuple[str, int]]:
    """List the column's words with their counts, the commonest first and then by spelling."""
    values, counts = np.unique(column[column > 0], return_counts=True)
    pairs = zip(cues.words[values].tolist(), counts.tolist(), strict=True)
    return sorted(pairs, key=lambda pair: (-pair[1], pair[0]))


def by_size(groups: np.ndarray) -> np.ndarray:
    """Number groups from 0, the largest first, and then in the order of their first uses."""
    numbers = pd.factorize(groups)[0]
    return np.argsort(np.argsort(-np.bincount(numbers), kind="stable"))[numbers]
