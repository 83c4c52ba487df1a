"""A whole analysis in one file. docs/saved-formats.md describes the format."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, NamedTuple

import pandas as pd

from verbclust_lab.analysis.results.clustering import VIEWS, Members
from verbclust_lab.analysis.results.previous import Previous, Result
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.runner import Steps
from verbclust_lab.analysis.storage import archive, tables
from verbclust_lab.analysis.storage.checks import checked, numbered_verbs, texts, whole
from verbclust_lab.analysis.storage.migrations import format1, format2
from verbclust_lab.analysis.storage.stored_work import Choices
from verbclust_lab.analysis.storage.work_by_table import Work
from verbclust_lab.clustering.run import refuse_oversize
from verbclust_lab.constraints import Constraints
from verbclust_lab.dpmm.snapshots import Stored


class Run(NamedTuple):
    """The chains, how they got there, and the numbers of their clusters."""

    values: dict[str, Any]
    arrays: tables.Arrays
    steps: Steps
    paused: bool
    shown: Members


class Saved(NamedTuple):
    """A file's contents, all checked. An analysis whose sampler had failed has no ``run``."""

    choices: Choices
    shelved: list[Work]
    previous: Previous | None
    tree: Any
    run: Run | None
    stored: Stored | None


def to_bytes(now: Snapshot, run: Run | None) -> bytes:
    state = Choices.of(now).to_json()
    state["shelved"] = [work.to_json() for work in now.elsewhere]
    state["previous"] = now.previous and {
        view: [result.about, result.clusters.to_dict(), result.scores.dropna().to_dict()]
        for view, result in now.previous().items()
    }
    state["sampler"] = run and run.values
    if run is not None:
        steps = [[kind, asdict(v) if isinstance(v, Constraints) else v] for kind, v in run.steps]
        state |= {"steps": steps, "paused": run.paused, "shown": [*run.shown.items()]}
    tree, nodes = (None, {}) if now.tree is None else now.tree.stored()
    data, counts = tables.packed(now.source)
    groups = {"data": counts, "sampler": run.arrays if run else {}, "tree": nodes}
    return archive.packed(
        {"written_by": version("verbclust-lab"), "data": data, "analysis": state, "tree": tree},
        {f"{group}/{key}": held[key] for group, held in groups.items() for key in held},
    )


def from_file(file: archive.Saved) -> Saved:
    manifest, arrays = archive.read_archive(file := archive.read_file(file))
    with archive.refusing_damage(file.name):
        state, table, tree = manifest["analysis"], manifest["data"], None
        if manifest["version"] == 1:
            state = format1.analysis(state, arrays)
        if manifest["version"] <= 2:
            state = format2.analysis(state)
        if manifest["tree"] is not None:
            from verbclust_lab.ciaula.tree import Ciaula

            tree = Ciaula.reopened(manifest["tree"], archive.under("tree", arrays))
        choices = Choices.unpacked(state, table, archive.under("data", arrays))
        shelved = [Work.from_json(work) for work in checked(state["shelved"], list)]
        previous = _previous(state.get("previous"))
        if state["sampler"] is None:
            return Saved(choices, shelved, previous, tree, None, None)
        data, settings = choices.data, choices.settings
        links = choices.history.edits.constraints(data.verbs)
        values, chains = state["sampler"], archive.under("sampler", arrays)
        if manifest["version"] <= 2:
            values |= format2.verdict(data, settings)
        stored = Stored(data.verbs, settings, links, values, chains)
        refuse_oversize(data, settings.chains * stored.wanted)
        steps = _steps(state["steps"], data.verbs)
        swept = sum(value for kind, value in steps if kind == "advance")
        if swept != stored.sweep or stored.wanted % settings.draws or not stored.wanted:
            raise ValueError("its steps and settings do not lead to its draws")
        paused, shown = checked(state["paused"], bool), numbered_verbs(state["shown"])
        run = Run(values, chains, steps, paused, shown)
        return Saved(choices, shelved, previous, tree, run, stored)


def _previous(stored: Any) -> Previous | None:
    def read(about: Any, clusters: Any, scores: Any) -> Result:
        texts([*checked(about, dict).values(), *checked(clusters, dict).values()])
        scores = pd.Series(checked(scores, dict), dtype=float)
        return Result(about, pd.Series(clusters, dtype=str), scores)

    return None if stored is None else {view: read(*stored[view]) for view in VIEWS}.copy


def _steps(stored: list[Any], verbs: Sequence[str]) -> Steps:
    """Read changes to the chains, each followed by the number of sweeps that came after it."""
    steps: list[tuple[str, Any]] = []
    for (kind, value), (then, sweeps) in zip(stored[::2], stored[1::2], strict=True):
        if kind not in (("links", "extend") if steps else ("start",)) or then != "advance":
            raise ValueError("its steps are out of order")
        links = None if kind == "extend" else Constraints(**value)
        if links is not None:
            links.closure(verbs)
        steps += [(kind, links), (then, whole(sweeps))]
    if not steps:
        raise ValueError("it has no steps")
    return tuple(steps)
