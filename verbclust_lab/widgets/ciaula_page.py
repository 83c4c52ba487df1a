"""The anywidget that carries the CIAULA browser's views to the page, and its requests back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import traitlets

from verbclust_lab.charts import ciaula as charts
from verbclust_lab.io.sources import File
from verbclust_lab.widgets.themed import ThemedWidget, script, stylesheet

_PARTS = ("tree", "icicle", "list", "class", "verb", "steps", "browser")


@cache
def _templates() -> dict[str, Any]:
    return {"heat": charts.heat_template().to_dict(), "plane": charts.plane_template().to_dict()}


class CiaulaPage(ThemedWidget):
    """Has a trait for each view. ``actions`` names all that the page may ask for."""

    _esm = script(*(f"ciaula_{part}.js" for part in _PARTS))
    _css = stylesheet("ciaula_browser.css")
    templates = traitlets.Dict().tag(sync=True)
    controls = traitlets.Dict().tag(sync=True)
    shape = traitlets.Dict().tag(sync=True)
    basic = traitlets.Dict().tag(sync=True)
    detail = traitlets.Dict().tag(sync=True)
    uses = traitlets.Dict().tag(sync=True)
    comparison = traitlets.Any().tag(sync=True)
    explanation = traitlets.Any().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)

    def __init__(self, actions: Mapping[str, Callable[..., Any]]) -> None:
        super().__init__(templates=_templates())
        self._actions = actions
        self.on_msg(self._receive)

    def _receive(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        if message.get("kind") != "request":
            return
        reply, buffers = {"kind": "reply", "id": message["id"], "done": True}, []
        try:
            result = self._actions[message["action"]](*message["values"])
        except Exception as error:
            # An exception in a widget's callback would otherwise show nowhere.
            self.error = str(error) if isinstance(error, ValueError) else repr(error)
            reply["done"] = False
        else:
            if message["action"] != "measure":
                self.error = ""
            if isinstance(result, File):
                reply["file"], buffers = result.name, [result.content]
        self.send(reply, buffers)
