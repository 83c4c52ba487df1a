"""The parts joined into the folder's tables, a run of pieces at a time.

A first pass finds what depends on the whole corpus: its documents, its repeats, and the verb and
frame of each pair of lemma and coding. The last pass writes the tables.
"""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbclust_lab.corpus.extraction.counting import Cells, Names
from verbclust_lab.corpus.extraction.documents import Documents
from verbclust_lab.corpus.extraction.parts import Parts
from verbclust_lab.corpus.trees.nouns import ENTITY
from verbclust_lab.uses.folder import TableWriter
from verbclust_lab.uses.frames.codings import read_coding
from verbclust_lab.uses.frames.framing import Framing, framed
from verbclust_lab.uses.store import SCHEMAS

# Shorter sentences, such as "he said", recur in any text.
LONG_SENTENCE = 10
_SURVEYED = {
    "sentences": ("document", "words", "digest"),
    "uses": ("sentence", "lemma", "coding", "lot"),
}


class _Placed(NamedTuple):
    """A run's tables, and the rows that its sentences and uses have in the whole corpus."""

    tables: dict[str, pa.Table]
    sentences: slice
    uses: slice


class Assembly:
    """``drop_repeats`` is the fewest words of a repeated sentence that is left out, or 0."""

    def __init__(self, parts: Parts, framing: Framing, min_count: int, drop_repeats: int) -> None:
        self.counts: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        self._parts, self._documents = parts, Documents()
        self._stamp = hashlib.sha256(repr((framing, min_count, drop_repeats)).encode())
        found, pairs = self._survey()
        self._pair, self._number = found["pair"], found["number"]
        self._fresh = self._without_repeats(found["digest"], found["words"], drop_repeats)
        used = np.unique(found["document"][self._fresh])
        self.documents = self._documents.table(used)
        self._document = np.searchsorted(used, found["document"]).astype(np.int32)
        self._alive = np.repeat(self._fresh, found["uses"])

        pairs = pc.split_pattern(pairs, "\t")
        lemmas, codings = (
            pc.list_element(pairs, at).dictionary_encode().to_pandas().array for at in (0, 1)
        )
        read = [read_coding(coding) for coding in codings.categories]
        sizes = np.bincount(self._pair[self._alive], minlength=len(pairs))
        self._languages = np.array([coding.language for coding in read], object)[codings.codes]
        self._verbs, self._frames = framed(lemmas, codings, framing, sizes)
        clauses = sizes * np.array([not coding.attributive for coding in read], bool)[codings.codes]
        verbs = len(self._verbs.categories)
        # The number of uses of each verb.
        self.sizes = np.bincount(self._verbs.codes, clauses, verbs).astype(np.int64)
        self._kept = (self.sizes >= min_count)[self._verbs.codes] & (clauses > 0)
        self.kept = int(clauses[self._kept].sum())

    @property
    def stamp(self) -> str:
        """A mark that every file of these results carries, and no other results do."""
        return self._stamp.hexdigest()[:20]

    def _survey(self) -> tuple[dict[str, np.ndarray], pa.Array]:
        """Give a few numbers for each sentence and use, and the pairs that the uses point to."""
        known = Names()
        names = ("pair", "uses", "digest", "words", "number", "document")
        found = {name: [np.zeros(0, dtype=np.int32)] for name in names}
        for tables, about in self._parts.runs(_SURVEYED):
            sentences, uses = tables["sentences"], tables["uses"]
            pairs = pc.binary_join_element_wise(uses["lemma"], uses["coding"], "\t")
            found["pair"].append(known.of_column(pairs))
            sizes = np.bincount(uses["sentence"].to_numpy(), minlength=len(sentences))
            found["uses"].append(sizes.astype(np.int32))
            found["digest"].append(sentences["digest"].to_numpy().copy())
            found["words"].append(sentences["words"].to_numpy().copy())
            self._stamp.update(uses["lot"].to_numpy().tobytes() + found["pair"][-1].tobytes())
            ends = np.cumsum([piece["rows"] for piece in about])[:-1]
            for piece, own in zip(
                about, np.split(sentences["document"].to_numpy(), ends), strict=True
            ):
                documents, numbers = self._documents.place(piece, own)
                found["document"].append(documents)
                found["number"].append(numbers)
                self.counts.update(piece["counts"])
                self.left_out.update(piece["left_out"])
        whole = {name: np.concatenate(found.pop(name)) for name in names}
        return whole, pa.array(known.known.keys(), pa.string())

    def _without_repeats(self, digests: np.ndarray, words: np.ndarray, least: int) -> np.ndarray:
        repeats = np.ones(len(digests), dtype=bool)
        repeats[np.unique(digests, return_index=True)[1]] = False
        dropped = repeats & (words >= least) & (least > 0)
        self.counts["repeats"] = int(repeats.sum())
        self.counts["long repeats"] = int((repeats & (words >= LONG_SENTENCE)).sum())
        self.counts["dropped repeats"] = int(dropped.sum())
        return ~dropped

    def write(self, folder: Path) -> None:
        """Write the tables. The uses that are kept come first, and so have the ids from 1."""
        types = self._induced_types()
        sentence_ids = np.cumsum(self._fresh, dtype=np.int32) - 1
        next_kept, next_other = 0, self.kept
        with ExitStack() as files:
            writers = {n: files.enter_context(TableWriter(folder, n, self.stamp)) for n in SCHEMAS}
            for run in self._runs(dict.fromkeys(SCHEMAS)):
                writers["sentences"].write(self._sentences(run))
                pair, alive = self._pair[run.uses], self._alive[run.uses]
                kept, other = alive & self._kept[pair], alive & ~self._kept[pair]
                rows = np.where(kept, next_kept + kept.cumsum(), next_other + other.cumsum())
                rows = rows.astype(np.int32) - 1
                next_kept, next_other = next_kept + kept.sum(), next_other + other.sum()
                uses = _pointing(run.tables["uses"], sentence_ids[run.sentences])
                for name, names in (("verb", self._verbs), ("frame", self._frames)):
                    spelled = pa.array(names.categories, pa.string()).take(names.codes[pair])
                    uses = uses.append_column(name, spelled)
                writers["uses"].write(uses.filter(kept), left_out=uses.filter(other))
                owned = {"arguments": self._typed(run, types), "features": run.tables["features"]}
                for name, table in owned.items():
                    owners, table = table["row"].to_numpy(), _pointing(table, rows)
                    writers[name].write(table.filter(kept[owners]), table.filter(other[owners]))

    def _runs(self, wanted: dict[str, Any]) -> Iterator[_Placed]:
        sentences = uses = slice(0, 0)
        for tables, _ in self._parts.runs({"sentences": ["words"], "uses": ["sentence"]} | wanted):
            sentences = slice(sentences.stop, sentences.stop + len(tables["sentences"]))
            uses = slice(uses.stop, uses.stop + len(tables["uses"]))
            yield _Placed(tables, sentences, uses)

    def _sentences(self, run: _Placed) -> pa.Table:
        table = run.tables["sentences"]
        counted = pa.array(self._number[run.sentences]).cast(pa.large_string())
        columns = {
            "document": self._document[run.sentences],
            "sent_id": pc.if_else(pc.equal(table["sent_id"], ""), counted, table["sent_id"]),
            "words": table["words"],
            "text": table["text"],
        }
        return pa.table(columns).filter(self._fresh[run.sentences])

    def _untyped(self, run: _Placed) -> tuple[np.ndarray, np.ndarray]:
        """Find the common nouns that nothing in their sentence types, and their uses' pairs."""
        arguments = run.tables["arguments"]
        flags = pc.and_(pc.equal(arguments["concept"], ENTITY), pc.not_equal(arguments["head"], ""))
        owners = arguments["row"].to_numpy()
        places = np.flatnonzero(flags.to_numpy() & self._alive[run.uses][owners])
        return places, self._pair[run.uses][owners[places]]

    def _induced_types(self) -> dict[tuple[str, str], str]:
        """Type those nouns, in each language, by the company that they keep in the corpus."""
        if (self._languages == "en").all():
            return {}
        # It brings in scikit-learn, which an English corpus should not wait for.
        from verbclust_lab.corpus.roles.noun_classes import induced

        cells = Cells(len(self._verbs.categories))
        for run in self._runs({"arguments": ["row", "slot", "marker", "head", "concept"]}):
            places, pairs = self._untyped(run)
            nouns = run.tables["arguments"].take(places)
            slots = pc.if_else(pc.equal(nouns["marker"], ""), nouns["slot"], nouns["marker"])
            spoken = pa.array(self._languages[pairs], pa.string())
            names = pc.binary_join_element_wise(spoken, slots, nouns["head"], "\t")
            cells.add(self._verbs.codes[pairs], cells.names.of_column(names))
        found = cells.counts.tocoo()
        named = [name.split("\t", 2) for name in cells.names.known]
        table = pd.DataFrame(named, columns=["language", "slot", "head"]).take(found.col)
        return {
            (str(language), head): kind
            for language, own in table.assign(verb=found.row, n=found.data).groupby("language")
            for head, kind in induced(own["verb"], own["slot"], own["head"], own["n"]).items()
        }

    def _typed(self, run: _Placed, types: dict[tuple[str, str], str]) -> pa.Table:
        arguments = run.tables["arguments"]
        if not types:
            return arguments
        places, pairs = self._untyped(run)
        nouns = zip(self._languages[pairs], arguments["head"].take(places).to_pylist(), strict=True)
        concepts = arguments["concept"].to_numpy().copy()
        concepts[places] = [types.get(noun, ENTITY) for noun in nouns]
        at = arguments.column_names.index("concept")
        return arguments.set_column(at, "concept", pa.array(concepts, pa.string()))


def _pointing(table: pa.Table, rows: np.ndarray) -> pa.Table:
    """Make the first column, which points into another table of the run, point into the whole."""
    return table.set_column(0, table.field(0), [rows[table[0].to_numpy()]])
