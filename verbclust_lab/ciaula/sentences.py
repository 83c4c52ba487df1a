"""The way back from a tree's instances to the uses, and so the sentences, that they came from."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.corpus.reopening import SavedUses
from verbclust_lab.steps.record import from_json
from verbclust_lab.uses.backlink import Backlink
from verbclust_lab.uses.table import Uses, uses_of


def corpus_uses(instances: Instances, positions: np.ndarray) -> Uses | None:
    """Select the uses behind those of these instances that have one, or return None.

    Raises a ValueError, which says where it looked, if a stored tree's corpus is gone.
    """
    linked = positions[instances.linked[positions]].tolist()
    if not linked:
        return None
    ids = [instances.ids[at] for at in linked]
    verbs = np.array(instances.verbs, object)[instances.verb_of[linked]]
    table = pd.DataFrame({"instance": ids, "verb": verbs})
    table.attrs["uses"] = instances.corpus
    found = uses_of(table)
    return None if found is None else found.select(use=ids)


def stored_corpus(instances: Instances) -> dict[str, Any] | None:
    """Say how the instances' uses were made, in values that JSON can hold."""
    if (link := instances.corpus) is None:
        return None
    steps = link.uses.steps if isinstance(link.uses, _Required) else link.uses().steps
    others = np.flatnonzero(~instances.linked).tolist()
    return {"name": str(link), "steps": [list(step) for step in steps], "others": others}


def with_stored_corpus(instances: Instances, stored: dict[str, Any] | None) -> Instances:
    """Point the instances back to a corpus, which is looked for only when lines are wanted."""
    if stored is None:
        return replace(instances, linked=np.zeros(len(instances), bool))
    link = Backlink(stored["name"], _Required(from_json(stored["steps"])))
    linked = ~np.isin(np.arange(len(instances)), stored["others"])
    return replace(instances, corpus=link, linked=linked)


class _Required(SavedUses):
    def __call__(self) -> Uses:
        if (uses := super().__call__()) is None:
            # The user may yet put the folder back.
            why, self.lost = self.lost, ""
            raise ValueError(why)
        return uses
