"""Successive readings of the draws, with cluster numbers carried from each to the next."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real

from verbclust_lab.analysis.clustering import Clustering, Draws
from verbclust_lab.analysis.numbering import Annotation, Numbering


class Readings:
    """The ``current`` clusters, and those from ``before`` the last change of links.

    How many provisional readings a run gives depends on the machine's speed. So they are numbered
    on a side copy, which counts only once the user has paused on it or named something in it.
    """

    def __init__(
        self,
        prob_link: float,
        prob_single: float,
        numbering: Numbering | None = None,
        draws: Draws | None = None,
    ) -> None:
        self.numbering = self._settled = Numbering() if numbering is None else numbering
        self.current: Clustering | None = None
        self.before: Clustering | None = None
        self._marked = False
        self.set_thresholds(prob_link, prob_single)
        if draws is not None:
            self._read(draws)

    def set_thresholds(self, prob_link: float, prob_single: float) -> None:
        for name, value in (("prob_link", prob_link), ("prob_single", prob_single)):
            if not isinstance(value, Real) or not 0 <= value <= 1:
                raise ValueError(f"{name} must be a number from 0 to 1; got {value!r}.")
        self.prob_link, self.prob_single = float(prob_link), float(prob_single)
        self._reread()

    def take(self, draws: Draws, *, studied: bool) -> None:
        """Read new draws. ``studied`` says that the user has paused to look at them."""
        self.numbering = (self._settled if draws.finished else self.numbering).fork()
        clustering = self._read(draws)
        if draws.finished:
            self.numbering.anchor(clustering.members)
        if draws.finished or studied:
            self._settled, self._marked = self.numbering, False

    def mark_change(self) -> None:
        """Keep the clusters to compare with. Changes made during one run count as one."""
        if not self._marked:
            self.before, self._marked = self.current, self.current is not None

    def baseline(self) -> Clustering | None:
        """Return ``before`` at the present thresholds, so that a slider moves no verb."""
        before, thresholds = self.before, (self.prob_link, self.prob_single)
        if before is None or (before.prob_link, before.prob_single) == thresholds:
            return before
        numbering = self.numbering.fork()
        numbering.anchor(before.members)
        return Clustering.read(before.draws, *thresholds, numbering)

    def clear(self, *, other_verbs: bool) -> None:
        self.current, self.before, self._marked = None, None, False
        self.numbering = self._settled = self._settled.fork(annotated_only=other_verbs)

    def annotate(self, cluster: int | str, name: str | None, note: str | None) -> None:
        if self.current is None:
            raise ValueError("There are no clusters to name yet.")
        members = self.current.members
        number = cluster
        if isinstance(cluster, str):
            self.current.draws.data.row(cluster)
            if (number := self.current.numbers().get(cluster, 0)) == 0:
                raise ValueError(f"{cluster!r} is in no cluster at these thresholds.")
        if isinstance(number, str) or number not in members:
            raise ValueError(f"There is no cluster {cluster!r} at these thresholds.")
        old = self.numbering.annotations.get(number, Annotation())
        new = (
            kept if text is None else str(text).strip()
            for kept, text in zip(old, (name, note), strict=True)
        )
        self.numbering.annotate(int(number), members[number], Annotation(*new))
        self._settled = self.numbering
        self._reread()

    def adopt(self, verbs: Sequence[str], annotation: Annotation, number: int) -> None:
        self.numbering.adopt(verbs, annotation, number)
        self._settled = self.numbering
        self._reread()

    def _reread(self) -> None:
        if self.current is not None:
            self._read(self.current.draws)

    def _read(self, draws: Draws) -> Clustering:
        self.current = Clustering.read(draws, self.prob_link, self.prob_single, self.numbering)
        return self.current
