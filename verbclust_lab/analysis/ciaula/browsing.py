"""What the CIAULA browser holds, with no widget: the data sets, the view of one, and undo."""

import copy
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from itertools import count
from numbers import Integral
from typing import Any

import numpy as np

from verbclust_lab.analysis.ciaula.stepping import Step, explained, presented_next
from verbclust_lab.analysis.edits.spellings import Spellings
from verbclust_lab.bundled.tables import INSTANCE_SETS, load_instances
from verbclust_lab.ciaula.classes import VerbClass
from verbclust_lab.ciaula.hierarchy import Level
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.tree import BEST, Ciaula
from verbclust_lab.wording import plural

LISTS = ("best", "basic")
TABS = (*LISTS, "verb", "compare", "steps")
OWN = "your tree"
LEVEL = tuple(setting.name for setting in fields(Level))


@lru_cache(maxsize=len(INSTANCE_SETS))
def _bundled(name: str) -> Instances:
    return Instances().plus(load_instances(name))


@lru_cache(maxsize=4)
def _fitted(instances: Instances, nu: float, utility: str, split_verbs: bool) -> Ciaula:
    return Ciaula(nu, utility=utility, split_verbs=split_verbs).refitted(instances)


@dataclass(frozen=True)
class View:
    """All that the page shows. ``tree`` has seen the first ``len(tree)`` of ``instances``."""

    # The user's data sets by name. One is only ever added to, and a bundled one never.
    own: Mapping[str, Instances]
    name: str
    tree: Ciaula
    level: Level = field(default_factory=Level)
    selected: int = 0
    tab: str = "best"
    listing: str = "best"
    verb: str = ""
    compared: str = ""
    domains: tuple[str, ...] = ("legal", "commercial")
    # An instance that was tried or has just been added.
    step: Step | None = None
    # The number of typed instances in each data set that has any.
    typed: Mapping[str, int] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [*self.own, *INSTANCE_SETS]

    @property
    def instances(self) -> Instances:
        return self.data(self.name)

    @property
    def partial(self) -> bool:
        return len(self.tree) < len(self.instances)

    def data(self, name: str) -> Instances:
        return self.own[name] if name in self.own else _bundled(name)

    def whole(self, name: str) -> Ciaula:
        """The tree of all of a data set, under the settings on the page."""
        if name == self.name and not self.partial:
            return self.tree
        return _fitted(self.data(name), **self.tree.settings)

    def listed(self) -> np.ndarray:
        """The numbers of the classes in the list that was last looked at."""
        if self.listing == "basic":
            return self.tree.hierarchy.basic_level(self.level)
        best = self.tree.best_classes(BEST, alpha=self.level.alpha)
        return np.array([found.id for found in best], np.int64)

    @property
    def led(self) -> list[VerbClass]:
        """The best classes that the verb which was looked up leads."""
        if self.verb not in self.tree.hierarchy.instances.verbs:
            return []
        return self.tree.best_classes(BEST, alpha=self.level.alpha, verb=self.verb)

    @property
    def measured(self) -> bool:
        return self.tree.stability_is_ready

    @property
    def domain_trees(self) -> dict[str, Ciaula]:
        return {name: self.whole(name) for name in self.domains}


class Browsing:
    """Holds one ``View`` and replaces it whole, so a change that is refused changes nothing."""

    def __init__(self, source: Any) -> None:
        if isinstance(source, str) and "/" not in source:
            view = View({}, source, _fitted(_bundled(source), **Ciaula().settings))
        else:
            tree = copy.copy(source) if isinstance(source, Ciaula) else Ciaula().fit(source)
            view = View({OWN: tree.hierarchy.instances}, OWN, tree)
        self.view = _opened(view, view.name, view.tree)
        # What each edit did, in words, and the view on its other side.
        self.done: list[tuple[str, View]] = []
        self.undone: list[tuple[str, View]] = []
        self._lock = threading.RLock()

    def show(self, **settings: Any) -> None:
        with self._lock:
            self.view = _changed(self.view, settings)

    def open(self, name: str) -> None:
        with self._lock:
            self.view = _opened(self.view, name, self.view.whole(name))

    def take(self, source: Any, name: str = OWN) -> None:
        """Show new instances as a data set of their own, beside those that are here."""
        instances = Instances().plus(source)
        if not len(instances):
            raise ValueError("No use of a verb here has a role, so there is nothing to classify.")
        self.take_tree(self.view.tree.refitted(instances), name)

    def take_tree(self, tree: Ciaula, name: str, typed: int = 0) -> None:
        with self._lock:
            now, name = self.view, _unused(name, self.view)
            view = replace(now, own={**now.own, name: tree.hierarchy.instances})
            view = replace(view, typed={**now.typed, name: typed}) if typed else view
            self._enter(f"loading {name}", _opened(view, name, tree))

    def add(self, text: str) -> None:
        """Present typed instances next. A bundled set is copied first."""
        with self._lock:
            now = self.view
            instances, seen = presented_next(now.instances, len(now.tree), text)
            tree, n = now.tree.refitted(instances.first(seen)), seen - len(now.tree)
            before = now.tree if n == 1 else now.tree.refitted(instances.first(seen - 1))
            step = explained(before, instances.first(seen), "added", known=now.instances)
            name = now.name if now.name in now.own else _unused(f"{now.name} with additions", now)
            own = {**now.own, name: instances}
            typed = {**now.typed, name: now.typed.get(name, 0) + n}
            view = replace(now, own=own, typed=typed, name=name, tree=tree, step=step)
            added = step.placement.instance if n == 1 else plural(n, "instance")
            self._enter(f"adding {added}", replace(view, selected=int(tree.hierarchy.leaf[-1])))

    def undo(self) -> str:
        """Take back the last addition or upload, and say which it was."""
        return self._travel(self.done, self.undone, "undo")

    def redo(self) -> str:
        return self._travel(self.undone, self.done, "redo")

    def _enter(self, words: str, view: View) -> None:
        self.done.append((words, self.view))
        self.view, self.undone = view, []

    def _travel(
        self, source: list[tuple[str, View]], sink: list[tuple[str, View]], verb: str
    ) -> str:
        with self._lock:
            if not source:
                raise ValueError(f"There is nothing to {verb}.")
            (words, then), now = source[-1], self.view
            # Only the data goes back. The controls stay where the user has put them since.
            controls = {name: getattr(now, name) for name in ("level", "tab", "listing")}
            self.view = _changed(replace(then, **controls), _tree_settings(now.tree))
            source.pop()
            sink.append((words, now))
            return words


def _tree_settings(tree: Ciaula) -> dict[str, Any]:
    return {"nu": tree.nu, "split_verbs": tree.split_verbs}


def _unused(name: str, view: View) -> str:
    numbered = (name if n == 1 else f"{name} ({n})" for n in count(1))
    return next(free for free in numbered if free not in view.names)


def _opened(view: View, name: str, tree: Ciaula) -> View:
    """Turn to a data set, at its best class, or failing that at its largest basic-level one."""
    classes, best = tree.hierarchy, tree.best_classes(1, alpha=view.level.alpha)
    basic = classes.basic_level(view.level)
    largest = int(basic[np.argmax(classes.size[basic])]) if len(basic) else 0
    listing = view.listing if best else "basic"
    other = next(domain for domain in view.domains[::-1] if domain != name)
    return replace(
        view,
        name=name,
        tree=tree,
        selected=best[0].id if listing == "best" else largest,
        listing=listing,
        tab=listing if view.tab in LISTS else view.tab,
        verb=view.verb if view.verb in classes.instances.verbs else "",
        domains=view.domains if name in view.domains else (name, other),
        step=None,
    )


def _changed(view: View, settings: dict[str, Any]) -> View:
    settings = dict(settings)
    if level := {name: settings.pop(name) for name in LEVEL if name in settings}:
        view = replace(view, level=replace(view.level, **level))
    if settings.pop("listing", None) == "basic":
        view = replace(view, listing="basic", tab="basic" if view.tab == "best" else view.tab)
    view = _rebuilt(view, settings)
    if "selected" in settings:
        view = replace(view, selected=view.tree[settings.pop("selected")].id)
    if "domains" in settings:
        view = replace(view, domains=tuple(settings.pop("domains")))
        if len(set(view.domains) & set(view.names)) != 2 or len(view.domains) != 2:
            raise ValueError(f"Choose two of {', '.join(view.names)} to compare.")
    if "verb" in settings:
        verb = _spelled(settings.pop("verb"), view.instances.verbs)
        compared = verb or view.compared
        view = replace(view, verb=verb, compared=compared, tab="verb" if verb else view.tab)
        view = replace(view, selected=next((found.id for found in view.led), view.selected))
    if "compared" in settings:
        known = [verb for name in view.domains for verb in view.data(name).verbs]
        view = replace(view, compared=_spelled(settings.pop("compared"), known))
    if "instance" in settings:
        step, text = None, str(settings.pop("instance") or "").strip()
        if text:
            step = explained(view.tree, text, "tried", known=view.instances)
        view = replace(view, step=step, tab="steps")
    tab = settings.pop("tab", view.tab)
    if tab not in TABS:
        raise ValueError(f"tab must be one of {', '.join(TABS)}, not {tab!r}.")
    if settings:
        raise ValueError(f"The browser has no setting {next(iter(settings))!r}. See its show().")
    return replace(view, tab=tab, listing=tab if tab in LISTS else view.listing)


def _rebuilt(view: View, settings: dict[str, Any]) -> View:
    """Apply those of the settings that need a new tree, and remove them."""
    total, upto = len(view.instances), settings.pop("upto", len(view.tree))
    if not isinstance(upto, Integral) or not 1 <= int(upto) <= total:
        raise ValueError(f"upto must be a whole number from 1 to {total}, not {upto!r}.")
    asked = {name: settings.pop(name, now) for name, now in _tree_settings(view.tree).items()}
    if (asked, upto) == (_tree_settings(view.tree), len(view.tree)):
        return view
    tree = Ciaula(utility=view.tree.utility, **asked).refitted(view.instances.first(int(upto)))
    step = None
    if view.step and view.step.kind == "tried" and upto == len(view.tree):
        step = explained(tree, view.step.placement.instance, "tried", known=view.instances)
    return replace(view, tree=tree, selected=_successor(view, tree), step=step)


def _spelled(typed: Any, known: list[str]) -> str:
    return Spellings(known).verb(typed) if str(typed or "").strip() else ""


def _successor(view: View, tree: Ciaula) -> int:
    """Find the class of a rebuilt tree that is most like the selected one."""
    classes, held = tree.hierarchy, view.tree.hierarchy.positions(view.selected)
    inside = np.isin(classes.order, held)
    before = np.concatenate([[0], np.cumsum(inside)])
    both = before[classes.start + classes.size] - before[classes.start]
    return int(np.argmax(both / (classes.size + inside.sum() - both))) if view.selected else 0
