"""A part of a page: what it shows, and the requests that it answers."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verbclust_lab.widgets.page import Page


class Part:
    """Turns results into plain values for its .js half, and that half's requests into calls.

    ``paint`` runs whenever ``inputs`` differ from last time, and fills the page's trait of the
    part's name. A method ``on_x`` answers the request "x". It may return a sentence to show, a
    ``File`` to download, or a dict or list for the script that asked. Whatever may take longer
    than a moment belongs in ``page.work``.
    """

    # The part's .js and .css files, relative to this package.
    assets: tuple[str, ...] = ()
    # A slow part is painted on a thread, so that a slider never waits for it.
    slow = False
    # Requests that the script makes unasked, which leave the page's messages standing.
    quiet: tuple[str, ...] = ()
    page: Page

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


class Confirm(Exception):
    """Ask the user first. On a yes the request is made again, with ``confirmed=True``."""

    def __init__(self, question: str, yes: str = "Yes") -> None:
        super().__init__(question)
        self.question, self.yes = question, yes


class Cancelled(BaseException):
    """The user cancelled. Like Ctrl-C, it passes through ``except Exception``."""


class Work:
    """A task in the background, as the task itself and the page's progress bar see it."""

    def __init__(self, label: str, changed: Callable[[], None], *, cancellable: bool) -> None:
        self.label, self.cancellable = label, cancellable
        self.share: float | None = None
        self.cancelled = threading.Event()
        self._changed = changed

    def progress(self, share: float | None = None, text: str | None = None) -> None:
        """Say how far the task is, from 0 to 1. Raises ``Cancelled`` once the user cancels."""
        if self.cancelled.is_set():
            raise Cancelled
        self.share = None if share is None else round(float(share), 2)
        self.label = text or self.label
        self._changed()


def number(value: Any) -> float | None:
    """JSON has no NaN."""
    return round(float(value), 4) if math.isfinite(value) else None
