"""The pieces that the processes return, joined in order into one store."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbclust_lab.corpus.extraction.columns import column_for
from verbclust_lab.corpus.extraction.tallies import Tally
from verbclust_lab.corpus.trees.nouns import ENTITY
from verbclust_lab.uses.frames.framing import Framing, framed
from verbclust_lab.uses.store import SCHEMAS, Store, frequent

# Metadata by these names would be taken for the columns that every document has.
_OWN = ("document", "document_id", "file", "language", "sentence_id", "use")


class Source(NamedTuple):
    """The file that a piece was cut from. Two files may have one name, but not one number."""

    number: int
    name: str
    language: str


class Assembly:
    def __init__(self) -> None:
        self.sentences = self.unlemmatised = 0
        self.left_out: Counter[str] = Counter()
        self._tables: dict[str, dict[str, Any]] = {
            name: {field.name: column_for(field.type) for field in schema}
            for name, schema in SCHEMAS.items()
        }
        self._sizes = dict.fromkeys(SCHEMAS, 0)
        self._documents: list[dict[str, str]] = []
        self._source: Source | None = None
        # Of the file being read: its documents by id, the open one, and its sentences so far.
        self._ids: dict[str, int] = {}
        self._open = self._read = 0

    def add(self, source: Source, tally: Tally) -> None:
        if source != self._source:
            self._source, self._ids, self._read = source, {}, 0
            self._begin(source, "")
        sentences = tally.tables["sentences"]
        numbers = sentences["document"].to_numpy()
        opened = [self._open]
        for _, name, metadata in tally.openings:
            if name is not None:
                self._begin(source, name)
            described = self._documents[self._open]
            described |= {f"meta_{k}" if k in _OWN else k: v for k, v in metadata.items()}
            opened.append(self._open)
        starts = [opening.sentence for opening in tally.openings]
        documents = np.array(opened, dtype=np.int32)[np.searchsorted(starts, numbers, "right")]
        counted = pa.array(numbers + self._read + 1).cast(pa.large_string())
        ids = pc.if_else(pc.equal(sentences["sent_id"], ""), counted, sentences["sent_id"])
        tables = {
            "sentences": sentences.set_column(0, "document", [documents]).set_column(
                1, "sent_id", ids
            ),
            "uses": _shifted(tally.tables["uses"], self._sizes["sentences"]),
            "arguments": _shifted(tally.tables["arguments"], self._sizes["uses"]),
            "features": _shifted(tally.tables["features"], self._sizes["uses"]),
        }
        for name, table in tables.items():
            for heading, column in self._tables[name].items():
                column.extend(table[heading].combine_chunks())
            self._sizes[name] += len(table)
        self._read += tally.sentences
        self.sentences += tally.sentences
        self.unlemmatised += tally.unlemmatised
        self.left_out += tally.left_out

    def _begin(self, source: Source, name: str) -> None:
        if not name or name not in self._ids:
            self._ids[name] = len(self._documents)
            self._documents.append(
                {"document": name, "file": source.name, "language": source.language}
            )
        self._open = self._ids[name]

    def is_empty(self) -> bool:
        return not self._sizes["uses"]

    def store(self, framing: Framing, min_count: int) -> Store:
        """Join the pieces. The uses that are kept come first, and so have the ids from 1."""
        sentences, uses = self._whole("sentences"), self._whole("uses")
        used, rows = np.unique(sentences["document"], return_inverse=True)
        sentences["document"] = rows.astype(np.int32)
        documents = pd.DataFrame([self._documents[row] for row in used])
        documents.index = pd.Index(_distinct_names(documents), name="document")
        uses["verb"], uses["frame"] = framed(uses["lemma"], uses["coding"], framing)
        kept = frequent(uses["verb"], uses["attributive"], min_count) & ~uses["attributive"]
        places = np.where(kept, kept.cumsum(), kept.sum() + (~kept).cumsum()).astype(np.int32) - 1
        tables = {"uses": _parted(uses, kept)}
        for name in ("arguments", "features"):
            columns = self._whole(name)
            first, columns["row"] = kept[columns["row"]], places[columns["row"]]
            tables[name] = _parted(columns, first)
        store = Store(
            documents.drop(columns="document"),
            pd.DataFrame(sentences, copy=False),
            tables["uses"],
            tables["arguments"],
            tables["features"],
            framing,
            min_count,
        )
        store.arguments["concept"] = _with_induced_types(store)
        return store

    def _whole(self, table: str) -> dict[str, Any]:
        columns = self._tables.pop(table)
        return {name: columns.pop(name).whole() for name in list(columns)}


def _parted(columns: dict[str, Any], first: np.ndarray) -> pd.DataFrame:
    """Put the flagged rows before the others, a column at a time."""
    for name, column in columns.items():
        values = getattr(column, "codes", column)
        values = np.concatenate([values[first], values[~first]])
        named = isinstance(column, pd.Categorical)
        columns[name] = pd.Categorical.from_codes(values, dtype=column.dtype) if named else values
    return pd.DataFrame(columns, copy=False)


def _with_induced_types(store: Store) -> pd.Series:
    """Type the common nouns that nothing else types by the company that they keep in the corpus."""
    arguments = store.arguments
    untyped = arguments[(arguments["concept"] == ENTITY) & (arguments["head"] != "")]
    if untyped.empty:
        return arguments["concept"]
    # It brings in scikit-learn, which an English corpus should not wait for.
    from verbclust_lab.corpus.roles.noun_classes import induced

    concepts = arguments["concept"]
    spoken = store.documents["language"].to_numpy()[store.document_rows(untyped["row"].to_numpy())]
    for _, nouns in untyped.groupby(spoken):
        heads, markers = nouns["head"].astype(str), nouns["marker"].astype(str)
        slots = markers.where(markers != "", nouns["slot"].astype(str))
        verbs = store.uses["verb"].take(nouns["row"]).astype(str)
        types = heads.map(induced(verbs.to_numpy(), slots.to_numpy(), heads.to_numpy())).dropna()
        concepts = concepts.cat.add_categories(sorted(set(types) - set(concepts.cat.categories)))
        concepts.loc[types.index] = types.to_numpy(dtype=object)
    return concepts


def _shifted(table: pa.Table, by: int) -> pa.Table:
    """Make the first column, which points into another table of the piece, point into the whole."""
    return table.set_column(0, table.field(0), [table[0].to_numpy() + np.int32(by)])


def _distinct_names(documents: pd.DataFrame) -> list[str]:
    """Name a document by its id or else its file, and add what is needed to tell two apart."""
    ids, files = documents["document"], documents["file"]
    names = ids.where(ids != "", files)
    names = names.where(~names.duplicated(keep=False) | (ids == ""), files + ": " + ids)
    numbers = (names.groupby(names).cumcount() + 1).astype(str)
    return names.where(~names.duplicated(keep=False), names + " #" + numbers).tolist()
