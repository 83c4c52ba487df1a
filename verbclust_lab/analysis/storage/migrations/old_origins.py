"""Formats 1 and 2 said in three ways where a table came from. Make one list of steps of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from verbclust_lab.bundled.tables import VERB_SETS, load_verbs
from verbclust_lab.steps.migrations import OLD_SENSES, of_file, of_uses
from verbclust_lab.steps.record import Step, Steps, on_uses
from verbclust_lab.verbdata import VerbData


def steps_of(stored: Mapping[str, Any], table: VerbData) -> Steps:
    by, way = stored.get("rows", "verb"), stored.get("uses") or {}
    made = Step("made", {"by": by})
    if table.base is not None:
        return (*on_uses(table.base.steps), OLD_SENSES, made)
    if stored["origin"] is not None:
        return of_file(stored["origin"])
    if table.name in VERB_SETS and (steps := _bundled(table)):
        return steps
    if "table" in way:
        return (Step("load_verbs", {"name": way["table"]}), made)
    if "verbs" in way and "bundled" not in way:
        return (*of_uses(way), *[Step("gold")] * bool(table.classes))
    # Counts that lead to a bundled sample may be those of the whole corpus.
    return (*on_uses(of_uses(way)), made) if way else (made,)


def _bundled(table: VerbData) -> Steps:
    """Recognise a bundled table, or some of its verbs, by its counts."""
    whole = load_verbs(table.name)
    if set(table.verbs) <= set(whole.verbs):
        for family in (None, *[*table.families(), "vector"][:1]):
            part = whole if (table.verbs, family) == (whole.verbs, None) else None
            part = part or whole.select(table.verbs, family=family)
            if (
                (part.features, part.evidence) == (table.features, table.evidence)
                and np.array_equal(part.counts.data, table.counts.data)
                and part.classes == table.classes
            ):
                return part.steps
    return ()
