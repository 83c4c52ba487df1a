"""Keeps each part's values on the page in step with its inputs."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Protocol


class Hosted(Protocol):
    """What a page needs of a part. ``Part`` explains each member, and is the class to extend."""

    script: Path | None
    slow: bool
    page: Any

    @property
    def painted(self) -> bool: ...
    def inputs(self) -> tuple[Any, ...]: ...
    def paint(self, *inputs: Any) -> Any: ...
    def show(self, values: Any) -> None: ...


class Painter:
    """Paints the quick parts on the calling thread, and the slow ones on a thread of its own."""

    def __init__(
        self, visible: Callable[[], Iterable[Hosted]], failed: Callable[[Exception], None]
    ) -> None:
        self._visible, self._failed = visible, failed
        self._painted: dict[Hosted, tuple[Any, ...]] = {}
        self._quick = threading.RLock()
        self._control = threading.Lock()
        self._thread: threading.Thread | None = None
        self._stale = False

    def refresh(self) -> None:
        with self._quick:
            self._paint(slow=False)
        with self._control:
            self._stale = True
            if not self._running() and any(part.slow for part in self._visible()):
                self._thread = threading.Thread(
                    target=self._catch_up, name="verbclust-paint", daemon=True
                )
                self._thread.start()

    def wait(self) -> None:
        while (thread := self._thread) is not None and thread.is_alive():
            thread.join(0.2)

    def forget(self) -> None:
        """Paint every part afresh next time, and hold on to nothing meanwhile."""
        self._painted = {}

    def _running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def _catch_up(self) -> None:
        while True:
            with self._control:
                if not self._stale:
                    self._thread = None
                    return
                self._stale = False
            self._paint(slow=True)

    def _paint(self, *, slow: bool) -> None:
        for part in self._visible():
            if part.slow != slow or not part.painted:
                continue
            try:
                inputs = part.inputs()
                if self._painted.get(part) != inputs:
                    self._painted[part] = inputs
                    part.show(part.paint(*inputs))
            except Exception as error:
                self._failed(error)
