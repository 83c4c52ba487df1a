"""The folder that ``extract`` writes. docs/uses.md describes its files."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from verbclust_lab.uses.file_set import EARLIER, finish
from verbclust_lab.uses.frames.framing import Framing
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import SCHEMAS, Store, Vectors, as_frame, codes
from verbclust_lab.uses.table import Uses

FORMAT = 3
VECTORS = "vectors.parquet"
MANIFEST = "extraction.json"
_TABLES = ("documents", *SCHEMAS, "left_out", "vectors")
FILES = (MANIFEST, "counts.csv", "instances.csv", "examples.csv") + tuple(
    f"{table}.parquet" for table in _TABLES
)
# In the files, every table has an id that counts from 1, and the others point to it by that name.
_POINTERS = {
    "sentences": ("document", "document_id"),
    "uses": ("sentence", "sentence_id"),
    "arguments": ("row", "use"),
    "features": ("row", "use"),
}
_IDS = {"documents": "document_id", "sentences": "sentence_id", "uses": "use"}
_ROWS_IN_A_GROUP = 1_000_000


def write_uses(uses: Uses, folder: Path, level: int = 3) -> dict[str, Any]:
    """Write the whole of the uses' store, compressed by zstd, and return its manifest."""
    store = uses._selected.store
    stamp = {"verbclust_lab": store.fingerprint}

    def write(name: str, frame: pd.DataFrame, kind: str, first: int = 0) -> None:
        """Write a group of rows at a time, so that a large table is never held twice."""
        with ExitStack() as files:
            for at in range(0, max(len(frame), 1), _ROWS_IN_A_GROUP):
                table = _outside(frame.iloc[at : at + _ROWS_IN_A_GROUP], kind, first + at)
                if not at:
                    writer = files.enter_context(_writer(folder / name, table, stamp, level))
                writer.write_table(table)

    kept = int((store.frequent() & ~store.attributive).sum())
    write("documents", store.documents.reset_index(), "documents")
    write("uses", store.uses.iloc[:kept], "uses")
    write("left_out", store.uses.iloc[kept:], "uses", kept)
    for name in ("sentences", "arguments", "features"):
        write(name, getattr(store, name), name)
    if (vectors := uses._selected.vectors) is not None:
        flat = pa.array(vectors.values.astype(np.float32).ravel())
        lists = pa.FixedSizeListArray.from_arrays(flat, vectors.values.shape[1])
        table = pa.table({"use": vectors.rows.astype(np.int32) + 1, "vector": lists})
        with _writer(folder / "vectors", table, stamp, level) as writer:
            writer.write_table(table)
    manifest = {
        "format": FORMAT,
        "fingerprint": store.fingerprint,
        "name": store.name,
        "notes": store.notes,
        "framing": asdict(store.framing),
        "min_count": store.min_count,
        "encoder": vectors and vectors.model,
        "source": {key: value for key, value in store.source.items() if key != "folder"},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, ensure_ascii=False, indent=1), "utf-8")
    return manifest


def _outside(frame: pd.DataFrame, kind: str, first: int) -> pa.Table:
    """Give rows of one of the store's tables the ids and pointers that the files have."""
    if kind in _POINTERS:
        inside, outside = _POINTERS[kind]
        frame = frame.assign(**{inside: frame[inside] + 1}).rename(columns={inside: outside})
    table = pa.Table.from_pandas(frame, preserve_index=False)
    if kind not in _IDS:
        return table
    return table.add_column(0, _IDS[kind], [np.arange(len(table), dtype=np.int32) + first + 1])


def _writer(stem: Path, table: pa.Table, stamp: dict[str, str], level: int) -> pq.ParquetWriter:
    ids = [name for name in table.column_names if name in _IDS.values()]
    return pq.ParquetWriter(
        stem.with_suffix(".parquet"),
        table.schema.with_metadata(stamp),
        compression="zstd",
        compression_level=level,
        use_dictionary=[name for name in table.column_names if name not in (*ids, "text", "lot")],
        column_encoding=dict.fromkeys(ids, "DELTA_BINARY_PACKED"),
        dictionary_pagesize_limit=2**26,
    )


def read_uses(folder: str | os.PathLike[str]) -> Uses:
    """Reopen the uses that ``extract`` wrote into its folder ``out``."""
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
                "uses, run extract on the corpus again."
            )
        raise ValueError(f"{path} is not a folder that extract wrote: it has no {MANIFEST}.")
    return Uses(read_files(str(path), lambda name: (path / name).read_bytes(), path.resolve()))


def versions(folder: Path) -> list[Path]:
    """List a folder of results, and then those that later extractions into it have set aside."""
    return [folder, *sorted(file.parent for file in folder.glob(f"{EARLIER}/*/{MANIFEST}"))]


def read_files(where: str, read: Callable[[str], bytes], folder: Path | None = None) -> Selected:
    """Make uses of the files that ``read`` gives by name, and check that they fit together."""
    name = MANIFEST
    try:
        manifest = json.loads(read(name))
        if (version := manifest["format"]) <= FORMAT:
            tables = {}
            for table in _TABLES if manifest["encoder"] else _TABLES[:-1]:
                name = f"{table}.parquet"
                tables[table] = _table(read(name), manifest["fingerprint"])
            name = "a table"
            return _uses(manifest, tables, folder)
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or error
        raise ValueError(
            f"Cannot read {name} in {where} ({cause}). Run extract on the corpus again."
        ) from None
    raise later_release(where, version)


def later_release(where: str, version: int) -> ValueError:
    return ValueError(
        f"{where} has format {version}, from a later release. This one reads up to {FORMAT}: "
        "upgrade verbclust-lab."
    )


def _table(content: bytes, fingerprint: str) -> pa.Table:
    table = pq.ParquetFile(pa.BufferReader(content)).read()
    if (table.schema.metadata or {}).get(b"verbclust_lab") != fingerprint.encode():
        raise ValueError("it was changed, or is from another extraction")
    return table


def _uses(manifest: dict[str, Any], tables: dict[str, pa.Table], folder: Path | None) -> Selected:
    tables["uses"] = pa.concat_tables([tables["uses"], tables.pop("left_out")])
    documents = tables.pop("documents").drop_columns("document_id").to_pandas()
    frames: dict[str, pd.DataFrame] = {}
    for name, (inside, outside) in _POINTERS.items():
        frame = as_frame(tables.pop(name)).drop(columns=_IDS.get(name, []))
        frames[name] = frame.assign(**{outside: frame[outside] - 1}).rename(
            columns={outside: inside}
        )
        for column in frame.select_dtypes("category"):
            if len(frame) and codes(frame[column]).min() < 0:
                raise ValueError(f"the column {column} has gaps")
    pa.default_memory_pool().release_unused()
    framing = manifest["framing"]
    if manifest["format"] < 3 and not framing["obliques"] and (documents["language"] != "en").any():
        # That was then the default outside English.
        framing = framing | {"obliques": "arguments"}
    store = Store(
        documents.set_index("document"),
        **frames,
        framing=Framing(**framing),
        min_count=manifest["min_count"],
        name=manifest["name"],
        notes=tuple(manifest["notes"]),
        source=manifest["source"] | ({"folder": str(folder)} if folder else {}),
    )
    # The stamps were checked, and hashing millions of rows again would only slow the opening.
    store.__dict__["fingerprint"] = manifest["fingerprint"]
    if "vectors" not in tables:
        return Selected(store)
    rows = tables["vectors"]["use"].to_numpy().astype(np.int64) - 1
    values = tables["vectors"]["vector"].combine_chunks().flatten().to_numpy()
    vectors = Vectors(rows, values.reshape(len(rows), -1).astype(np.float16), manifest["encoder"])
    return Selected(store, vectors=vectors)
