"""One sitting with a table of verbs, with no widgets: its results, and the files made of them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace as replaced
from pathlib import Path

import pandas as pd

from verbclust_lab.analysis.edits.editing import Editing
from verbclust_lab.analysis.exports import script
from verbclust_lab.analysis.exports import spreadsheets as exports
from verbclust_lab.analysis.results.change import Change
from verbclust_lab.analysis.results.clustering import Card
from verbclust_lab.analysis.results.inspection import Inspection
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.analysis.runner import Job
from verbclust_lab.analysis.storage import archive, saving
from verbclust_lab.constraints import Pair
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.io.files.writer import write_output
from verbclust_lab.questions.lexicon import lexicon_bytes
from verbclust_lab.wording import plural


class Analysis(Editing):
    """Verbs, settings and links, and the clusters that follow from them.

    Sampling happens when a result is asked for, so a script is repeatable for a seed. After
    ``start``, or in a workbench, it happens in the background as soon as anything changes. Either
    way a result waits for the draws to be complete, unless the analysis is paused.

    Parameters
    ----------
    data
        A VerbData, or a DataFrame of verbs by features.
    constraints
        The links to begin with.
    tree
        A CIAULA tree to save with the analysis.
    prob_link, prob_single
        The thresholds of the consensus.
    **settings
        ``recipe``, ``granularity``, ``seed`` and the other settings of ``cluster``.
    """

    def posterior(self) -> Posterior:
        """Return the draws under the present links. Its own methods number clusters by size."""
        return self._finished().clustering.draws.posterior

    def clusters(self) -> pd.Series:
        """Return the cluster of each covered verb, numbered as on the page and in exports."""
        return self._finished().clustering.to_series()

    def cards(self) -> list[Card]:
        """Return each cluster's verbs, name and distinctive features."""
        return self._finished().clustering.cards()

    def named(self) -> pd.DataFrame:
        """Return every name: its note, its verbs, and the cluster that shows it, if one does."""
        return (self._finished() if self._edits.names else self._now()).names_frame()

    def to_frame(self) -> pd.DataFrame:
        """Return a row for every verb: its cluster, status, name, note and gold class.

        ``partition`` is its cluster in the best single partition, and ``sure`` its mean link
        probability with the other verbs there. ``bridges`` appears when a cluster breaks
        cannot-links, and ``provisional`` when sampling is paused in burn-in.
        """
        return self._finished().to_frame()

    def scores(self) -> pd.Series:
        """Return each measure's mean over the draws. With no gold classes there is only |K|."""
        return self._finished().clustering.draws.scores()

    def inspect(self, verb: str) -> Inspection:
        """Return the evidence on one verb."""
        return Inspection.of(self._verb(verb), self._finished().clustering)

    def suggestion(self) -> Pair | None:
        """Return the pair most worth asking about that is neither decided nor skipped, if any."""
        now = self._finished()
        return now.suggestion(now.clustering.draws)

    def last_change(self) -> Change | None:
        """Return what the last change of links moved, or None if no clusters had settled before."""
        return self._finished().change()

    def doubtful_links(self) -> pd.DataFrame:
        """Return the links in force, those that the evidence supports least first.

        ``support`` runs from 0 to 1. A link under 0.1 deserves a second look.
        """
        return self._now().doubtful()

    def set_numbers(self, numbers: Mapping[str, int]) -> None:
        """Give the cluster of each of these verbs this number, as ``to_python`` does."""
        numbers = dict(zip(self._verbs(numbers), numbers.values(), strict=True))
        self._finished()
        with self._editing():
            self._readings.set_numbers(numbers)

    def save(self, path: str | Path, *, replace: bool | None = None) -> Path:
        """Write the data, settings, edits, draws and tree to one file, atomically.

        A file that this analysis opened or saved is not replaced if it has changed since, or if
        the analysis has gone on to other data. Any other analysis is first copied, unless this
        one holds all its work, as when a script is run again. ``replace=True`` replaces any
        analysis, and ``replace=False`` only this one's own file.
        """
        target = self._files.save(path, self._saved_bytes(), self.source, replace)
        with self._editing():  # The page shows the file's name.
            return target

    @staticmethod
    def open(path: archive.Saved) -> Analysis:
        """Read what ``save`` wrote. It has the same clusters, and can go on sampling."""
        file = archive.read_file(path)
        saved = saving.from_file(file)
        place = Path(path).expanduser() if isinstance(path, str | os.PathLike) else None
        saved.choices.rejoin(place and place.parent)
        analysis = Analysis(saved.choices.source, tree=saved.tree)
        analysis._resume(saved)
        if place is not None:
            analysis._files.note(place, file.content, analysis.source)
        if lost := analysis._now().lost_uses:
            warnings.warn(lost, stacklevel=2)
        return analysis

    def export(
        self, path: str | Path, *, what: str = "clusters", replace: bool | None = None
    ) -> Path:
        """Write the "clusters", "links" or "names" as .csv, or all three as .xlsx."""
        needs_draws = what != "links" or Path(path).suffix.lower() != ".csv"
        now = self._finished() if needs_draws else self._now()
        return exports.export(now, path, what=what, replace=replace)

    def export_lexicon(self, path: str | Path, *, replace: bool | None = None) -> Path:
        """Write the named classes with their frames and lines, as .xlsx or as VerbNet's .xml."""
        now, kind = self._now(), Path(path).suffix.lower().lstrip(".")
        content = lexicon_bytes(now.source, now.names_frame(), kind)
        return write_output(path, content, "a lexicon", replace=replace)

    def report(self, path: str | Path, *, lines: int = 3, replace: bool | None = None) -> Path:
        """Write one HTML page that opens offline, with so many typical lines of each cluster."""
        # The package's one upward import. The report is made of charts, which read a snapshot;
        # importing it here keeps Altair unloaded until a report is asked for.
        from verbclust_lab.charts.report import write_report

        return write_report(self._finished(), path, lines, replace)

    def to_python(self) -> str:
        """Return code that repeats this analysis."""
        return script.to_python(self._finished())

    def __repr__(self) -> str:
        current = self._now().current
        unsettled = current is not None and current.draws.posterior.provisional
        return (
            f"Analysis of {self.data.name}: {len(self.data):,} verbs, "
            f"recipe {self.settings.recipe!r}, {plural(len(self.constraints), 'link')}"
            f"{', provisional: still in burn-in' if unsettled else ''}"
        )

    def _saved_bytes(self) -> bytes:
        """Return what ``save`` would write. A run that is under way is stored as under way."""
        if not self._live:
            # What was entered can be saved even if the sampler has failed.
            with suppress(Exception):
                self.wait()
        while True:
            with self._runner.held() as (job, sampler), self._lock:
                if job is not self._runner.job:
                    continue
                now, run = self._now(), None
                shelved = [replaced(work) for work in self._shelf.others]
                if sampler is not None:
                    numbering = self._readings.numbering.to_json(now.clustering.consensus)
                    steps, paused = now.clustering.draws.steps, self._runner.paused
                    run = saving.Run(*sampler.snapshot(), steps, paused, numbering)
            return saving.to_bytes(now, shelved, run)

    def _resume(self, saved: saving.Saved) -> None:
        source, data, settings, lens, history = saved.choices
        self._shelf.turn_to(source, history, carry=False)
        self._shelf.others = saved.shelved
        self._readings.look(lens)
        self._readings.lend(history.edits.names)
        job = Job(data, settings, history.edits.constraints(data.verbs))
        if saved.run is None or saved.stored is None:
            return self._runner.submit(job)
        job = replaced(job, rounds=saved.stored.wanted // settings.draws)
        self._runner.restore(job, saved.stored, saved.run.steps, saved.run.paused)
        self._readings.renumber(Numbering.from_json(saved.run.numbering))
        if "basis" not in saved.run.values:
            self._outdated = self._now().clustering.draws
