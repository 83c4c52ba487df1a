"""Where an instance would go, and the utility of every option on its way down."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from verbclust_lab.ciaula import utility as op
from verbclust_lab.ciaula.classes import Classes, VerbClass
from verbclust_lab.ciaula.hierarchy import Hierarchy
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.nodes import NONE, Forest, has_room
from verbclust_lab.ciaula.operators import apply

# Each operator's name, and what it does to the class at hand, its target and the other class.
_WORDS = {
    op.INSERT: ("insert", "go into {target}"),
    op.NEW: ("new", "start a new class"),
    op.MERGE: ("merge", "merge {target} with {other}"),
    op.SPLIT: ("split", "split {target} into its subclasses"),
    op.ABSORB: ("absorb", "stay in {at}, a singleton of this verb"),
    op.FORK: ("fork", "start a singleton, under a common parent with {at}"),
    op.FOLLOW: ("follow", "follow the verb into {target}, as all here have the same pairs"),
    op.BESIDE: ("beside", "start a singleton beside the other verbs with these very pairs"),
}
_FORCED = {
    op.ABSORB: "A singleton has no subclasses, so there is nothing to choose between.",
    op.FORK: "This class is kept whole, and the instance differs from it in {difference}.",
    op.FOLLOW: "All instances here have the same pairs, so only the verb tells subclasses apart.",
    op.BESIDE: "All instances here have the same pairs, and none has this verb.",
}
_COLUMNS = ["step", "at", "operator", "action", "category_utility", "inertia", "utility", "won"]


@dataclass(frozen=True, repr=False, eq=False)
class Placement:
    """The way of one instance down a tree, which is left unchanged.

    Attributes
    ----------
    instance
        The instance in the paper's notation.
    path
        The existing classes that would count it, from the root down.
    options
        A row for each option at each step: the class it is weighed ``at``, the ``operator`` and
        its ``action`` in words, ``category_utility`` (Equation 5, scaled if the tree's is),
        ``inertia`` (6), ``utility`` (7), and whether it ``won``. A forced move has no utilities.
    reasons
        For each step, why a forced move was made or how a tie was settled, or else "".
    """

    instance: str
    path: Classes
    options: pd.DataFrame
    reasons: tuple[str, ...] = ()

    @property
    def host(self) -> VerbClass | None:
        """The most specific existing class that would count the instance, if there is one."""
        return self.path[-1] if self.path else None

    def __repr__(self) -> str:
        won = self.options[self.options["won"]]
        steps = (f"  {step}. {action}" for step, action in won[["step", "action"]].to_numpy())
        return "\n".join([self.instance, *steps])


def place(tree: Hierarchy, forest: Forest, instances: Instances, utility: op.Utility) -> Placement:
    """Take the last of ``instances`` down a copy of ``forest``, whose nodes are the classes."""
    instance = len(instances) - 1
    _, keys = instances.keys(np.array([instance]))
    rows: list[tuple[object, ...]] = []
    path, step, reasons = Classes(), 0, list[str]()
    index, rests = 0, not len(tree)
    if rests:
        rows.append((1, "the empty tree", "new", "start the tree", np.nan, np.nan, np.nan, True))
        reasons.append("There is no class yet.")

    def name(node: int, verbs: bool = True) -> str:
        if node >= len(tree):
            return "the merged class"
        if not verbs or node == NONE:
            return f"class {node}"
        names = list(VerbClass(tree, node).verbs)
        return f"class {node} ({', '.join(names[:2] + ['…'] * (len(names) > 2))})"

    while not rests:
        step += 1
        if step == 1 or not has_room(forest, index, len(keys)):
            forest = forest.with_room(index, len(keys))
        options = np.empty(len(forest.nodes) + 2, op.OPTION)
        count, winner = op.weigh(forest, index, keys, utility, options)
        for at in np.lexsort((options["target"][:count], options["operator"][:count])).tolist():
            operator, target, other, *figures = options[at].tolist()
            word, action = _WORDS[operator]
            if operator == op.MERGE and (forest.nodes["child"][[target, other]] == NONE).all():
                word = "elementary merge"
            action = action.format(at=name(index), target=name(target), other=name(other))
            rows.append((step, name(index, verbs=False), word, action, *figures, at == winner))
        node, won = forest.nodes[index], options["operator"][winner]
        if won in _FORCED:
            held = forest.tallies["key"][node["start"] : node["start"] + node["length"]]
            other_verb = node["child"] == NONE and keys[-1] not in held
            difference = "its verb" if other_verb else "its roles or types"
            reasons.append(f"Forced. {_FORCED[won].format(difference=difference)}")
        else:
            reasons.append(_tie(options[:count], winner, node["instances"], utility.scaled))
        if index < len(tree) and won not in (op.SPLIT, op.FORK):
            path.append(VerbClass(tree, index))
        index, rests = apply(forest, index, keys, instance, options[winner], utility.split_verbs)
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return Placement(instances.written(instance), path, table, tuple(reasons))


def _tie(options: np.ndarray, winner: int, size: int, scaled: bool) -> str:
    """Say how a tie was settled at a class of this size, if there was one."""
    scale = 1 if scaled else (size + 1) * sum(options["operator"] == op.INSERT)
    tied = options["operator"][options["utility"] >= options["utility"][winner] - op.TIE / scale]
    if len(tied) == 1:
        return ""
    rules = []
    if (tied != options["operator"][winner]).any():
        rules.append("the order is insert, new, merge, split")
    if (tied == op.INSERT).sum() > 1:
        rules.append("the class with the earliest instance wins")
    return f"A tie of {len(tied)} options. Among equals, {', and '.join(rules)}."
