"""An analysis's named classes, applied to a table."""

from typing import Any

import pandas as pd

from verbclust_lab.analysis.edits.classes import VerbClass, without
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.questions.classify import THRESHOLD, Classifier
from verbclust_lab.verbdata import VerbData


class Proposer:
    """``of`` is another table of the analysis, whose classes stand in for the present table's.

    Placing two tables together is the slow step, so the latest placing is kept.
    """

    def __init__(self) -> None:
        self._latest: tuple[Any, Classifier] | None = None

    @staticmethod
    def classes(now: Snapshot, of: VerbData | str | None) -> list[VerbClass]:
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

    def table(
        self, now: Snapshot, data: VerbData, of: VerbData | str | None, threshold: float = THRESHOLD
    ) -> pd.DataFrame:
        classes = self.classes(now, of)
        source = now.source if of is None else now.work_on(of).source
        if source is None:
            raise ValueError("Only that table's work was saved. Load the table itself again first.")
        # Classes that were named on verbs are applied from those, though the rows are now senses.
        members = {verb for each in classes for verb in each.members}
        source = max(source, source.given, key=lambda table: len(members.intersection(table.verbs)))
        key = data, source, now.settings.evidence
        if self._latest is None or self._latest[0] != key:
            self._latest = key, Classifier(*key)
        return self._latest[1].table(
            {each.name: each.members for each in classes},
            {each.name: each.rejected for each in classes},
            threshold,
        )
