"""A panel that takes files, shows what was understood, and hands the result on when confirmed."""

from __future__ import annotations

import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, NamedTuple

import traitlets

from verbclust_lab.io.sources import MAX_BYTES, Ambiguous, File, check_size
from verbclust_lab.widgets.themed import ThemedWidget, script, stylesheet


class Reading(NamedTuple):
    """What a file turned out to hold. ``preview`` is a few rows of text below their header."""

    value: Any
    summary: str
    notes: Sequence[str] = ()
    preview: Sequence[Sequence[str]] = ()


@dataclass
class Slot:
    """One file that the panel asks for. ``read(file, **options)`` returns its Reading."""

    label: str
    hint: str
    read: Callable[..., Reading]
    arguments: Sequence[str]
    file: File | None = None
    options: dict[str, Any] = field(default_factory=dict)
    reading: Reading | None = None
    error: Exception | None = None

    def view(self) -> dict[str, Any]:
        error, reading = self.error, self.reading or Reading(None, "")
        question = None
        if isinstance(error, Ambiguous):
            question = {"cause": error.cause, "argument": error.argument, "choices": error.choices}
        return {
            "label": self.label,
            "hint": self.hint,
            "arguments": list(self.arguments),
            "file": self.file and self.file.name,
            "options": dict(self.options),
            "summary": reading.summary,
            "notes": list(reading.notes),
            "preview": [list(row) for row in reading.preview],
            "question": question,
            "error": "" if error is None or question else _sentence(error),
        }


class UploadPanel(ThemedWidget):
    """The first slot is required, and the others are read in its light."""

    _esm = script("upload.js")
    _css = stylesheet("upload.css")
    view = traitlets.Dict().tag(sync=True)

    def __init__(self, slots: dict[str, Slot]) -> None:
        super().__init__()
        self._slots = slots
        self._arriving: dict[str, dict[str, bytearray]] = {}
        self._revision = 0
        self.on_msg(self._receive)
        self._show()

    def put(self, slot: str, file: File | None) -> None:
        """Read a file in this slot, or empty the slot."""
        self._slots[slot].file, self._slots[slot].options = file, {}
        self._read_from(slot)

    def settle(self, slot: str, argument: str, value: Any) -> None:
        """Read the slot's file again with this option; None takes the option away."""
        options = {**self._slots[slot].options, argument: value}
        self._slots[slot].options = {k: v for k, v in options.items() if v is not None}
        self._read_from(slot)

    def confirm(self) -> None:
        """Hand on what was read, and empty the panel."""
        if not self._ready():
            raise ValueError("Choose a file, and settle what the panel asks, before going on.")
        self._deliver()
        for slot in self._slots.values():
            slot.file, slot.options, slot.reading = None, {}, None
        self._show()

    def _deliver(self) -> None:
        raise NotImplementedError

    def _value(self, slot: str) -> Any:
        reading = self._slots[slot].reading
        return None if reading is None else reading.value

    def _ready(self) -> bool:
        slots = list(self._slots.values())
        return slots[0].reading is not None and all(slot.error is None for slot in slots)

    def _read_from(self, changed: str) -> None:
        first = next(iter(self._slots))
        for key, slot in self._slots.items():
            if changed in (key, first):
                slot.reading = slot.error = None
                if slot.file is not None and (key == first or self._slots[first].reading):
                    try:
                        slot.reading = slot.read(slot.file, **slot.options)
                    except Exception as error:
                        slot.error = error
        self._show()

    def _show(self, error: str = "") -> None:
        # The revision changes even when nothing else does, which ends the page's "Reading…".
        self._revision += 1
        self.view = {
            "slots": [{"key": key, **slot.view()} for key, slot in self._slots.items()],
            "ready": self._ready(),
            "error": error,
            "limit": MAX_BYTES,
            "revision": self._revision,
        }

    def _receive(self, _widget: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        kind, slot = message.get("kind"), message.get("slot", "")
        try:
            if kind == "begin":
                self._arriving[slot] = {}
            elif kind == "piece":
                files = self._arriving[slot]
                files.setdefault(message["name"], bytearray()).extend(
                    buffers[0] if buffers else b""
                )
                check_size(message["name"], sum(map(len, files.values())))
            elif kind == "end":
                self.put(slot, _as_one(self._arriving.pop(slot)))
            elif kind == "clear":
                self.put(slot, None)
            elif kind == "settle":
                self.settle(slot, message["argument"], message["value"])
            elif kind == "confirm":
                self.confirm()
        except Exception as error:
            # An exception in a callback would otherwise show nothing on the page.
            self._show(_sentence(error))


def _as_one(files: dict[str, bytearray]) -> File:
    """Several files, such as the entries of VALEX, are read as one archive."""
    if len(files) == 1:
        [(name, content)] = files.items()
        return File(name, bytes(content))
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return File(f"{len(files):,} files", stream.getvalue())


def _sentence(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
