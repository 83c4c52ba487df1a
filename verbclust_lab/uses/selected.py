"""Some rows of a store, with their vectors and senses: what the modules below ``Uses`` work on."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from verbclust_lab.uses.columns import spelled
from verbclust_lab.uses.frames.framing import Framing
from verbclust_lab.uses.store import Store, Vectors, codes

ATTRIBUTIVE = "ATTRIBUTIVE"
# How a use came by its sense: from the program, from a correction to a whole sense, or by itself.
FOUND, KEPT, TAUGHT = range(3)


class Preset(NamedTuple):
    """Senses that were found from sentences which a sample lacks, and the verbs they are of."""

    verbs: pd.Categorical
    senses: pd.Categorical


@dataclass(frozen=True, eq=False)
class Selected:
    """``chosen`` has sorted rows of the store. None is all but the verbs that are too rare.

    ``senses`` has a label, or NaN, for every row of the store. It is ``found`` with the user's
    ``corrections`` applied.
    """

    store: Store
    chosen: np.ndarray | None = None
    lists_attributives: bool = False
    vectors: Vectors | None = None
    senses: pd.Categorical | None = None
    found: pd.Categorical | None = None
    corrections: tuple[Any, ...] = ()
    standings: np.ndarray | None = None
    preset: Preset | None = None

    @cached_property
    def counted(self) -> np.ndarray:
        """The rows whose features count, attributive participles among them."""
        return np.flatnonzero(self.store.frequent()) if self.chosen is None else self.chosen

    @cached_property
    def clauses(self) -> np.ndarray:
        """The rows that are not attributive participles."""
        return self.counted[~self.store.attributive[self.counted]]

    @property
    def rows(self) -> np.ndarray:
        """The rows that are listed as uses."""
        return self.counted if self.lists_attributives else self.clauses

    @property
    def is_sample(self) -> bool:
        return "bundled" in self.store.source

    @cached_property
    def languages(self) -> frozenset[str]:
        documents = np.unique(self.store.document_rows(self.rows))
        return frozenset(self.store.documents["language"].iloc[documents])

    def standing(self, rows: np.ndarray) -> np.ndarray:
        """Tell for each of these rows whether its sense is FOUND, KEPT or TAUGHT."""
        return np.zeros(len(rows), np.int8) if self.standings is None else self.standings[rows]

    def take(self, rows: np.ndarray) -> Selected:
        return replace(self, chosen=np.unique(rows).astype(np.int64), lists_attributives=True)

    def reframed(self, framing: Framing) -> Selected:
        """Make the frames again. If a use changes its verb, the senses must be found afresh."""
        store = self.store.reframed(framing)
        kept = same_names(self.store.uses["verb"].array, store.uses["verb"].array)
        return replace(self, store=store, senses=self.senses if kept else None)

    def labels(self, by: str) -> pd.Categorical:
        """Name each row of the store by its "verb" or its "sense". With no sense, it is by verb."""
        verbs = self.store.uses["verb"].array
        if by not in ("verb", "sense"):
            raise ValueError(f"by must be 'verb' or 'sense', not {by!r}.")
        if by == "verb" or self.senses is None:
            return verbs
        names = verbs.categories.union(self.senses.categories)
        labels = names.get_indexer(verbs.categories)[verbs.codes]
        sensed = self.senses.codes >= 0
        labels[sensed] = names.get_indexer(self.senses.categories)[self.senses.codes[sensed]]
        return pd.Categorical.from_codes(labels, names)

    def lowest_lots(self, most: int | np.ndarray) -> np.ndarray:
        """Sample up to ``most`` rows of each verb; an array gives a number for each verb's code.

        A lot is a hash of the use's sentence and place in it, so a sample holds every smaller one.
        """
        rows = self.clauses
        verbs = codes(self.store.uses["verb"])[rows].astype(np.int64)
        order = np.argsort(verbs << 32 | self.store.uses["lot"].to_numpy()[rows], kind="stable")
        verbs = verbs[order]
        ranks = np.arange(len(rows)) - np.searchsorted(verbs, verbs)
        return np.sort(rows[order][ranks < (most if isinstance(most, int) else most[verbs])])

    def table(self, rows: np.ndarray) -> pd.DataFrame:
        """Lay out these rows as ``Uses.to_frame`` does, in the order given."""
        store = self.store
        uses = store.uses.fetch(rows, ["verb", "frame", "token", "sentence"])
        sentences = store.sentences.fetch(
            uses["sentence"].to_numpy(), ["document", "sent_id", "text"]
        )
        columns = {
            "use": rows.astype(np.int64) + 1,
            "verb": uses["verb"].array,
            "document": store.documents.index.take(sentences["document"].to_numpy()).array,
            "sentence": sentences["sent_id"].astype(str).array,
            "token": uses["token"].to_numpy(dtype=np.int64),
            "frame": uses["frame"].array,
            "text": sentences["text"].astype(str).array,
        }
        table = pd.DataFrame(columns)
        table.loc[store.attributive[rows], "frame"] = ATTRIBUTIVE
        if self.senses is not None:
            table["sense"] = spelled(pd.Series(self.senses[rows]))
            if self.standings is not None and (self.standings == TAUGHT).any():
                table["guess"] = self.guesses(rows)
        return table

    def guesses(self, rows: np.ndarray) -> pd.Series:
        """Repeat the sense of each of these rows, unless the user has labelled that very row."""
        assert self.senses is not None
        return pd.Series(spelled(pd.Series(self.senses[rows]))).mask(self.standing(rows) == TAUGHT)


def packed(senses: pd.Categorical) -> dict[str, Any]:
    """Write down the sense of every use, in values that JSON can hold."""
    numbers = base64.b64encode(zlib.compress(senses.codes.astype("<i4").tobytes(), 1))
    return {"senses": senses.categories.tolist(), "of_uses": numbers.decode()}


def unpacked(stored: Mapping[str, Any], size: int) -> pd.Categorical:
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(stored["of_uses"]), 4 * size)
    except zlib.error:
        content = b""
    if len(content) != 4 * size:
        raise ValueError("The saved senses do not fit the corpus.")
    return pd.Categorical.from_codes(np.frombuffer(content, "<i4"), stored["senses"])


def same_names(first: pd.Categorical, second: pd.Categorical) -> bool:
    """Tell whether two columns agree in every row, however their categories are numbered."""
    return np.array_equal(
        second.categories.get_indexer(first.categories)[first.codes], second.codes
    )
