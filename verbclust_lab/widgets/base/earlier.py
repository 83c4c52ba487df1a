"""The offer to restore the work of pages that have gone."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verbclust_lab.widgets.base.part import Part


class EarlierWork(Part):
    """Hosts name it "autosave". It serves the workbench's ``Autosave`` and CIAULA's alike."""

    script = Path(__file__).with_name("earlier.js")
    quiet = ("identify",)
    offered = True
    # The list is on disk, so it is read only after a request that may have changed it.
    looks = 0

    def __init__(self, autosave: Any = None) -> None:
        self.autosave = autosave

    @property
    def error(self) -> str:
        return self.autosave.error

    def paint(self, autosave: Any, error: str, offered: bool, looks: object) -> dict[str, Any]:
        earlier = [work._asdict() for work in autosave.earlier()]
        return {"earlier": earlier, "id": autosave.id, "offered": offered, "error": error}

    def on_identify(self, secret: str, closed: Sequence[str] = ()) -> None:
        self.looks += 1
        self.autosave.identify(secret, closed)

    def on_restore(self, id: str) -> str | None:
        self.looks += 1
        return self.autosave.restore(id)

    def on_discard(self, id: str) -> None:
        self.looks += 1
        self.autosave.discard(id)

    def on_later(self) -> None:
        self.offered = False
