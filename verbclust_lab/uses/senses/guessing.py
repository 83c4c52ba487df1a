"""The senses of a verb's other uses, guessed from examples, and the uses best to ask about next.

Both come from one linear Gaussian process that is fitted to each sense's indicator (least-squares
classification; Rasmussen and Williams 2006, section 6.5).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from sklearn.preprocessing import normalize

from verbclust_lab.uses.selected import TAUGHT, Selected
from verbclust_lab.uses.senses.cues import Space, by_verb, in_context, indicators, read_cues
from verbclust_lab.uses.store import codes
from verbclust_lab.verbdata import family_of

# The variances of a label's noise, a sense's base rate and a use's vector. That of its cues is 1.
_NOISE, _BASE_RATE, _VECTOR = 0.3, 0.3, 2
_MOST_EXAMPLES, _MOST_CANDIDATES = 2000, 500
# So many lines are offered for each of so many verbs.
_OFFERED, _MOST_VERBS = 20, 10
_DIGITS = 8  # a tie goes to the first, and not by a processor's rounding


class Points(NamedTuple):
    """A point for each use, as two factors. Multiplied out, vectors would take much room."""

    mixtures: sparse.csr_array
    basis: sparse.csr_array

    def at(self, places: np.ndarray | slice) -> sparse.csr_array:
        return self.mixtures[places] @ self.basis


def described(uses: Selected, rows: np.ndarray, space: Space | None) -> Points:
    """Describe some uses of one verb by their cues and vectors.

    A use with no vector is given the one that its cues predict, so every encoded use helps.
    """
    cues = _cues(uses, rows)
    own = sparse.eye_array(cues.shape[1], format="csr")
    if space is None or not (has := space.has(rows)).any():
        return Points(cues, own)
    vectors = space.points(rows[has])
    vectors = normalize(vectors - vectors.mean(axis=0)) * np.sqrt(_VECTOR)
    known = np.flatnonzero(has)[: _MOST_CANDIDATES * (not has.all())]
    predicting = cues[known].T @ sparse.csr_array(_dual(cues[known], vectors[: len(known)]))
    places = sparse.eye_array(len(rows), format="csc")[:, has]
    return Points(
        sparse.hstack([cues, places, cues * ~has[:, None]], "csr"),
        sparse.block_diag([own, sparse.vstack([sparse.csr_array(vectors), predicting])], "csr"),
    )


def _cues(uses: Selected, rows: np.ndarray) -> sparse.csr_array:
    """Give each use its features, words and found sense, and a constant."""
    features, names = uses.store.matrix(rows)
    # Tense and voice say little of the sense.
    kept = [column for column in np.unique(features.indices) if family_of(names[column]) != "form"]
    cues = read_cues(uses.store, rows)
    kinds = [cues.particle, cues.shape, cues.complement, cues.preposition, cues.object_kind]
    kinds += in_context(uses.store, rows)
    kinds += [] if uses.found is None else [uses.found.codes[rows]]
    shown = normalize(sparse.hstack([features[:, kept], indicators(kinds)]))
    constant = sparse.csr_array(np.full((len(rows), 1), np.sqrt(_BASE_RATE)))
    return sparse.csr_array(sparse.hstack([shown, constant]))


def _dual(
    examples: sparse.csr_array, wanted: np.ndarray, weights: np.ndarray | int = 1
) -> np.ndarray:
    """Solve ridge regression. Its coefficients are these mixtures of the examples."""
    covariance = (examples @ examples.T).toarray() + np.eye(len(wanted)) * _NOISE / weights
    return linalg.solve(covariance, wanted, assume_a="pos")


def _scores(points: Points, senses: np.ndarray, weights: np.ndarray) -> pd.DataFrame:
    """Score every point for each sense. The examples are the points with a weight."""
    known = np.flatnonzero(weights)[:_MOST_EXAMPLES]
    examples, wanted = points.at(known), pd.get_dummies(senses[known], dtype=float)
    fitted = examples.T @ _dual(examples, wanted.to_numpy(), weights[known])
    return pd.DataFrame(points.mixtures @ (points.basis @ fitted), columns=wanted.columns)


def guessed(points: Points, senses: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _scores(points, senses, weights).round(_DIGITS).idxmax(axis=1).to_numpy(dtype=object)


def most_instructive(uses: Selected, rows: np.ndarray) -> np.ndarray:
    """Choose among these rows those whose labels would teach most, taking the verbs in turn."""
    store, space, offers = uses.store, Space.of(uses), []
    verbs = codes(store.uses["verb"])
    rows = np.sort(rows[(uses.standing(rows) != TAUGHT) & ~store.attributive[rows]])
    taught = np.flatnonzero(uses.standing(np.arange(len(store))) == TAUGHT)
    for _, places in sorted(by_verb(store, rows), key=lambda own: -len(own[1]))[:_MOST_VERBS]:
        known, others = taught[verbs[taught] == verbs[rows[places[0]]]], rows[places]
        if space is not None:
            others = others[np.argsort(~space.has(others), kind="stable")]
        own = np.concatenate([known[:_MOST_CANDIDATES], others[:_MOST_CANDIDATES]])
        senses = np.array(uses.labels("sense")[own], dtype=object)
        chosen = _asked(described(uses, own, space), senses, np.isin(own, known))
        offers += list(enumerate(own[chosen]))
    return np.array([row for _, row in sorted(offers, key=lambda offer: offer[0])], dtype=np.int64)


def _asked(points: Points, senses: np.ndarray, taught: np.ndarray) -> list[int]:
    """Take in turn the point whose label would remove most variance (Cohn et al. 1996).

    A point counts for more, as a question and as a beneficiary, the closer its best two senses.
    """
    every = points.at(slice(None)).toarray()
    covariance, doubt = every @ every.T, np.ones(len(taught))
    if len(set(senses[taught])) > 1:
        second, best = np.sort(_scores(points, senses, taught * 1.0), axis=1)[:, -2:].T
        doubt = np.exp(second - best)

    def observe(at: int) -> None:
        covariance[:] -= np.outer(covariance[at], covariance[at]) / (covariance[at, at] + _NOISE)

    for at in np.flatnonzero(taught).tolist():
        observe(at)
    asked: list[int] = []
    for _ in range(min(_OFFERED, (~taught).sum())):
        gains = doubt * (doubt @ covariance**2) / (covariance.diagonal() + _NOISE)
        gains[taught], gains[asked] = -1, -1
        asked.append(int(gains.round(_DIGITS).argmax()))
        observe(asked[-1])
    return asked
