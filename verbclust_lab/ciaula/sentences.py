"""The way back from a tree's instances to the uses, and so the sentences, that they came from."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.io.leads import Lead
from verbclust_lab.uses.origin import find_uses, origin_of
from verbclust_lab.uses.table import uses_of


def corpus_uses(instances: Instances, positions: np.ndarray) -> Any:
    """Select the uses behind those of these instances that have one, or return None.

    Raises a ValueError, which says where it looked, if a stored tree's corpus is gone.
    """
    linked = positions[instances.linked[positions]].tolist()
    if not linked:
        return None
    ids = [instances.ids[at] for at in linked]
    verbs = np.array(instances.verbs, object)[instances.verb_of[linked]]
    table = pd.DataFrame({"instance": ids, "verb": verbs})
    table.attrs["uses"] = instances.lead
    found = uses_of(table)
    return None if found is None else found.select(use=ids)


def stored_lead(instances: Instances) -> dict[str, Any] | None:
    """Say where the corpus is, in values that JSON can hold."""
    lead = instances.lead
    if lead is None:
        return None
    origin = getattr(lead, "origin", None)
    if origin is None:
        with suppress(ValueError):
            origin = origin_of(lead.uses())
    others = np.flatnonzero(~instances.linked).tolist()
    return origin and {"name": str(lead), "origin": origin, "others": others}


def with_stored_lead(instances: Instances, stored: dict[str, Any] | None) -> Instances:
    """Lead the instances back to a corpus, which is looked for only when lines are wanted."""
    if stored is None:
        return replace(instances, linked=np.zeros(len(instances), bool))
    lead: Any = Lead(stored["name"])
    lead.origin = dict(stored["origin"])
    lead.uses = cache(lambda: find_uses(lead.origin))
    linked = ~np.isin(np.arange(len(instances)), stored["others"])
    return replace(instances, lead=lead, linked=linked)
