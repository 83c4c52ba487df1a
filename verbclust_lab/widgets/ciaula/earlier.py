"""The offer to restore instances that were typed in an earlier browser."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from verbclust_lab.analysis.ciaula.autosave import Autosave
from verbclust_lab.widgets.base.part import Part


class EarlierInstances(Part):
    script = Path(__file__).with_name("earlier.js")
    quiet = ("identify",)

    def __init__(self, autosave: Autosave) -> None:
        self._autosave, self._offered = autosave, autosave.earlier()

    def inputs(self) -> tuple[Any, ...]:
        return self._offered, self._autosave.error

    def paint(self, *inputs: Any) -> dict[str, Any]:
        offered, error = inputs
        return {"offered": [kept._asdict() for kept in offered], "error": error}

    def on_identify(self, secret: str) -> None:
        self._autosave.identify(secret)
        self._offered = self._autosave.earlier()

    def on_restore(self, id: str) -> None:
        self._autosave.restore(id)
        self._offered = self._autosave.earlier()

    def on_discard(self, id: str) -> None:
        self._autosave.discard(id)
        self._offered = self._autosave.earlier()

    def on_later(self) -> None:
        self._offered = []
