"""A sheet that takes files, shows what was understood, and hands the result on when confirmed."""

import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

from verbclust_lab.io.files.sources import Ambiguous, File
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.upload.slot import Slot
from verbclust_lab.widgets.upload.wording import samples


class Upload(Part):
    """Each slot is read in the light of those before it."""

    script = Path(__file__).with_name("upload.js")
    button = "Upload…"
    page: Any

    def __init__(self, slots: dict[str, Slot]) -> None:
        self._slots = slots
        self._encoding: str | None = None
        self.revision = 0

    def paint(self, revision: int) -> dict[str, Any]:
        slots = [{"key": key, **slot.view()} for key, slot in self._slots.items()]
        return {"button": self.button, "slots": slots, "ready": self._ready()}

    def on_put(self, files: list[File], slot: str) -> None:
        self._slots[slot].put(_as_one(files))
        self._read_from(slot)

    def on_remove(self, slot: str) -> None:
        self._slots[slot].put(None)
        self._read_from(slot)

    def on_settle(self, slot: str, options: dict[str, Any]) -> None:
        self._encoding = options.get("encoding", self._encoding)
        self._slots[slot].settle(options)
        self._read_from(slot)

    def on_role(self, slot: str, column: int, role: str) -> None:
        self._slots[slot].assign(column, role)
        self._read_from(slot)

    def on_reset(self, slot: str) -> None:
        self._slots[slot].put(self._slots[slot].file)
        self._read_from(slot)

    def on_confirm(self) -> str | None:
        """Hand on what was read, and empty the sheet. If that fails, the files stay."""
        # The page may have turned to other data since the files were read against it.
        if not next(iter(self._slots.values())).file:
            self._read_from(next(iter(self._slots)))
        if not self._ready():
            raise ValueError("Choose a file, and settle what is asked, before going on.")
        said = self._deliver()
        for slot in self._slots.values():
            slot.put(None)
        self.revision += 1
        return said

    def _deliver(self) -> str | None:
        raise NotImplementedError

    def _value(self, slot: str) -> Any:
        reading = self._slots[slot].reading
        return None if reading is None else reading.value

    def _ready(self) -> bool:
        filled = [slot for slot in self._slots.values() if slot.file]
        return bool(filled) and all(slot.reading for slot in filled)

    def _read_from(self, changed: str) -> None:
        slots = list(self._slots.values())
        for slot in slots[list(self._slots).index(changed) :]:
            if slot is not slots[0] and slots[0].error:
                slot.forget()
                continue
            slot.reread()
            asks = isinstance(slot.error, Ambiguous) and slot.error.argument == "encoding"
            # Someone's files mostly come from one computer, so they are asked only once.
            if asks and slot.file and self._encoding in samples(slot.file):
                slot.settle({"encoding": self._encoding})
                slot.reread()
        self.revision += 1


def _as_one(files: list[File]) -> File:
    """Several files, such as the entries of VALEX, are read as one archive."""
    if len(files) == 1:
        return files[0]
    with zipfile.ZipFile(stream := BytesIO(), "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return File(f"{len(files):,} files", stream.getvalue())
