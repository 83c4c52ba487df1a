"""The anywidget under every screen: requests, messages, files and background work."""

import json
import threading
import zlib
from collections.abc import Callable, Mapping
from contextvars import ContextVar, copy_context
from pathlib import Path
from typing import Any

import traitlets

from verbclust_lab.analysis.storage.records import shared_server
from verbclust_lab.io.files.sources import MAX_BYTES, File
from verbclust_lab.widgets.base.painter import Painter
from verbclust_lab.widgets.base.scripts import Module, link
from verbclust_lab.widgets.base.vega import VegaWidget
from verbclust_lab.widgets.base.work import Cancelled, Confirm, Work

# The request that is being answered. Several views can show one page, and files, events and
# questions go only to the one that asked.
_request: ContextVar[dict[str, Any]] = ContextVar("request")


class Page(VegaWidget):
    """Hosts named parts, with a trait for each. Alone, it shows them one under another.

    A subclass lays them out in its own ``script``, and gives the ``state`` and ``uses`` they read.
    """

    # The ES module whose default export fills ``page.root``.
    script = Path(__file__).with_name("column.js")
    # The traits that the page's script may set.
    settable: tuple[str, ...] = ("error", "notice")
    # The ``Analysis`` that is shown, on a page that has one.
    analysis: Any = None
    error = traitlets.Unicode().tag(sync=True)
    notice = traitlets.Unicode().tag(sync=True)
    working = traitlets.List(traitlets.Dict()).tag(sync=True)
    has_lines = traitlets.Bool().tag(sync=True)
    _setting = traitlets.Dict().tag(sync=True)

    def __init__(self, parts: Mapping[str, Any], **traits: Any) -> None:
        self.parts: dict[str, Any] = dict(parts)
        self._uses: Any = None
        self._painter = Painter(self)
        self._works: dict[Work, threading.Thread] = {}
        self._listing = threading.RLock()
        self._arriving: dict[str, list[tuple[str, bytearray]]] = {}
        self._esm, self._css = link(_entry(self.script, parts))
        super().__init__(
            # anywidget keeps one stylesheet for each id.
            _anywidget_id=f"verbclust-{zlib.crc32(self._css.encode())}",
            _setting={"parts": list(parts), "notebook": not shared_server(), "limit": MAX_BYTES},
            **traits,
        )
        added = [name for name in parts if not self.has_trait(name)]
        if taken := [name for name in added if hasattr(self, name)]:
            raise ValueError(f"A part cannot be named {taken[0]!r}: the page uses that name.")
        self.add_traits(**{name: traitlets.Any().tag(sync=True) for name in added})
        for part in parts.values():
            part.page = self
        self.on_msg(self._receive)
        self.refresh()

    @property
    def state(self) -> Any:
        """What the parts paint from."""
        return self

    @property
    def uses(self) -> Any:
        """The ``Uses`` behind what is shown, or None."""
        return self._uses

    @property
    def given_uses(self) -> Any:
        """The same uses, before any senses that the page has found or corrected."""
        return self.uses

    def take_uses(self, uses: Any, min_count: int | None = None) -> str | None:
        """Show a new corpus. Return a sentence on any of it that is left out."""
        self._uses = uses
        self.refresh()
        return None

    def shows(self, name: str) -> bool:
        """Say whether a part is in view. One that is not is left unpainted."""
        return True

    def refresh(self) -> None:
        """Paint the quick parts now, and the slow ones soon."""
        self.has_lines = "concordance" in self.parts and self.knows_uses()
        self._painter.refresh()

    def knows_uses(self) -> bool:
        """Say whether there are ``uses``. A host that loads them lazily need not load them."""
        return self.uses is not None

    def wait(self) -> None:
        """Return when all work has ended and is shown. Raise any error met in painting."""
        while running := [thread for thread in list(self._works.values()) if thread.is_alive()]:
            running[0].join(0.2)
        self.refresh()
        self._painter.wait()

    def request(self, part: str, action: str, *values: Any, **options: Any) -> Any:
        """Do what a control asks. Return False if it failed, or else its answer or True."""
        if action not in self.parts[part].quiet:
            self.error = self.notice = ""
        try:
            return self._deliver(getattr(self.parts[part], f"on_{action}")(*values, **options))
        except Confirm:
            raise
        except Exception as error:
            self.report(error)
            return False
        finally:
            self.refresh()

    def work(self, label: str, task: Callable[[Work], Any], *, cancellable: bool = True) -> Work:
        """Run ``task(work)`` on a thread, under a progress bar. It returns as a request does."""
        work = Work(label, self._list_work, cancellable=cancellable)

        def run() -> None:
            try:
                outcome = task(work)
                if not work.cancelled.is_set():
                    self._deliver(outcome)
            except Cancelled:
                pass
            except Confirm as asked:
                self._tell({"kind": "ask", "again": _request.get(None), **vars(asked)})
            except Exception as error:
                if not work.cancelled.is_set():
                    self.report(error)
            finally:
                self.refresh()
                with self._listing:
                    self._list_work(without=work)
                    del self._works[work]

        thread = threading.Thread(
            target=copy_context().run, args=(run,), name="verbclust-work", daemon=True
        )
        with self._listing:
            self._works[work] = thread
            self._list_work()
            thread.start()
        return work

    def cancel(self, key: int | None = None) -> None:
        """Cancel one piece of background work, or all of it."""
        for work in list(self._works):
            if work.cancellable and key in (None, id(work)):
                work.cancelled.set()
        self._list_work()

    def emit(self, event: str, value: Any = None) -> None:
        """Call the script's ``page.on(event)``, in the view that asked, or else in every view."""
        self._tell({"kind": "event", "event": event, "value": value})

    def report(self, error: Exception) -> None:
        self.error = sentence(error)

    def close(self) -> None:
        if parts := getattr(self, "parts", None):
            self.cancel()
            self.parts = {}
            self._painter.forget()
            for part in parts.values():
                part.close()
        super().close()

    def _list_work(self, without: Work | None = None) -> None:
        with self._listing:
            self.working = [
                {"key": id(w), "label": w.label, "share": w.share, "cancellable": w.cancellable}
                for w in self._works
                if w is not without and not w.cancelled.is_set()
            ]

    def _tell(self, message: dict[str, Any], buffers: list[bytes] | None = None) -> None:
        self.send(message | {"view": _request.get({}).get("view")}, buffers)

    def _deliver(self, outcome: Any) -> Any:
        if isinstance(outcome, File):
            self._tell({"kind": "file", "name": outcome.name}, [outcome.content])
        elif isinstance(outcome, str):
            self.notice = outcome
        elif outcome is not None:
            return outcome
        return True

    def _receive(self, _widget: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        kind = message.get("kind")
        if kind == "set" and message["name"] in self.settable:
            setattr(self, message["name"], message["value"])
            self.refresh()
        elif kind == "cancel":
            self.cancel(message["key"])
        elif kind == "piece":
            files = self._arriving.setdefault(message["upload"], [])
            if message["first"]:
                files.append((message["name"], bytearray()))
            files[-1][1].extend(buffers[0] if buffers else b"")
        elif kind == "drop":
            self._arriving.pop(message["upload"], None)
        elif kind == "request":
            self.send({"kind": "reply", "id": message["id"]} | self._answer(message))

    def _answer(self, message: dict[str, Any]) -> dict[str, Any]:
        values = message["values"]
        if "upload" in message:
            arrived = self._arriving.get(message["upload"], [])
            values = [[File(name, bytes(content)) for name, content in arrived], *values]
        options = {"confirmed": True} if message.get("confirmed") else {}
        token = _request.set(message)
        try:
            return {"value": self.request(message["part"], message["action"], *values, **options)}
        except Confirm as asked:
            return vars(asked)
        finally:
            _request.reset(token)


def _entry(host: Path, parts: Mapping[str, Any]) -> Module:
    """Write the module that hands ``page.js`` the host's script and those of the parts."""
    scripts = {name: part.script for name, part in parts.items() if part.script}
    module: Module = ["import { widget } from ", Path(__file__).with_name("page.js"), ";"]
    for at, script in enumerate([*scripts.values(), host]):
        module += [f"import draw{at} from ", script, ";"]
    drawers = ", ".join(f"{json.dumps(name)}: draw{at}" for at, name in enumerate(scripts))
    return [*module, f"export default widget(draw{len(scripts)}, {{ {drawers} }});"]


def sentence(error: Exception) -> str:
    """Put an error in words for someone who writes no Python."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Try fewer verbs or a smaller corpus."
    if isinstance(error, ValueError | OSError | ImportError):
        return str(error)
    return f"Something went wrong in verbclust-lab itself ({type(error).__name__}: {error})."
