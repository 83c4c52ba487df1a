"""The one anywidget that carries an analysis to the page and the page's requests back."""

from __future__ import annotations

import threading
from collections.abc import Collection
from typing import Any

import traitlets

from verbclust_lab.analysis.state import Analysis
from verbclust_lab.widgets.panels import clusters, evidence, links, toolbar
from verbclust_lab.widgets.panels.files import Autosave, Files
from verbclust_lab.widgets.panels.panel import Panel
from verbclust_lab.widgets.themed import ThemedWidget, script, stylesheet

# Each panel that users can name, and the parts that feed it. Parts are painted in this order.
PANELS: dict[str, dict[str, type[Panel]]] = {
    "cards": {"cards": clusters.Cards},
    "thresholds": {"thresholds": clusters.Thresholds, "coverage": clusters.Coverage},
    "links": {"links": links.Links},
    "suggestion": {"suggestion": links.Suggestion},
    "traces": {
        "trace_layout": evidence.TraceLayout,
        "traces": evidence.Traces,
        "convergence": evidence.Convergence,
    },
    "matrix": {"matrix": evidence.Matrix},
    "inspector": {"inspector": evidence.Inspector},
    "change": {"change": links.LastChange},
    "toolbar": {
        "toolbar": toolbar.Toolbar,
        "files": Files,
        "autosave": Autosave,
        "convergence": evidence.Convergence,
    },
    "scores": {"scores": evidence.Scores},
}
ALWAYS: dict[str, type[Panel]] = {"vocabulary": toolbar.Vocabulary, "status": toolbar.Status}
TABS = ("traces", "matrix", "inspector", "scores")
SET_BY_PAGE = ("tab", "error", "notice", "uploading")
_DRAWERS = "chips toolbar files thresholds cards links traces matrix inspector scores"


class Screen(ThemedWidget):
    """Holds one trait for each part, with the plain values that its .js half draws."""

    _esm = script(*(f"panels/{name}.js" for name in _DRAWERS.split()), "screen.js")
    _css = stylesheet(
        "screen.css", "panels/clusters.css", "panels/links.css", "panels/evidence.css"
    )
    analysis: Analysis
    panels = traitlets.List(traitlets.Unicode()).tag(sync=True)
    tab = traitlets.Unicode().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    uploading = traitlets.Bool().tag(sync=True)
    notice = traitlets.Unicode().tag(sync=True)

    def __init__(self, panels: Collection[str]) -> None:
        self._kinds = ALWAYS | {
            part: kind for name in PANELS if name in panels for part, kind in PANELS[name].items()
        }
        self.parts: dict[str, Any] = {}
        self.fault: Exception | None = None
        self._painted: dict[Panel, tuple[Any, ...]] = {}
        self._quick = threading.RLock()
        self._control = threading.Lock()
        self._painter: threading.Thread | None = None
        self._stale = False
        super().__init__(panels=list(panels), tab=next((t for t in TABS if t in panels), ""))
        self.add_traits(**{part: traitlets.Any().tag(sync=True) for part in self._kinds})
        self.on_msg(self._receive)
        self.observe(lambda _: self.refresh(), "tab")

    def attach(self, analysis: Analysis) -> None:
        """Show this analysis, in place of any other."""
        parts = {name: kind(analysis) for name, kind in self._kinds.items()}
        if isinstance(files := parts.get("files"), Files):
            files.screen = self
        self._detach()
        self.analysis, self.parts = analysis, parts
        analysis._watch(self.refresh)

    def _detach(self) -> None:
        if self.parts:
            self.parts, self._painted = {}, {}
            self.analysis._unwatch(self.refresh)

    def close(self) -> None:
        self._detach()
        super().close()

    def refresh(self) -> None:
        """Paint the quick parts now, and the slow ones soon."""
        with self._quick:
            self._paint(slow=False)
        with self._control:
            self._stale = True
            if self._painter is None and self.parts:
                self._painter = threading.Thread(
                    target=self._catch_up, name="verbclust-paint", daemon=True
                )
                self._painter.start()

    def wait(self) -> None:
        self.refresh()
        while (painter := self._painter) is not None:
            painter.join(0.2)
        fault, self.fault = self.fault, None
        if fault is not None:
            raise fault

    def _catch_up(self) -> None:
        while True:
            with self._control:
                if not self._stale:
                    self._painter = None
                    return
                self._stale = False
            self._paint(slow=True)

    def _paint(self, *, slow: bool) -> None:
        for name, part in self.parts.items():
            if part.slow != slow or (name in TABS and name != self.tab):
                continue
            try:
                inputs = part.inputs()
                if self._painted.get(part) != inputs:
                    self._painted[part] = inputs
                    values = part.paint(*inputs)
                    if self.parts.get(name) is part:
                        setattr(self, name, values)
            except Exception as error:
                self.fault = error
                self.report(error)

    def report(self, error: Exception) -> None:
        expected = isinstance(error, ValueError | OSError)
        self.error = str(error) if expected else f"{type(error).__name__}: {error}"

    def _receive(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        if message.get("kind") == "set" and message["name"] in SET_BY_PAGE:
            setattr(self, message["name"], message["value"])
        elif message.get("kind") == "request":
            done = self.request(message["part"], message["action"], *message["values"])
            self.send({"kind": "reply", "id": message["id"], "done": done})

    def request(self, part: str, action: str, *values: Any) -> bool:
        """Do what a control asks, and say whether it worked. Errors go to the page."""
        self.error = self.notice = ""
        try:
            if notice := getattr(self.parts[part], f"on_{action}")(*values):
                self.notice = notice
        except Exception as error:
            self.report(error)
            return False
        finally:
            self.refresh()
        return True
