"""The autosave folder: records of work as plain JSON, and who holds each."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from verbclust_lab.analysis.storage.archive import refusing_damage
from verbclust_lab.io.files.writer import write_atomically

FOLDER = ".verbclust-autosave"


def shared_server() -> bool:
    """Tell whether this kernel serves one of many visitors to a Voila page."""
    software = os.environ.get("SERVER_SOFTWARE", "")
    return "VOILA_KERNEL_ID" in os.environ or software.startswith("voila")


class Folder:
    """A record is live while a process holds its lock, which the system frees if that one dies.

    A record's id begins with the ``id`` of the folder object that writes it. Under Voila each
    visitor has a folder of their own, named after a secret that their browser keeps. Until the
    page has given it, the folder is a new one.
    """

    def __init__(self, subfolder: str = "") -> None:
        self.id = secrets.token_hex(4)
        self.home = Path(os.environ.get("VERBCLUST_AUTOSAVE") or FOLDER).expanduser().absolute()
        self._subfolder, self._identified = subfolder, not shared_server()
        self.path = self.home / subfolder if self._identified else self._of(secrets.token_hex(16))
        self._forsaken: frozenset[str] = frozenset()
        self._held: dict[str, FileLock] = {}

    @property
    def advice(self) -> str:
        """What to tell the user when ``write`` fails."""
        return (
            f"Your work cannot be saved automatically in {self.home}. Save it by hand, or set "
            "VERBCLUST_AUTOSAVE to a folder that you can write to."
        )

    def identify(self, token: str, closed: Sequence[str] = ()) -> bool:
        """Take the secret of the visitor's browser, and say whether that changed the folder.

        Only the first counts, and only under Voila. ``closed`` has the ids of the writers whose
        pages that browser has closed, though their kernels may still hold the locks.
        """
        self._forsaken = frozenset(closed)
        if self._identified or len(token) < 16:
            return False
        self.release()
        self.path, self._identified = self._of(token), True
        return True

    def write(self, id: str, record: dict[str, Any]) -> None:
        """Replace a record, and hold it until ``release``."""
        self.path.mkdir(parents=True, exist_ok=True)
        if id not in self._held:
            self._held[id] = self._lock(id)
        write_atomically(self.path / f"{id}.json", json.dumps(record))

    def holds(self, id: str) -> bool:
        return id in self._held

    def release(self) -> None:
        while self._held:
            self._held.popitem()[1].release()

    def abandoned(self) -> dict[str, Any]:
        """Read the records that are not live, by id."""
        records = {}
        for path in self.path.glob("*.json"):
            with suppress(ValueError), self.claimed(path.stem) as record:
                records[path.stem] = record
        return records

    @contextmanager
    def claimed(self, id: str) -> Iterator[Any]:
        """Read a record, and keep others from it meanwhile. A damaged one is left untouched."""
        with ExitStack() as locks:
            try:
                if Path(id).name != id:
                    raise FileNotFoundError(id)
                content = (self.path / f"{id}.json").read_bytes()
                if id.partition("-")[0] not in self._forsaken:
                    locks.callback(self._lock(id, patience=0).release)
            except Timeout:
                raise ValueError("That work is open in another workbench.") from None
            except OSError:
                raise ValueError("That work has been restored or discarded elsewhere.") from None
            with refusing_damage("That autosave"):
                record = json.loads(content)
            yield record

    def dismiss(self, id: str) -> None:
        """Stop offering a record. It is renamed and not deleted, so a slip loses nothing."""
        with suppress(OSError):
            (self.path / f"{id}.json").replace(self.path / f"{id}.dismissed")

    def _of(self, token: str) -> Path:
        visitor = hashlib.sha256(token.encode()).hexdigest()[:32]
        return self.home / "visitors" / visitor / self._subfolder

    def _lock(self, id: str, patience: float = 5) -> FileLock:
        lock = FileLock(self.path / f"{id}.lock", thread_local=False)
        lock.acquire(timeout=patience)
        return lock
