"""The autosave folder: records of work as plain JSON, and who holds each."""

import hashlib
import json
import os
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from verbclust_lab.analysis.storage.archive import refusing_damage
from verbclust_lab.io.files.writer import write_atomically

T = TypeVar("T")
FOLDER = ".verbclust-autosave"


def shared_server() -> bool:
    """Tell whether this kernel serves one of many visitors to a Voila page."""
    software = os.environ.get("SERVER_SOFTWARE", "")
    return "VOILA_KERNEL_ID" in os.environ or software.startswith("voila")


class Recorder:
    """What the autosaves of the workbench and of CIAULA share. ``error`` tells of a failed write.

    A record is live while a process holds its lock, which the system frees if that one dies. Its
    id begins with the ``id`` of the recorder that writes it.

    Under Voila each visitor has a folder of their own, named after a secret that their browser
    keeps. Until the page has given it, the folder is a new one.
    """

    def __init__(self, subfolder: str = "") -> None:
        self.id, self.error = secrets.token_hex(4), ""
        self.home = Path(os.environ.get("VERBCLUST_AUTOSAVE") or FOLDER).expanduser().absolute()
        self._subfolder, self._identified = subfolder, not shared_server()
        self.path = self.home / subfolder if self._identified else self._of(secrets.token_hex(16))
        self._forsaken: frozenset[str] = frozenset()
        self._held: dict[str, FileLock] = {}
        # By a record's id, the work that was last put in it.
        self._recorded: dict[str, Any] = {}
        self._recording = threading.RLock()

    def record(self) -> None:
        """Bring the records in line with the work."""
        raise NotImplementedError

    def identify(self, token: str, closed: Sequence[str] = ()) -> None:
        """Move to the folder of the visitor whose browser keeps this secret.

        Only the first counts, and only under Voila. ``closed`` has the ids of the recorders whose
        pages that browser has closed, though their kernels may still hold the locks.
        """
        self._forsaken = frozenset(closed)
        with self._recording:
            if not self._identified and len(token) >= 16:
                self.release()
                self.path, self._identified, self._recorded = self._of(token), True, {}
                self.record()

    def write(self, id: str, stored: Callable[[], dict[str, Any]]) -> None:
        """Replace a record, and hold it until ``release``."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if id not in self._held:
                self._held[id] = self._lock(id)
            write_atomically(self.path / f"{id}.json", json.dumps(stored()))
            self.error = ""
        except (OSError, ValueError):
            self.error = (
                f"Your work cannot be saved automatically in {self.home}. Save it by hand, or set "
                "VERBCLUST_AUTOSAVE to a folder that you can write to."
            )

    def release(self) -> None:
        with self._recording:
            while self._held:
                self._held.popitem()[1].release()

    def abandoned(self, read: Callable[[str, Any], T]) -> list[T]:
        """Read the records that are not live, from id and content. Damaged ones are passed over."""
        records = []
        with self._recording:
            for path in self.path.glob("*.json"):
                with suppress(ValueError, LookupError, TypeError):
                    with self.claimed(path.stem) as content:
                        pass  # Other pages are kept from it no longer than it takes to load.
                    records.append(read(path.stem, content))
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
