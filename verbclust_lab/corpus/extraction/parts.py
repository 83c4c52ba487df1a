"""What each source gave, in a Parquet file of its own, so that it need not be read again.

A part has a row for each piece, and each cell is a whole column of that piece's tally.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from verbclust_lab.corpus.extraction.destination import digest
from verbclust_lab.corpus.extraction.sources import Remarks
from verbclust_lab.corpus.extraction.tallies import TALLIED, Tally

_INDEX = "index.json"
_SCHEMA = pa.schema(
    {f"{table}_{f.name}": pa.list_(f.type) for table, schema in TALLIED.items() for f in schema}
    | {"about": pa.string()}
)
# The first column of each of these tables is a row of another.
_POINTS_TO = {"uses": "sentences", "arguments": "uses", "features": "uses"}
_USES_AT_ONCE = 10_000


class Run(NamedTuple):
    """Pieces that follow one another, joined. The rows of its tables count from 0."""

    tables: dict[str, pa.Table]
    # For each piece: its file, language, openings and counts, and its number of "rows".
    about: list[dict[str, Any]]


class Parts:
    """New parts go into ``draft``. Those of the last extraction are in ``kept``, if anywhere."""

    def __init__(self, draft: Path, kept: Path | None) -> None:
        self._draft, self._kept = draft, kept
        self._earlier: dict[str, Any] = {}
        self._index: dict[str, dict[str, Any]] = {}
        self._paths: dict[str, Path] = {}
        self._writing: tuple[str, pq.ParquetWriter] | None = None
        draft.mkdir()
        with suppress(OSError, ValueError):
            self._earlier = json.loads((kept / _INDEX).read_bytes()) if kept else {}

    def begin(self, key: str) -> Remarks | None:
        """Make a source the next in order. Give a place for its remarks, if it has to be read."""
        with suppress(OSError, LookupError, TypeError):
            entry = self._earlier[key]
            if self._kept and entry["digest"] == digest(path := self._kept / f"{key}.parquet"):
                self._index[key], self._paths[key] = entry, path
                return None
        self._index[key] = {"remarks": {}}
        return self._index[key]["remarks"]

    def add(self, key: str, tally: Tally, **about: Any) -> None:
        if self._writing is None or self._writing[0] != key:
            self.close()
            self._paths[key] = path = self._draft / f"{key}.parquet"
            options = {"compression": "zstd", "write_statistics": False}
            self._writing = key, pq.ParquetWriter(path, _SCHEMA, **options)
        about |= {"openings": tally.openings, "counts": tally.counts, "left_out": tally.left_out}
        about |= {"rows": len(tally.tables["sentences"])}
        columns = (column for name in TALLIED for column in tally.tables[name].columns)
        cells = [pa.ListArray.from_arrays([0, len(c)], c.combine_chunks()) for c in columns]
        self._writing[1].write_table(pa.table([*cells, [json.dumps(about)]], schema=_SCHEMA))

    def close(self) -> None:
        if self._writing is not None:
            (key, writer), self._writing = self._writing, None
            writer.close()
            self._index[key]["digest"] = digest(self._paths[key])

    @property
    def remarks(self) -> list[Remarks]:
        return [entry["remarks"] for entry in self._index.values()]

    def runs(self, wanted: Mapping[str, Iterable[str] | None]) -> Iterator[Run]:
        """Read the corpus in order: of each table that is named, these columns or else all."""
        names = {t: list(listed or TALLIED[t].names) for t, listed in wanted.items()}
        stored = {f"{table}_{name}" for table in names for name in names[table]}
        stored |= {"sentences_document", "uses_sentence", "about"}
        held, size = [], 0
        for path in (self._paths[key] for key in self._index if key in self._paths):
            with pq.ParquetFile(path, pre_buffer=False) as file:
                for group in range(file.num_row_groups):
                    held.append(file.read_row_group(group, sorted(stored), use_threads=False))
                    if (size := size + len(held[-1]["uses_sentence"][0])) >= _USES_AT_ONCE:
                        yield _joined(pa.concat_tables(held), names)
                        held, size = [], 0
                        pa.default_memory_pool().release_unused()
        if held:
            yield _joined(pa.concat_tables(held), names)

    def keep(self) -> None:
        """Put the new parts with the kept ones, and delete those of sources that are gone."""
        assert self._kept is not None
        self._kept.mkdir(exist_ok=True)
        for path in list(self._draft.iterdir()):
            os.replace(path, self._kept / path.name)
        for path in list(self._kept.glob("*.parquet")):
            if path.stem not in self._paths:
                path.unlink()
        (self._kept / _INDEX).write_text(json.dumps(self._index), "utf-8")


def _joined(pieces: pa.Table, names: dict[str, list[str]]) -> Run:
    lists = {name: pieces[name].combine_chunks() for name in pieces.column_names}
    tables = {}
    for table, columns in names.items():
        flat = {name: lists[f"{table}_{name}"].flatten() for name in columns}
        if (target := _POINTS_TO.get(table)) and (pointer := TALLIED[table].names[0]) in flat:
            firsts = lists[f"{target}_{TALLIED[target].names[0]}"].offsets.to_numpy()[:-1]
            sizes = lists[f"{table}_{pointer}"].value_lengths().to_numpy()
            flat[pointer] = flat[pointer].to_numpy() + np.repeat(firsts, sizes)
        tables[table] = pa.table(flat)
    return Run(tables, [json.loads(about) for about in lists["about"].to_pylist()])
