"""One verb's senses from its uses' vectors, and the way from a sample to all its uses."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from verbclust_lab.uses.encoder.encoding import reference_rows
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.senses.by_rules import LEAST_SENSE, least, phrasal_groups
from verbclust_lab.uses.senses.cues import Cues, by_size
from verbclust_lab.uses.store import Store, Vectors, codes

# A split must remove this much squared distance for each use, of the 1 that lies between a use and
# the corpus's centre, and ``CHANCE`` more in all. A verb of complements needs stronger grounds.
GAIN, CLAUSAL_GAIN, CHANCE = 0.0375, 0.07, 0.6
# Vectors group by inflection. This many directions of it are removed, if this many verbs show them.
INFLECTIONS, ENOUGH_VERBS = 8, 16
# With fewer verbs, this share of the way from each word form to its verb is removed instead.
OWN_INFLECTION = 0.7
# About this share of the variance lies between verbs, so a corpus of few verbs lacks some.
_BETWEEN_VERBS = 0.45
_MOST_GROUPED = 300


def group_means(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Average the points of each group. Groups are numbered from 0, with no gap."""
    weights = 1 / np.bincount(groups)[groups]
    return sparse.csr_array((weights, (groups, np.arange(len(groups))))) @ points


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
            forms = pd.factorize(self._forms(rows) * (verbs.max() + 1) + verbs)[0]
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
            forms = self._forms(rows)
            return points - OWN_INFLECTION * group_means(points - points.mean(axis=0), forms)[forms]
        return normalize(points - points @ self._inflections.T @ self._inflections)

    def _forms(self, rows: np.ndarray) -> np.ndarray:
        starts, ends = (self._store.uses[edge].to_numpy()[rows] for edge in ("start", "end"))
        spans = zip(self._store.texts(rows), starts, ends, strict=True)
        return pd.factorize(np.array([text[start:end].lower() for text, start, end in spans]))[0]


def nearest_centres(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.argmin((centres**2).sum(axis=1) - 2 * points @ centres.T, axis=1)


def k_means(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Move every point to its nearest group, a few times. ``groups`` are of the first points."""
    for _ in range(5):
        groups = nearest_centres(points, group_means(points[: len(groups)], by_size(groups)))
    return by_size(groups)


def group_by_vectors(points: np.ndarray, versatile: bool) -> np.ndarray:
    """Cut Ward's tree where a split stops paying."""
    first = points[:_MOST_GROUPED]
    gain = (GAIN if versatile else CLAUSAL_GAIN) * len(first) + CHANCE
    # Ward's height is the root of twice the squared distance that a split removes.
    return k_means(points, fcluster(ward(first), np.sqrt(2 * gain), "distance"))


def with_phrasal(cues: Cues, groups: np.ndarray) -> np.ndarray:
    """Complete one verb's groups, where -1 is a use with no vector. Particles overrule them.

    A group that is too small without its phrasal verbs is dissolved.
    """
    found = phrasal_groups(cues)
    plain = np.flatnonzero(found == 0)
    known = np.flatnonzero(groups[plain] >= 0)
    own = groups[plain[known]]
    large = np.bincount(own)[own] >= least(LEAST_SENSE, (groups >= 0).sum())
    if large.any():
        found[plain] = -extended(cues.take(plain), known[large], own[large])
    return found


def extended(cues: Cues, known: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Give every use a group, by naive Bayes on the cues of those at the positions ``known``."""
    groups = by_size(groups)
    if len(known) == len(cues.shape):
        return groups
    sizes = np.bincount(groups)
    scores = np.tile(np.log(sizes), (len(cues.shape), 1))
    for column in cues[1:]:
        values, places = np.unique(column, return_inverse=True)
        counts = np.zeros((len(values), len(sizes)))
        np.add.at(counts, (places[known], groups), 1)
        usual = counts.sum(axis=1, keepdims=True) / len(known)
        lift = np.log((counts / np.maximum(usual, 1e-12) + 2) / (sizes + 2))
        # The other cues repeat one another, and a particle all but settles the sense.
        scores += (3 if column is cues.particle else 0.5) * (lift * (usual > 0))[places]
    found = scores.argmax(axis=1)
    found[known] = groups
    return found


def halves(cues: Cues, rows: np.ndarray, clauses: np.ndarray, space: Space | None) -> np.ndarray:
    """Flag the smaller of the two groups that these uses fall into, or none if they are alike."""
    known = np.flatnonzero(clauses)
    encoded = known[:0] if space is None else known[space.has(rows[known])]
    if space is not None and len(encoded) >= min(len(known), 2 * LEAST_SENSE[0]):
        known, points = encoded, space.points(rows[encoded])
    else:
        known = known[:_MOST_GROUPED]
        points = cues.take(known).indicators().astype(float)
    first = points[:_MOST_GROUPED]
    if np.allclose(first, first[:1]):
        return np.zeros(len(rows), dtype=bool)
    second = fcluster(ward(first), 2, "maxclust")
    if second.max() == 1:
        # Ward's last joins were tied.
        second = np.isclose(first, first[0]).all(axis=1)
    return by_size(extended(cues, known, k_means(points, second))) > 0
