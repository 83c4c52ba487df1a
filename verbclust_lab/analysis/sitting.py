"""The core of an analysis: its table, settings and sampler, kept in step with the edits."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from numbers import Integral
from typing import Any

import pandas as pd

from verbclust_lab.analysis.edits import senses
from verbclust_lab.analysis.edits.edits import Edits, as_links
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.edits.spellings import Spellings
from verbclust_lab.analysis.edits.work_by_table import Shelf, continues
from verbclust_lab.analysis.evidence import kinds_read, refuse_unreadable, suited
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.results.features import Profiles
from verbclust_lab.analysis.results.latest import Readings, checked_lens
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.runner import Job, Runner, Steps
from verbclust_lab.analysis.storage.replacing import KnownFiles
from verbclust_lab.analysis.storage.stored_work import Choices
from verbclust_lab.constraints import Constraints
from verbclust_lab.dpmm.sampler import refuse_oversize
from verbclust_lab.dpmm.settings import Settings
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.verbdata import VerbData, as_verb_data, unknown


class Sitting:
    """Every change is checked before anything is altered, and made under one lock."""

    def __init__(
        self,
        data: VerbData | pd.DataFrame,
        *,
        constraints: Constraints | None = None,
        tree: Any = None,
        prob_link: float = 0.95,
        prob_single: float = 0.05,
        **settings: Any,
    ) -> None:
        self.tree = tree
        self._source = source = as_verb_data(data)
        links = Constraints() if constraints is None else Spellings(source.verbs).links(constraints)
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], None]] = []
        self._live = False
        self._shelf = Shelf(source, Edits().adding(links))
        self._readings = Readings(checked_lens(prob_link, prob_single))
        self._files = KnownFiles()
        self._outdated: Draws | None = None
        job = Job(source, _revised(Settings(), settings), links)
        refuse_unreadable(source, job.settings)
        self._runner = Runner(job, self._publish, self._notify)

    @property
    def source(self) -> VerbData:
        """The whole table."""
        return self._source

    @property
    def data(self) -> VerbData:
        """The selected verbs, which are the ones clustered."""
        return self._runner.job.data

    @property
    def settings(self) -> Settings:
        return self._runner.job.settings

    @property
    def constraints(self) -> Constraints:
        """The links in force: those whose verbs are both selected."""
        return self._runner.job.constraints

    @property
    def prob_link(self) -> float:
        return self._readings.lens.prob_link

    @property
    def prob_single(self) -> float:
        return self._readings.lens.prob_single

    def load(
        self, data: VerbData | pd.DataFrame, *, constraints: Constraints | None = None
    ) -> None:
        """Change to another table. Names stay, and so do the links unless others are given."""
        source = as_verb_data(data)
        with self._editing():
            history = self._shelf.history_on(source, carry=True)
            if constraints is not None:
                links = Spellings(source.verbs).links(constraints)
                edits = history.edits.relinked(as_links(links), links.locked)
                history = history.entering(edits, "replace the links")
            self._turn(Choices(source, source, self.settings, self._readings.lens, history), True)

    def select(
        self, verbs: Iterable[str] | None = None, *, classes: Iterable[str] | None = None
    ) -> None:
        """Cluster only these verbs and gold classes of ``source``. With neither, cluster all."""
        with self._editing():
            if verbs is not None:
                listed = [verbs] if isinstance(verbs, str) else verbs
                verbs = list(map(Spellings(self._source.verbs).verb, listed))
            whole = verbs is None and classes is None
            data = self._source if whole else self._source.select(verbs, classes=classes)
            self._restart(data, self.settings)

    def rows_by(self, by: str) -> None:
        """Cluster a row for each "sense" of the verbs, or for each "verb". It needs their uses.

        Links and names on a verb with several senses wait until the rows are verbs again.
        """
        if by != senses.row_kind(self._source):
            choices = self._with_rows(by, self._shelf.present.history)
            with self._editing():
                self._turn(choices._replace(history=self._shelf.present.history), True)

    def configure(self, **settings: Any) -> None:
        """Change settings and sample afresh. A new recipe brings its own granularity."""
        with self._editing():
            if settings.get("recipe", self.settings.recipe) != self.settings.recipe:
                settings.setdefault("granularity", None)
            self._restart(self.data, _revised(self.settings, settings))

    def set_thresholds(
        self, prob_link: float | None = None, prob_single: float | None = None
    ) -> None:
        """Read the same draws at other thresholds."""
        with self._editing():
            link = self.prob_link if prob_link is None else prob_link
            single = self.prob_single if prob_single is None else prob_single
            self._readings.look(checked_lens(link, single, self._readings.lens.view))

    def show(self, view: str) -> None:
        """Make the clusters the "consensus" at the thresholds, or the best single "partition"."""
        with self._editing():
            self._readings.look(checked_lens(self.prob_link, self.prob_single, view))

    def start(self) -> None:
        """Sample in the background, now and after every change."""
        with self._editing():
            self._live = True
            self._runner.resume()

    def pause(self) -> None:
        """Stop sampling until ``start``. Results then come from the draws so far."""
        with self._editing():
            self._runner.paused = True

    def reset(self) -> None:
        """Start the chains again from the seed. Links and names stay."""
        self.configure()

    def extend(self) -> None:
        """Ask for as many draws again. Past the limit on draws, this changes nothing and raises."""
        with self._editing():
            job = replace(self._runner.job, rounds=self._runner.job.rounds + 1)
            refuse_oversize(job.data, job.settings.chains * job.settings.draws * job.rounds)
            self._runner.submit(job)

    def advance(self, sweeps: int) -> None:
        """Run this many sweeps, and pause there if the draws are not yet complete."""
        if not isinstance(sweeps, Integral) or sweeps < 0:
            raise ValueError(f"sweeps must be a whole number of at least 0; got {sweeps!r}.")
        self._runner.run_for(sweeps)
        self._notify()

    def wait(self) -> None:
        """Return when the draws are complete, or a pause has taken hold."""
        self._runner.wait()

    def _now(self) -> Snapshot:
        """Return the state of this moment, without waiting for the sampler."""
        with self._lock:
            runner, readings, work = self._runner, self._readings, self._shelf.present
            job, status, current = runner.job, runner.status(), readings.current
            fresh = current is not None and current.draws.posterior.constraints == job.constraints
            return Snapshot(
                source=self._source,
                data=job.data,
                settings=job.settings,
                constraints=job.constraints,
                lens=readings.lens,
                history=work.history,
                work=work.id,
                elsewhere=self._shelf.listed(),
                tree=self.tree,
                current=current,
                settled=current if fresh and status["state"] in ("done", "paused") else None,
                before=readings.before,
                uncompared=readings.relinked and readings.before is None,
                job=job,
                status=status,
                error=runner.error,
                trace=runner.trace,
                outdated=current is not None and current.draws is self._outdated,
                path=self._files.holding(self._source),
            )

    def _finished(self) -> Snapshot:
        """Return the state once the draws are complete, or a pause has taken hold."""
        self.wait()
        while (now := self._now()).settled is None:
            self.wait()
        return now

    def _visit(self, data: VerbData, links: Constraints | None = None) -> None:
        """Change to a table and its own work, and add these links to it."""
        with self._editing():
            carry = continues(self._source, data)
            history = self._shelf.history_on(data, carry=carry)
            if links is not None:
                edits = history.edits.adding(Spellings(data.verbs).links(links))
                history = history.entering(edits, "add the uploaded links")
            self._turn(self._choices_on(data, history), carry)

    def _return_to(self, key: str) -> None:
        with self._editing():
            work = self._shelf.find(key)
            if (source := work.source) is None:
                raise ValueError(f"Load {work.table} again, and its work will be there.")
            self._turn(self._choices_on(source, work.history), False)

    def _choices_on(self, table: VerbData, history: History) -> Choices:
        return Choices(table, table, suited(table, self.settings), self._readings.lens, history)

    def _take_up(self, earlier: Choices) -> list[str]:
        """Go back to an earlier table, settings and work. List the links that no longer fit."""
        left_out: list[str] = []
        with self._editing():
            history = self._shelf.history_on(earlier.source, carry=False)
            if history.edits:
                edits, left_out = history.edits.joined(earlier.history.edits)
                earlier = earlier._replace(history=history.entering(edits, "restore earlier work"))
            self._turn(earlier, False)
        return left_out

    def _turn(self, choices: Choices, carry: bool) -> None:
        _check(choices.data, choices.settings)
        self._shelf.turn_to(choices.source, choices.history, carry=carry)
        self._source = choices.source
        self._restart(choices.data, choices.settings)
        self._readings.look(choices.lens)
        self._readings.lend(choices.history.edits.names)

    def _with_rows(self, by: str, history: History) -> Choices:
        """Return the present choices, on a table made under the corrections of this history."""
        old, new = self._shelf.present.history.edits.senses, history.edits.senses
        data = source = senses.table_by(self._source, by, new)
        if self.data is not self._source:
            found = (senses.corrected(source, corrections) for corrections in (old, new))
            data = senses.same_verbs(source, self.data.verbs, *found)
        return Choices(source, data, self.settings, self._readings.lens, history)

    def _restart(self, data: VerbData, settings: Settings) -> None:
        _check(data, settings)
        links = self._shelf.present.history.edits.constraints(data.verbs)
        self._readings.clear(other_verbs=data.verbs != self.data.verbs)
        self._runner.submit(Job(data, settings, links))

    def _follow(self, history: History) -> None:
        """Make this the undo stack, and bring the sampler and the cards in line with it."""
        old, edits = self._shelf.present.history.edits, history.edits
        if edits.senses != old.senses:
            if senses.row_kind(self._source) == "sense":
                return self._turn(self._with_rows("sense", history), True)
            if senses.known(self._source, old.senses):
                senses.corrected(self._source, edits.senses)
        self._shelf.present.history = history
        self._readings.lend(edits.names)
        if (edits.links, edits.locked) == (old.links, old.locked):
            return
        if (links := edits.constraints(self.data.verbs)) != self.constraints:
            self._readings.mark_change(paused=self._runner.paused)
            job = replace(self._runner.job, constraints=links, rounds=1, phase=object())
            self._runner.submit(job)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        with self._lock:
            yield
        if self._live:
            self._runner.wake()
        self._notify()

    def _publish(self, job: Job, posterior: Posterior, finished: bool, steps: Steps) -> None:
        shown = self._readings.current
        known = shown is not None and shown.draws.data is job.data
        profiles = shown.draws.profiles if shown and known else Profiles(job.data)
        weighs_vectors = "vector" in kinds_read(job.data, job.settings)
        draws = Draws(job.data, profiles, posterior, finished, steps, weighs_vectors)
        # The first reading is the slow one, so it is taken before the lock is.
        posterior.consensus()
        if self._readings.lens.view == "partition":
            draws.sureness()
        with self._lock:
            if job is self._runner.job:
                whole = (
                    not posterior.provisional and posterior.labels.shape[1] >= job.settings.draws
                )
                self._readings.take(draws, studied=self._live and self._runner.paused, whole=whole)

    def _give_way(self) -> None:
        self._runner.give_way()

    def _watch(self, listener: Callable[[], None], *, first: bool = False) -> None:
        """Call back after every change, on any thread, and keep the sampler up with changes."""
        with self._editing():
            self._listeners.insert(0 if first else len(self._listeners), listener)
            self._live = True

    def _unwatch(self, listener: Callable[[], None]) -> None:
        self._listeners.remove(listener)
        if not self._listeners:
            self._live = False
            self._runner.release()

    def _notify(self) -> None:
        for listener in list(self._listeners):
            listener()


def _check(data: VerbData, settings: Settings) -> None:
    refuse_unreadable(data, settings)
    refuse_oversize(data, settings.chains * settings.draws)


def _revised(settings: Settings, changes: dict[str, Any]) -> Settings:
    known = [field.name for field in fields(Settings)]
    for name in changes.keys() - known:
        raise unknown("setting", name, known)
    return replace(settings, **changes)
