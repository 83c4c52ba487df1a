"""Write the bundled verbs' vectors, and the senses of the English novels.

``python -m verbclust_lab.data.vectors`` needs no text or model. It applies the rules for phrasal
verbs and labels to the senses that are there.
"""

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
from verbclust_lab.bundled.tables import load_uses
from verbclust_lab.bundled.vectors import packed, read_arrays
from verbclust_lab.io.files.writer import write_atomically
from verbclust_lab.uses.encoder.encoding import ENGLISH, encoded_rows
from verbclust_lab.uses.senses.cues import read_cues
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


def _save_verbs(folder: Path, corpus: str, table: pd.DataFrame, model: str) -> None:
    _save(
        folder / bundled_vectors.FILE.format(corpus),
        verbs=np.array(table.index.tolist()),
        model=np.array(model),
        **packed("vectors", table.to_numpy(), steps=8),
    )


def write_verbs(uses: Uses, corpus: str, per_verb: int, folder: Path, cache: Path | None) -> None:
    """Write each verb's mean vector, by the default encoder of the corpus's language."""
    data = uses.encode(per_verb=per_verb, cache=cache).verbs()
    _save_verbs(folder, corpus, data.vectors[data.vectors.any(axis=1)], data.encoder)


def write(uses: Uses, common: Collection[str], folder: Path, cache: Path | None = None) -> None:
    """``uses`` are the bundled uses in their order, still with their sentences.

    ``common`` is levin17's verbs and the 300 commonest.
    """
    sample = uses._selected
    verbs = sample.store.uses["verb"]
    names, verb_of_row = verbs.cat.categories, codes(verbs)
    rows = sample.lowest_lots(np.where(names.isin(list(common)), PER_COMMON_VERB, PER_VERB))
    vectors = encoded_rows(sample.store, rows, ENGLISH, None, cache, lambda *_: None)
    of_verbs = _means(vectors, verb_of_row, sample.lowest_lots(PER_VERB))
    _save_verbs(folder, "novels", of_verbs.set_axis(names[of_verbs.index]), ENGLISH)

    senses = find_senses(replace(sample, vectors=vectors))
    verb_of_sense = verb_of_row[np.unique(senses.codes, return_index=True)[1]]
    around = _means(vectors, verb_of_row, rows).loc[verb_of_sense].to_numpy()
    offsets = _means(vectors, senses.codes, rows).reindex(range(len(around))).to_numpy() - around
    spread = (of_verbs - of_verbs.mean()).to_numpy()
    axes = randomized_svd(spread, min(AXES, *spread.shape), random_state=0)[2]
    _save(
        folder / bundled_senses.FILE,
        **_listed(senses, verbs),
        **packed("offsets", np.nan_to_num(offsets) @ axes.T, steps=8),
        **packed("axes", axes, steps=24),
    )


def _listed(senses: pd.Categorical, verbs: pd.Series) -> dict[str, np.ndarray]:
    """Give each use its sense by its place among its verb's, which compresses well."""
    verb_of_sense = codes(verbs)[np.unique(senses.codes, return_index=True)[1]]
    runs = np.flatnonzero(np.diff(codes(verbs), prepend=-1))
    first = np.searchsorted(verb_of_sense, codes(verbs))
    return {
        "labels": np.array(senses.categories.tolist()),
        "verbs": np.array(verbs.cat.categories[verb_of_sense].tolist()),
        "first": first[runs].astype(np.int32),
        "sizes": np.diff(runs, append=len(verbs)).astype(np.int32),
        "ranks": (senses.codes - first).astype(np.uint8),
    }


def revise(folder: Path) -> None:
    """Regroup and rename the bundled senses. Each gets the mean of the vectors its uses had.

    A phrasal verb that leaves a mixed sense also moves as its particle moves verbs on average.
    """
    sample, arrays = load_uses("novels")._selected, read_arrays(bundled_senses.FILE)
    before = sample.preset.senses.codes
    particle = read_cues(sample.store, np.arange(len(before))).particle
    phrasal = np.bincount(before, particle > 0) > np.bincount(before) / 2
    senses = find_senses(sample, np.where(phrasal[before], -1, before))
    offsets = pd.DataFrame(arrays["offsets"][before]).groupby(senses.codes).mean()
    uses = pd.DataFrame({"particle": particle, "before": before, "after": senses.codes})
    uses = uses[~sample.store.attributive]
    uses["mixed"] = uses.groupby("before")["particle"].transform("nunique") > 1
    each = uses.groupby("after").agg(
        particle=("particle", "max"), least=("particle", "min"), mixed=("mixed", "all")
    )
    each = each[(each["least"] == each["particle"]) & (each["particle"] > 0)]
    own = offsets.loc[each.index]
    ways = own.groupby(each["particle"]).transform("mean") - own.mean()
    offsets = offsets.add(ways[each["mixed"]], fill_value=0)
    revised = _listed(senses, sample.store.uses["verb"])
    revised["offsets"] = offsets.round().clip(-127, 127).to_numpy(np.int8)
    _save(folder / bundled_senses.FILE, **arrays | revised)


if __name__ == "__main__":
    revise(Path(__file__).parent)
