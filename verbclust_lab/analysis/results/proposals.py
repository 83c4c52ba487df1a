"""An analysis's named classes, applied to a table.

``of`` is another table of the analysis, whose classes stand in for the present table's.
"""

from collections.abc import Callable

import pandas as pd

from verbclust_lab.analysis.edits.classes import VerbClass, without
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.questions.classify import Classifier
from verbclust_lab.verbdata import VerbData


def named_classes(now: Snapshot, of: VerbData | str | None) -> list[VerbClass]:
    """List the named classes, with the answers that the present table has for them."""
    edits = now.edits if of is None else now.work_on(of).history.edits
    classes = []
    for each in (each for each in edits.classes if each.name):
        here = now.edits.named(each.name) or each
        members = without(dict.fromkeys(each.members + here.members), here.rejected)
        classes.append(VerbClass(members, each.name, each.note, rejected=here.rejected))
    if not classes:
        raise ValueError("There is no class to apply. Name one first, with annotate.")
    return classes


def proposed(
    now: Snapshot,
    data: VerbData,
    of: VerbData | str | None,
    threshold: float,
    classifier: Callable[..., Classifier] = Classifier,
) -> pd.DataFrame:
    """Classify each row of ``data``. Making the ``classifier`` is slow, so a page caches it."""
    classes = named_classes(now, of)
    source = now.source if of is None else now.work_on(of).source
    if source is None:
        raise ValueError("Only that table's work was saved. Load the table itself again first.")
    # Classes that were named on verbs are applied from those, though the rows are now senses.
    members = {verb for each in classes for verb in each.members}
    source = max(source, source.given, key=lambda table: len(members.intersection(table.verbs)))
    return classifier(data, source, now.settings.evidence).table(
        {each.name: each.members for each in classes},
        {each.name: each.rejected for each in classes},
        threshold,
    )
