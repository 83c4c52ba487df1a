"""Work written to disk as it is entered, and offered back after its workbench has gone."""

from __future__ import annotations

import hashlib
import os
import secrets
import threading
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from verbclust_lab.analysis.edits.editing import left_out_sentence
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.sitting import Sitting
from verbclust_lab.analysis.storage.migrations import format1
from verbclust_lab.analysis.storage.records import Folder, Record
from verbclust_lab.analysis.storage.stored_work import Choices
from verbclust_lab.analysis.storage.tables import study_key
from verbclust_lab.bundled.tables import VERB_SETS, load_verbs
from verbclust_lab.wording import plural


class Earlier(NamedTuple):
    """Work that can be restored. If it is not ``ready``, its table must be loaded first."""

    id: str
    table: str
    verbs: int | None
    when: float
    links: int
    names: int
    ready: bool


def shared_server() -> bool:
    """Tell whether this kernel serves one of many visitors to a Voila page."""
    software = os.environ.get("SERVER_SOFTWARE", "")
    return "VOILA_KERNEL_ID" in os.environ or software.startswith("voila")


class Autosave:
    """Keeps one record for the work on each table of an analysis.

    Under Voila each visitor has a folder of their own, named after a secret that their browser
    keeps. Until the page has given it, nothing is offered.
    """

    _open: ClassVar[dict[Sitting, Autosave]] = {}

    def __init__(self, analysis: Sitting) -> None:
        self.error = ""
        self._analysis, self._users = analysis, 0
        self._home = self._folder = Folder.usual()
        self.id = secrets.token_hex(4)
        self._lock = threading.RLock()
        self._recorded: tuple[str, Choices] | None = None
        self._identified = not shared_server()
        if not self._identified:
            self._folder = self._visitor_folder(secrets.token_hex(16))

    @classmethod
    def of(cls, analysis: Sitting) -> Autosave:
        """Start recording, or share the recording of another workbench on this analysis."""
        autosave = cls._open.get(analysis) or cls._open.setdefault(analysis, cls(analysis))
        autosave._users += 1
        if autosave._users == 1:
            analysis._watch(autosave._record, first=True)
        return autosave

    def close(self) -> None:
        self._users -= 1
        if self._users == 0:
            self._analysis._unwatch(self._record)
            del self._open[self._analysis]
            with self._lock:
                self._folder.release()

    def identify(self, token: str, closed: Sequence[str] = ()) -> None:
        """Take the secret of the visitor's browser. Only the first counts, and only under Voila.

        ``closed`` has the ids of the recordings whose pages that browser has closed.
        """
        with self._lock:
            if not self._identified and len(token) >= 16:
                self._folder.release()
                self._folder, self._identified = self._visitor_folder(token), True
                self._recorded = None
                self._record()
            self._folder.forsaken = frozenset(closed)

    def earlier(self) -> list[Earlier]:
        """List the work of workbenches that have gone, the newest first."""
        now, listed = self._analysis._now(), []
        with self._lock:
            for first, *_ in self._alike():
                edits = first.history.edits
                if edits == now.edits and self._is_about(first, now):
                    continue
                kept = first.table is not None and self._folder.table_path(first.table).exists()
                ready = kept or self._is_about(first, now) or first.name in VERB_SETS
                listed.append(
                    Earlier(first.id, first.name, first.verbs, first.when, *edits.sizes, ready)
                )
        return listed

    def restore(self, id: str) -> str:
        """Bring back a record's table, subset, settings, thresholds and edits, and say so."""
        copies = self._copies(id)
        with self._folder.claimed(id) as record:
            left_out = self._analysis._take_up(self._choices(record, self._analysis._now()))
            # The old record goes only when all that it holds is safe in the new one.
            if not self.error and not left_out:
                for copy in copies:
                    self._folder.dismiss(copy)
        links, names = record.history.edits.sizes
        sizes = f"{plural(links, 'link')} and {plural(names, 'name')}"
        return f"Restored {sizes} on {record.name}.{left_out_sentence(left_out)}"

    def discard(self, id: str) -> None:
        copies = self._copies(id)
        with self._folder.claimed(id):
            for copy in copies:
                self._folder.dismiss(copy)

    def _record(self) -> None:
        with self._lock:
            now = self._analysis._now()
            id, choices = f"{self.id}-{now.work}", Choices.of(now)
            due = (id, choices) != self._recorded and (now.edits or self._folder.holds(id))
            if not (due and self._users):
                return
            self._recorded = id, choices
            try:
                self._folder.write(id, choices)
                self.error = ""
            except (OSError, ValueError):
                self.error = (
                    f"Your work cannot be saved automatically in {self._home.path}. Save it by "
                    "hand, or set VERBCLUST_AUTOSAVE to a folder that you can write to."
                )

    def _visitor_folder(self, token: str) -> Folder:
        return Folder(
            self._home.path / "visitors" / hashlib.sha256(token.encode()).hexdigest()[:32]
        )

    def _alike(self) -> list[list[Record]]:
        """Group the records that hold the same work, as a cell that is run again leaves them."""
        groups: dict[object, list[Record]] = {}
        for record in self._folder.abandoned():
            table = record.table or record.id.partition("-")[0]
            groups.setdefault((table, record.history.edits), []).append(record)
        return list(groups.values())

    def _copies(self, id: str) -> list[str]:
        with self._lock:
            groups = ([record.id for record in group] for group in self._alike())
            return next((ids for ids in groups if id in ids), [id])

    def _is_about(self, record: Record, now: Snapshot) -> bool:
        if record.table is None:
            return record.id.startswith(format1.verbs_key(now.source.verbs))
        return record.table.startswith(study_key(now.source))

    def _choices(self, record: Record, now: Snapshot) -> Choices:
        if record.table and record.choices and self._folder.table_path(record.table).exists():
            choices = Choices.from_json(record.choices, self._folder.table(record.table))
            choices.rejoin(None)
            return choices
        if self._is_about(record, now):
            source = now.source
        elif record.name in VERB_SETS:
            source = load_verbs(record.name)
        else:
            raise ValueError(f"This work was kept without its table. Upload {record.name} first.")
        if record.choices is None:
            return Choices(source, source, now.settings, now.lens, record.history)
        return Choices.from_json(record.choices, source)
