"""The folder that ``extract`` writes. docs/uses.md describes its files."""

from __future__ import annotations

import json
import os
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from verbclust_lab.uses import index
from verbclust_lab.uses.columns import Table, TableFile, explaining
from verbclust_lab.uses.file_set import EARLIER, finish
from verbclust_lab.uses.frames.framing import Framing
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import SCHEMAS, Store, Vectors
from verbclust_lab.uses.table import Uses

FORMAT = 3
MANIFEST, VECTORS = "extraction.json", "vectors.parquet"
FILES = (MANIFEST, "counts.csv", "instances.csv", "examples.csv", VECTORS) + tuple(
    f"{table}.parquet" for table in ("documents", *SCHEMAS, "left_out")
)
_STORED = SCHEMAS | {
    "uses": pa.schema([*SCHEMAS["uses"], ("verb", pa.string()), ("frame", pa.string())])
}
# In the files, every table has an id that counts from 1, and the others point to it by that name.
_IDS = {"documents": "document_id", "sentences": "sentence_id", "uses": "use"}
_POINTERS = {"document": "document_id", "sentence": "sentence_id", "row": "use"}
# A line is read with its whole group of rows, so the groups that lines need are small.
_ROWS_IN_A_GROUP = {"sentences": 2_048, "uses": 8_192, "arguments": 8_192, "features": 65_536}
# Format 2 lacks these columns.
_ADDED = ("particle_at", "reflexive_at")
_STAMP = b"verbclust_lab"


class TableWriter:
    """Writes one of the store's tables a part at a time, with the ids that the files have.

    A file that is ``packed`` is as small as can be, and is read whole.
    """

    def __init__(self, folder: Path, name: str, stamp: str, packed: bool = False) -> None:
        self._folder, self._name, self._stamp, self._packed = folder, name, stamp, packed
        self._schema, self._written = _STORED[name], 0

    def __enter__(self) -> TableWriter:
        self._files = ExitStack()
        self._writer = self._opened(self._name)
        self._waiting = self._files.enter_context(TemporaryFile(dir=self._folder))
        self._left_out = pa.ipc.new_stream(self._waiting, self._schema)
        return self

    def write(self, table: pa.Table, left_out: pa.Table | None = None) -> None:
        """Add rows. Those of uses that are ``left_out`` wait on disk, to follow all the others."""
        if left_out:
            self._left_out.write_table(left_out.cast(self._schema))
        if len(table):
            size = 10**6 if self._packed else _ROWS_IN_A_GROUP[self._name]
            self._writer.write_table(self._with_ids(table.cast(self._schema)), size)
            self._written += len(table)
        # Arrow would keep what each thread has freed.
        pa.default_memory_pool().release_unused()

    def __exit__(self, failure: object, *_: object) -> None:
        with self._files:
            self._left_out.close()
            if failure is None:
                if self._name == "uses":
                    self._writer = self._opened("left_out")
                self._waiting.seek(0)
                for rows in pa.ipc.open_stream(self._waiting):
                    self.write(pa.Table.from_batches([rows]))

    def _with_ids(self, table: pa.Table) -> pa.Table:
        table = table.set_column(0, _POINTERS[table.column_names[0]], [table[0].to_numpy() + 1])
        ids = np.arange(1, len(table) + 1, dtype=np.int32) + np.int32(self._written)
        return table.add_column(0, _IDS[self._name], [ids]) if self._name in _IDS else table

    def _opened(self, file: str) -> pq.ParquetWriter:
        schema = self._with_ids(self._schema.empty_table()).schema
        ids = [name for name in schema.names if name in _IDS.values()]
        writer = pq.ParquetWriter(
            self._folder / f"{file}.parquet",
            schema.with_metadata({_STAMP: self._stamp}),
            compression="zstd",
            compression_level=19 if self._packed else 1,
            use_dictionary=[n for n in schema.names if n not in (*ids, "text", "sent_id", "lot")],
            column_encoding=dict.fromkeys(ids, "DELTA_BINARY_PACKED"),
            dictionary_pagesize_limit=2**26,
            write_statistics=False,
        )
        return self._files.enter_context(writer)


def write_uses(uses: Uses, folder: Path) -> None:
    """Write a whole store that is in memory, such as a sample to ship, in the least space."""
    store = uses._selected.store
    kept = int((store.frequent() & ~store.attributive).sum())
    for name, schema in _STORED.items():
        table = pa.Table.from_pandas(getattr(store, name).frame()[schema.names])
        with TableWriter(folder, name, store.fingerprint, packed=True) as writer:
            writer.write(*((table[:kept], table[kept:]) if name == "uses" else (table,)))
    write_manifest(folder, write_description(uses._selected, folder, store.fingerprint))


def write_description(uses: Selected, folder: Path, stamp: str) -> dict[str, Any]:
    """Write the documents and any vectors, and return the manifest."""
    store, vectors = uses.store, uses.vectors
    documents = pa.Table.from_pandas(store.documents.reset_index(), preserve_index=False)
    ids = np.arange(1, len(documents) + 1, dtype=np.int32)
    tables = {"documents.parquet": documents.add_column(0, _IDS["documents"], [ids])}
    if vectors is not None:
        flat = pa.array(vectors.values.astype(np.float32).ravel())
        lists = pa.FixedSizeListArray.from_arrays(flat, vectors.values.shape[1])
        tables[VECTORS] = pa.table({"use": vectors.rows.astype(np.int32) + 1, "vector": lists})
    for name, table in tables.items():
        stamped = table.replace_schema_metadata({_STAMP: stamp})
        pq.write_table(stamped, folder / name, compression="zstd")
    return {
        "format": FORMAT,
        "fingerprint": store.fingerprint,
        "stamp": stamp,
        "name": store.name,
        "notes": store.notes,
        "framing": asdict(store.framing),
        "min_count": store.min_count,
        "encoder": vectors and vectors.model,
        "revision": vectors and vectors.revision,
        "source": {key: value for key, value in store.source.items() if key != "folder"},
    }


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    (folder / MANIFEST).write_text(json.dumps(manifest, ensure_ascii=False, indent=1), "utf-8")


def read_uses(folder: str | os.PathLike[str]) -> Uses:
    """Reopen the uses that ``extract`` wrote into its folder ``out``.

    >>> from pathlib import Path
    >>> _ = Path("tiny.conllu").write_text("1 Run run VERB _ _ 0 root _ _")
    >>> found = vc.extract("tiny.conllu", out="results")
    >>> vc.read_uses("results")
    tiny: 1 use of 1 verb in 1 document
    """
    path = Path(folder).expanduser()
    path = path.parent if path.name in FILES and path.is_file() else path
    if not path.is_dir():
        raise ValueError(f"Cannot read {path}: there is no such folder.")
    finish(path)
    if not (path / MANIFEST).exists():
        if (path / "counts.csv").exists():
            raise ValueError(
                f"{path} is from an earlier release, which kept counts but not single uses. "
                "read_verbs opens its counts.csv and read_instances its instances.csv. For the "
                "uses, run extract on the corpus again, into a new folder."
            )
        raise ValueError(f"{path} is not a folder that extract wrote: it has no {MANIFEST}.")
    uses = open_folder(path)
    uses.store.prepare()
    return Uses(uses)


def versions(folder: Path) -> list[Path]:
    """List a folder of results, and then those that later extractions into it have set aside."""
    return [folder, *sorted(file.parent for file in folder.glob(f"{EARLIER}/*/{MANIFEST}"))]


def later_release(where: str, version: int) -> ValueError:
    return ValueError(
        f"{where} has format {version}, from a later release. This one reads up to {FORMAT}: "
        "upgrade verbclust-lab."
    )


def open_folder(folder: Path) -> Selected:
    """Open the files, and check that they fit together. Most of their columns stay on disk."""
    with explaining(folder / MANIFEST):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        later = manifest["format"] > FORMAT
    if later:
        raise later_release(str(folder), manifest["format"])
    with explaining(folder / MANIFEST):
        stamp, source = manifest.get("stamp", manifest["fingerprint"]), dict(manifest["source"])
        framing, encoder = dict(manifest["framing"]), manifest["encoder"]
        min_count, name, notes = (manifest[key] for key in ("min_count", "name", "notes"))
    documents = _whole(folder / "documents.parquet", stamp).drop_columns("document_id").to_pandas()
    if manifest["format"] < 3:
        source["format"] = manifest["format"]
        if (documents["language"] != "en").any():  # That was then the default outside English.
            framing["obliques"] = framing["obliques"] or "arguments"
    store = Store(
        documents.set_index("document"),
        **open_tables(folder, stamp, "bundled" in source, manifest["fingerprint"]),
        framing=Framing(**framing),
        source=source if "bundled" in source else source | {"folder": str(folder.resolve())},
        min_count=min_count,
        name=name,
        notes=tuple(notes),
    )
    # The stamps were checked, and hashing millions of rows again would only slow the opening.
    store.__dict__["fingerprint"] = manifest["fingerprint"]
    if not encoder:
        return Selected(store)
    table = _whole(folder / VECTORS, stamp)
    rows = table["use"].to_numpy().astype(np.int64) - 1
    values = table["vector"].combine_chunks().flatten().to_numpy().astype(np.float16)
    revision = manifest.get("revision")
    return Selected(
        store, vectors=Vectors(rows, values.reshape(len(rows), -1), encoder, revision=revision)
    )


def open_tables(
    folder: Path, stamp: str, is_sample: bool = False, fingerprint: str = ""
) -> dict[str, Any]:
    """Give the fields of a store that its tables' files settle."""
    tables: dict[str, Any] = {}
    for name, schema in _STORED.items():
        names = [field.name for field in schema if field.type == pa.string()]
        files = []
        for stem in (name, "left_out") if name == "uses" else (name,):
            with explaining(path := folder / f"{stem}.parquet"):
                files.append(TableFile(path, names, _POINTERS))
                _check(files[-1].schema, stamp)
        if name == "uses" and not is_sample:
            tables["in_order"] = sum(files[0].sizes)
        absent = set(_ADDED).intersection(schema.names).difference(files[0].schema.names)
        unknown = np.broadcast_to(np.int32(-1), sum(sum(file.sizes) for file in files))
        given = dict.fromkeys(absent, pd.Series(unknown, copy=False))
        mapped = partial(index.mapped, index.place(folder.resolve(), stamp, fingerprint), name)
        tables[name] = Table(given, files, schema.names, mapped)
    return tables


def _whole(path: Path, stamp: str) -> pa.Table:
    with explaining(path):
        table = pq.ParquetFile(pa.BufferReader(path.read_bytes())).read()
        _check(table.schema, stamp)
    return table


def _check(schema: pa.Schema, stamp: str) -> None:
    if (schema.metadata or {}).get(_STAMP) != stamp.encode():
        raise ValueError("it was changed, or is from another extraction")
