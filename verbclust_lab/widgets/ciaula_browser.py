"""The CIAULA browser: a hierarchy of verb uses, its basic level, and how it grew."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, replace
from functools import lru_cache
from numbers import Integral
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd

from verbclust_lab.ciaula.classes import VerbClass
from verbclust_lab.ciaula.hierarchy import Level
from verbclust_lab.ciaula.placement import Placement
from verbclust_lab.ciaula.tree import Ciaula
from verbclust_lab.ciaula.usage import verb_code
from verbclust_lab.ciaula.uses import Uses
from verbclust_lab.io.bundled import INSTANCE_SETS, load_instances
from verbclust_lab.io.sources import File
from verbclust_lab.io.spreadsheet import csv_bytes
from verbclust_lab.widgets import ciaula_views as views
from verbclust_lab.widgets.ciaula_page import CiaulaPage
from verbclust_lab.widgets.upload import InstanceUpload

TABS = ("basic", "verb", "compare", "steps")
_OWN = "your tree"
_LEVEL = tuple(setting.name for setting in fields(Level))


@lru_cache(maxsize=4)
def _bundled(name: str, nu: float = 0.9, utility: str = "scaled") -> Ciaula:
    return Ciaula(nu, utility=utility).fit(load_instances(name))


@dataclass(frozen=True)
class _State:
    """All that the page shows. ``tree`` holds the first ``len(tree)`` of ``uses``."""

    name: str
    uses: Uses
    tree: Ciaula
    level: Level = field(default_factory=Level)
    selected: int = 0
    verb: str = ""
    tab: str = "basic"
    typed: str = ""
    domains: tuple[str, ...] = INSTANCE_SETS
    compared: str = ""
    all_roles: bool = False
    uploading: bool = False


class CiaulaBrowser(ipywidgets.VBox):
    """Browse a hierarchy of verb uses. The tree that is passed in is never changed.

    Parameters
    ----------
    tree
        A fitted Ciaula, instances as for its ``fit``, or the name of a bundled set.
    **settings
        As for ``show``.
    """

    def __init__(self, tree: Ciaula | pd.DataFrame | str = "legal", **settings: Any) -> None:
        name = tree if isinstance(tree, str) and "/" not in tree else _OWN
        if not isinstance(tree, Ciaula):
            tree = Ciaula().fit(tree) if name == _OWN else _bundled(name)
        state = self._opened(_State(name, tree._fit.uses, tree), name, copy.copy(tree))
        self._state, self._own = state, state if name == _OWN else None
        self._lock, self._painted = threading.RLock(), dict[str, Any]()
        self._upload: InstanceUpload | None = None
        actions: dict[str, Callable[..., Any]] = {
            "show": lambda changes: self.show(**changes),
            "arrange": lambda changes: self._enter(lambda now: replace(now, **changes)),
            "open": self._open,
            "add": self._add,
            "measure": self._measure,
            "export": self._export,
        }
        self._page = CiaulaPage(actions)
        super().__init__([self._page])
        self.show(**settings)

    @property
    def tree(self) -> Ciaula:
        """A copy of the tree on the page."""
        return copy.copy(self._state.tree)

    @property
    def selected(self) -> VerbClass:
        """The class that the page describes."""
        return VerbClass(
            self._state.tree._fitted(), self._page.detail["id"], self._state.level.alpha
        )

    @property
    def classes(self) -> pd.DataFrame:
        """The basic-level classes that the page lists, with their stability."""
        with self._lock:
            self._measure()
            listed = self._page.basic
            classes = self._state.tree._listed(np.array(listed["ids"]), listed["alpha"])
        return classes.to_frame().assign(stability=listed["stability"])

    @property
    def placement(self) -> Placement | None:
        """How the typed instance, or else the next one in the data, would be classified."""
        return self._placement(self._state)

    def show(self, **settings: Any) -> None:
        """Move the page's controls. If one is refused, nothing changes.

        ``gamma``, ``delta``, ``alpha``, ``topmost`` and ``singletons`` are as for ``basic_level``,
        and ``nu`` rebuilds the tree. ``selected`` takes a class's number, ``verb`` a verb to look
        up, ``upto`` how many instances the tree has seen, and ``instance`` one to try, in the
        paper's notation. ``tab`` is "basic", "verb", "compare" or "steps".
        """
        self._enter(lambda now: _changed(now, dict(settings)))

    def close(self) -> None:
        """Take the browser off the page."""
        for child in self.children:
            child.close()
        super().close()

    def __repr__(self) -> str:
        return f"CiaulaBrowser({self._state.tree!r})"

    def _enter(self, change: Callable[[_State], _State]) -> None:
        """Work out every view of the changed state first, so that an error changes nothing."""
        with self._lock:
            state = change(self._state)
            parts = self._parts(state)
            stale = {name: part for name, part in parts.items() if self._painted.get(name) != part}
            painted = {name: paint(*inputs) for name, (paint, *inputs) in stale.items()}
            self._state, self._painted = state, parts
            if state.name == _OWN:
                self._own = state
            with self._page.hold_sync():
                for name, view in painted.items():
                    setattr(self._page, name, view)
                self._page.controls = self._controls(state)
            if state.uploading and self._upload is None:
                self._upload = InstanceUpload(self._take_upload)
                self.children = [self._upload, self._page]
            if self._upload is not None:
                self._upload.layout.display = None if state.uploading else "none"

    def _parts(self, state: _State) -> dict[str, tuple[Any, ...]]:
        tree, level, measured = state.tree, state.level, bool(state.tree._fit.refits)
        parts: dict[str, tuple[Any, ...]] = {
            "shape": (views.shape, tree),
            "basic": (views.basic, tree, level, measured),
            "detail": (views.detail, tree, state.selected, level, measured, state.all_roles),
            "uses": (views.verb_uses, tree, state.verb, level),
        }
        if state.tab == "compare":
            own = state.tree if state.name == _OWN or self._own is None else self._own.tree
            trees = {
                name: own if name == _OWN else _bundled(name, tree.nu, tree.utility)
                for name in state.domains
            }
            parts["comparison"] = (views.comparison, trees, state.compared, level)
        if state.tab == "steps" or state.typed:
            parts["explanation"] = (views.explanation, self._placement(state), bool(state.typed))
        return parts

    def _controls(self, state: _State) -> dict[str, Any]:
        return asdict(state.level) | {
            "nu": state.tree.nu,
            "utility": state.tree.utility,
            "name": state.name,
            "names": [_OWN] * (self._own is not None) + list(INSTANCE_SETS),
            "tab": state.tab,
            "upto": len(state.tree),
            "total": len(state.uses),
            "example": state.uses.written(0),
            "uploading": state.uploading,
        }

    @staticmethod
    def _placement(state: _State) -> Placement | None:
        if state.typed:
            return state.tree.place(state.typed)
        if len(state.tree) < len(state.uses):
            return state.tree._place_last(state.uses.first(len(state.tree) + 1))
        return None

    @staticmethod
    def _opened(state: _State, name: str, tree: Ciaula) -> _State:
        classes = tree._fitted()
        listed = classes.basic_level(state.level)
        largest = int(listed[np.argmax(classes.size[listed])]) if len(listed) else 0
        fresh: dict[str, Any] = {"typed": "", "uploading": False, "selected": largest}
        return replace(state, name=name, uses=tree._fit.uses, tree=tree, **fresh)

    def _open(self, name: str) -> None:
        def change(now: _State) -> _State:
            if name == _OWN and self._own is not None:
                return replace(self._own, level=now.level, tab=now.tab, uploading=False)
            return self._opened(now, name, _bundled(name, now.tree.nu, now.tree.utility))

        self._enter(change)

    def _take_upload(self, instances: pd.DataFrame) -> None:
        self._enter(lambda now: self._opened(now, _OWN, now.tree._of(Uses().plus(instances))))

    def _add(self, text: str) -> None:
        self._enter(lambda now: _with_instance(now, text))

    def _measure(self) -> None:
        with self._lock:
            self._state.tree.stability([0])
            self._enter(lambda now: now)

    def _export(self, kind: str) -> File:
        tree, level = self._state.tree, self._state.level
        if kind == "csv":
            return File("ciaula-classes.csv", csv_bytes(tree._class_table(**asdict(level))))
        text = tree.to_json(gamma=level.gamma, delta=level.delta, alpha=level.alpha)
        return File("ciaula-tree.json", str(text).encode())


def _changed(state: _State, settings: dict[str, Any]) -> _State:
    level = {name: settings.pop(name) for name in _LEVEL if name in settings}
    state = replace(state, level=replace(state.level, **level))
    nu, upto = settings.pop("nu", state.tree.nu), settings.pop("upto", len(state.tree))
    if not isinstance(upto, Integral) or not 1 <= int(upto) <= len(state.uses):
        raise ValueError(f"upto must be a whole number from 1 to {len(state.uses)}, not {upto!r}.")
    if upto != len(state.tree):
        state = replace(state, typed="")
    if (nu, upto) != (state.tree.nu, len(state.tree)):
        tree = Ciaula(nu, utility=state.tree.utility)._of(state.uses.first(int(upto)))
        state = replace(state, tree=tree, selected=_successor(state, tree))
    if "selected" in settings:
        state = replace(state, selected=state.tree[settings.pop("selected")].id)
    if "verb" in settings:
        verb, known = str(settings.pop("verb") or "").strip(), state.tree._fit.uses.verbs
        verb = verb.lower() if verb not in known and verb.lower() in known else verb
        if verb:
            verb_code(state.tree._fitted(), verb)
        state = replace(state, verb=verb, tab="verb" if verb else state.tab)
    if "instance" in settings:
        state = replace(state, typed=str(settings.pop("instance") or "").strip(), tab="steps")
    state = replace(state, tab=settings.pop("tab", state.tab))
    if state.tab not in TABS:
        raise ValueError(f"tab must be one of {', '.join(TABS)}, not {state.tab!r}.")
    if settings:
        raise ValueError(f"The browser has no setting {next(iter(settings))!r}. See its show().")
    return state


def _successor(state: _State, tree: Ciaula) -> int:
    """Find the class of a rebuilt tree that is most like the selected one."""
    classes, held = tree._fitted(), state.tree._fitted().instances(state.selected)
    inside = np.isin(classes.order, held)
    before = np.concatenate([[0], np.cumsum(inside)])
    both = before[classes.start + classes.size] - before[classes.start]
    return int(np.argmax(both / (classes.size + inside.sum() - both))) if state.selected else 0


def _with_instance(state: _State, text: str) -> _State:
    """Present typed instances next, before those that the tree has still to see."""
    seen, total, uses = len(state.tree), len(state.uses), state.uses.plus(text)
    upto = seen + len(uses) - total
    if seen < total:
        table, turn = uses.to_frame(), np.r_[:seen, upto : len(uses), seen:upto]
        turns = table["instance"].map(dict(zip(uses.ids, turn, strict=True)))
        uses = Uses().plus(table.iloc[np.argsort(turns, kind="stable")])
    tree = state.tree._of(uses.first(upto))
    selected = int(tree._fitted().leaf[-1])
    return replace(state, name=_OWN, uses=uses, tree=tree, selected=selected, typed="")
