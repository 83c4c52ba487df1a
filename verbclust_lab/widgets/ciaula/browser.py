"""The CIAULA browser: a hierarchy of verb uses, its classes, and how it grew."""

import copy
from dataclasses import asdict
from typing import Any

import ipywidgets
import pandas as pd

from verbclust_lab.analysis.ciaula.browsing import LEVEL, Browsing
from verbclust_lab.analysis.ciaula.stepping import upcoming
from verbclust_lab.ciaula.classes import Classes, VerbClass
from verbclust_lab.ciaula.placement import Placement
from verbclust_lab.ciaula.tree import Ciaula
from verbclust_lab.widgets.ciaula.page import CiaulaPage


class CiaulaBrowser(ipywidgets.VBox):
    """Browse a hierarchy of verb uses. The tree that is passed in is never changed.

    Parameters
    ----------
    tree
        A fitted Ciaula, instances as for its ``fit``, or the name of a bundled set.
    **settings
        As for ``show``.

    >>> browser = vc.CiaulaBrowser("pay/(OBJECT:SUM)\\nowe/(OBJECT:SUM)")
    >>> browser.selected.label
    'object: sum'
    >>> browser.close()
    """

    def __init__(self, tree: Ciaula | pd.DataFrame | str = "legal", **settings: Any) -> None:
        self._browsing = Browsing(tree)
        self._move(settings)
        self._page = CiaulaPage(self._browsing)
        super().__init__([self._page])

    @property
    def tree(self) -> Ciaula:
        """A copy of the tree on the page."""
        return copy.copy(self._browsing.view.tree)

    @property
    def selected(self) -> VerbClass:
        """The class that the page describes."""
        view = self._browsing.view
        return VerbClass(view.tree.hierarchy, view.selected, view.level.alpha)

    @property
    def classes(self) -> pd.DataFrame:
        """The classes that the page lists, the best or the basic level, with their stability."""
        view = self._browsing.view
        classes = Classes.of(view.tree.hierarchy, view.listed(), view.level.alpha)
        stability = view.tree.stability(classes, **asdict(view.level))
        self._page.refresh()
        return classes.to_frame().assign(stability=stability.round(4).to_numpy())

    @property
    def placement(self) -> Placement | None:
        """How the typed instance, or else the next one in the data, would be classified."""
        view = self._browsing.view
        tried = view.step and view.step.kind == "tried"
        step = view.step if tried else upcoming(view.tree, view.instances)
        return step.placement if step else None

    def show(self, **settings: Any) -> None:
        """Move the page's controls. If one is refused, nothing changes.

        ``gamma``, ``delta``, ``alpha``, ``topmost`` and ``singletons`` are as for ``basic_level``,
        and turn the list to the basic level. ``nu`` and ``split_verbs`` rebuild the tree.
        ``selected`` takes a class's number, ``verb`` a verb to look up, ``upto`` how many
        instances the tree has seen, and ``instance`` one to try, in the paper's notation. ``tab``
        is "best", "basic", "verb", "compare" or "steps".

        >>> browser = vc.CiaulaBrowser("pay/(OBJECT:SUM)\\nowe/(OBJECT:SUM)")
        >>> browser.show(upto=1)
        >>> len(browser.tree)
        1
        >>> browser.close()
        """
        self._move(settings)
        self._page.refresh()

    def _move(self, settings: dict[str, Any]) -> None:
        self._browsing.show(listing="basic" if settings.keys() & LEVEL else None, **settings)

    def close(self) -> None:
        """Take the browser off the page."""
        for child in self.children:
            child.close()
        super().close()

    def __repr__(self) -> str:
        return f"CiaulaBrowser({self._browsing.view.tree!r})"
