"""The settings of a run, checked once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from verbclust_lab.dpmm.concentration import ALPHA_PRIORS
from verbclust_lab.recipes.choice import RECIPES
from verbclust_lab.verbdata import EVIDENCE, FAMILIES

MAX_CHAINS = 1_000
MAX_SWEEPS = 10_000_000  # over all chains
MAX_GRANULARITY = 1e6


@dataclass(frozen=True)
class Settings:
    """How to sample. ``cluster`` documents each field."""

    recipe: str = "default"
    granularity: float | None = None
    chains: int = 5
    burn_in: int = 100
    draws: int = 20
    lag: int = 5
    seed: int = 0
    alpha: float | None = None
    alpha_prior: str = "inverse-gamma"
    split_merge: bool | None = None
    evidence: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for name, choices in (("recipe", RECIPES), ("alpha_prior", ALPHA_PRIORS)):
            if getattr(self, name) not in list(choices):
                raise self._refusal(name, f"one of {', '.join(map(repr, choices))}")
        for name, least in (("chains", 1), ("burn_in", 0), ("draws", 1), ("lag", 1), ("seed", 0)):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
                raise self._refusal(name, f"a whole number of at least {least}")
            object.__setattr__(self, name, int(value))
        for name, low, high in (("alpha", 1e-100, 1e100), ("granularity", 0.1, MAX_GRANULARITY)):
            value = getattr(self, name)
            if value is None:
                continue
            if isinstance(value, bool) or not isinstance(value, Real):
                raise self._refusal(name, "a positive number or None")
            if not low <= float(value) <= high:
                raise self._refusal(name, f"a positive number from {low:g} to {high:g}, or None")
            object.__setattr__(self, name, float(value))
        if self.split_merge not in (None, True, False):
            raise self._refusal("split_merge", "True, False or None")
        if self.granularity is not None and RECIPES[self.recipe].granularity is None:
            raise self._refusal("granularity", f"None for the {self.recipe!r} recipe")
        if self.evidence is not None:
            object.__setattr__(self, "evidence", self._kinds())
        if self.chains > MAX_CHAINS:
            raise self._refusal("chains", f"at most {MAX_CHAINS:,}")
        if self.chains * (self.burn_in + self.draws * self.lag) > MAX_SWEEPS:
            raise ValueError(
                f"chains * (burn_in + draws * lag) is past the limit of {MAX_SWEEPS:,} sweeps."
            )

    def _kinds(self) -> tuple[str, ...]:
        """The evidence in one order, so that equal choices make equal settings."""
        named = [self.evidence] if isinstance(self.evidence, str) else self.evidence
        named = list(named) if isinstance(named, Iterable) else []
        known = (*FAMILIES, "vector")
        if not named or any(kind not in known for kind in named):
            raise self._refusal("evidence", f"one or more of {', '.join(map(repr, EVIDENCE))}")
        return tuple(kind for kind in known if kind in named)

    def _refusal(self, name: str, wanted: str) -> ValueError:
        return ValueError(f"{name} must be {wanted}; got {getattr(self, name)!r}.")
