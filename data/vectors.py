"""Encode the sample of the novels, and write its verbs' vectors and senses."""

from __future__ import annotations

import io
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from verbclust_lab.bundled import senses as bundled_senses
from verbclust_lab.bundled import vectors as bundled_vectors
from verbclust_lab.bundled.vectors import packed
from verbclust_lab.io.files.writer import write_atomically
from verbclust_lab.uses.encoder.encoding import ENGLISH, encoded_rows
from verbclust_lab.uses.senses.induction import find_senses
from verbclust_lab.uses.store import Vectors, codes
from verbclust_lab.uses.table import Uses

# Every verb's vector is the mean of this many uses, so that no set of verbs is better served.
PER_VERB = 64
# The senses of the verbs that are looked at most rest on more.
PER_COMMON_VERB = 100
# A sense is stored as its way from its verb, along this many of the verbs' principal axes.
AXES = 160


def _means(vectors: Vectors, group_of_row: np.ndarray, rows: np.ndarray) -> pd.DataFrame:
    values = vectors.values[np.isin(vectors.rows, rows)].astype(np.float32)
    return pd.DataFrame(values).groupby(group_of_row[np.intersect1d(vectors.rows, rows)]).mean()


def _save(path: Path, **arrays: np.ndarray) -> None:
    stream = io.BytesIO()
    np.savez_compressed(stream, allow_pickle=False, **arrays)
    write_atomically(path, stream.getvalue())


def write(uses: Uses, common: Collection[str], folder: Path, cache: Path | None = None) -> None:
    """``uses`` are the bundled uses in their order, still with their sentences.

    ``common`` is levin17's verbs and the 300 commonest.
    """
    sample = uses._selected
    verbs = sample.store.uses["verb"]
    names, verb_of_row = verbs.cat.categories, codes(verbs)
    rows = sample.lowest_lots(np.where(names.isin(list(common)), PER_COMMON_VERB, PER_VERB))
    vectors = encoded_rows(sample, rows, ENGLISH, cache, True)
    of_verbs = _means(vectors, verb_of_row, sample.lowest_lots(PER_VERB))
    _save(
        folder / bundled_vectors.FILE,
        verbs=np.array(names[of_verbs.index].tolist()),
        model=np.array(ENGLISH),
        **packed("vectors", of_verbs.to_numpy(), steps=8),
    )

    senses = find_senses(replace(sample, vectors=vectors))
    numbers = senses.codes.astype(np.int32)
    verb_of_sense = verb_of_row[np.unique(numbers, return_index=True)[1]]
    around = _means(vectors, verb_of_row, rows).loc[verb_of_sense].to_numpy()
    offsets = _means(vectors, numbers, rows).reindex(range(len(around))).to_numpy() - around
    spread = (of_verbs - of_verbs.mean()).to_numpy()
    axes = randomized_svd(spread, min(AXES, *spread.shape), random_state=0)[2]
    runs = np.flatnonzero(np.diff(verb_of_row, prepend=-1))
    first = np.searchsorted(verb_of_sense, verb_of_row)
    _save(
        folder / bundled_senses.FILE,
        labels=np.array(senses.categories.tolist()),
        verbs=np.array(names[verb_of_sense].tolist()),
        first=first[runs].astype(np.int32),
        sizes=np.diff(runs, append=len(numbers)).astype(np.int32),
        ranks=(numbers - first).astype(np.uint8),
        **packed("offsets", np.nan_to_num(offsets) @ axes.T, steps=8),
        **packed("axes", axes, steps=24),
    )
