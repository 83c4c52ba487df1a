"""The autosave folder: records of work, the tables that they need, and who holds each record."""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.storage import archive, tables
from verbclust_lab.analysis.storage.checks import checked, whole
from verbclust_lab.analysis.storage.migrations import format1
from verbclust_lab.analysis.storage.stored_work import Choices
from verbclust_lab.io.files.writer import write_atomically
from verbclust_lab.verbdata import VerbData

FORMAT = "verbclust-lab autosave"
VERSION = 2
FOLDER = ".verbclust-autosave"


class Record(NamedTuple):
    """One file's contents. Format 1 has no ``table`` file, size or ``choices``."""

    id: str
    name: str
    when: float
    history: History
    table: str | None = None
    verbs: int | None = None
    choices: dict[str, Any] | None = None


class Folder:
    """A record is live while a process holds its lock, which the system frees if that one dies."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # The recordings whose pages have gone, though their kernels may still hold the locks.
        self.forsaken: frozenset[str] = frozenset()
        self._held: dict[str, FileLock] = {}
        self._written: tuple[VerbData, str] | None = None

    @classmethod
    def usual(cls) -> Folder:
        return cls(Path(os.environ.get("VERBCLUST_AUTOSAVE") or FOLDER).expanduser().absolute())

    def write(self, id: str, choices: Choices) -> None:
        """Replace a record, and hold it until ``release``."""
        (self.path / "tables").mkdir(parents=True, exist_ok=True)
        if id not in self._held:
            self._held[id] = self._lock(id)
        stored = {
            "format": FORMAT,
            "version": VERSION,
            "data": choices.source.name,
            "verbs": len(choices.source),
            "table": self._keep(choices.source),
            "time": time.time(),
            "analysis": choices.to_json(),
        }
        write_atomically(self.path / f"{id}.json", json.dumps(stored))

    def holds(self, id: str) -> bool:
        return id in self._held

    def release(self) -> None:
        while self._held:
            self._held.popitem()[1].release()

    def abandoned(self) -> list[Record]:
        """List the records that hold work and are not live, the newest first."""
        records = []
        for path in self.path.glob("*.json"):
            with suppress(ValueError), self.claimed(path.stem) as record:
                records += [record] * bool(record.history.edits)
        return sorted(records, key=lambda record: -record.when)

    @contextmanager
    def claimed(self, id: str) -> Iterator[Record]:
        """Read a record, and keep others from it meanwhile. A damaged one is left untouched."""
        with ExitStack() as locks:
            try:
                if Path(id).name != id:
                    raise FileNotFoundError(id)
                content = (self.path / f"{id}.json").read_bytes()
                if id.partition("-")[0] not in self.forsaken:
                    locks.callback(self._lock(id, patience=0).release)
            except Timeout:
                raise ValueError("That work is open in another workbench.") from None
            except OSError:
                raise ValueError("That work has been restored or discarded elsewhere.") from None
            with archive.refusing_damage("That autosave"):
                record = _record(id, json.loads(content))
            yield record

    def dismiss(self, id: str) -> None:
        """Stop offering a record. It is renamed and not deleted, so a slip loses nothing."""
        with suppress(OSError):
            (self.path / f"{id}.json").replace(self.path / f"{id}.dismissed")

    def table_path(self, table: str) -> Path:
        return self.path / "tables" / f"{table}.zip"

    def table(self, table: str) -> VerbData:
        manifest, arrays = archive.read_archive(self.table_path(table))
        with archive.refusing_damage("The table of that autosave"):
            return tables.unpacked(manifest["data"], arrays)

    def _keep(self, source: VerbData) -> str:
        """Write a table once, under a name that all the records of it share."""
        if self._written is None or self._written[0] is not source:
            labels = json.dumps([tables.table_key(source), tables.packed(source)[0]], default=str)
            digest = hashlib.sha256(labels.encode()).hexdigest()[:12]
            self._written = source, f"{tables.study_key(source)}-{digest}"
        if not (path := self.table_path(self._written[1])).exists():
            data, arrays = tables.packed(source)
            write_atomically(path, archive.packed({"data": data}, arrays))
        return self._written[1]

    def _lock(self, id: str, patience: float = 5) -> FileLock:
        lock = FileLock(self.path / f"{id}.lock", thread_local=False)
        lock.acquire(timeout=patience)
        return lock


def _record(id: str, stored: dict[str, Any]) -> Record:
    if stored["format"] != FORMAT:
        raise ValueError("it names another format")
    name, when = checked(stored.get("data", "your data"), str), whole(int(stored["time"]), 0, 2**35)
    when += stored["time"] % 1
    if whole(stored["version"], 1, VERSION) == 1:
        return Record(id, name, when, History.from_json(format1.history(stored["entries"])))
    choices, table = stored["analysis"], Path(stored["table"]).name
    history = History.from_json(choices["history"])
    return Record(id, name, when, history, table, whole(stored["verbs"]), choices)
