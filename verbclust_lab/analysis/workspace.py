"""The parts of an analysis, kept in step: its table, undo stack, sampler and clusters."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from verbclust_lab.analysis.edits import senses
from verbclust_lab.analysis.edits.edits import Edits, demands
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.edits.merging import Conflict, restored
from verbclust_lab.analysis.evidence import kinds_read, refuse_unreadable
from verbclust_lab.analysis.results.clustering import Clustering, Lens
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.results.features import Profiles
from verbclust_lab.analysis.results.latest import Readings
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.analysis.results.previous import Previous, kept
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.runner import Job, Runner, Steps
from verbclust_lab.analysis.storage import saving
from verbclust_lab.analysis.storage.replacing import KnownFiles
from verbclust_lab.analysis.storage.stored_work import Choices
from verbclust_lab.analysis.storage.tables import study_key
from verbclust_lab.analysis.storage.work_by_table import Work
from verbclust_lab.clustering.run import refuse_oversize
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.verbdata import VerbData


class Workspace:
    """Every change is checked before anything is altered, and made inside ``changing``.

    ``shelf`` has the work on the other tables, by key. A ``live`` workspace samples as soon as
    anything changes, and any other when a result is asked for.
    """

    def __init__(self, source: VerbData, settings: Settings, lens: Lens, edits: Edits) -> None:
        refuse_unreadable(source, settings)
        refuse_oversize(source, 1)
        self.source, self.live = source, False
        self.tree: Any = None
        self.readings = Readings(lens)
        self.history = History.of(self._numbered(edits))
        self.readings.lay(self.edits.classes)
        self.previous: Previous | None = None
        self.shelf: dict[str, Work] = {}
        self.files = KnownFiles()
        self.runner = Runner(Job(source, settings, edits.constraints()), self._publish, self.notify)
        self._opened = Edits()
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
                elsewhere=tuple(self.shelf.values()),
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
    def changing(self) -> Iterator[None]:
        with self._lock:
            yield
        if self.live:
            self.runner.wake()
        self.notify()

    def enter(self, change: Callable[[Edits], tuple[Edits, str]]) -> None:
        """Make one step of the undo stack. ``change`` gives the new edits and the step's label."""
        with self.changing():
            self.step(*change(self.edits))

    def step(self, edits: Edits, label: str) -> None:
        self.follow(self.history.entering(self._numbered(edits), label))

    def follow(self, history: History) -> None:
        """Make this the undo stack, and bring the sampler and the cards in line with it."""
        old, edits, job = self.edits, history.edits, self.runner.job
        if edits.senses != old.senses:
            if self.source.by == "sense":
                return self.turn(self.with_rows("sense", history))
            if senses.known(self.source, old.senses):
                senses.corrected(self.source, edits.senses)
        self.history, relinked = history, False
        if (edits.links, edits.locked) != (old.links, old.locked):
            links = edits.constraints(job.data.verbs)
            if relinked := demands(links) != demands(job.constraints):
                self.readings.mark_change(paused=self.runner.paused)
                self.runner.submit(replace(job, constraints=links, rounds=1, phase=object()))
        self.readings.lay(edits.classes, by_links=relinked)

    def choices(self) -> Choices:
        return Choices.of(self.now())

    def with_rows(self, by: str, history: History) -> Choices:
        """Return the present choices, on a table made under the corrections of this history."""
        old, new, selected = self.edits.senses, history.edits.senses, self.runner.job.data
        data = source = senses.table_by(self.source, by, new)
        if selected is not self.source:
            data = senses.subset_of(source, selected, old, new)
        return self.choices()._replace(source=source, data=data, history=history)

    def work_on(self, table: VerbData) -> Work | None:
        """Return the work on a table, if it has been in hand."""
        if (key := study_key(table)) != study_key(self.source):
            return self.shelf.get(key)
        # A table that holds no work is not kept alive.
        source = self.source if any(step.edits for step in self.history.steps) else None
        return Work(
            key, self.source.name, self.history, self.readings.numbering, self._opened, source
        )

    def choices_on(self, table: VerbData, *, carry: bool) -> Choices:
        """Return a table with its own work, or with a copy of the present work in place of that."""
        here, own = self.choices()._replace(source=table, data=table), self.work_on(table)
        if own is None:
            return (
                here if carry else here._replace(history=History.of(Edits()), numbering=Numbering())
            )
        if carry and self.edits:
            label = f"copy the work on {self.source.name}"
            return here._replace(history=own.history.entering(self.edits, label))
        return here._replace(history=own.history, numbering=own.numbering)

    def turn(self, choices: Choices) -> None:
        """Sample afresh under these choices. The work on any other table goes on the shelf."""
        refuse_unreadable(choices.data, choices.settings)
        refuse_oversize(choices.data, choices.settings.chains * choices.settings.draws)
        job, last = self.runner.job, self.readings.comparable
        if last and (choices.data is not job.data or choices.settings != job.settings):
            self.previous = kept(last, job.settings)
        self._turn(choices)

    def _turn(self, choices: Choices) -> None:
        source, data, settings, lens, history, numbering = choices
        job = Job(data, settings, history.edits.constraints(data.verbs))
        if source is not self.source and (left := self.work_on(self.source)):
            self.shelf[left.key] = left
            own = self.shelf.pop(study_key(source), None)
            self._opened = own.opened if own else Edits()
        self.source, self.history = source, history
        self.readings.clear(numbering)
        self.readings.look(lens)
        self.readings.lay(history.edits.classes)
        self.runner.submit(job)

    def amended(self, choices: Choices, edits: Edits, label: str) -> Choices:
        """Add a step to choices that are about to be turned to."""
        numbers = Readings(choices.lens)
        numbers.clear(choices.numbering)
        edits = replace(edits, classes=numbers.numbered(edits.classes))
        return choices._replace(history=choices.history.entering(edits, label))

    def restore(self, earlier: Choices) -> list[Conflict]:
        """Go back to an earlier table, settings and work. List what no longer fits."""
        conflicts: list[Conflict] = []
        with self.changing():
            if (own := self.work_on(earlier.source)) and not own.history.led_to(earlier.history):
                edits, conflicts = restored(own.history, own.opened, earlier.history)
                here = earlier._replace(history=own.history)
                earlier = self.amended(here, edits, "restore earlier work")
            self.turn(earlier)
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
        self.previous = saved.previous
        self.shelf, self._opened = {work.key: work for work in saved.shelved}, self.edits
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

    def _numbered(self, edits: Edits) -> Edits:
        return replace(edits, classes=self.readings.numbered(edits.classes))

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
