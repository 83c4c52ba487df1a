"""A whole corpus held by column. Every selection of uses is a list of its rows."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from verbclust_lab.uses.columns import Table
from verbclust_lab.uses.frames.framing import Framing, framed
from verbclust_lab.uses.numbering import members

_STRETCH = 131_072
# A column of names is categorical in memory. Other text is a large string.
NAME = pa.string()
# A token is counted from 1, as in CoNLL-U, and an unspoken one is 0. A span is in characters.
_PLACE = {"token": pa.int32(), "start": pa.int32(), "end": pa.int32()}
SCHEMAS = {
    "sentences": pa.schema(
        {
            "document": pa.int32(),
            "sent_id": pa.large_string(),
            "words": pa.int32(),
            "text": pa.large_string(),
        }
    ),
    "uses": pa.schema(
        {"sentence": pa.int32()}
        | _PLACE
        | dict.fromkeys(("lemma", "coding", "particle"), NAME)
        | {"attributive": pa.bool_(), "lot": pa.uint32()}
        # Where its particle and its reflexive start in the sentence, or -1.
        | dict.fromkeys(("particle_at", "reflexive_at"), pa.int32())
    ),
    "arguments": pa.schema(
        {"row": pa.int32()}
        | dict.fromkeys(("slot", "marker", "case", "head", "type", "concept", "role"), NAME)
        | {"adjunct": pa.bool_()}
        | _PLACE
    ),
    "features": pa.schema({"row": pa.int32(), "feature": NAME}),
}


class Vectors(NamedTuple):
    """A vector for each of some uses. If uses share them, ``shared`` has each one's place."""

    rows: np.ndarray
    values: np.ndarray
    model: str
    shared: np.ndarray | None = None
    # The commit of a model from the Hub.
    revision: str | None = None


def codes(column: pd.Series) -> np.ndarray:
    """Return a categorical column's codes, with no copy."""
    return column.array.codes


def among(column: pd.Series, names: Any) -> np.ndarray:
    """Flag each of a categorical column's categories that is among the names."""
    wanted = np.zeros(len(column.cat.categories) + 1, dtype=bool)
    wanted[column.cat.categories.get_indexer(list(names))] = True
    wanted[-1] = False
    return wanted


@dataclass(frozen=True, eq=False)
class Store:
    """The tables of ``SCHEMAS``, and the documents by name. A use's id is its row plus one.

    ``uses`` also has the columns verb and frame, which follow from ``framing``. ``arguments`` and
    ``features`` are in order of row. ``features`` has no frames, and lists a feature once a use.
    """

    documents: pd.DataFrame
    sentences: Table
    uses: Table
    arguments: Table
    features: Table
    framing: Framing = Framing()
    min_count: int = 1
    name: str = "your corpus"
    notes: tuple[str, ...] = ()
    # {"bundled": name}, or the paths and options of the call to extract, and its folder.
    source: Mapping[str, Any] = field(default_factory=dict)
    # So many of the first rows are known to be in the corpus's order.
    in_order: int = 0

    def __post_init__(self) -> None:
        for name in SCHEMAS:
            if isinstance(table := getattr(self, name), pd.DataFrame):
                object.__setattr__(self, name, Table(table))

    def __len__(self) -> int:
        return len(self.uses)

    def reframed(self, framing: Framing) -> Store:
        verbs, frames = framed(self.uses["lemma"].array, self.uses["coding"].array, framing)
        return replace(self, uses=self.uses.assign(verb=verbs, frame=frames), framing=framing)

    def frequent(self) -> np.ndarray:
        """Flag the rows of the verbs that have ``min_count`` uses."""
        return self._is_frequent[codes(self.uses["verb"])]

    @cached_property
    def _is_frequent(self) -> np.ndarray:
        verbs = self.uses["verb"].array
        sizes = np.bincount(verbs.codes[~self.attributive], minlength=len(verbs.categories))
        return sizes >= self.min_count

    def rows_of(self, verbs: list[str]) -> np.ndarray:
        """Find the rows of these verbs, but for any that is too rare, in one quick pass."""
        column = self.uses["verb"]
        return np.concatenate([*_rows_with(column, among(column, verbs)[:-1] & self._is_frequent)])

    def prepare(self) -> None:
        """Read now what the lines of a verb or a frame need whole, and any index of features."""
        with ThreadPoolExecutor(1) as thread:
            owners = thread.submit(self.arguments.__getitem__, "row")
            self.features.at_hand("feature")
            _ = self._is_frequent, self.uses["frame"], owners.result()

    def reordered(self, rows: np.ndarray) -> Store:
        """Keep these rows, in this order."""
        tables: dict[str, Any] = {"uses": self.uses.take(rows)}
        for name, table in (("arguments", self.arguments), ("features", self.features)):
            owners, places = members(table["row"].to_numpy(), rows)
            tables[name] = table.take(places).assign(row=owners)
        return replace(self, in_order=0, **{n: t.reset_index(drop=True) for n, t in tables.items()})

    @cached_property
    def attributive(self) -> np.ndarray:
        return self.uses["attributive"].to_numpy()

    @cached_property
    def fingerprint(self) -> str:
        """Hash what was found, so that the same corpus read in the same way is recognised."""
        digest = hashlib.sha256()
        for (lots,) in self.uses.scan("lot"):
            digest.update(lots.tobytes())
        hashed = [(self.uses, "verb"), (self.uses, "frame"), (self.features, "feature")]
        for table, name in (*hashed, (self.arguments, "role"), (self.arguments, "concept")):
            for (column,) in table.scan(name):
                hashes = pd.util.hash_array(np.array(column.values, object), categorize=False)
                digest.update(hashes.astype(np.uint32)[column.codes].data)
        return digest.hexdigest()[:20]

    def texts(self, rows: np.ndarray) -> list[str]:
        texts = self.sentences.fetch(self.sentence_rows(rows), ["text"])["text"]
        return texts.to_numpy(object).tolist()

    def sentence_rows(self, rows: np.ndarray) -> np.ndarray:
        return self.uses["sentence"].to_numpy()[rows]

    def document_rows(self, rows: np.ndarray) -> np.ndarray:
        return self.sentences["document"].to_numpy()[self.sentence_rows(rows)]

    def in_corpus_order(self, rows: np.ndarray) -> np.ndarray:
        if rows.max(initial=0) < self.in_order:
            return np.sort(rows, kind="stable")
        places = self.sentence_rows(rows).astype(np.int64) << 32
        return rows[np.argsort(places | self.uses["token"].to_numpy()[rows], kind="stable")]

    def arguments_of(self, rows: np.ndarray) -> pd.DataFrame:
        """Return the arguments of these rows, in the order of the rows."""
        return self.arguments.take(self.argument_rows(rows))

    def argument_rows(self, rows: np.ndarray) -> np.ndarray:
        return members(self.arguments["row"].to_numpy(), rows)[1]

    def are_frames(self, features: list[str]) -> bool:
        """Tell whether the long table of the other features can stay unread."""
        return all(name in self.uses["frame"].cat.categories for name in features)

    def having(self, features: list[str]) -> np.ndarray:
        """Flag the rows that have any of the features, frames included."""
        frames, flags = self.uses["frame"], np.zeros(len(self), bool)
        for rows in _rows_with(frames, among(frames, features)):
            flags[rows] = ~self.attributive[rows]
        if not self.are_frames(features):
            others, owners = self.features["feature"], self.features["row"].to_numpy()
            for rows in _rows_with(others, among(others, features)):
                flags[owners.take(rows)] = True
        return flags

    @cached_property
    def feature_names(self) -> list[str]:
        """Name the columns of ``matrix``: the frames, and then the other features."""
        frames, others = self.uses["frame"].cat.categories, self.features["feature"].cat.categories
        return frames.append(others).to_numpy(object).tolist()

    def feature_places(self, features: list[str]) -> np.ndarray:
        """Find features among ``feature_names``. One that the corpus lacks is -1."""
        frames, others = self.uses["frame"].cat.categories, self.features["feature"].cat.categories
        places = others.get_indexer(features)
        return np.where(places < 0, frames.get_indexer(features), places + len(frames))

    def matrix(self, rows: np.ndarray) -> tuple[sparse.csr_array, list[str]]:
        """Return a row of ones and zeros for each of these uses, and the names of its columns."""
        owners, places = members(self.features["row"].to_numpy(), rows)
        sizes, has_frame = np.bincount(owners, minlength=len(rows)), ~self.attributive[rows]
        ends = np.concatenate([[0], np.cumsum(sizes + has_frame)]).astype(np.int32)
        is_frame = np.zeros(ends[-1], dtype=bool)
        is_frame[ends[:-1][has_frame]] = True
        columns = np.empty(ends[-1], dtype=np.int32)
        columns[is_frame] = codes(self.uses["frame"])[rows[has_frame]]
        others = codes(self.features["feature"])[places].astype(np.int32)
        columns[~is_frame] = others + len(self.uses["frame"].cat.categories)
        shape = (len(rows), len(self.feature_names))
        ones = np.ones(len(columns), dtype=np.float32)
        return sparse.csr_array((ones, columns, ends), shape=shape), self.feature_names


def _rows_with(column: pd.Series, wanted: np.ndarray) -> Iterator[np.ndarray]:
    """Find the rows of the wanted categories, in stretches that stay in the processor's cache."""
    whole, chosen = codes(column), np.flatnonzero(wanted).tolist()
    for start in range(0, len(whole) + 1, _STRETCH):
        own = whole[start : start + _STRETCH]
        # One is found far more quickly by its code.
        yield start + np.flatnonzero(own == chosen[0] if len(chosen) == 1 else wanted.take(own))
