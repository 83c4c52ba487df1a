"""Classes of nouns induced from the verbs and slots that they occur with (after Hindle 1990)."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

# About as many as CIAULA's conceptual types for English.
_MOST_CLASSES = 12
_NOUNS_A_CLASS = 8
_DIMENSIONS = 24
_NAMING_NOUNS = 3


def induced(verbs: Any, slots: Any, heads: Any, counts: Any = None) -> dict[str, str]:
    """Map head nouns to classes, from three columns with a row for each argument.

    ``counts`` says how many arguments each row stands for. A class is named after its commonest
    nouns. Too small a corpus gives no classes.
    """
    noun, nouns = _numbered(heads)
    verb, slot = _numbered(verbs)[0], _numbered(slots)[0]
    counts = np.ones(len(noun)) if counts is None else np.asarray(counts, dtype=float)
    sizes = np.bincount(noun, counts, len(nouns))
    # A noun seen once is placed in a class, but has no say in what the classes are.
    repeated = sizes > 1
    classes = min(int(repeated.sum()) // _NOUNS_A_CLASS, _MOST_CLASSES)
    if classes < 2:
        return {}
    place = pd.factorize(verb * (slot.max() + 1) + slot, sort=True)[0]
    company = [_association(noun, contexts, counts) for contexts in (place, slot)]
    profiles = normalize(sparse.hstack(company).tocsr())
    dimensions = min(_DIMENSIONS, int(repeated.sum()) - 1, profiles.shape[1] - 1)
    if dimensions < 2:
        return {}
    space = TruncatedSVD(dimensions, random_state=0).fit(profiles[repeated])
    points = normalize(space.transform(profiles))
    classes = min(classes, len(np.unique(points[repeated].round(6), axis=0)))
    means = KMeans(classes, n_init=10, random_state=0)
    labels = means.fit(points[repeated], sample_weight=np.log(sizes[repeated])).predict(points)
    placed = np.flatnonzero(np.abs(points).sum(axis=1) > 0)
    ranked = placed[np.argsort(-sizes[placed], kind="stable")]
    names = {
        label: "/".join(nouns[ranked[labels[ranked] == label][:_NAMING_NOUNS]]).upper()
        for label in range(classes)
    }
    return {nouns[at]: names[labels[at]] for at in placed}


def _numbered(column: Any) -> tuple[np.ndarray, np.ndarray]:
    """Number the values in alphabetical order, so that the order of the corpus changes nothing."""
    numbers, values = pd.factorize(np.asarray(column, dtype=object), sort=True)
    return numbers.astype(np.int64), values


def _association(nouns: np.ndarray, contexts: np.ndarray, times: np.ndarray) -> sparse.csr_array:
    """Weigh each noun's contexts by their log count and their rarity, in a row of length one."""
    counts = sparse.coo_array((times, (nouns, contexts))).tocsr()
    takers = np.bincount(counts.indices, minlength=counts.shape[1])
    # A context of one noun alone likens it to no other.
    rarity = np.log1p(counts.shape[0] / np.maximum(takers, 1)) * (takers > 1)
    counts.data = np.log1p(counts.data) * rarity[counts.indices]
    return normalize(counts)
