"""The way back from a tree's instances to the uses, and so the sentences, that they came from."""

import numpy as np
import pandas as pd

from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.corpus.reopening import SavedUses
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


class RequiredUses(SavedUses):
    """A stored tree's corpus, which is looked for only when lines are wanted."""

    def __call__(self) -> Uses:
        if (uses := super().__call__()) is None:
            # The user may yet put the folder back.
            why, self.lost = self.lost, ""
            raise ValueError(why)
        return uses
