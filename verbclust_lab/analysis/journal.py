"""Links, names and notes, written to disk as they are entered and offered back later."""

from __future__ import annotations

import hashlib
import json
import os
import secrets
import threading
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from verbclust_lab.io.atomic import write_atomically
from verbclust_lab.verbdata import VerbData

FORMAT = "verbclust-lab autosave"
VERSION = 1
FOLDER = ".verbclust-autosave"


class Offer(NamedTuple):
    """What was entered in an earlier sitting, and when."""

    entries: dict[str, Any]
    when: datetime
    path: Path


class Journal:
    """One sitting's record for one set of verbs.

    Each sitting has its own file, so neither a second workbench nor a first new link after a
    restart can overwrite an earlier record.
    """

    def __init__(self, data: VerbData) -> None:
        self.folder = Path(os.environ.get("VERBCLUST_AUTOSAVE") or FOLDER).expanduser().absolute()
        self._name = data.name
        self._key = hashlib.sha256(json.dumps(sorted(data.verbs)).encode()).hexdigest()[:16]
        self.path = self.folder / f"{self._key}-{secrets.token_hex(4)}.json"
        self._writing = threading.Lock()

    def record(self, entries: dict[str, Any]) -> None:
        """Replace this sitting's record. A folder that cannot be written raises a ValueError."""
        if not any(entries.values()) and not self.path.exists():
            return
        stored = {"format": FORMAT, "version": VERSION, "data": self._name, "time": time.time()}
        with self._writing:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                write_atomically(self.path, json.dumps({**stored, "entries": entries}))
            except (OSError, ValueError) as error:
                raise ValueError(
                    f"Links and notes cannot be saved automatically in {self.folder}. Set "
                    "VERBCLUST_AUTOSAVE to a folder that you can write to, or save by hand."
                ) from error

    def offer(self) -> Offer | None:
        """Return the newest earlier record for these verbs that holds anything."""
        earlier = [path for path in self.folder.glob(f"{self._key}-*.json") if path != self.path]
        offers = [offer for offer in map(_read, earlier) if offer]
        return max(offers, key=lambda offer: offer.when, default=None)

    def dismiss(self, offer: Offer) -> None:
        """Stop offering a record. It is renamed and not deleted, so a slip loses nothing."""
        with suppress(OSError):
            offer.path.replace(offer.path.with_suffix(".dismissed"))


def _read(path: Path) -> Offer | None:
    """Read a record. One that is damaged or from a newer release is passed over, untouched."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError):
        stored = json.loads(path.read_bytes())
        known = stored["format"] == FORMAT and stored["version"] <= VERSION
        if known and any(stored["entries"].values()):
            return Offer(stored["entries"], datetime.fromtimestamp(stored["time"]), path)
    return None
