"""The data, the recipe, and the run."""

import re
from typing import Any

from verbclust_lab.analysis.evidence import kinds_read
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.storage.tables import table_key
from verbclust_lab.bundled.tables import VERB_SETS, load_verbs
from verbclust_lab.clustering.settings import MAX_GRANULARITY, Settings
from verbclust_lab.recipes.evidence import WORDS
from verbclust_lab.recipes.table import RECIPES
from verbclust_lab.steps.record import Step
from verbclust_lab.steps.titles import title, told_apart
from verbclust_lab.verbdata import VerbData
from verbclust_lab.widgets.base.page import sentence
from verbclust_lab.widgets.workbench.screen import Panel
from verbclust_lab.wording import plural


class Vocabulary(Panel):
    """The verbs and their gold classes, which colour the chips and complete what is typed."""

    def paint(self, source: VerbData, data: VerbData) -> dict[str, Any]:
        classes = {name for names in source.classes.values() for name in names}
        return {
            "verbs": data.verbs,
            "gold": [data.classes.get(verb, ("",))[0] for verb in data.verbs],
            "classes": sorted(classes, key=_in_class_order),
            "total": len(source),
            "noun": source.by,
        }


class Status(Panel):
    def paint(
        self, status: dict[str, Any], error: Exception | None, draws: Draws | None, outdated: bool
    ) -> dict[str, Any]:
        kept = draws.posterior.labels[..., 0].size if draws else 0
        return status | {
            "draws": 0 if draws and draws.posterior.provisional else kept,
            "failure": f"Sampling stopped. {sentence(error)}" if error else "",
            "outdated": outdated,
        }


class Toolbar(Panel):
    def __init__(self) -> None:
        self._tables: list[VerbData | str] = list(VERB_SETS)
        self.ticked: list[str] = []

    def paint(
        self, source: VerbData, data: VerbData, settings: Settings, ticked: list[str]
    ) -> dict[str, Any]:
        at = self._place(source.given)
        recipe = RECIPES[settings.recipe]
        return {
            "tables": _titles(self._tables),
            "table": at,
            "by": source.by,
            "recipes": [[name, each.description] for name, each in RECIPES.items()],
            "recipe": settings.recipe,
            "granularity": settings.granularity or recipe.granularity,
            "range": recipe.granularity_range,
            "evidence": [
                [kind, WORDS[kind], kind in (settings.evidence or source.evidence)]
                for kind in source.evidence
            ],
            "read": [WORDS[kind] for kind in kinds_read(source, settings)],
            "subset": _subset(source, data, ticked),
        }

    def _place(self, table: VerbData) -> int:
        """Put a table in the Data menu, in place of any that is the same version."""
        if table not in self._tables:
            versions = list(map(_version, self._tables))
            at = versions.index(own) if (own := _version(table)) in versions else len(versions)
            self._tables[at : at + 1] = [table]
        return self._tables.index(table)

    def on_table(self, at: int) -> None:
        table = self._tables[at]
        self.analysis.turn_to(load_verbs(table) if isinstance(table, str) else table)

    def on_subset(self, text: str, classes: list[str]) -> None:
        self.analysis.select(self.now.verbs(text) or None, classes=classes or None)
        self.ticked = classes

    def on_rows(self, by: str) -> None:
        analysis, label = self.analysis, f"Making a row of each {by}…"
        self.page.work(label, lambda _: analysis.rows_by(by), cancellable=False)

    def on_evidence(self, kinds: list[str]) -> None:
        if not kinds:
            raise ValueError("Tick at least one kind of evidence.")
        everything = set(kinds) == set(self.now.source.evidence)
        self.analysis.configure(evidence=None if everything else kinds)

    def on_recipe(self, recipe: str) -> None:
        self.analysis.configure(recipe=recipe)

    def on_granularity(self, granularity: float | None) -> None:
        try:
            self.analysis.configure(granularity=granularity)
        except ValueError:
            usual = RECIPES[self.now.settings.recipe].granularity_range
            advice = " Try {:g} to {:g}.".format(*usual) if usual else ""
            limits = f"from 0.1 to {MAX_GRANULARITY:,.0f}"
            raise ValueError(f"The granularity must be {limits}.{advice}") from None

    def on_run(self) -> None:
        if self.now.status["state"] == "done":
            self.analysis.extend()
        self.analysis.start()

    def on_pause(self) -> None:
        self.analysis.pause()

    def on_reset(self) -> None:
        self.analysis.reset()


def _version(table: VerbData | str) -> object:
    """Identify a table, however often it is opened or restored. A bundled one is just its name."""
    if isinstance(table, str):
        return table
    if table.steps == (Step("load_verbs", {"name": table.name}),):
        return table.name
    return table.name, table_key(table), table.classes


def _titles(tables: list[VerbData | str]) -> list[str]:
    return told_apart(
        [[t, "bundled", "", ""] if isinstance(t, str) else _details(t) for t in tables]
    )


def _details(table: VerbData) -> list[str]:
    """Name a table by its steps, and add what could tell it from another with the same steps."""
    frames = table.counts[:, table.families().get("frame", [])]
    return [
        title(table.name, table.steps),
        "bundled" * isinstance(_version(table), str),
        plural(len(table), table.by) + f", {plural(round(frames.sum()), 'use')}" * bool(frames.nnz),
        plural(len(set(table.classes.values())), "gold class") if table.classes else "",
    ]


def _subset(source: VerbData, data: VerbData, ticked: list[str]) -> dict[str, list[str]]:
    """Put the selected verbs as the ticks that still hold, and the verbs beyond those classes."""
    if len(data) == len(source):
        return {"classes": [], "verbs": []}
    known = {name for names in source.classes.values() for name in names}
    members = {name: set(source.select(classes=[name]).verbs) for name in ticked if name in known}
    whole = {name: verbs for name, verbs in members.items() if verbs <= set(data.verbs)}
    covered = set[str]().union(*whole.values())
    return {"classes": list(whole), "verbs": [verb for verb in data.verbs if verb not in covered]}


def _in_class_order(name: str) -> list[Any]:
    """Put Levin's 9.1 before 9.10 and 10.1."""
    parts = re.split(r"([0-9]{1,9})", name)
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]
