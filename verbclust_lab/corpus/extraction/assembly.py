"""The runs to the folder's tables, once the whole corpus has settled each verb and frame."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbclust_lab.corpus.extraction.parts import Tables
from verbclust_lab.corpus.extraction.runs import Runs, shifted, subset
from verbclust_lab.corpus.trees.nouns import ENTITY
from verbclust_lab.uses.columns import from_arrow, to_arrow
from verbclust_lab.uses.derived import Cells
from verbclust_lab.uses.folder import TableWriter
from verbclust_lab.uses.frames.codings import read_coding
from verbclust_lab.uses.frames.framing import Framing, framed
from verbclust_lab.uses.numbering import Coded, applied
from verbclust_lab.uses.store import SCHEMAS


class Assembly:
    def __init__(self, runs: Runs, framing: Framing, min_count: int) -> None:
        runs.end_run()
        self._runs, self._lemmas, self._codings = runs, runs.lemmas, runs.codings
        # A mark that every file of these results carries, and no other results do.
        stamp = hashlib.sha256(repr((framing, min_count, runs.digest.digest())).encode())
        self.stamp, self._used = stamp.hexdigest()[:20], np.array(sorted(runs.used), int)
        self.documents, self.repeats = runs.documents.table(self._used), runs.repeats
        self.counts, self.left_out = runs.documents.counts, runs.documents.left_out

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
        for run in self._runs:
            pairs, uses = self._pairs_in(run), shifted(run["uses"], sentences)
            for name, names in named.items():
                uses = uses.append_column(name, spelled[name].take(names.codes[pairs]))
            whole = run | {"uses": uses, "arguments": _typed(run, types)}
            table = whole.pop("sentences")
            sides = []
            for side, chosen in enumerate((self._kept[pairs], ~self._kept[pairs])):
                first, next_rows[side] = next_rows[side], next_rows[side] + int(chosen.sum())
                sides.append(subset(whole, "uses", chosen, first))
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
        for run in self._runs:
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
