"""Successive readings of the draws, with cluster numbers carried from each to the next."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral, Real

from verbclust_lab.analysis.edits.edits import Name
from verbclust_lab.analysis.edits.names import borrowed
from verbclust_lab.analysis.results.clustering import VIEWS, Clustering, Lens
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.results.numbering import Numbering


def checked_lens(prob_link: float, prob_single: float, view: str = "consensus") -> Lens:
    for name, value in (("prob_link", prob_link), ("prob_single", prob_single)):
        if not isinstance(value, Real) or not 0 <= value <= 1:
            raise ValueError(f"{name} must be a number from 0 to 1; got {value!r}.")
    if view not in VIEWS:
        raise ValueError(f"The view must be 'consensus' or 'partition'; got {view!r}.")
    return Lens(float(prob_link), float(prob_single), view)


class Readings:
    """The ``current`` clusters, and the settled ones from ``before`` the last change of links.

    How many provisional readings a run gives depends on the machine's speed. So they are numbered
    on a side copy, which counts only once the user has paused on it or named something in it.
    """

    def __init__(self, lens: Lens) -> None:
        self.lens = lens
        self.numbering = self._settled = Numbering()
        self.current: Clustering | None = None
        self.before: Clustering | None = None
        self.relinked = False
        self._names: tuple[Name, ...] = ()
        self._comparable: Clustering | None = None

    def look(self, lens: Lens) -> None:
        if lens != self.lens:
            self.lens = lens
            self._reread()

    def lend(self, names: tuple[Name, ...]) -> None:
        if names != self._names:
            self._names = names
            self._settled = self.numbering
            if self.current is not None:
                self._show(replace(self.current, borrowed=borrowed(names, self.current.members)))

    def take(self, draws: Draws, *, studied: bool, whole: bool) -> None:
        """Read new draws.

        ``studied`` says that the user has paused to look at them, and ``whole`` that there are at
        least as many as the settings name.
        """
        self.numbering = (self._settled if draws.finished else self.numbering).fork()
        self.current = Clustering.read(draws, self.lens, self.numbering, self._names)
        if draws.finished:
            self.numbering.anchor(self.current.consensus)
        if draws.finished or studied:
            self._settled = self.numbering
        if whole:
            self._comparable = self.current

    def mark_change(self, *, paused: bool) -> None:
        """Keep the clusters to compare with. Changes made during one run count as one."""
        if paused and self.current and not self.current.draws.posterior.provisional:
            self._comparable = self.current
        self.before, self.relinked = self._comparable, True

    def clear(self, *, other_verbs: bool) -> None:
        self.current = self.before = self._comparable = None
        self.relinked = False
        self.numbering = self._settled = Numbering() if other_verbs else self._settled.fork()

    def renumber(self, numbering: Numbering) -> None:
        self.numbering = self._settled = numbering
        self._reread()

    def set_numbers(self, numbers: Mapping[str, int]) -> None:
        assert self.current is not None
        homes = {verb: verbs for verbs in self.current.consensus.values() for verb in verbs}
        if any(not isinstance(number, Integral) or number < 1 for number in numbers.values()):
            raise ValueError("Clusters are numbered with whole numbers from 1.")
        if len(set(numbers.values())) < len(numbers):
            raise ValueError("Two clusters cannot have one number.")
        chosen = {int(number): homes[verb] for verb, number in numbers.items() if verb in homes}
        others = {n: v for n, v in self.current.consensus.items() if v not in chosen.values()}
        self.renumber(Numbering.showing(others | chosen))

    def _reread(self) -> None:
        if self.current is not None:
            self._show(Clustering.read(self.current.draws, self.lens, self.numbering, self._names))

    def _show(self, clustering: Clustering) -> None:
        if self._comparable is self.current:
            self._comparable = clustering
        self.current = clustering
