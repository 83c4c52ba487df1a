"""What a use shows of its sense: its construction, its main arguments, and any vector."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from verbclust_lab.uses.encoder.encoding import reference_rows
from verbclust_lab.uses.frames.codings import read_coding
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import Store, Vectors, codes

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
_NEXT_WORD = re.compile(r"\s*(\w+|.?)")
# Vectors group by inflection. This many directions of it are removed, if this many verbs show them.
INFLECTIONS, ENOUGH_VERBS = 8, 16
# With fewer verbs, this share of the way from each word form to its verb is removed instead.
OWN_INFLECTION = 0.7
# About this share of the variance lies between verbs, so a corpus of few verbs lacks some.
_BETWEEN_VERBS = 0.45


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


def _construction(text: str) -> tuple[str, str, str]:
    """Read the particle, the shape and the complement from a coding."""
    coding = read_coding(text)
    parts = {part.kind: part.word for part in coding.parts}
    particle = parts.get("prt") or parts.get("clitic") or ("reflexive" if "refl" in parts else "")
    name, shape = _COMPLEMENTS.get(parts.get("comp", "").partition("(")[0], ("", ""))
    plain = TRANSITIVE if "obj" in parts or coding.attributive else INTRANSITIVE
    return particle, shape or plain, name


def read_cues(store: Store, rows: np.ndarray) -> Cues:
    """Read the cues of these rows, in any order."""
    rows, order = np.unique(rows, return_inverse=True)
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

    def first(slot: str, *fields: str) -> Iterator[np.ndarray]:
        found = np.flatnonzero((arguments["slot"].array == slot) & ~arguments["adjunct"].to_numpy())
        found = found[np.diff(owners[found], prepend=-1) > 0]
        for field in fields:
            used, places = np.unique(codes(arguments[field])[found], return_inverse=True)
            column = np.zeros(len(rows), np.int32)
            column[owners[found]] = numbered(arguments[field].array.categories[used])[places]
            yield column

    preposition, oblique = first("obl", "marker", "head")
    subject_kind, subject = first("subj", "concept", "head")
    object_kind, object_type, head = first("obj", "concept", "type", "head")
    columns = preposition, subject_kind, object_kind, object_type, subject, head, oblique
    words = np.array(list(vocabulary), dtype=object)
    return Cues(words, particle, shape, complement, *columns).take(order)


def in_context(store: Store, rows: np.ndarray) -> list[np.ndarray]:
    """Number each use's own word form, and the word after it."""
    starts, ends = (store.uses[edge].to_numpy()[rows] for edge in ("start", "end"))
    spans = zip(store.texts(rows), starts, ends, strict=True)
    words = [(text[start:end], _NEXT_WORD.split(text[end:], 1)[1]) for text, start, end in spans]
    return [pd.Series(column).str.lower().factorize()[0] for column in zip(*words, strict=True)]


class Space:
    """The vectors of uses. The corpus's reference uses set the scale, whichever are selected."""

    def __init__(self, store: Store, vectors: Vectors) -> None:
        self._store, self._values = store, vectors.values
        self._places = np.full(len(store), -1)
        self._places[vectors.rows] = np.arange(len(vectors.rows))
        rows, verbs = self.reference(vectors)
        values = self._values[self._places[rows]].astype(np.float64)
        self._centre = values.mean(axis=0)
        variance = values.var(axis=0) / (1 - _BETWEEN_VERBS / (verbs.max() + 1))
        self._scale = np.sqrt(np.maximum(variance, 1e-12) * len(variance))
        self._inflections = None
        if (np.bincount(verbs) > 1).sum() >= ENOUGH_VERBS:
            points = (values - self._centre) / self._scale
            forms = pd.factorize(in_context(store, rows)[0] * (verbs.max() + 1) + verbs)[0]
            ways = group_means(points - group_means(points, verbs)[verbs], forms)
            ways *= np.sqrt(np.bincount(forms))[:, None]
            self._inflections = randomized_svd(ways, INFLECTIONS, random_state=0)[2]

    @classmethod
    def of(cls, uses: Selected) -> Space | None:
        """Return None unless uses have vectors of their own: bundled ones share their sense's."""
        vectors = uses.vectors
        return None if vectors is None or vectors.shared is not None else cls(uses.store, vectors)

    def reference(self, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
        """Choose the rows that set the scale, and number their verbs."""
        rows = reference_rows(self._store)
        rows = rows[self.has(rows)] if self.has(rows).any() else vectors.rows
        return rows, pd.factorize(codes(self._store.uses["lemma"])[rows])[0]

    def has(self, rows: np.ndarray) -> np.ndarray:
        return self._places[rows] >= 0

    def points(self, rows: np.ndarray) -> np.ndarray:
        """Place some encoded uses of one verb, with their inflection removed."""
        points = (self._values[self._places[rows]] - self._centre) / self._scale
        if self._inflections is None:
            forms = in_context(self._store, rows)[0]
            return points - OWN_INFLECTION * group_means(points - points.mean(axis=0), forms)[forms]
        return normalize(points - points @ self._inflections.T @ self._inflections)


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


def indicators(columns: Iterable[np.ndarray]) -> sparse.csr_array:
    """Give each use a row of ones and zeros, with a column for each value of each cue."""
    values = np.column_stack([pd.factorize(column)[0] for column in columns])
    sizes, rows = values.max(axis=0) + 1, np.indices(values.shape)[0].ravel()
    return sparse.csr_array(
        (np.ones(values.size), (rows, (values + sizes.cumsum() - sizes).ravel()))
    )


def group_means(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Average the points of each group. Groups are numbered from 0, with no gap."""
    weights = 1 / np.bincount(groups)[groups]
    return sparse.csr_array((weights, (groups, np.arange(len(groups))))) @ points


def least(limits: tuple[int, float], uses: int) -> float:
    """Give the larger of a number of uses and a share of so many."""
    return max(limits[0], limits[1] * uses)
