"""From a figure in the CIAULA browser to the lines that it counts."""

from typing import Any

import numpy as np

from verbclust_lab.ciaula.classes import describe
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.sentences import corpus_uses
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.wording import plural

MAX_LISTED = 1000


class Figures(Part):
    """Opens the concordance, or lists the instances themselves where they have no corpus."""

    def on_open(self, figure: dict[str, Any]) -> Any:
        """``figure`` has a class's ``id``, and perhaps a ``verb``, a ``pair`` or a ``domain``."""
        view = self.page.state
        tree = (view.whole(figure["domain"]) if "domain" in figure else view.tree).hierarchy
        instances, number = tree.instances, figure.get("id", 0)
        positions, title = tree.positions(number), [figure.get("domain") or f"Class {number}"]
        if "verb" in figure:
            verb = instances.verbs.index(figure["verb"])
            positions = positions[instances.verb_of[positions] == verb]
            title.append(figure["verb"])
        if "pair" in figure:
            pair = instances.pairs.index(tuple(figure["pair"]))
            positions = positions[
                np.isin(positions, instances.rows[instances.rows[:, 1] == pair, 0])
            ]
            title.append(describe([instances.pairs[pair]]))
        heading, why = " · ".join(title), "These instances did not come with a corpus."
        try:
            uses = corpus_uses(instances, positions)
        except ValueError as error:
            uses, why = None, str(error)
        if uses is None:
            listed = [_row(instances, at) for at in positions[:MAX_LISTED].tolist()]
            return {"title": heading, "why": why, "total": len(positions), "rows": listed}
        if others := len(positions) - len(uses):
            heading += f" (and {plural(others, 'added instance')} with no line)"
        return self.lines(uses, heading)


def _row(instances: Instances, at: int) -> list[str]:
    words = ", ".join(instances.heads[head] for _, head in instances.arguments(at) if head)
    return [str(instances.ids[at]), instances.written(at), words]
