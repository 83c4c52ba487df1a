"""A part of a page: what it shows, and the requests that it answers."""

import inspect
import json
import math
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.widgets.base.page import Page


class Part:
    """Turns results into plain values for its .js half, and that half's requests into calls.

    ``paint`` fills the page's trait of the part's name, whenever its arguments have changed. Each
    of its parameters is named after an attribute of the part, or else of the page's ``state``.

    A method ``on_x`` answers the request "x". It may return a sentence to show, a ``File`` to
    download, or a dict or list for the script that asked. Whatever may take longer than a moment
    belongs in ``page.work``.
    """

    # The ES module whose default export, ``(page) => element``, draws the part.
    script: Path | None = None
    # A slow part is painted on a thread, so that a slider never waits for it.
    slow = False
    # Requests that the script makes unasked, which leave the page's messages standing.
    quiet: tuple[str, ...] = ()
    page: Page

    def paint(self, *inputs: Any) -> Any:
        return None

    def inputs(self) -> tuple[Any, ...]:
        """Return the arguments for ``paint``."""
        state = self.page.state
        return tuple(getattr(self if own else state, name) for name, own in self._reads.items())

    @cached_property
    def _reads(self) -> dict[str, bool]:
        parameters = inspect.signature(self.paint).parameters.values()
        return {p.name: p.name in dir(self) for p in parameters if p.kind is not p.VAR_POSITIONAL}

    def lines(self, uses: Any, title: str) -> Any:
        """Open the concordance on these uses."""
        return self.page.parts["concordance"].open(uses, title)

    def close(self) -> None:
        """Let go of whatever the part holds. The page is closing."""


def number(value: Any) -> float | None:
    """JSON has no NaN."""
    return round(float(value), 4) if math.isfinite(value) else None


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """List a table's rows. Missing values become nulls."""
    return json.loads(table.to_json(orient="records"))


def columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    """Pack a table as ``liveChart`` takes it. Missing numbers become nulls."""
    return {str(name): json.loads(table[name].to_json(orient="values")) for name in table}
