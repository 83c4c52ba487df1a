"""The data, the recipe, and the run."""

from __future__ import annotations

import re
from typing import Any

from verbclust_lab.analysis.state import Analysis
from verbclust_lab.dpmm.recipes import RECIPES
from verbclust_lab.io.bundled import VERB_SETS, load_verbs
from verbclust_lab.verbdata import VerbData
from verbclust_lab.widgets.panels.panel import Panel


class Vocabulary(Panel):
    """The verbs and their gold classes, which colour the chips and complete what is typed."""

    def inputs(self) -> tuple[Any, ...]:
        return self.analysis.source, self.analysis.data

    def paint(self, *inputs: Any) -> dict[str, Any]:
        source, data = inputs
        classes = {name for names in source.classes.values() for name in names}
        return {
            "verbs": data.verbs,
            "gold": [data.classes.get(verb, ("",))[0] for verb in data.verbs],
            "classes": sorted(classes, key=_in_class_order),
            "total": len(source),
        }


class Status(Panel):
    def inputs(self) -> tuple[Any, ...]:
        runner, current = self.analysis._runner, self.current
        return runner.status(), runner.error, current and current.draws

    def paint(self, *inputs: Any) -> dict[str, Any]:
        status, error, draws = inputs
        burning = draws is None or draws.posterior.provisional
        return status | {
            "draws": 0 if burning else draws.posterior.labels[..., 0].size,
            "failure": f"Sampling stopped. {error}" if error else "",
        }


class Toolbar(Panel):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self._tables: list[VerbData | str] = list(VERB_SETS)

    def inputs(self) -> tuple[Any, ...]:
        return self.analysis.source, self.analysis.settings

    def paint(self, *inputs: Any) -> dict[str, Any]:
        source, settings = inputs
        if source not in self._tables:
            if source.name in self._tables:
                self._tables[self._tables.index(source.name)] = source
            else:
                self._tables.append(source)
        recipe = RECIPES[settings.recipe]
        return {
            "tables": [table if isinstance(table, str) else table.name for table in self._tables],
            "table": self._tables.index(source),
            "recipes": [[name, each.description] for name, each in RECIPES.items()],
            "recipe": settings.recipe,
            "granularity": settings.granularity or recipe.granularity,
            "range": recipe.granularity_range,
        }

    def on_table(self, at: int) -> None:
        table = self._tables[at]
        self.analysis.load(load_verbs(table) if isinstance(table, str) else table)

    def on_subset(self, text: str, classes: list[str]) -> None:
        known = set(self.analysis.source.verbs)
        verbs: list[str] = []
        for entry in (entry.strip() for entry in re.split(r"[,;\n\t]", text)):
            verbs += [entry] if entry in known else entry.split()
        self.analysis.select(verbs or None, classes=classes or None)

    def on_recipe(self, recipe: str) -> None:
        self.analysis.configure(recipe=recipe)

    def on_granularity(self, granularity: float | None) -> None:
        self.analysis.configure(granularity=granularity)

    def on_run(self) -> None:
        if self.analysis._runner.status()["state"] == "done":
            self.analysis.extend()
        self.analysis.start()

    def on_pause(self) -> None:
        self.analysis.pause()

    def on_reset(self) -> None:
        self.analysis.reset()


def _in_class_order(name: str) -> list[Any]:
    """Put Levin's 9.1 before 9.10 and 10.1."""
    parts = re.split(r"([0-9]{1,9})", name)
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]
