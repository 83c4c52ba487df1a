"""The recipes, by the name that ``cluster`` and the page know them by."""

from __future__ import annotations

from collections.abc import Sequence

from verbclust_lab.recipes.default import Neighbourhoods
from verbclust_lab.recipes.evidence import Evidence
from verbclust_lab.recipes.paper import FrameFactors
from verbclust_lab.recipes.raw import RawCounts
from verbclust_lab.recipes.recipe import Recipe
from verbclust_lab.recipes.threads import one_thread
from verbclust_lab.verbdata import VerbData

RECIPES: dict[str, type[Recipe]] = {
    "default": Neighbourhoods,
    "paper": FrameFactors,
    "raw": RawCounts,
}


def fit(recipe: str, data: VerbData, evidence: Sequence[str] | None = None) -> Recipe:
    """Fit a recipe to these kinds of evidence, or to all that the table has."""
    with one_thread():
        return RECIPES[recipe](Evidence(data, evidence))
