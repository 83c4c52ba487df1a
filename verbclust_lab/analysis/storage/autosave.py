"""Work written to disk as it is entered, and offered back after its workbench has gone."""

from __future__ import annotations

import hashlib
import json
import time
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.edits.merging import left_out_sentence
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.storage import archive, tables
from verbclust_lab.analysis.storage.checks import checked, whole
from verbclust_lab.analysis.storage.migrations import format1, format2
from verbclust_lab.analysis.storage.records import Recorder
from verbclust_lab.analysis.storage.stored_work import Choices
from verbclust_lab.bundled.tables import VERB_SETS, load_verbs
from verbclust_lab.io.files.writer import write_atomically
from verbclust_lab.verbdata import VerbData
from verbclust_lab.wording import plural

FORMAT = "verbclust-lab autosave"


class Earlier(NamedTuple):
    """Work that can be restored. If it is not ``ready``, its table must be loaded first."""

    id: str
    table: str
    size: str
    when: float
    links: int
    names: int
    senses: int
    ready: bool


class Record(NamedTuple):
    """One file's contents. Format 1 has no ``table`` file, size or ``choices``."""

    id: str
    name: str
    when: float
    history: History
    table: str | None = None
    size: str = ""
    choices: dict[str, Any] | None = None

    @classmethod
    def from_json(cls, id: str, stored: dict[str, Any]) -> Record:
        with archive.refusing_damage("That autosave"):
            if stored["format"] != FORMAT:
                raise ValueError("it names another format")
            name = checked(stored.get("data", "your data"), str)
            when = whole(int(stored["time"]), 0, 2**35) + stored["time"] % 1
            if (version := whole(stored["version"], 1, archive.VERSION)) == 1:
                steps = format2.history(format1.history(stored["entries"]), {}, set())
                return cls(id, name, when, History.from_json(steps))
            choices = format2.analysis(stored["analysis"]) if version == 2 else stored["analysis"]
            history, table = History.from_json(choices["history"]), Path(stored["table"]).name
            size = plural(whole(stored["verbs"]), checked(stored.get("by", "verb"), str))
            return cls(id, name, when, history, table, size, choices)

    def is_about(self, table: VerbData) -> bool:
        if self.table is None:
            return self.id.startswith(format1.verbs_key(table.verbs))
        return self.table.startswith(tables.study_key(table))


class Autosave(Recorder):
    """Keeps one record for the work on each table of an analysis."""

    _open: ClassVar[dict[Analysis, Autosave]] = {}

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self._analysis, self._users = analysis, 0
        self._written: tuple[VerbData, str] | None = None

    @classmethod
    def of(cls, analysis: Analysis) -> Autosave:
        """Start recording, or share the recording of another workbench on this analysis."""
        autosave = cls._open.get(analysis) or cls._open.setdefault(analysis, cls(analysis))
        autosave._users += 1
        if autosave._users == 1:
            analysis.watch(autosave.record, first=True)
        return autosave

    def close(self) -> None:
        self._users -= 1
        if self._users == 0:
            self._analysis.unwatch(self.record)
            del self._open[self._analysis]
            self.release()

    def earlier(self) -> list[Earlier]:
        """List the work of workbenches that have gone, the newest first."""
        now, listed = self._analysis.snapshot(), []
        for first, *_ in self._alike():
            edits, here = first.history.edits, first.is_about(now.source)
            if not (here and edits == now.edits):
                ready = here or self._table_path(first.table).exists() or first.name in VERB_SETS
                about = first.id, first.name, first.size, first.when
                listed.append(Earlier(*about, *edits.sizes, ready))
        return listed

    def restore(self, id: str) -> str:
        """Bring back a record's table, subset, settings, thresholds and edits, and say so."""
        copies = self._copies(id)
        with self.claimed(id) as stored:
            record = Record.from_json(id, stored)
            choices = self._choices(record, self._analysis.snapshot())
            conflicts = self._analysis._workspace.restore(choices)
            # The old record goes only when all that it holds is safe in the new one.
            if not self.error and not conflicts:
                for copy in copies:
                    self.dismiss(copy)
        links, classes, changes = record.history.edits.sizes
        sizes = f"{plural(links, 'link')} and {plural(classes, 'class')}"
        senses = f", with {plural(changes, 'change')} to senses" if changes else ""
        return f"Restored {sizes} on {record.name}{senses}.{left_out_sentence(conflicts)}"

    def discard(self, id: str) -> None:
        copies = self._copies(id)
        with self.claimed(id):
            for copy in copies:
                self.dismiss(copy)

    def record(self) -> None:
        with self._recording:
            choices = Choices.of(self._analysis.snapshot())
            id = f"{self.id}-{tables.study_key(choices.source)}"
            if self._users and self._recorded != {id: choices}:
                self._recorded = {id: choices}
                if choices.history.edits or id in self._held:
                    self.write(id, lambda: self._stored(choices))

    def _stored(self, choices: Choices) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": archive.VERSION,
            "data": choices.source.name,
            "verbs": len(choices.source),
            "by": choices.source.by,
            "table": self._keep(choices.source),
            "time": time.time(),
            "analysis": choices.to_json(),
        }

    def _table_path(self, table: str | None) -> Path:
        return self.path / "tables" / f"{table}.zip"

    def _keep(self, source: VerbData) -> str:
        """Write a table once, under a name that all the records of it share."""
        if self._written is None or self._written[0] is not source:
            labels = json.dumps([tables.table_key(source), tables.packed(source)[0]], default=str)
            digest = hashlib.sha256(labels.encode()).hexdigest()[:12]
            self._written = source, f"{tables.study_key(source)}-{digest}"
        if not (path := self._table_path(self._written[1])).exists():
            data, arrays = tables.packed(source)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, archive.packed({"data": data}, arrays))
        return self._written[1]

    def _alike(self) -> list[list[Record]]:
        """Group the records that hold the same work, as a cell that is run again leaves them."""
        groups: dict[object, list[Record]] = {}
        for record in sorted(self.abandoned(Record.from_json), key=lambda record: -record.when):
            if edits := record.history.edits:
                table = record.table or record.id.partition("-")[0]
                groups.setdefault((table, edits), []).append(record)
        return list(groups.values())

    def _copies(self, id: str) -> list[str]:
        groups = ([record.id for record in group] for group in self._alike())
        return next((ids for ids in groups if id in ids), [id])

    def _choices(self, record: Record, now: Snapshot) -> Choices:
        if record.choices and (path := self._table_path(record.table)).exists():
            manifest, arrays = archive.read_archive(path)
            with archive.refusing_damage("The table of that autosave"):
                choices = Choices.unpacked(record.choices, manifest["data"], arrays)
            return choices.rejoined(None)
        if record.is_about(now.source):
            source = now.source
        elif record.name in VERB_SETS:
            source = load_verbs(record.name)
        else:
            raise ValueError(f"This work was kept without its table. Upload {record.name} first.")
        if record.choices is None:
            return Choices(source, source, now.settings, now.lens, record.history, Numbering())
        return Choices.from_json(record.choices, source)
