"""Keeps each part's values on the page in step with its inputs."""

import threading
from typing import Any


class Painter:
    """Paints the quick parts on the calling thread, and the slow ones on a thread of its own."""

    def __init__(self, page: Any) -> None:
        self._page = page
        self._painted: dict[str, tuple[Any, ...]] = {}
        self._fault: Exception | None = None
        self._quick = threading.RLock()
        self._control = threading.Lock()
        self._thread: threading.Thread | None = None
        self._stale = False

    def refresh(self) -> None:
        with self._quick:
            self._paint(slow=False)
        with self._control:
            self._stale = True
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(
                    target=self._catch_up, name="verbclust-paint", daemon=True
                )
                self._thread.start()

    def wait(self) -> None:
        """Return when all is painted, and raise any error that was met since the last time."""
        while (thread := self._thread) is not None and thread.is_alive():
            thread.join(0.2)
        fault, self._fault = self._fault, None
        if fault is not None:
            raise fault

    def forget(self) -> None:
        """Paint every part afresh next time, and hold on to nothing meanwhile.

        A quick painting that is under way ends first, or it could reopen a part that is closing.
        """
        with self._quick:
            self._painted = {}

    def _catch_up(self) -> None:
        while True:
            with self._control:
                if not self._stale:
                    self._thread = None
                    return
                self._stale = False
            self._paint(slow=True)

    def _paint(self, *, slow: bool) -> None:
        page = self._page
        for name, part in page.parts.items():
            try:
                if part.slow == slow and page.shows(name):
                    inputs = part.inputs()
                    if self._painted.get(name) != inputs:
                        self._painted[name] = inputs
                        setattr(page, name, part.paint(*inputs))
            except Exception as error:
                self._fault = error
                page.report(error)
