"""Drive a sampler on a thread that exists only while there is work to do."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import joblib
import pandas as pd

from verbclust_lab.clustering.run import start
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.constraints import Constraints
from verbclust_lab.dpmm.sampler import OtherBasis, Sampler
from verbclust_lab.dpmm.snapshots import Stored
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.verbdata import VerbData

# Seconds: one call into the sampler, which bounds how late Pause is; between two reports of
# progress; and between two provisional sets of clusters, which are tiring to watch if quicker.
STEP, TICK, GLIMPSE = 0.04, 0.2, 1.5
# Sampling gets at least this many times as long as a provisional set of clusters took to read.
GLIMPSE_COST = 10

# What was done to the chains: "start" and "links" with their links, "advance" and "extend".
Steps = tuple[tuple[str, Any], ...]


@dataclass(frozen=True, eq=False)
class Job:
    """What to sample: ``rounds`` times the draws that the settings name.

    Jobs with the same ``chains`` continue from each other's state. Those with the same ``phase``
    also share their draws.
    """

    data: VerbData
    settings: Settings
    constraints: Constraints
    rounds: int = 1
    chains: object = field(default_factory=object)
    phase: object = field(default_factory=object)


@dataclass(frozen=True, eq=False)
class Trace:
    table: pd.DataFrame
    phases: list[tuple[int, int]]


class Runner:
    """Bring the sampler in line with the latest job, then sample until its draws are complete.

    Only ``wait``, ``run_for`` and ``held`` block. ``publish(job, posterior, finished, steps)``
    and ``notify()`` are called on the runner's thread.
    """

    def __init__(
        self,
        job: Job,
        publish: Callable[[Job, Posterior, bool, Steps], None],
        notify: Callable[[], None],
    ) -> None:
        self.job = job
        self.paused = False
        self.error: Exception | None = None
        self.trace: Trace | None = None
        self._steps: list[tuple[str, Any]] = []
        self._publish, self._notify = publish, notify
        self._control = threading.RLock()
        self._sampling = threading.RLock()
        self._thread: threading.Thread | None = None
        self._sampler: Sampler | Stored | None = None
        self._applied: Job | None = None
        self._remaining = self._planned = self._sweep = 0
        self._budget: int | None = None
        self._unpublished = self._released = False
        self._stride = 1
        self._next_tick = self._next_glimpse = self._sharing_until = 0.0
        self._cores = joblib.cpu_count()

    def status(self) -> dict[str, Any]:
        """Name the state: preparing, sampling, paused, done or failed, and say how far it is."""
        applied, job = self._applied, self.job
        built = applied is not None and applied.chains is job.chains
        if self.error is not None:
            state = "failed"
        elif applied is job and not (self._remaining or self._unpublished):
            state = "done"
        else:
            state = "paused" if self.paused else "sampling" if built else "preparing"
        progress = 1 - self._remaining / max(self._planned, 1) if applied is job else 0
        return {"state": state, "sweep": self._sweep if built else 0, "progress": progress}

    def submit(self, job: Job) -> None:
        with self._control:
            if job.chains is not self.job.chains:
                self.trace = None
            self.job, self.error = job, None

    def resume(self, sweeps: int | None = None) -> None:
        with self._control:
            self.paused, self.error, self._budget = False, None, sweeps

    def run_for(self, sweeps: int) -> None:
        """Run so many sweeps, and stay paused if more are needed."""
        self.resume(sweeps)
        try:
            self.wait()
        finally:
            self._budget = None

    def give_way(self) -> None:
        """Leave a core to the browser for the next moment."""
        self._sharing_until = time.monotonic() + 0.5

    def release(self) -> None:
        """End the thread after its present step. The next ``wake`` takes up the work again."""
        self._released = True

    def wake(self) -> None:
        with self._control:
            self._released = False
            if self._thread is None and self._has_work():
                thread = threading.Thread(target=self._work, name="verbclust", daemon=True)
                thread.start()
                self._thread = thread

    def wait(self) -> None:
        self.wake()
        while (thread := self._thread) is not None:
            # A bare join could not be interrupted on Windows.
            thread.join(0.2)
            with self._control:
                if self._thread is thread and not thread.is_alive():
                    self._thread = self._applied = None
                    self.error = RuntimeError("The sampler's thread has died. Start it again.")
            self.wake()
        if self.error is not None:
            raise self.error

    @contextmanager
    def held(self) -> Iterator[tuple[Job, Sampler | Stored | None]]:
        """Lend the sampler between two steps, with the latest job applied and published.

        A job that has failed has no sampler.
        """
        with self._sampling:
            job = self.job
            if self.error is None and (self._applied is not job or self._unpublished):
                with self._failing(job):
                    self._apply(job)
                    self._show()
            yield job, self._sampler if self._applied is job else None

    def restore(self, job: Job, stored: Stored, steps: Steps, paused: bool) -> None:
        """Take up saved draws. Their recipe is fitted only when more are asked for."""
        self.job = self._applied = job
        self._sampler, self._steps = stored, list(steps)
        self._remaining = self._planned = stored.remaining
        self._sweep, self.paused = stored.sweep, paused and stored.remaining > 0
        self._show()

    def _has_work(self) -> bool:
        if self._budget == 0 and self._applied is self.job:
            self.paused, self._budget = self._remaining > 0, None
        due = self._applied is not self.job or self._unpublished
        return self.error is None and bool(due or (self._remaining and not self.paused))

    def _work(self) -> None:
        while True:
            with self._control:
                if self._released or not self._has_work():
                    self._thread = None
                    return
                job = self.job
            news = True
            with self._sampling, self._failing(job):
                # A save may have applied a later job while this thread waited for its turn.
                news = job is self.job and self._step(job)
            if news:
                self._notify()
            # Locks are not fair: without a gap, a save could wait for the whole run.
            time.sleep(0.0005)

    @contextmanager
    def _failing(self, job: Job) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            with self._control:
                self._applied = None
                if job is self.job:
                    self.error = error

    def _step(self, job: Job) -> bool:
        relinked = self._apply(job)
        if not (relinked or self.paused):
            self._advance()
        now = time.monotonic()
        if relinked or self.paused or not self._remaining or now > self._next_glimpse:
            self._show()
        elif now > self._next_tick:
            self._report()
        else:
            return False
        return True

    def _apply(self, job: Job) -> bool:
        """Make the sampler match the job, and say whether that took a change of links."""
        applied, sampler = self._applied, self._sampler
        if applied is None or applied.chains is not job.chains:
            sampler = None
        elif isinstance(sampler, Stored):
            sampler = _resumed(applied, sampler)
        if sampler is self._sampler and applied is job:
            return False
        relinked, rounds = False, 1
        if sampler is None or applied is None:
            sampler = start(job.data, job.settings, job.constraints)
            self._steps = [("start", job.constraints), ("advance", 0)]
            self._stride, self._next_glimpse = 1, 0.0
        elif applied.phase is not job.phase:
            sampler.relink(job.constraints)
            self._steps += [("links", job.constraints), ("advance", 0)]
            relinked = True
        else:
            rounds = applied.rounds
        for _ in range(job.rounds - rounds):
            sampler.extend()
            self._steps += [("extend", None), ("advance", 0)]
        with self._control:
            self._remaining = self._planned = sampler.remaining
            self._sampler, self._applied, self._unpublished = sampler, job, True
        return relinked

    def _advance(self) -> None:
        sampler, budget = self._sampler, self._budget
        assert isinstance(sampler, Sampler)
        sweeps = min(self._stride, self._remaining, self._stride if budget is None else budget)
        began = time.monotonic()
        if sweeps:
            sampler.threads = max(1, self._cores - (began < self._sharing_until))
            sampler.advance(sweeps)
            fitting = int(STEP * sweeps / max(time.monotonic() - began, 1e-6))
            self._stride = max(1, min(fitting, 4 * sweeps))
        self._steps[-1] = ("advance", self._steps[-1][1] + sweeps)
        with self._control:
            self._unpublished = True
            self._remaining, self._sweep = sampler.remaining, sampler.sweep
            if self._budget is not None:
                self._budget = max(self._budget - sweeps, 0) if self._remaining else None

    def _report(self) -> None:
        assert self._sampler is not None
        live = self._sampler
        table = live.trace() if isinstance(live, Sampler) else live.posterior().trace
        trace = Trace(table, list(live.phases))
        with self._control:
            if self._applied is not None and self._applied.chains is self.job.chains:
                self.trace, self._sweep = trace, self._sampler.sweep
        self._next_tick = time.monotonic() + TICK

    def _show(self) -> None:
        assert self._sampler is not None and self._applied is not None
        began = time.monotonic()
        self._report()
        posterior, steps = self._sampler.posterior(), tuple(self._steps)
        self._publish(self._applied, posterior, not self._remaining, steps)
        self._unpublished = False
        now = time.monotonic()
        self._next_glimpse = now + max(GLIMPSE, GLIMPSE_COST * (now - began))


def _resumed(job: Job, stored: Stored) -> Sampler | None:
    """Go on from saved draws, unless the recipe has changed: two models' draws must not mix."""
    sampler = start(job.data, job.settings, job.constraints)
    try:
        sampler.resume(stored)
    except OtherBasis:
        return None
    return sampler
