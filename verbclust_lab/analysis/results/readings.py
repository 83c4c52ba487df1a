"""Successive readings of the draws, with cluster numbers carried from each to the next."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace

from verbclust_lab.analysis.edits.classes import VerbClass
from verbclust_lab.analysis.edits.edits import Edits
from verbclust_lab.analysis.results.clustering import Clustering, Lens, Members
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.dpmm.summaries.layout import Atlas


class Readings:
    """The ``current`` clusters, and the settled ones from ``before`` the last change of links.

    ``comparable`` are the latest that rest on a whole set of draws.

    How many provisional readings a run gives depends on the machine's speed. So they are numbered
    on a side copy of ``numbering``, which counts only once the user has paused on it.
    """

    def __init__(
        self, lens: Lens, numbering: Numbering, classes: tuple[VerbClass, ...] = ()
    ) -> None:
        self.lens, self._classes = lens, classes
        self.numbering = self._side = numbering.fork()
        self.current: Clustering | None = None
        self.before: Clustering | None = None
        self.comparable: Clustering | None = None
        self.relinked = False
        self._atlas = Atlas()

    def look(self, lens: Lens) -> None:
        if lens != self.lens:
            self.lens = lens
            self._reread()

    def lay(self, classes: tuple[VerbClass, ...], *, by_links: bool = False) -> None:
        """Lay classes over the clusters. What they move is no change of links, unless it is."""
        if classes != self._classes:
            self._classes = classes
            self._reread()
            if self.before is not None and not by_links:
                self.before = self.before.reread(self.before.lens, classes=classes)

    def take(self, draws: Draws, *, studied: bool, whole: bool) -> None:
        """Read new draws.

        ``studied`` says that the user has paused to look at them, and ``whole`` that there are at
        least as many as the settings name.
        """
        # A map of too few draws continues the last, and leaves no mark on the next.
        draws.posterior.atlas = self._atlas if whole else copy(self._atlas)
        self._side = (self.numbering if draws.finished else self._side).fork()
        self.current = Clustering.read(draws, self.lens, self._side, self._classes)
        if draws.finished:
            self._side.anchor(self.current.consensus)
        if draws.finished or studied:
            self.numbering = self._side
        if whole:
            self.comparable = self.current

    def mark_change(self, *, paused: bool) -> None:
        """Keep the clusters to compare with. Changes made during one run count as one."""
        if paused and self.current and not self.current.draws.posterior.provisional:
            self.comparable = self.current
        self.before, self.relinked = self.comparable, True

    def resume(self, numbering: Numbering, shown: Members) -> None:
        """Show saved draws under the numbers that they had, which count only if they did then."""
        self._side = numbering.fork(shown)
        self._reread()
        self.numbering = self._side if self.current and self.current.draws.finished else numbering

    def numbered(self, edits: Edits) -> Edits:
        """Give a number to each class that has none yet."""
        shown = self.current.members if self.current else {}
        return replace(edits, classes=self._side.of_classes(edits.classes, shown))

    def set_numbers(self, numbers: Mapping[str, int]) -> None:
        assert self.current is not None
        homes = {verb: verbs for verbs in self.current.consensus.values() for verb in verbs}
        chosen = {int(number): homes[verb] for verb, number in numbers.items() if verb in homes}
        others = {n: v for n, v in self.current.consensus.items() if v not in chosen.values()}
        self.numbering = self._side = Numbering.showing(others | chosen)
        self._reread()

    def _reread(self) -> None:
        if (old := self.current) is not None:
            self.current = Clustering.read(old.draws, self.lens, self._side, self._classes)
            if self.comparable is old:
                self.comparable = self.current
