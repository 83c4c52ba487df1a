"""What each source gave, in a file of its own, so that it need not be read again.

A part is a series of Arrow streams: for each piece, the tables of its tally.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from verbclust_lab.corpus.extraction.sources import Remarks
from verbclust_lab.corpus.extraction.tallies import Tally
from verbclust_lab.io.files.writer import digest
from verbclust_lab.uses.columns import to_arrow
from verbclust_lab.uses.store import SCHEMAS

Tables = dict[str, pa.Table]
_INDEX = "index.json"
_WRITING = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_READING = pa.ipc.IpcReadOptions(use_threads=False)


class Parts:
    """New parts go into ``draft``. Those of the last extraction are in ``kept``, if anywhere."""

    def __init__(self, draft: Path, kept: Path | None) -> None:
        self._draft, self._kept = draft, kept
        self._earlier: dict[str, Any] = {}
        self._index: dict[str, dict[str, Any]] = {}
        self._paths: dict[str, Path] = {}
        draft.mkdir()
        with suppress(OSError, ValueError):
            self._earlier = json.loads((kept / _INDEX).read_bytes()) if kept else {}

    def begin(self, key: str) -> Remarks | None:
        """Make a source the next in order. Give a place for its remarks, if it has to be read."""
        with suppress(OSError, LookupError, TypeError):
            entry = self._earlier[key]
            if self._kept and entry["digest"] == digest(path := self._kept / f"{key}.arrow"):
                self._index[key], self._paths[key] = entry, path
                return None
        self._index[key], self._paths[key] = {"remarks": {}}, self._draft / f"{key}.arrow"
        self._paths[key].touch()
        return self._index[key]["remarks"]

    def add(self, key: str, tally: Tally, **about: Any) -> tuple[Tables, dict[str, Any]]:
        """Put a piece at the end of its source's part, and give it as ``pieces`` would."""
        about |= {"openings": tally.openings, "counts": tally.counts, "left_out": tally.left_out}
        tables = {
            name: pa.table({key: to_arrow(column) for key, column in columns.items()})
            for name, columns in tally.tables.items()
        }
        described = tables["sentences"].replace_schema_metadata({"about": json.dumps(about)})
        append(self._paths[key], tables | {"sentences": described})
        return tables, about

    @property
    def remarks(self) -> list[Remarks]:
        return [entry["remarks"] for entry in self._index.values()]

    def pieces(self, key: str) -> Iterator[tuple[Tables, dict[str, Any]]]:
        """Read a source's part. Each piece comes with its file, language and counts."""
        for tables in stored(self._paths[key]):
            yield tables, json.loads(tables["sentences"].schema.metadata[b"about"])

    def keep(self) -> None:
        """Put the new parts with the kept ones, and delete those of sources that are gone."""
        assert self._kept is not None
        self._kept.mkdir(exist_ok=True)
        for path in list(self._draft.iterdir()):
            self._index[path.stem]["digest"] = digest(path)
            os.replace(path, self._kept / path.name)
        for path in list(self._kept.iterdir()):
            if path.stem not in self._paths:
                path.unlink()
        (self._kept / _INDEX).write_text(json.dumps(self._index), "utf-8")


def append(path: Path, tables: Tables) -> None:
    with path.open("ab") as file:
        for table in (tables[name] for name in SCHEMAS):
            with pa.ipc.new_stream(file, table.schema, options=_WRITING) as stream:
                stream.write_table(table)


def stored(path: Path) -> Iterator[Tables]:
    with pa.OSFile(str(path)) as file:
        while file.tell() < file.size():
            yield {name: pa.ipc.open_stream(file, options=_READING).read_all() for name in SCHEMAS}
