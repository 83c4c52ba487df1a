"""How long to sample, checked once."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral, Real

from verbclust_lab.dpmm.concentration import ALPHA_PRIORS

MAX_CHAINS = 1_000
MAX_SWEEPS = 10_000_000  # over all chains
MAX_LABELS = 100_000_000  # chains * draws * verbs


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """Each chain discards ``burn_in`` sweeps, then keeps ``draws`` draws, ``lag`` sweeps apart."""

    chains: int = 5
    burn_in: int = 100
    draws: int = 20
    lag: int = 5
    seed: int = 0
    alpha: float | None = None
    alpha_prior: str = "inverse-gamma"

    def __post_init__(self) -> None:
        if self.alpha_prior not in list(ALPHA_PRIORS):
            raise self.refusal("alpha_prior", f"one of {', '.join(map(repr, ALPHA_PRIORS))}")
        for name, least in (("chains", 1), ("burn_in", 0), ("draws", 1), ("lag", 1), ("seed", 0)):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
                raise self.refusal(name, f"a whole number of at least {least}")
            object.__setattr__(self, name, int(value))
        self.check_positive("alpha", 1e-100, 1e100)
        if self.chains > MAX_CHAINS:
            raise self.refusal("chains", f"at most {MAX_CHAINS:,}")
        if self.chains * (self.burn_in + self.draws * self.lag) > MAX_SWEEPS:
            raise ValueError(
                f"chains * (burn_in + draws * lag) is past the limit of {MAX_SWEEPS:,} sweeps."
            )

    def check_positive(self, name: str, low: float, high: float) -> None:
        if (value := getattr(self, name)) is None:
            return
        if isinstance(value, bool) or not isinstance(value, Real):
            raise self.refusal(name, "a positive number or None")
        if not low <= float(value) <= high:
            raise self.refusal(name, f"a positive number from {low:g} to {high:g}, or None")
        object.__setattr__(self, name, float(value))

    def refusal(self, name: str, wanted: str) -> ValueError:
        return ValueError(f"{name} must be {wanted}; got {getattr(self, name)!r}.")


def refuse_too_many_labels(labels: int) -> None:
    if labels > MAX_LABELS:
        raise ValueError(
            f"This run has {labels:,} labels to keep (chains * draws * verbs); "
            f"the limit is {MAX_LABELS:,}."
        )
