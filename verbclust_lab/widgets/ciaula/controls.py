"""The CIAULA browser's controls and downloads."""

from dataclasses import asdict
from typing import Any

from verbclust_lab import charts
from verbclust_lab.analysis.ciaula.browsing import Browsing, View
from verbclust_lab.bundled.tables import INSTANCE_SETS
from verbclust_lab.charts.images import chart_bytes
from verbclust_lab.ciaula import exports
from verbclust_lab.ciaula.classes import Classes
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.files.spreadsheet import csv_bytes
from verbclust_lab.widgets.base.part import Part


class Controls(Part):
    quiet = ("measure",)

    def __init__(self, browsing: Browsing) -> None:
        self._browsing = browsing

    def inputs(self) -> tuple[Any, ...]:
        return (self.page.state,)

    def paint(self, view: View) -> dict[str, Any]:
        done, undone = self._browsing.done, self._browsing.undone
        return (asdict(view.level) | view.tree.settings) | {
            "name": view.name,
            "names": view.names,
            "verbs": view.instances.verbs,
            "ownCorpus": view.instances.corpus not in (None, *INSTANCE_SETS),
            "tab": view.tab,
            "listing": view.listing,
            "upto": len(view.tree),
            "total": len(view.instances),
            "example": view.instances.written(0),
            "undo": done[-1][0] if done else "",
            "redo": undone[-1][0] if undone else "",
        }

    def on_show(self, settings: dict[str, Any]) -> None:
        self._browsing.show(**settings)

    def on_open(self, name: str) -> None:
        self._browsing.open(name)

    def on_add(self, text: str) -> str | None:
        before = self._browsing.view.name
        self._browsing.add(text)
        name = self._browsing.view.name
        return None if name == before else f"Added to a copy, “{name}”. “{before}” is unchanged."

    def on_undo(self) -> str:
        return f"Undid {self._browsing.undo()}."

    def on_redo(self) -> str:
        return f"Redid {self._browsing.redo()}."

    def on_measure(self) -> None:
        self._browsing.view.tree.stability([0])

    def on_instances(self) -> File:
        return File("ciaula-instances.csv", csv_bytes(self._browsing.view.instances.to_frame()))

    def on_classes(self, numbers: list[int]) -> File:
        """Write these classes, in this order."""
        view = self._browsing.view
        stability = view.tree.stability(numbers, **asdict(view.level)).to_numpy()
        classes = Classes.of(view.tree.hierarchy, numbers, view.level.alpha)
        return _file(view, "classes", ".csv", csv_bytes(exports.class_table(classes, stability)))

    def on_tree(self) -> File:
        view = self._browsing.view
        more = {"list": view.listing, "listed": view.listed().tolist()}
        more |= {"seen": len(view.tree), "total": len(view.instances)}
        text = exports.tree_json(view.tree.hierarchy, view.tree.settings, view.level, **more)
        return _file(view, "tree", ".json", text.encode())

    def on_figure(self, top: int, suffix: str) -> File:
        view = self._browsing.view
        marked = view.listed().tolist()
        chart = charts.icicle(view.tree, top=top, marked=marked, **asdict(view.level))
        return _file(view, "hierarchy", suffix, chart_bytes(chart, suffix))


def _file(view: View, stem: str, suffix: str, content: bytes) -> File:
    """Say in a file's name if its tree has seen only some of the data."""
    part = f"-first-{len(view.tree)}-of-{len(view.instances)}" if view.partial else ""
    return File(f"ciaula-{stem}{part}{suffix}", content)
