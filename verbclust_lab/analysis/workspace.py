"""The parts of an analysis, kept in step: its table, undo stack, sampler and clusters."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec

from verbclust_lab.analysis.edits import naming, senses
from verbclust_lab.analysis.edits.edits import Edits, Step, demands
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.edits.merging import Conflict
from verbclust_lab.analysis.evidence import kinds_read, refuse_unreadable
from verbclust_lab.analysis.results.clustering import Clustering, Lens
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.results.features import Profiles
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.analysis.results.previous import Previous, kept
from verbclust_lab.analysis.results.readings import Readings
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.runner import Job, Runner, Steps
from verbclust_lab.analysis.storage import saving
from verbclust_lab.analysis.storage.replacing import KnownFiles
from verbclust_lab.analysis.storage.stored_work import Choices
from verbclust_lab.analysis.tables import Tables, with_rows
from verbclust_lab.clustering.run import refuse_oversize
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.verbdata import VerbData

P = ParamSpec("P")


class Workspace:
    """There are three kinds of change: ``enter`` an edit, ``turn`` to other data or settings, and
    ``look`` at the draws otherwise. Each is checked before anything is altered.

    A ``live`` workspace samples as soon as anything changes, and any other when asked for a result.
    """

    def __init__(self, source: VerbData, settings: Settings, lens: Lens, edits: Edits) -> None:
        refuse_unreadable(source, settings)
        refuse_oversize(source, 1)
        self.source, self.live = source, False
        self.tree: Any = None
        self.readings = Readings(lens, Numbering())
        self.history = History.of(self.readings.numbered(edits))
        self.readings.lay(self.edits.classes)
        self.previous: Previous | None = None
        self.tables, self.files = Tables(), KnownFiles()
        self.runner = Runner(Job(source, settings, edits.constraints()), self._publish, self.notify)
        self._outdated: Draws | None = None
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], None]] = []

    @property
    def edits(self) -> Edits:
        return self.history.edits

    def now(self) -> Snapshot:
        """Return the state of this moment, without waiting for the sampler."""
        with self._lock:
            runner, readings = self.runner, self.readings
            job, status, current = runner.job, runner.status(), readings.current
            fresh = current is not None and current.draws.posterior.constraints == job.constraints
            return Snapshot(
                source=self.source,
                data=job.data,
                settings=job.settings,
                constraints=job.constraints,
                lens=readings.lens,
                history=self.history,
                numbering=readings.numbering,
                elsewhere=tuple(self.tables.elsewhere.values()),
                tree=self.tree,
                current=current,
                settled=current if fresh and status["state"] in ("done", "paused") else None,
                before=readings.before,
                previous=self.previous,
                uncompared=readings.relinked and readings.before is None,
                job=job,
                status=status,
                error=runner.error,
                trace=runner.trace,
                outdated=current is not None and current.draws is self._outdated,
                path=self.files.holding(self.source),
            )

    def finished(self) -> Snapshot:
        """Return the state once the draws are complete, or a pause has taken hold."""
        self.runner.wait()
        while (now := self.now()).settled is None:
            self.runner.wait()
        return now

    def shown(self) -> Clustering:
        """Return the clusters on the page, or with no page the finished ones."""
        current = self.readings.current
        return current if self._listeners and current else self.finished().clustering

    @contextmanager
    def changing(self) -> Iterator[Choices]:
        """Hold the present choices still, and afterwards tell the sampler and the listeners."""
        with self._lock:
            yield Choices.of(self.now())
        if self.live:
            self.runner.wake()
        self.notify()

    def enter(
        self, change: Callable[Concatenate[Edits, P], Step], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Make one step of the undo stack."""
        with self.changing():
            self.step(*change(self.edits, *args, **kwargs))

    def step(self, edits: Edits, label: str) -> None:
        self.follow(self.history.entering(self.readings.numbered(edits), label))

    def follow(self, history: History) -> None:
        """Make this the undo stack, and bring the sampler and the cards in line with it."""
        old, edits, job = self.edits, history.edits, self.runner.job
        if edits.senses != old.senses:
            if self.source.by == "sense":
                return self.turn(with_rows("sense", Choices.of(self.now()), history))
            if senses.known(self.source, old.senses):
                senses.corrected(self.source, edits.senses)
        self.history, relinked = history, False
        if (edits.links, edits.locked) != (old.links, old.locked):
            links = edits.constraints(job.data.verbs)
            if relinked := demands(links) != demands(job.constraints):
                self.readings.mark_change(paused=self.runner.paused)
                self.runner.submit(replace(job, constraints=links, rounds=1, phase=object()))
        self.readings.lay(edits.classes, by_links=relinked)

    def turn(self, choices: Choices) -> None:
        """Sample afresh under these choices."""
        refuse_unreadable(choices.data, choices.settings)
        refuse_oversize(choices.data, choices.settings.chains * choices.settings.draws)
        job, last = self.runner.job, self.readings.comparable
        if last and (choices.data is not job.data or choices.settings != job.settings):
            self.previous = kept(last, job.settings)
        self._turn(choices)

    def _turn(self, choices: Choices) -> None:
        source, data, settings, lens, history, numbering = choices
        job = Job(data, settings, history.edits.constraints(data.verbs))
        self.tables.turn(Choices.of(self.now()), source)
        self.source, self.history = source, history
        self.readings = Readings(lens, numbering, history.edits.classes)
        self.runner.submit(job)

    def look(self, **changes: Any) -> None:
        """Read the same draws through a lens with these changes."""
        with self.changing() as here:
            self.readings.look(Lens.checked(*here.lens._replace(**changes)))

    def renumber(self, numbers: Mapping[str, int]) -> None:
        """Give the card of each of these verbs this number."""
        moved = self.finished().clustering.classes_renumbered(numbers)
        with self.changing():
            classes = (c._replace(number=moved.get(c.number, c.number)) for c in self.edits.classes)
            self.step(*naming.replaced(self.edits, classes))
            self.readings.set_numbers(numbers)

    def restore(self, earlier: Choices) -> list[Conflict]:
        """Go back to an earlier table, settings and work. List what no longer fits."""
        with self.changing() as here:
            choices, conflicts = self.tables.restoring(earlier, here)
            self.turn(choices)
        return conflicts

    def to_bytes(self) -> bytes:
        """Return the saved form. A run that is under way is stored as under way."""
        while True:
            with self.runner.held() as (job, sampler), self._lock:
                if job is not self.runner.job:
                    continue
                now, run = self.now(), None
                if sampler is not None:
                    steps, shown = now.clustering.draws.steps, now.clustering.consensus
                    run = saving.Run(*sampler.snapshot(), steps, self.runner.paused, shown)
            return saving.to_bytes(now, run)

    def resume(self, saved: saving.Saved) -> None:
        """Take up what ``to_bytes`` stored."""
        self._turn(saved.choices)
        self.previous, self.tables = saved.previous, Tables(saved.shelved, self.edits)
        if saved.run is not None and saved.stored is not None:
            job = self.runner.job
            job = replace(job, rounds=saved.stored.wanted // job.settings.draws)
            self.runner.restore(job, saved.stored, saved.run.steps, saved.run.paused)
            self.readings.resume(saved.choices.numbering, saved.run.shown)
            if "basis" not in saved.run.values:
                self._outdated = self.now().clustering.draws

    def watch(self, listener: Callable[[], None], *, first: bool) -> None:
        with self.changing():
            self._listeners.insert(0 if first else len(self._listeners), listener)
            self.live = True

    def unwatch(self, listener: Callable[[], None]) -> None:
        self._listeners.remove(listener)
        if not self._listeners:
            self.live = False
            self.runner.release()

    def notify(self) -> None:
        for listener in list(self._listeners):
            listener()

    def _publish(self, job: Job, posterior: Posterior, finished: bool, steps: Steps) -> None:
        shown = self.readings.current
        known = shown is not None and shown.draws.data is job.data
        profiles = shown.draws.profiles if shown and known else Profiles(job.data)
        weighs_vectors = "vector" in kinds_read(job.data, job.settings)
        draws = Draws(job.data, profiles, posterior, finished, steps, weighs_vectors)
        # The first reading is the slow one, so it is taken before the lock is.
        posterior.consensus()
        if self.readings.lens.view == "partition":
            draws.partition(self.readings.lens.n)
        whole = not posterior.provisional and posterior.labels.shape[1] >= job.settings.draws
        with self._lock:
            if job is self.runner.job:
                self.readings.take(draws, studied=self.live and self.runner.paused, whole=whole)
