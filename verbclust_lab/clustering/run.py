"""A table, a recipe and the sampler, put together."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.clustering.settings import Settings
from verbclust_lab.constraints import Constraints
from verbclust_lab.dpmm.model import Basis
from verbclust_lab.dpmm.sampler import Sampler
from verbclust_lab.dpmm.schedule import refuse_too_many_labels
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.recipes.recipe import Recipe
from verbclust_lab.recipes.table import fit
from verbclust_lab.verbdata import VerbData, as_verb_data

MAX_VERBS = 50_000
MAX_CELLS = 50_000_000  # counts that are not zero
# Scaled rows are rounded to this grid, on which the sampler reads log-gamma from a table.
GRID = 1 / 16


def cluster(
    data: VerbData | pd.DataFrame,
    recipe: str = "default",
    *,
    constraints: Constraints | None = None,
    chains: int = 5,
    burn_in: int = 100,
    draws: int = 20,
    lag: int = 5,
    seed: int = 0,
    alpha: float | None = None,
    granularity: float | None = None,
    alpha_prior: str = "inverse-gamma",
    split_merge: bool | None = None,
    evidence: str | Sequence[str] | None = None,
) -> Posterior:
    """Cluster verbs with a Dirichlet process mixture that keeps every link.

    Parameters
    ----------
    data
        A VerbData, or a DataFrame, array or sparse matrix of verbs by features.
    recipe
        "default" models each verb's nearest neighbours in resamples of the corpus, "paper" its
        frames reduced by NMF, and "raw" its counts as they are.
    constraints
        Must-links and cannot-links.
    chains, burn_in, draws, lag
        Each chain discards ``burn_in`` sweeps, then keeps ``draws`` draws, ``lag`` sweeps apart.
    seed
        The same seed gives the same draws, on any number of threads.
    alpha
        The concentration. None samples it every sweep.
    granularity
        The total that a verb's row is scaled to. More gives more clusters. None takes the
        recipe's own.
    alpha_prior
        "inverse-gamma" or "gamma", with shape 1 and scale 1.
    split_merge
        Whether to add split-merge moves. None adds them for every recipe but "paper".
    evidence
        Any of "frame", "type", "head" and "vector". None takes all that the table has.

    Examples
    --------
    >>> counts = [[30, 1], [25, 2], [28, 0], [1, 30], [0, 22], [2, 27]]
    >>> vc.cluster(counts).partition().tolist()
    [1, 1, 1, 2, 2, 2]
    """
    if constraints is not None and not isinstance(constraints, Constraints):
        raise ValueError(
            f"constraints must be Constraints(must=..., cannot=...); got {constraints!r}."
        )
    settings = Settings(
        recipe,
        granularity,
        split_merge,
        evidence,
        chains=chains,
        burn_in=burn_in,
        draws=draws,
        lag=lag,
        seed=seed,
        alpha=alpha,
        alpha_prior=alpha_prior,
    )
    return start(as_verb_data(data), settings, constraints).finish()


def start(data: VerbData, settings: Settings, links: Constraints | None = None) -> Sampler:
    """Return a sampler that has made no sweep yet."""
    links = Constraints() if links is None else links
    refuse_oversize(data, settings.chains * settings.draws)
    # An unknown verb is reported before the recipe is fitted, which can take seconds.
    links.closure(data.verbs)
    return Sampler(Prepared(data, settings), settings, links)


class Prepared:
    """A table under a recipe at a granularity: the sampler's ``Model``.

    ``recipe`` may be given where it has been fitted to this table already.
    """

    def __init__(self, data: VerbData, settings: Settings, recipe: Recipe | None = None) -> None:
        self.recipe = recipe = recipe or fit(settings.recipe, data, settings.evidence)
        self.verbs: Sequence[str] = data.verbs
        self.prior, self.doubted = recipe.prior, recipe.doubted
        self.beats_chance = recipe.beats_chance
        chosen = settings.split_merge
        self.split_merge = recipe.split_merge if chosen is None else chosen
        # Scaled rows carry little evidence each, and their chains need no help between modes.
        self.searches = self.split_merge and recipe.granularity is None
        self._granularity = settings.granularity or recipe.granularity
        self._resamples: list[sparse.csr_array] = []
        self._basis = Basis(self.scaled(recipe.rows), [])

    def basis(self, links: Constraints) -> Basis:
        if (resamples := self.recipe.resamples(links)) and resamples is not self._resamples:
            self._resamples = resamples
            self._basis = Basis(self._basis.rows, list(map(self.scaled, resamples)))
        return self._basis

    def scaled(self, rows: sparse.csr_array) -> sparse.csr_array:
        """Scale rows of shares to the granularity, and round them to the grid."""
        if self._granularity is None:
            return rows
        scaled = rows * self._granularity
        scaled.data = np.rint(scaled.data / GRID) * GRID
        scaled.eliminate_zeros()
        return scaled


def refuse_oversize(data: VerbData, draws: int) -> None:
    """Refuse a run that would keep so many draws, over all its chains, if it is past a limit."""
    for size, limit, what in (
        (len(data), MAX_VERBS, "verbs"),
        (data.counts.nnz, MAX_CELLS, "counts that are not zero"),
    ):
        if size > limit:
            raise ValueError(f"This run has {size:,} {what}; the limit is {limit:,}.")
    refuse_too_many_labels(draws * len(data))
