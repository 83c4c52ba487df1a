"""CIAULA: incremental conceptual clustering of verb uses (Basili, Pazienza and Velardi 1993)."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.ciaula import exports, ranking, storage, usage
from verbclust_lab.ciaula.classes import Classes, VerbClass
from verbclust_lab.ciaula.hierarchy import Hierarchy, Level, check_share, check_whole
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.nodes import Forest
from verbclust_lab.ciaula.operators import grow
from verbclust_lab.ciaula.placement import Placement, place
from verbclust_lab.ciaula.stability import best_overlaps, refit_shuffled
from verbclust_lab.ciaula.utility import Utility
from verbclust_lab.io.files.spreadsheet import write_table
from verbclust_lab.io.files.writer import write_output
from verbclust_lab.wording import plural

ORDERS = 5
BEST = 30


@dataclass(eq=False)
class _Fit:
    """One state of a tree. Fitting replaces it whole, so an error or interrupt changes nothing."""

    instances: Instances = field(default_factory=Instances)
    forest: Forest = field(default_factory=Forest.empty)
    leaves: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    refits: dict[tuple[int, int], list[Hierarchy]] = field(default_factory=dict)

    def grown(self, coded: Instances, utility: Utility) -> _Fit:
        return _Fit(coded, *grow(self.forest, self.leaves, *coded.keys(), utility))

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy.of(self.instances, self.forest, self.leaves)

    @cached_property
    def numbered_forest(self) -> Forest:
        return self.hierarchy.to_forest()


class Ciaula:
    """A hierarchy of verb uses, grown one instance at a time.

    Parameters
    ----------
    nu
        The weight of category utility against mnemonic inertia (Equation 7), from 0 to 1.
        Lower values keep the uses of one verb together. The paper used 0.75 to 0.90.
    utility
        "scaled" multiplies category utility by the size and the number of subclasses of the class
        at hand. "literal" takes Equation 7 as printed, and tends to make one class a verb.
    split_verbs
        Let a class of one verb have subclasses, so that the verb's unlike uses part. In the paper
        such a class is never divided.

    ``len(tree)`` is the number of instances, and ``tree[n]`` is class number n.

    >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nowe/(OBJECT:SUM)\\nsit/(PLACE:SEAT)\\n" * 2)
    >>> tree.root.verbs
    {'pay': 2, 'owe': 2, 'sit': 2}
    """

    def __init__(
        self, nu: float = 0.9, *, utility: str = "scaled", split_verbs: bool = False
    ) -> None:
        if utility not in ("scaled", "literal"):
            raise ValueError(f"utility must be 'scaled' or 'literal', not {utility!r}.")
        if not isinstance(split_verbs, bool | np.bool_):
            raise ValueError(f"split_verbs must be True or False, not {split_verbs!r}.")
        self._utility = Utility(check_share("nu", nu), utility == "scaled", bool(split_verbs))
        self._fit = _Fit()

    @property
    def nu(self) -> float:
        return self._utility.nu

    @property
    def utility(self) -> str:
        return "scaled" if self._utility.scaled else "literal"

    @property
    def split_verbs(self) -> bool:
        return self._utility.split_verbs

    def fit(self, instances: pd.DataFrame | str) -> Ciaula:
        """Build the tree anew from instances, in order of first appearance.

        They come as a DataFrame of instance, verb, role, type and perhaps head, or as lines in
        the paper's notation.

        >>> len(vc.Ciaula().fit("pay/(AGENT:HUMAN, OBJECT:SUM)"))
        1
        """
        coded = Instances().plus(instances)
        if not len(coded):
            raise ValueError("There are no instances to fit.")
        self._fit = _Fit().grown(coded, self._utility)
        return self

    def partial_fit(self, instances: pd.DataFrame | str) -> Ciaula:
        """Add more instances. The result is the tree that fitting them all at once would give.

        >>> vc.Ciaula().fit("pay/(OBJECT:SUM)").partial_fit("owe/(OBJECT:SUM)").root.label
        'object: sum'
        """
        self._fit = self._fit.grown(self._fit.instances.plus(instances), self._utility)
        return self

    def place(self, instance: pd.DataFrame | str) -> Placement:
        """Show where one instance would go, and why, without changing the tree.

        >>> vc.Ciaula().fit("pay/(OBJECT:SUM)").place("pay/(OBJECT:SUM)").host.verbs
        {'pay': 1}
        """
        coded = self._fit.instances.plus(instance, renumber=True)
        if len(coded) != len(self) + 1:
            raise ValueError(f"Give one instance to place, not {len(coded) - len(self):,}.")
        return self.place_last(coded)

    @property
    def instances(self) -> pd.DataFrame:
        """The instances so far, in the order they were presented."""
        return self._fit.instances.to_frame()

    @property
    def root(self) -> VerbClass:
        """The class of all instances."""
        return self[0]

    @property
    def depth(self) -> int:
        """The number of steps from the root to the deepest singleton."""
        return int(self.hierarchy.depth.max())

    def classes(self, *, alpha: float = 0.5) -> Classes:
        """Return every class, by number, with typicality taken at ``alpha``.

        >>> [found.size for found in vc.Ciaula().fit("pay/()\\nowe/()").classes()]
        [2, 1, 1]
        """
        return Classes.of(self.hierarchy, range(len(self.hierarchy)), check_share("alpha", alpha))

    def basic_level(
        self,
        gamma: float = 0.6,
        delta: float = 0.75,
        alpha: float = 0.5,
        *,
        topmost: bool = False,
        singletons: bool = True,
    ) -> Classes:
        """Return the classes with omega below ``gamma`` and typicality above ``delta``.

        Typicality is the mean of the shares above ``alpha``. Basic-level classes nest: ``topmost``
        keeps those that lie in no other. ``singletons=False`` leaves out classes of one verb.

        >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nowe/(OBJECT:SUM)\\nsit/(PLACE:SEAT)\\n" * 2)
        >>> tree.basic_level(singletons=False)[0].verbs
        {'pay': 2, 'owe': 2}
        """
        level = Level(gamma, delta, alpha, topmost, singletons)
        return Classes.of(self.hierarchy, self.hierarchy.basic_level(level), alpha)

    def best_classes(
        self, n: int = BEST, *, alpha: float = 0.5, verb: str | None = None
    ) -> Classes:
        """Return up to ``n`` classes to read first, the best first.

        Each has three or more verbs that are drawn to it: at least twice as frequent inside it as
        outside, and not by chance. No two share an instance, a label or two of their first three
        verbs. With a ``verb``, they are classes that have it among their four commonest.

        >>> tree = vc.Ciaula().fit(vc.load_instances("legal"))
        >>> "pay" in tree.best_classes(verb="pay")[0].verbs
        True
        """
        tree, n, alpha = self.hierarchy, check_whole("n", n), check_share("alpha", alpha)
        code = None if verb is None else usage.verb_code(tree, verb)
        return Classes.of(tree, ranking.best_classes(tree, n, alpha, code), alpha)

    def stability(
        self,
        classes: Iterable[VerbClass | int] | None = None,
        *,
        orders: int = ORDERS,
        seed: int = 0,
        gamma: float = 0.6,
        delta: float = 0.75,
        alpha: float = 0.5,
        topmost: bool = False,
        singletons: bool = True,
    ) -> pd.Series:
        """Score classes, by default the basic level, from 0 to 1 by how they survive shuffling.

        The instances are fitted again in ``orders`` random orders. A class's score is the mean,
        over these, of its best Jaccard overlap, counted in instances, with a basic-level class
        (or with any class, if it is not basic level). The rest is as for ``basic_level``.

        >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nowe/(OBJECT:SUM)\\nsit/(PLACE:SEAT)\\n" * 2)
        >>> tree.stability(singletons=False).tolist()
        [1.0]
        """
        level, fit = Level(gamma, delta, alpha, topmost, singletons), self._fit
        classes = self.hierarchy.basic_level(level) if classes is None else classes
        ids = (each.id if isinstance(each, VerbClass) else each for each in classes)
        numbers = np.array([self[number].id for number in ids], np.int64)
        if (orders, seed) not in fit.refits:
            fit.refits = {
                (orders, seed): refit_shuffled(fit.instances, self._utility, orders, seed)
            }
        scores = best_overlaps(fit.hierarchy, numbers, fit.refits[orders, seed], level)
        return pd.Series(scores, pd.Index(numbers, name="class"), name="stability")

    def uses_of(
        self, verb: str, *, gamma: float = 0.6, delta: float = 0.75, alpha: float = 0.5
    ) -> pd.DataFrame:
        """Spread a verb's instances over the topmost basic-level classes, and singletons elsewhere.

        Each row has the verb's ``count`` in the class, its ``local`` and ``global`` membership,
        the verbs it is ``with``, and an ``example``. A row is ``suspect`` if its uses have a role
        and type that the verb has nowhere else, and under 5% of the verb's uses are like that.
        Only the sentence can say whether that is a rare sense or an error of the parser.

        >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nowe/(OBJECT:SUM)\\nsit/(PLACE:SEAT)\\n" * 2)
        >>> tree.uses_of("pay")["with"].tolist()
        ['owe']
        """
        return usage.uses_of(self.hierarchy, verb, Level(gamma, delta, alpha))

    def profile(self, verb: str) -> pd.DataFrame:
        """Return the share of a verb's instances with each role and type, and their head words.

        >>> vc.Ciaula().fit("pay/(OBJECT:SUM)\\npay/()").profile("pay")["share"].tolist()
        [0.5]
        """
        return usage.profile(self.hierarchy, verb)

    def to_json(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        gamma: float = 0.6,
        delta: float = 0.75,
        alpha: float = 0.5,
        topmost: bool = False,
        singletons: bool = True,
        replace: bool | None = None,
    ) -> str | Path:
        """Write every class as JSON and return the path, or with no path return the text.

        The classes that ``basic_level`` gives for these arguments are marked as basic level.

        >>> vc.Ciaula().fit("pay/(OBJECT:SUM)").to_json("tree.json").name
        'tree.json'
        """
        level = Level(gamma, delta, alpha, topmost, singletons)
        text = exports.tree_json(self.hierarchy, self.settings, level)
        return text if path is None else write_output(path, text, "a tree", replace=replace)

    def to_csv(
        self,
        path: str | os.PathLike[str],
        *,
        gamma: float = 0.6,
        delta: float = 0.75,
        alpha: float = 0.5,
        topmost: bool = False,
        singletons: bool = True,
        replace: bool | None = None,
    ) -> Path:
        """Write the classes that ``basic_level`` gives for these arguments, with their stability.

        >>> vc.Ciaula().fit("pay/(OBJECT:SUM)\\n" * 2).to_csv("classes.csv").name
        'classes.csv'
        """
        level = asdict(Level(gamma, delta, alpha, topmost, singletons))
        table = exports.class_table(self.basic_level(**level), self.stability(**level).to_numpy())
        return write_table(table, path, sheet="classes", replace=replace)

    def __len__(self) -> int:
        return len(self._fit.instances)

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, number: int) -> VerbClass:
        tree = self.hierarchy
        if not isinstance(number, Integral) or not 0 <= number < len(tree):
            raise _NoSuchClass(f"There is no class {number!r}. They run from 0 to {len(tree) - 1}.")
        return VerbClass(tree, int(number))

    def __repr__(self) -> str:
        reading = "" if self._utility.scaled else ", utility='literal'"
        reading += ", split_verbs=True" * self.split_verbs
        state = f"{self.summary}, depth {self.depth}" if len(self) else "not fitted"
        return f"Ciaula(nu={self.nu:g}{reading}): {state}"

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that this tree was made with."""
        return {"nu": self.nu, "utility": self.utility, "split_verbs": self.split_verbs}

    @property
    def summary(self) -> str:
        verbs = plural(len(self._fit.instances.verbs), "verb")
        classes = plural(len(self.hierarchy), "class")
        return f"{plural(len(self), 'instance')} of {verbs} in {classes}"

    @property
    def hierarchy(self) -> Hierarchy:
        """The tree as arrays, for whatever reads all its classes at once."""
        if not len(self):
            raise ValueError("The tree has no instances yet. Call fit first.")
        return self._fit.hierarchy

    @property
    def stability_is_ready(self) -> bool:
        """Whether the shuffled fits are made, so that ``stability`` answers at once."""
        return bool(self._fit.refits)

    def refitted(self, coded: Instances) -> Ciaula:
        """Return a new tree of these instances, under the same settings."""
        other = Ciaula(**self.settings)
        other._fit = _Fit().grown(coded, self._utility)
        return other

    def place_last(self, coded: Instances) -> Placement:
        """As ``place``, for the last of instances that go one beyond the tree's."""
        return place(self._fit.hierarchy, self._fit.numbered_forest, coded, self._utility)

    def stored(self) -> tuple[dict[str, Any], storage.Arrays]:
        """Return the tree as a JSON-able dict and a dict of integer arrays."""
        return storage.stored(self._fit.hierarchy, self.settings)

    @classmethod
    def reopened(cls, meta: Mapping[str, Any], arrays: storage.Arrays) -> Ciaula:
        """Rebuild the tree of ``stored``, ready for ``partial_fit``."""
        try:
            hierarchy, settings = storage.reopened(meta, arrays)
        except (KeyError, TypeError) as error:
            raise ValueError(f"The stored tree is damaged ({error!r}).") from None
        tree = cls(**settings)
        tree._fit = _Fit(hierarchy.instances, hierarchy.to_forest(), hierarchy.leaf)
        return tree


class _NoSuchClass(ValueError, IndexError):
    """Bad input like any other, and also what ends ``for c in tree``."""
