"""How a request asks first, and how it goes on in the background."""

import threading
from collections.abc import Callable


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
