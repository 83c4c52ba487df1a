"""The settings of a run, checked once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from verbclust_lab.dpmm.schedule import Schedule
from verbclust_lab.recipes.table import RECIPES
from verbclust_lab.verbdata import EVIDENCE, FAMILIES

MAX_GRANULARITY = 1e6


@dataclass(frozen=True)
class Settings(Schedule):
    """What to sample, and for how long. ``cluster`` documents each field."""

    recipe: str = "default"
    granularity: float | None = None
    split_merge: bool | None = None
    evidence: Sequence[str] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.recipe not in list(RECIPES):
            raise self.refusal("recipe", f"one of {', '.join(map(repr, RECIPES))}")
        self.check_positive("granularity", 0.1, MAX_GRANULARITY)
        if self.granularity is not None and RECIPES[self.recipe].granularity is None:
            raise self.refusal("granularity", f"None for the {self.recipe!r} recipe")
        if self.split_merge not in (None, True, False):
            raise self.refusal("split_merge", "True, False or None")
        if self.evidence is not None:
            object.__setattr__(self, "evidence", self._kinds())

    def _kinds(self) -> tuple[str, ...]:
        """The evidence in one order, so that equal choices make equal settings."""
        named = [self.evidence] if isinstance(self.evidence, str) else self.evidence
        named = list(named) if isinstance(named, Iterable) else []
        known = (*FAMILIES, "vector")
        if not named or any(kind not in known for kind in named):
            raise self.refusal("evidence", f"one or more of {', '.join(map(repr, EVIDENCE))}")
        return tuple(kind for kind in known if kind in named)
