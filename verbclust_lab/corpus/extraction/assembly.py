"""The parts joined into the folder's tables, a run of pieces at a time.

A first pass finds what depends on the whole corpus: its documents, its repeats, and the verb and
frame of each pair of lemma and coding. The last pass writes the tables.
"""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbclust_lab.corpus.extraction.documents import Documents
from verbclust_lab.corpus.extraction.parts import Parts, Tables
from verbclust_lab.corpus.extraction.repeats import Seen
from verbclust_lab.corpus.trees.nouns import ENTITY
from verbclust_lab.uses.columns import from_arrow, to_arrow
from verbclust_lab.uses.derived import Cells
from verbclust_lab.uses.folder import TableWriter
from verbclust_lab.uses.frames.codings import read_coding
from verbclust_lab.uses.frames.framing import Framing, framed
from verbclust_lab.uses.numbering import Coded, Numbering, applied
from verbclust_lab.uses.store import SCHEMAS

# Shorter sentences, such as "he said", recur in any text.
LONG_SENTENCE = 10
_USES_AT_ONCE = 20_000
# The first column of each of these tables is a row of another.
_POINTS_TO = {"uses": "sentences", "arguments": "uses", "features": "uses"}


class Assembly:
    """``drop_repeats`` is the fewest words of a repeated sentence that is left out, or 0."""

    def __init__(self, parts: Parts, framing: Framing, min_count: int, drop_repeats: int) -> None:
        self._parts, self._lemmas, self._codings = parts, Numbering(), Cells()
        # For each run, the sentences that stay.
        self._fresh: list[np.ndarray] = []
        self.repeats: Counter[str] = Counter()
        # A mark that every file of these results carries, and no other results do.
        stamp = hashlib.sha256(repr((framing, min_count, drop_repeats)).encode())
        documents, seen, used = Documents(), Seen(), set[int]()
        for run in self._joined(documents):
            repeats = seen.repeats(run["sentences"]["digest"].to_numpy())
            words = run["sentences"]["words"].to_numpy()
            self._fresh.append(~repeats | (words < (drop_repeats or np.inf)))
            self.repeats.update(
                all=int(repeats.sum()),
                long=int((words[repeats] >= LONG_SENTENCE).sum()),
                dropped=int((~self._fresh[-1]).sum()),
            )
            run = _subset(run, "sentences", self._fresh[-1])
            used.update(np.unique(run["sentences"]["document"]).tolist())
            lemmas = self._lemmas.of(from_arrow(run["uses"]["lemma"]))
            self._codings.add(lemmas, codings := from_arrow(run["uses"]["coding"]))
            for column in (run["uses"]["lot"].to_numpy(), lemmas, self._codings.names.of(codings)):
                stamp.update(column.tobytes())
        self.stamp, self._used = stamp.hexdigest()[:20], np.array(sorted(used), int)
        self.documents = documents.table(self._used)
        self.counts, self.left_out = documents.counts, documents.left_out

        pairs = self._codings.counts().sorted_indices().tocoo()
        self._pairs, sizes = pairs.row.astype(np.int64) << 32 | pairs.col, pairs.data
        self._verbs, self._frames = framed(
            pd.Categorical.from_codes(pairs.row, list(self._lemmas)),
            pd.Categorical.from_codes(pairs.col, list(self._codings.names)),
            framing,
            sizes,
        )
        self.verbs = self._verbs.categories.tolist()
        read = list(map(read_coding, self._codings.names))
        self._english = all(coding.language == "en" for coding in read)
        clauses = sizes * np.array([not coding.attributive for coding in read], bool)[pairs.col]
        # The number of uses of each verb.
        self.sizes = np.bincount(self._verbs.codes, clauses, len(self.verbs)).astype(np.int64)
        self._frequent = (self.sizes >= min_count)[self._verbs.codes]
        self._kept = self._frequent & (clauses > 0)
        self.kept, self._rows = int(sizes[self._kept].sum()), int(sizes.sum())

    def write(self, folder: Path, cores: int) -> np.ndarray:
        """Write the tables. Return each row's place in ``verbs``, or -1 if its verb is too rare."""
        verbs = np.empty(self._rows, self._verbs.codes.dtype)
        runs = self._numbered(verbs)
        # The threads end first, so that no file is closed while one writes to it.
        with ExitStack() as files, ThreadPoolExecutor(cores) as threads:
            writers = [files.enter_context(TableWriter(folder, n, self.stamp)) for n in SCHEMAS]
            coming = threads.submit(next, runs, None)
            while run := coming.result():
                coming = threads.submit(next, runs, None)
                kept, others = ([tables.get(name) for name in SCHEMAS] for tables in run)
                list(threads.map(TableWriter.write, writers, kept, others))
        return verbs

    def _numbered(self, verbs: np.ndarray) -> Iterator[tuple[Tables, Tables]]:
        """Part each run into the uses that are kept, which have the first rows, and the others."""
        types, sentences, next_rows = self._induced_types(), 0, [0, self.kept]
        counted = np.where(self._frequent, self._verbs.codes, -1)
        named = {"verb": self._verbs, "frame": self._frames}
        spelled = {name: pa.array(names.categories, pa.string()) for name, names in named.items()}
        for run in self._runs():
            pairs, uses = self._pairs_in(run), _shifted(run["uses"], sentences)
            for name, names in named.items():
                uses = uses.append_column(name, spelled[name].take(names.codes[pairs]))
            whole = run | {"uses": uses, "arguments": _typed(run, types)}
            table = whole.pop("sentences")
            sides = []
            for side, chosen in enumerate((self._kept[pairs], ~self._kept[pairs])):
                first, next_rows[side] = next_rows[side], next_rows[side] + int(chosen.sum())
                sides.append(_subset(whole, "uses", chosen, first))
                verbs[first : next_rows[side]] = counted[pairs[chosen]]
            sentences += len(table)
            yield sides[0] | {"sentences": self._sentences(table)}, sides[1]

    def _sentences(self, table: pa.Table) -> pa.Table:
        ids, numbers = table["sent_id"], table["number"].cast(pa.string())
        columns = {
            "document": np.searchsorted(self._used, table["document"].to_numpy()).astype(np.int32),
            "sent_id": pc.if_else(pc.equal(ids, ""), numbers, ids),
        }
        return pa.table(columns | {name: table[name] for name in ("words", "text")})

    def _joined(self, documents: Documents) -> Iterator[Tables]:
        """Join pieces that follow one another into runs, whose rows count from 0."""
        held: list[Tables] = []
        rows: Counter[str] = Counter()
        for piece, about in self._parts.pieces():
            piece["sentences"] = documents.placed(piece["sentences"], about)
            held.append(piece | {n: _shifted(piece[n], rows[to]) for n, to in _POINTS_TO.items()})
            rows.update({name: len(table) for name, table in piece.items()})
            if rows["uses"] >= _USES_AT_ONCE:
                yield _concatenated(held)
                held, rows = [], Counter()
                pa.default_memory_pool().release_unused()
        if held:
            yield _concatenated(held)

    def _runs(self) -> Iterator[Tables]:
        for run, fresh in zip(self._joined(Documents()), self._fresh, strict=True):
            yield _subset(run, "sentences", fresh)

    def _pairs_in(self, run: Tables) -> np.ndarray:
        lemmas = self._lemmas.of(from_arrow(run["uses"]["lemma"])).astype(np.int64)
        codings = self._codings.names.of(from_arrow(run["uses"]["coding"]))
        return np.searchsorted(self._pairs, lemmas << 32 | codings)

    def _induced_types(self) -> dict[tuple[str, str], str]:
        """Type the nouns that their sentences do not, by the company they keep in the corpus."""
        if self._english:
            return {}
        # It brings in scikit-learn, which an English corpus should not wait for.
        from verbclust_lab.corpus.roles.noun_classes import induced

        cells = Cells()
        for run in self._runs():
            table = run["arguments"]
            table = table.filter((pc.field("concept") == ENTITY) & (pc.field("head") != ""))
            rows = table["row"].to_numpy()
            columns = (from_arrow(table[name]) for name in ("slot", "marker", "head"))
            nouns = applied(_noun_in_place, _languages(run).take(rows), *columns)
            cells.add(self._verbs.codes[self._pairs_in(run)[rows]], nouns)
        found = cells.counts().tocoo()
        table = pd.DataFrame(list(cells.names), columns=["language", "slot", "head"])
        table = table.take(found.col).assign(verb=found.row, n=found.data)
        return {
            (str(language), head): kind
            for language, own in table.groupby("language")
            for head, kind in induced(own["verb"], own["slot"], own["head"], own["n"]).items()
        }


def _noun_in_place(language: str, slot: str, marker: str, head: str) -> tuple[str, str, str]:
    return language, marker or slot, head


def _languages(run: Tables) -> Coded:
    return from_arrow(run["uses"]["coding"]).map(lambda coding: read_coding(coding).language)


def _typed(run: Tables, types: dict[tuple[str, str], str]) -> pa.Table:
    def typed(language: str, head: str, concept: str) -> str:
        return types.get((language, head), concept) if concept == ENTITY else concept

    table = run["arguments"]
    if not types:
        return table
    languages = _languages(run).take(table["row"].to_numpy())
    concepts = applied(typed, languages, from_arrow(table["head"]), from_arrow(table["concept"]))
    return table.set_column(table.column_names.index("concept"), "concept", [to_arrow(concepts)])


def _concatenated(pieces: list[Tables]) -> Tables:
    return {name: pa.concat_tables(piece[name] for piece in pieces) for name in SCHEMAS}


def _shifted(table: pa.Table, rows: int) -> pa.Table:
    return table.set_column(0, table.field(0), [table[0].to_numpy() + np.int32(rows)])


def _subset(run: Tables, name: str, chosen: np.ndarray, first: int = 0) -> Tables:
    """Keep some rows of a table, numbered from ``first``, and the rows that point to those."""
    if chosen.all() and not first:
        return run
    run = run | {name: run[name].filter(chosen)}
    numbers = np.cumsum(chosen, dtype=np.int32) + np.int32(first - 1)
    for other in (other for other, target in _POINTS_TO.items() if target == name):
        table, pointers = run[other], run[other][0].to_numpy()
        renumbered = table.set_column(0, table.field(0), [numbers[pointers]])
        run = _subset(run | {other: renumbered}, other, chosen[pointers])
    return run
