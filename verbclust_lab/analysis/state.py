"""One sitting with a table of verbs: settings, links, draws and names, with no widgets."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.analysis import exports, saving, script
from verbclust_lab.analysis.change import Change
from verbclust_lab.analysis.clustering import Card, Clustering, Draws
from verbclust_lab.analysis.features import Profiles
from verbclust_lab.analysis.history import Link, LinkHistory, as_links
from verbclust_lab.analysis.inspection import Inspection
from verbclust_lab.analysis.numbering import Annotation, Numbering
from verbclust_lab.analysis.readings import Readings
from verbclust_lab.analysis.runner import Job, Runner
from verbclust_lab.constraints import Constraints, Pair
from verbclust_lab.dpmm.posterior import Posterior
from verbclust_lab.dpmm.settings import Settings
from verbclust_lab.io.table import plural
from verbclust_lab.verbdata import VerbData, as_verb_data, unknown


class Analysis:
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
        self._source = as_verb_data(data)
        links = Constraints() if constraints is None else _checked(constraints, self._source)
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], None]] = []
        self._live = False
        self._entered = 0
        self._history = LinkHistory(as_links(links))
        self._skipped: frozenset[Pair] = frozenset()
        self._readings = Readings(prob_link, prob_single)
        job = Job(self._source, _revised(Settings(), settings), links)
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
        return self._readings.prob_link

    @property
    def prob_single(self) -> float:
        return self._readings.prob_single

    def load(
        self, data: VerbData | pd.DataFrame, *, constraints: Constraints | None = None
    ) -> None:
        """Change to another table. Names stay, and so do the links unless others are given."""
        source = as_verb_data(data)
        with self._editing():
            if constraints is not None:
                self._history.enter(as_links(_checked(constraints, source)))
            self._source = source
            self._restart(source, self.settings)

    def select(
        self, verbs: Iterable[str] | None = None, *, classes: Iterable[str] | None = None
    ) -> None:
        """Cluster only these verbs and gold classes of ``source``. With neither, cluster all."""
        with self._editing():
            whole = verbs is None and classes is None
            data = self._source if whole else self._source.select(verbs, classes=classes)
            self._restart(data, self.settings)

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
            self._readings.set_thresholds(
                self.prob_link if prob_link is None else prob_link,
                self.prob_single if prob_single is None else prob_single,
            )

    def must_link(self, a: str, b: str) -> None:
        """Keep two verbs together. A conflict raises a ValueError and changes nothing."""
        self.add_links(Constraints(must=[(a, b)]))

    def cannot_link(self, a: str, b: str) -> None:
        """Keep two verbs apart. A conflict raises a ValueError and changes nothing."""
        self.add_links(Constraints(cannot=[(a, b)]))

    def add_links(self, constraints: Constraints) -> None:
        """Add all these links as one change, or none of them."""
        with self._relinking():
            self._history.enter([*self._history.links, *as_links(_checked(constraints, self.data))])

    def set_links(self, constraints: Constraints) -> None:
        """Replace every link."""
        with self._relinking():
            self._history.enter(as_links(_checked(constraints, self.data)))

    def remove_link(self, a: str, b: str) -> None:
        with self._relinking():
            kept = [link for link in self._history.links if {link.a, link.b} != {a, b}]
            if len(kept) == len(self._history.links):
                raise ValueError(f"There is no link between {a!r} and {b!r}.")
            self._history.enter(kept)

    def undo(self) -> None:
        """Take back the last change of links."""
        with self._relinking():
            self._history.move(-1)

    def redo(self) -> None:
        with self._relinking():
            self._history.move(1)

    def skip(self, a: str, b: str) -> None:
        """Never suggest this pair again."""
        with self._editing():
            first, second = sorted((a, b), key=self.data.row)
            self._skipped |= {(first, second)}

    def annotate(
        self, cluster: int | str, *, name: str | None = None, note: str | None = None
    ) -> None:
        """Name or annotate a cluster, given by its number or by one of its verbs."""
        if not self._live or self._readings.current is None:
            self.wait()
        with self._editing():
            self._readings.annotate(cluster, name, note)
            self._entered += 1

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
        """Ask for as many draws again."""
        with self._editing():
            self._runner.extend()

    def advance(self, sweeps: int) -> None:
        """Run this many sweeps, and pause there if the draws are not yet complete."""
        if not isinstance(sweeps, Integral) or sweeps < 0:
            raise ValueError(f"sweeps must be a whole number of at least 0; got {sweeps!r}.")
        self._runner.run_for(sweeps)
        self._notify()

    def wait(self) -> None:
        """Return when the draws are complete, or a pause has taken hold."""
        self._runner.wait()

    def posterior(self) -> Posterior:
        """Return the draws under the present links. Its own methods number clusters by size."""
        return self._clustering().draws.posterior

    def clusters(self) -> pd.Series:
        """Return the cluster of each covered verb, numbered as on the page and in exports."""
        return self._clustering().to_series()

    def cards(self) -> list[Card]:
        """Return each cluster's verbs, name and distinctive features."""
        return self._clustering().cards()

    def to_frame(self) -> pd.DataFrame:
        """Return a row for every verb: its cluster, status, name, note and gold class."""
        return self._clustering().to_frame()

    def scores(self) -> pd.Series:
        """Return each measure's mean over the draws. With no gold classes there is only |K|."""
        return self._clustering().draws.scores()

    def inspect(self, verb: str) -> Inspection:
        """Return the evidence on one verb."""
        return Inspection.of(verb, self._clustering())

    def suggestion(self) -> Pair | None:
        """Return the least certain pair that is neither decided nor skipped, if there is one."""
        return self._clustering().draws.suggestion(self._skipped)

    def last_change(self) -> Change | None:
        """Return what the last change of links moved, or None if no clusters came before it."""
        self.wait()
        return self._change()

    def _change(self) -> Change | None:
        with self._lock:
            before, after = self._readings.baseline(), self._readings.current
        return None if before is None or after is None else Change.between(before, after)

    def save(self, path: str | Path) -> Path:
        """Write the data, settings, links, names, draws and tree to one file, atomically."""
        return saving.save(self, path)

    @staticmethod
    def open(path: str | Path) -> Analysis:
        """Read what ``save`` wrote. It has the same clusters, and can go on sampling."""
        return saving.reopen(path)

    def export(self, path: str | Path, *, what: str = "clusters") -> Path:
        """Write the "clusters" or the "links" as .csv, or both as .xlsx."""
        return exports.export(self, path, what=what)

    def report(self, path: str | Path) -> Path:
        """Write one HTML page that opens offline."""
        # The package's one upward import. The report is made of charts, which read an analysis;
        # importing it here keeps Altair unloaded until a report is asked for.
        from verbclust_lab.charts.report import write_report

        return write_report(self, path)

    def to_python(self) -> str:
        """Return code that repeats this analysis."""
        return script.to_python(self)

    def __repr__(self) -> str:
        return (
            f"Analysis of {self.data.name}: {len(self.data):,} verbs, "
            f"recipe {self.settings.recipe!r}, {plural(len(self.constraints), 'link')}"
        )

    def _clustering(self) -> Clustering:
        self.wait()
        while (current := self._readings.current) is None:
            self.wait()
        return current

    @contextmanager
    def _editing(self) -> Iterator[None]:
        with self._lock:
            yield
        if self._live:
            self._runner.wake()
        self._notify()

    @contextmanager
    def _relinking(self) -> Iterator[None]:
        with self._editing():
            yield
            self._entered += 1
            links = self._history.within(self.data.verbs)
            if links != self.constraints:
                self._readings.mark_change()
                self._runner.submit(replace(self._runner.job, constraints=links))

    def _restart(self, data: VerbData, settings: Settings) -> None:
        self._readings.clear(other_verbs=data.verbs != self.data.verbs)
        self._runner.submit(Job(data, settings, self._history.within(data.verbs)))

    def _publish(self, job: Job, posterior: Posterior, finished: bool) -> None:
        shown = self._readings.current
        known = shown is not None and shown.draws.data is job.data
        profiles = shown.draws.profiles if shown and known else Profiles(job.data)
        # The first consensus is the slow one, so it is taken before the sliders can ask for it.
        posterior.consensus()
        with self._lock:
            if job is self._runner.job:
                draws = Draws(job.data, profiles, posterior, finished)
                self._readings.take(draws, studied=self._live and self._runner.paused)

    def _watch(self, listener: Callable[[], None]) -> None:
        """Call back after every change, on any thread, and keep the sampler up with changes."""
        with self._editing():
            self._listeners.append(listener)
            self._live = True

    def _unwatch(self, listener: Callable[[], None]) -> None:
        self._listeners.remove(listener)
        if not self._listeners:
            self._live = False
            self._runner.release()

    def _notify(self) -> None:
        for listener in list(self._listeners):
            listener()

    @property
    def _steps(self) -> list[tuple[str, Any]]:
        return list(self._runner.steps)

    def _entries(self) -> dict[str, Any]:
        """Return what the user has typed, as plain values."""
        with self._lock:
            links = list(map(list, self._history.links))
            return {"links": links, "annotations": self._readings.numbering.entries()}

    def _adopt(self, entries: dict[str, Any]) -> None:
        """Add the links, names and notes of ``_entries`` to those already here."""
        with self._relinking():
            self._history.enter([*self._history.links, *(Link(*row) for row in entries["links"])])
            for entry in entries["annotations"]:
                text = Annotation(entry["name"], entry["note"])
                self._readings.adopt(entry["verbs"], text, entry["number"])

    def _snapshot(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return all but ``source`` and ``tree``, as plain values and arrays."""
        if not self._live:
            self.wait()
        while True:
            with self._runner.held() as (job, sampler), self._lock:
                if job is not self._runner.job or self._readings.current is None:
                    continue
                values, arrays = sampler.snapshot()
                return {
                    "settings": asdict(self.settings),
                    "selected": None if self.data is self._source else self.data.verbs,
                    "thresholds": [self.prob_link, self.prob_single],
                    "history": self._history.to_json(),
                    "skipped": sorted(map(list, self._skipped)),
                    "numbering": self._readings.numbering.to_json(self._readings.current.members),
                    "steps": self._runner.steps_to_json(),
                    "sampler": values,
                }, arrays

    @classmethod
    def _restore(
        cls, source: VerbData, meta: dict[str, Any], arrays: dict[str, Any], tree: Any = None
    ) -> Analysis:
        analysis = cls(source, tree=tree, **meta["settings"])
        analysis._history = LinkHistory.from_json(meta["history"])
        analysis._skipped = frozenset((a, b) for a, b in meta["skipped"])
        analysis.select(meta["selected"])
        sampler = analysis._runner.restore(meta["sampler"], arrays, meta["steps"])
        data = analysis.data
        prob_link, prob_single = meta["thresholds"]
        analysis._readings = Readings(
            prob_link,
            prob_single,
            Numbering.from_json(meta["numbering"]),
            Draws(data, Profiles(data), sampler.posterior(), not sampler.remaining),
        )
        return analysis


def _checked(constraints: Constraints, data: VerbData) -> Constraints:
    if not isinstance(constraints, Constraints):
        raise ValueError(f"Links must be Constraints(must=..., cannot=...); got {constraints!r}.")
    constraints.closure(data.verbs)
    return constraints


def _revised(settings: Settings, changes: dict[str, Any]) -> Settings:
    known = [field.name for field in fields(Settings)]
    for name in changes.keys() - known:
        raise unknown("setting", name, known)
    return replace(settings, **changes)
