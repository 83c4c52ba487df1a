"""One instance's way into a CIAULA tree: the next in the data, or one that the user typed."""

import difflib
from dataclasses import dataclass

import numpy as np

from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.placement import Placement
from verbclust_lab.ciaula.tree import Ciaula


@dataclass(frozen=True)
class Step:
    """``kind`` is "next", "tried" or "added". ``notes`` name what the data never had before."""

    kind: str
    placement: Placement
    notes: tuple[str, ...] = ()


def explained(
    tree: Ciaula, source: Instances | str, kind: str = "next", known: Instances | None = None
) -> Step:
    """Place typed text, or the last of instances that go one beyond the tree's."""
    if isinstance(source, str):
        placement, source = tree.place(source), tree.hierarchy.instances.plus(source)
    else:
        placement = tree.place_last(source)
    return Step(kind, placement, () if known is None else _novelties(source, known))


def upcoming(tree: Ciaula, instances: Instances) -> Step | None:
    """Explain the first of the instances that the tree has not seen, if there is one."""
    return explained(tree, instances.first(len(tree) + 1)) if len(tree) < len(instances) else None


def _novelties(instances: Instances, known: Instances) -> tuple[str, ...]:
    """A misspelt name would otherwise pass for a new one, and start a class of its own."""
    notes = []
    for noun, names, earlier in (
        ("verb", instances.verbs, known.verbs),
        ("role", [role for role, _ in instances.pairs], [role for role, _ in known.pairs]),
        ("type", [kind for _, kind in instances.pairs], [kind for _, kind in known.pairs]),
    ):
        spellings = {name.casefold(): name for name in earlier}
        for name in sorted(set(names) - set(earlier)):
            near = difflib.get_close_matches(name.casefold(), spellings, n=1, cutoff=0.75)
            hint = f" Did you mean {spellings[near[0]]}?" if near else ""
            notes.append(f"No other instance has the {noun} {name}.{hint}")
    return tuple(notes)


def presented_next(instances: Instances, seen: int, text: str) -> tuple[Instances, int]:
    """Put typed instances before those still to be seen. Return all, and how many are then seen."""
    if not text.strip():
        raise ValueError(f"Type an instance first, such as {instances.written(0)}")
    total, more = len(instances), instances.plus(text)
    order = np.r_[:seen, total : len(more), seen:total]
    return more if seen == total else more.reordered(order), seen + len(more) - total
