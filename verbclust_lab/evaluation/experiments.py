"""The experiments of Vlachos et al. (2009) and their sequels, one call each.

Each takes data with gold classes, levin17 by default, and uses the verbs that have one. The runs
go through joblib, on threads unless ``joblib.parallel_config`` names another back end, such as
Dask. The results do not depend on the back end.
"""

from collections.abc import Callable, Iterable
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from tqdm import tqdm

from verbclust_lab.bundled.tables import load_verbs
from verbclust_lab.clustering.run import Prepared
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.constraints import Constraints, Pair
from verbclust_lab.dpmm.sampler import Sampler
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.evaluation import baselines, published
from verbclust_lab.evaluation.measures import breakdown, score
from verbclust_lab.evaluation.questions import answered, random_links, random_pairs
from verbclust_lab.recipes.points import verb_points
from verbclust_lab.recipes.table import fit
from verbclust_lab.verbdata import VerbData

__all__ = ["calibration", "suggested_links", "table1", "table2", "table3"]

LINK_COUNTS = (0, 10, 20, 30, 40, 50)
BASELINE_RUNS = 5
BATCH = 10  # suggested pairs that are answered before the sampler runs again


class _Trial:
    """Data under a recipe, prepared once for all its runs."""

    def __init__(self, data: VerbData | None, recipe: str, seed: int) -> None:
        data = load_verbs("levin17") if data is None else data
        gold = data.gold if isinstance(data, VerbData) else None
        if gold is None:
            raise ValueError("An experiment needs gold classes: use read_verbs(..., gold=...).")
        self.data, self.gold = data.select(gold.index), gold
        self.settings = Settings(recipe, seed=seed)
        self.recipe = fit(recipe, self.data)

    def sampler(self, links: Constraints | None = None, repeat: int = 0) -> Sampler:
        settings = Settings(self.settings.recipe, seed=self.settings.seed + repeat)
        sampler = Sampler(Prepared(self.data, settings, self.recipe), settings, links)
        sampler.threads = 1
        return sampler

    def scored(self, labels: np.ndarray) -> pd.Series:
        return score(self.data.classes, pd.Series(labels, self.data.verbs))


def _grid(name: str, run: Callable[..., Any], cases: list[Any], progress: bool) -> list[Any]:
    results = Parallel(-1, prefer="threads", return_as="generator")(delayed(run)(*c) for c in cases)
    return list(tqdm(results, desc=name, total=len(cases), disable=not progress, leave=False))


def _checked(links: Iterable[int], repeats: int) -> list[int]:
    counts = list(links) if isinstance(links, Iterable) else []
    if not counts or not all(isinstance(count, Integral) and count >= 0 for count in counts):
        raise ValueError(f"links must list numbers of links, as in [0, 10, 20]; got {links!r}.")
    if not isinstance(repeats, Integral) or repeats < 1:
        raise ValueError(f"repeats must be a whole number of at least 1; got {repeats!r}.")
    return sorted(set(counts))


def _mixture_scores(trial: _Trial) -> dict[str, pd.Series]:
    name, posterior = f"DPMM, {trial.settings.recipe} recipe", trial.sampler().finish()
    return {
        f"{name}, mean of draws": score(trial.data.classes, posterior),
        f"{name}, partition()": score(trial.data.classes, posterior.partition()),
    }


def _baseline_scores(paper: _Trial, default: _Trial, found: int) -> dict[str, pd.Series]:
    classes, verbs = paper.gold.nunique(), len(paper.gold)
    methods: dict[str, Callable[[int], np.ndarray]] = {
        "k-means on the paper's rows, told |C|": lambda seed: baselines.k_means(
            paper.recipe.rows, classes, seed
        ),
        "spectral on the default's profiles, told |C|": lambda seed: baselines.spectral(
            verb_points(default.data), classes, seed
        ),
        "random labels, as many as the paper's recipe finds": lambda seed: (
            np.random.default_rng(seed).permutation(verbs) % found
        ),
        "all singletons": lambda _: np.arange(verbs),
    }
    seeds = range(paper.settings.seed, paper.settings.seed + BASELINE_RUNS)
    return {
        name: pd.DataFrame([paper.scored(method(seed)) for seed in seeds]).mean()
        for name, method in methods.items()
    }


def table1(data: VerbData | None = None, *, seed: int = 0, progress: bool = True) -> pd.DataFrame:
    """Score both recipes and the baselines, beside the paper's Table 1.

    |C| is the number of gold classes. Each baseline is the mean of five runs.

    >>> data = vc.load_verbs("levin17").select(classes=["peer-30.3", "put-9.1"])
    >>> "ami" in vc.experiments.table1(data, progress=False)
    True
    """
    trials = [_Trial(data, recipe, seed) for recipe in ("paper", "default")]
    paper, default = _grid("Table 1", _mixture_scores, [(trial,) for trial in trials], progress)
    found = round(next(iter(paper.values()))["clusters"])
    ours = pd.DataFrame(paper | default | _baseline_scores(trials[0], trials[1], found)).T
    both = {
        "published": published.TABLE_1,
        "ours": ours.drop(columns=["constrained_rand", "f_any", "verbs"]),
    }
    return pd.concat(both, names=["source", "method"])


def table2(
    data: VerbData | None = None, *, recipe: str = "paper", seed: int = 0, progress: bool = True
) -> pd.DataFrame:
    """Break down the consensus at the paper's four pairs of thresholds, beside its Table 2.

    >>> data = vc.load_verbs("levin17").select(classes=["peer-30.3", "put-9.1"])
    >>> len(vc.experiments.table2(data, progress=False).loc["ours"])
    4
    """
    trial = _Trial(data, recipe, seed)
    (posterior,) = _grid("Table 2", Sampler.finish, [(trial.sampler(),)], progress)
    presets = published.TABLE_2.index
    ours = pd.DataFrame([breakdown(trial.gold, posterior.consensus(*p)) for p in presets], presets)
    return pd.concat({"published": published.TABLE_2, "ours": ours}, names=["source"])


def _linked_run(trial: _Trial, links: Constraints, repeat: int) -> pd.Series:
    return score(trial.data.classes, trial.sampler(links, repeat).finish())


def table3(
    data: VerbData | None = None,
    *,
    recipe: str = "paper",
    links: Iterable[int] = LINK_COUNTS,
    repeats: int = 5,
    seed: int = 0,
    progress: bool = True,
) -> pd.DataFrame:
    """Score runs under random must, cannot and mixed links from the gold classes (Table 3).

    Returns a row for each kind, number of links and repeat, with the measures of ``score``.

    >>> data = vc.load_verbs("levin17").select(classes=["peer-30.3", "put-9.1"])
    >>> runs = vc.experiments.table3(data, links=[5], repeats=1, progress=False)
    """
    cases = list(product(("must", "cannot", "mixed"), _checked(links, repeats), range(repeats)))
    trial = _Trial(data, recipe, seed)
    rng = np.random.default_rng(seed)
    runs = [(random_links(trial.gold, kind, count, rng), repeat) for kind, count, repeat in cases]
    # With no links, the three kinds are one run.
    distinct = list(dict.fromkeys(runs))
    scores = _grid("Table 3", _linked_run, [(trial, *run) for run in distinct], progress)
    index = pd.MultiIndex.from_tuples(cases, names=["kind", "links", "repeat"])
    return pd.DataFrame([scores[distinct.index(run)] for run in runs], index).reset_index()


def _interview(trial: _Trial, kind: str, counts: list[int], repeat: int) -> list[dict[str, Any]]:
    rng = np.random.default_rng([trial.settings.seed, repeat])
    shuffled = random_pairs(trial.gold, counts[-1], rng)
    sampler = trial.sampler(repeat=repeat)
    posterior, rows = sampler.finish(), []
    asked: list[Pair] = []
    for count in sorted({*counts, *range(0, counts[-1], BATCH)}):
        if count:
            more = count - len(asked)
            asked = asked + posterior.suggest(more) if kind == "suggested" else shuffled[:count]
            sampler.relink(answered(trial.gold, asked))
            posterior = sampler.finish()
        if count in counts:
            rows.append({"kind": kind, "links": count, "repeat": repeat})
            rows[-1].update(score(trial.data.classes, posterior))
    return rows


def suggested_links(
    data: VerbData | None = None,
    *,
    recipe: str = "default",
    links: Iterable[int] = LINK_COUNTS,
    repeats: int = 5,
    seed: int = 0,
    progress: bool = True,
) -> pd.DataFrame:
    """Score suggested pairs against random ones, with the gold classes answering.

    Pairs are answered ten at a time, and sampling goes on from where it was. Returns the same
    columns as ``table3``.

    >>> data = vc.load_verbs("levin17").select(classes=["peer-30.3", "put-9.1"])
    >>> runs = vc.experiments.suggested_links(data, links=[2], repeats=1, progress=False)
    """
    counts, trial = _checked(links, repeats), _Trial(data, recipe, seed)
    cases = [(trial, kind, counts, n) for kind in ("suggested", "random") for n in range(repeats)]
    return pd.DataFrame(sum(_grid("Suggested links", _interview, cases, progress), []))


def calibration(gold: pd.Series | None, posterior: Posterior) -> pd.DataFrame:
    """Set link probability against how often such pairs share a gold class.

    Returns, for each tenth of probability that has pairs, their mean ``link_probability``, the
    share of them in the ``same_class``, and their number of ``pairs``.

    >>> data = vc.VerbData([[9, 0], [8, 1], [0, 9]], verbs=[*"abc"], gold=dict(a=1, b=1, c=2))
    >>> int(vc.experiments.calibration(data.gold, vc.cluster(data, "raw"))["pairs"].sum())
    3
    """
    verbs = [] if gold is None else [verb for verb in posterior.verbs if verb in gold.index]
    if gold is None or len(verbs) < 2:
        raise ValueError("Calibration needs gold classes for at least two of the verbs.")
    one, other = np.triu_indices(len(verbs), 1)
    classes = pd.factorize(gold[verbs])[0]
    probability = posterior.link_probabilities(verbs).to_numpy()[one, other]
    pairs = pd.DataFrame(
        {"link_probability": probability, "same_class": classes[one] == classes[other]}
    )
    tenths = pairs.groupby(np.minimum((10 * probability + 1e-9).astype(int), 9))
    return tenths.mean().assign(pairs=tenths.size()).reset_index(drop=True)
