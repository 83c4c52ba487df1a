"""A class of verb uses, <c, x, V, S> in the paper, and lists of classes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.ciaula.hierarchy import Hierarchy, ranked_row

# Labels follow the order of an English clause; other roles come after these, by name.
_LEADING_ROLES = ("AGENT", "OBJECT", "RECIPIENT")
LABEL_PAIRS = 6


def role_order(role: str) -> tuple[int, str]:
    """Sort key that puts roles in the order in which a clause has them."""
    return (*_LEADING_ROLES, role.upper()).index(role.upper()), role


@dataclass(frozen=True, repr=False)
class VerbClass:
    """One class of a fitted tree. It keeps describing that tree after more instances are added.

    Attributes
    ----------
    id
        The class's number, the same in the browser and in the exports. The root is 0.
    alpha
        The share above which a (role, type) pair is typical, for ``typicality`` and ``label``.
    """

    _tree: Hierarchy = field(repr=False)
    id: int
    alpha: float = 0.5

    @property
    def size(self) -> int:
        """c, the number of instances."""
        return int(self._tree.size[self.id])

    @property
    def instances(self) -> list[Any]:
        """The ids of the instances, in the order they were presented."""
        return [self._tree.instances.ids[at] for at in self._tree.positions(self.id).tolist()]

    @property
    def verbs(self) -> dict[str, int]:
        """V: each verb with its number of instances, commonest first."""
        names = self._tree.instances.verbs
        return {names[code]: count for code, count in ranked_row(self._tree.verb_counts, self.id)}

    @property
    def shares(self) -> dict[tuple[str, str], float]:
        """x_ij: each (role, type) with the share of instances that have it, commonest first."""
        names, size = self._tree.instances.pairs, self.size
        return {names[code]: n / size for code, n in ranked_row(self._tree.pair_counts, self.id)}

    @property
    def children(self) -> list[VerbClass]:
        """S, the subclasses, largest first. A singleton has none, unless verbs are split."""
        return [VerbClass(self._tree, int(at), self.alpha) for at in self._tree.children(self.id)]

    @property
    def parent(self) -> VerbClass | None:
        """The class above, or None for the root."""
        above = int(self._tree.parent[self.id])
        return None if above < 0 else VerbClass(self._tree, above, self.alpha)

    @property
    def depth(self) -> int:
        """The number of classes above this one."""
        return int(self._tree.depth[self.id])

    @property
    def omega(self) -> float:
        """Equation 8, the generalisation power: verbs over instances."""
        return float(self._tree.omega[self.id])

    @property
    def typicality(self) -> float:
        """Equation 9, tau: the mean of the shares above alpha, or 0 where none is."""
        counts = [n for _, n in ranked_row(self._tree.pair_counts, self.id)]
        typical = [n for n in counts if n / self.size > self.alpha]
        return sum(typical) / (self.size * max(1, len(typical)))

    @property
    def label(self) -> str:
        """The typical pairs in words, such as ``agent: human entity · object: goods``."""
        shares = self.shares
        typical = [pair for pair, share in shares.items() if share > self.alpha]
        if len(typical) > LABEL_PAIRS:
            typical.sort(key=lambda pair: (-shares[pair], role_order(pair[0]), pair[1]))
            return f"{describe(typical[:LABEL_PAIRS])} · and {len(typical) - LABEL_PAIRS} more"
        return describe(typical) or ("no typical role" if shares else "no roles")

    @property
    def heads(self) -> dict[tuple[str, str], list[str]]:
        """Each (role, type) with the head words seen in it, commonest first."""
        instances = self._tree.instances
        leaf = self._tree.leaf[instances.rows[:, 0]]
        rows = instances.rows[(leaf >= self.id) & (leaf < self._tree.end[self.id]), 1:]
        rows = rows[rows[:, 1] > 0]
        found: dict[tuple[str, str], list[str]] = {pair: [] for pair in self.shares}
        for (pair, head), _ in Counter(zip(*rows.T.tolist(), strict=True)).most_common():
            found[instances.pairs[pair]].append(instances.heads[head])
        return found

    def memberships(self) -> pd.DataFrame:
        """Tabulate each verb's count, and its local and global membership (Equations 11, 12).

        >>> tree = vc.Ciaula().fit("pay/(OBJECT:SUM)\\nsit/(PLACE:SEAT)")
        >>> tree.root.memberships()["global"].tolist()
        [1.0, 1.0]
        """
        codes, counts = np.array(ranked_row(self._tree.verb_counts, self.id)).T
        shares = {"local": counts / counts.max(), "global": counts / self._tree.verb_totals[codes]}
        return pd.DataFrame({"count": counts, **shares}, pd.Index([*self.verbs], name="verb"))

    def __repr__(self) -> str:
        return (
            f"class {self.id} ({self.label}): {self.size:,} instances of {leading(self.verbs)}; "
            f"omega {self.omega:.2f}, typicality {self.typicality:.2f}"
        )


class Classes(list[VerbClass]):
    """A list of classes that converts to a table, and shows itself as one."""

    @classmethod
    def of(cls, tree: Hierarchy, numbers: Iterable[int], alpha: float) -> Classes:
        return cls(VerbClass(tree, int(number), alpha) for number in numbers)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each class, indexed by its number."""
        rows = [
            (c.id, c.label, c.size, len(c.verbs), c.omega, c.typicality, leading(c.verbs))
            for c in self
        ]
        columns = ["class", "label", "size", "n_verbs", "omega", "typicality", "verbs"]
        return pd.DataFrame(rows, columns=columns).set_index("class")

    def _repr_html_(self) -> str:
        return self.to_frame().round(2).to_html(max_rows=12, notebook=True, show_dimensions=True)


def describe(pairs: Iterable[tuple[str, str]]) -> str:
    """Put (role, type) pairs into words."""
    ordered = sorted(pairs, key=lambda pair: (role_order(pair[0]), pair[1]))
    return " · ".join(f"{role}: {kind}" for role, kind in ordered).replace("_", " ").lower()


def leading(verbs: dict[str, int], n: int = 4) -> str:
    """Name the commonest verbs, and say how many more there are."""
    return ", ".join(list(verbs)[:n]) + (f" and {len(verbs) - n:,} more" if len(verbs) > n else "")
