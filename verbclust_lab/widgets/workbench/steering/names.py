"""The list of every name, with a card or without."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from verbclust_lab.widgets.workbench.panel import Panel


class Names(Panel):
    script = Path(__file__).with_name("names.js")

    def inputs(self) -> tuple[Any, ...]:
        return (self.now.named(),)

    def paint(self, *inputs: Any) -> dict[str, Any]:
        (named,) = inputs
        return {"names": [name._asdict() | {"cluster": number} for name, number in named]}

    def on_write(self, id: int, field: str, text: str) -> None:
        self.analysis._rename(id, **{field: text})

    def on_remove(self, id: int) -> None:
        self.analysis._rename(id, name="", note="")
