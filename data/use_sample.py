"""Reduce a corpus's uses to a sample that holds no sentence and no proper name."""

from __future__ import annotations

import shutil
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from verbclust_lab.uses.folder import write_uses
from verbclust_lab.uses.frames.framing import POOLED
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import among, codes
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import split_feature

PER_VERB, MOST_PER_VERB = 100, 500
# A rarer preposition, particle or adverb is often a slip of the tagger's, and may be a name.
MIN_FUNCTION_WORD = 5
NOTE = (
    "A sample of the corpus's uses. The sentences are not shipped, so a line shows the head "
    "words of the active clause, and only the type of a name or a pronoun."
)


def draw(uses: Uses, verbs: Collection[str], first: Collection[int] = (), more: float = 0) -> Uses:
    """Keep the uses with the ids ``first``, and then each verb's uses with the lowest lots.

    A verb with n uses has ``more`` times the root of n, but from 100 to 500.
    """
    store = uses._store
    odd = np.zeros(len(store), dtype=bool)
    odd[store.arguments["row"][_rare(store.arguments["marker"])]] = True
    odd |= _rare(store.uses["particle"])
    rows = uses.select(list(verbs))._rows
    names = store.uses["verb"]
    sizes = np.bincount(codes(names)[rows], minlength=len(names.cat.categories))
    most = np.clip(more * np.sqrt(sizes), PER_VERB, MOST_PER_VERB).astype(int)
    leading = np.array(list(first), dtype=np.int64) - 1
    drawn = np.setdiff1d(uses._selected.take(rows[~odd[rows]]).lowest_lots(most), leading)
    drawn = drawn[np.lexsort((store.uses["lot"].to_numpy()[drawn], codes(names)[drawn]))]
    kept = np.concatenate([leading, drawn])
    sample = store.reordered(kept)
    sentences = store.sentences.take(store.sentence_rows(kept)).reset_index(drop=True)
    own = sample.uses.frame().assign(sentence=np.arange(len(kept), dtype=np.int32))
    return Uses(Selected(replace(sample, uses=own, sentences=sentences, min_count=1)))


def _rare(column: pd.Series) -> np.ndarray:
    return (np.bincount(codes(column)) < MIN_FUNCTION_WORD)[codes(column)]


def skeleton(
    sample: Uses,
    name: str,
    titles: Mapping[str, str],
    nouns: Collection[str],
    verbs: Collection[str],
    frames: Collection[str] | None = None,
) -> Uses:
    """Take out the text, and every head word but these nouns. Other frames are pooled."""
    store = sample._store
    features = store.features["feature"]
    seen = np.bincount(codes(features), minlength=len(features.cat.categories))

    def is_safe(feature: str, times: int) -> bool:
        family, rest = split_feature(feature)
        slot, _, word = rest.partition("=")
        if family != "head" or slot == "particle":
            return True
        if slot == "adverb":
            return times >= MIN_FUNCTION_WORD
        return word in (verbs if slot == "conj" else nouns)

    safe = np.array([is_safe(*pair) for pair in zip(features.cat.categories, seen, strict=True)])
    arguments = store.arguments.frame().assign(head=_only(store.arguments["head"], nouns, ""))
    # Ranks keep the order of the lots, which are a hash of the sentence.
    ranks = store.uses.frame().groupby("verb", observed=True)["lot"].rank(method="first")
    uses = store.uses.frame().assign(lot=ranks.astype(np.uint32))
    if frames is not None:
        uses["frame"] = _only(uses["frame"], frames, POOLED)
    for table in (uses, arguments):
        table[["token", "start", "end"]] = np.int32(0)
    blank = pd.Series("", index=range(len(store.sentences)), dtype=store.sentences["text"].dtype)
    documents = store.documents.set_axis(pd.Index(store.documents.index.map(titles)))
    bare = replace(
        store,
        documents=documents.rename_axis("document"),
        sentences=store.sentences.frame().assign(sent_id=blank, words=np.int32(0), text=blank),
        uses=_without_unused(uses),
        arguments=_without_unused(arguments),
        features=_without_unused(store.features.frame()[safe[codes(features)]]),
        name=name,
        notes=(NOTE,),
        source={"bundled": name},
    )
    return Uses(Selected(bare))


def _only(column: pd.Series, kept: Collection[str], other: str) -> pd.Categorical:
    names = np.where(among(column, kept)[:-1], column.cat.categories, other)
    places, distinct = pd.factorize(names, sort=True)
    return pd.Categorical.from_codes(places[codes(column)], distinct)


def _without_unused(table: pd.DataFrame) -> pd.DataFrame:
    """Drop the names that no row has: Parquet would ship them too."""
    named = table.select_dtypes("category").items()
    cut = {name: column.cat.remove_unused_categories() for name, column in named}
    return table.assign(**cut).reset_index(drop=True)


def write(uses: Uses, data_folder: Path) -> None:
    folder = data_folder / f"{uses.name}_uses"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    write_uses(uses, folder)
