"""A part of a page: what it shows, and the requests that it answers."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from verbclust_lab.widgets.base.page import Page


class Part:
    """Turns results into plain values for its .js half, and that half's requests into calls.

    ``paint`` runs whenever ``inputs`` differ from last time, and fills the page's trait of the
    part's name. A method ``on_x`` answers the request "x". It may return a sentence to show, a
    ``File`` to download, or a dict or list for the script that asked. Whatever may take longer
    than a moment belongs in ``page.work``.
    """

    # The ES module whose default export, ``(page) => element``, draws the part.
    script: Path | None = None
    # A slow part is painted on a thread, so that a slider never waits for it.
    slow = False
    # Requests that the script makes unasked, which leave the page's messages standing.
    quiet: tuple[str, ...] = ()
    page: Page

    @property
    def painted(self) -> bool:
        """Whether the part has a ``paint``. One with none only answers requests."""
        return type(self).paint is not Part.paint

    def inputs(self) -> tuple[Any, ...]:
        return ()

    def paint(self, *inputs: Any) -> Any:
        return None

    def show(self, values: Any) -> None:
        """Send values to the page now, from any thread."""
        for name, part in self.page.parts.items():
            if part is self:
                setattr(self.page, name, values)

    def lines(self, uses: Any, title: str) -> Any:
        """Open the concordance on these uses."""
        return self.page.parts["concordance"].open(uses, title)

    def close(self) -> None:
        """Let go of whatever the part holds. The page is closing."""


def number(value: Any) -> float | None:
    """JSON has no NaN."""
    return round(float(value), 4) if math.isfinite(value) else None
