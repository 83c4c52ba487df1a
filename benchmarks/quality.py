"""The recipes beside spectral clustering, on sets of classes; and how far to trust the links.

Name some of the PARTS on the command line to run only those.
"""

import sys

import numpy as np
import pandas as pd

import verbclust_lab as vc
from benchmarks.class_sets import class_sets
from verbclust_lab.dpmm.sampler import Sampler
from verbclust_lab.dpmm.settings import Settings
from verbclust_lab.evaluation.baselines import spectral
from verbclust_lab.recipes.neighbours import Neighbourhoods
from verbclust_lab.recipes.points import verb_points

SEEDS = range(5)
COUNTS = ["frame", "type", "head"]
MEASURES = ["ami", "f", "clusters"]


def scored(data: vc.VerbData, labels: np.ndarray | pd.Series) -> pd.Series:
    return vc.score(data.classes, pd.Series(labels, data.verbs))[MEASURES]


def told(data: vc.VerbData, evidence: list[str] | None) -> pd.Series:
    """Spectral clustering of the default recipe's points, told the number of classes."""
    points, classes = verb_points(data, evidence), data.gold.nunique()
    return pd.DataFrame([scored(data, spectral(points, classes, seed)) for seed in SEEDS]).mean()


def compare_methods() -> None:
    tables = pd.concat(vc.experiments.table1(seed=s, progress=False).loc["ours"] for s in SEEDS)
    methods = tables.groupby("method", sort=False)
    print(f"levin17, mean of {len(SEEDS)} seeds\n{methods.mean().round(3).to_string()}")
    print(methods[["ami", "f"]].agg(["min", "max"]).round(3).to_string(), end="\n\n")


def compare_evidence() -> None:
    data, rows = vc.load_verbs("levin17"), {}
    for evidence in (*([kind] for kind in data.evidence), COUNTS):
        features = Neighbourhoods(data, evidence)
        runs = (Sampler(data, Settings(seed=seed), features=features).finish() for seed in SEEDS)
        found = pd.DataFrame([scored(data, run.partition()) for run in runs]).mean()
        rows[", ".join(evidence)] = pd.concat({"default": found, "spectral": told(data, evidence)})
    print(f"levin17 by evidence, mean of {len(SEEDS)} seeds")
    print(pd.DataFrame(rows).T.round(3).to_string(), end="\n\n")


def compare_sets() -> None:
    novels = vc.load_verbs("novels")
    for pool in ("tuning", "held-out"):
        rows = {}
        for name, data in class_sets(novels, pool).items():
            methods = {
                "paper": scored(data, vc.cluster(data, "paper").partition()),
                "counts": scored(data, vc.cluster(data, evidence=COUNTS).partition()),
                "spectral, counts": told(data, COUNTS),
                "default": scored(data, vc.cluster(data).partition()),
                "spectral": told(data, None),
            }
            rows[name] = pd.DataFrame(methods).stack()
        table = pd.DataFrame(rows).T
        table.loc["mean"] = table.mean()
        print(f"{pool} sets (classes x verbs)\n{table.round(3).to_string()}\n")


def miscalibration(table: pd.DataFrame) -> float:
    """The mean, over pairs, of the gap between their bin's link probability and its truth."""
    return np.average((table.link_probability - table.same_class).abs(), weights=table.pairs)


def compare_views() -> None:
    sets = {"levin17": vc.load_verbs("levin17")} | class_sets(vc.load_verbs("novels"), "tuning")
    rows = {}
    for name, data in sets.items():
        for features in (Neighbourhoods(data), Neighbourhoods(data, views=1)):
            posterior = Sampler(data, Settings(), features=features).finish()
            table = vc.experiments.calibration(data.gold, posterior)
            rows[len(features.views), name] = {
                **scored(data, posterior.partition()),
                "pairs at .9 or more": table.pairs.iloc[-1],
                "of which in one class": table.same_class.iloc[-1],
                "miscalibration": miscalibration(table),
                "agreement of chains": posterior.diagnostics().agreement,
            }
    results = pd.DataFrame(rows).T.rename_axis(["views", "set"])
    print(f"levin17\n{results.xs('levin17', level='set').round(3).to_string()}")
    means = results.drop("levin17", level="set").groupby("views", sort=False).mean()
    print(f"mean of the tuning sets\n{means.round(3).to_string()}\n")


def doubt(posterior: vc.Posterior) -> pd.Series:
    """For each verb, the share of its expected cluster-mates that change from draw to draw."""
    links = posterior.link_probabilities() - np.eye(len(posterior.verbs))
    return 1 - (links**2).sum() / links.sum()


def compare_uncertainty() -> None:
    data = vc.load_verbs("levin17")
    seen = data.select(family="frame").counts.sum(axis=1)
    for recipe, evidence in (("paper", None), ("default", COUNTS), ("default", None)):
        posterior = vc.cluster(data, recipe, evidence=evidence)
        table = vc.experiments.calibration(data.gold, posterior)
        print(f"{recipe}, evidence {evidence}: miscalibration {miscalibration(table):.4f}")
        print(table.round(2).T.to_string(header=False))
        if recipe == "default" and evidence is None:
            break
        # The same verbs, with their counts thinned to about 50 occurrences, in four batches.
        frequent, before, after = np.flatnonzero(seen >= 2000), [], []
        for batch in (frequent[start::4] for start in range(4)):
            kept = np.ones(len(data))
            kept[batch] = 50 / seen[batch]
            counts = data.counts.toarray().astype(int)
            thinned = np.random.default_rng(0).binomial(counts, kept[:, None])
            rare = vc.cluster(vc.VerbData(thinned, features=data.features), recipe)
            before.extend(doubt(posterior).iloc[batch])
            after.extend(doubt(rare).iloc[batch])
        print(
            f"doubt about the {len(frequent)} verbs seen 2,000 times or more: "
            f"{np.nanmean(before):.2f}; thinned to 50 occurrences: {np.nanmean(after):.2f}\n"
        )


def compare_lexicon() -> None:
    data = vc.load_verbs("novels")
    posterior = vc.cluster(data)
    scores = vc.score(data.classes, posterior.partition())[[*MEASURES, "f_any"]]
    print(f"novels: {scores.round(3).to_dict()}\n{posterior.diagnostics()}\n")


def compare_links() -> None:
    measures = ["ami", "f", "v_measure", "constrained_rand", "clusters"]
    for recipe in ("paper", "default"):
        runs = pd.concat(
            experiment(recipe=recipe, links=[0, 50], progress=False)
            for experiment in (vc.experiments.table3, vc.experiments.suggested_links)
        )
        runs.loc[runs["links"] == 0, "kind"] = "none"
        print(f"50 links on levin17, {recipe} recipe, mean of draws over 5 seeds")
        print(runs.groupby("kind", sort=False)[measures].mean().round(3))
        ami = runs.pivot_table("ami", "repeat", "kind")
        print(f"suggested beats random in {sum(ami['suggested'] > ami['random'])} of 5\n")


PARTS = {
    "methods": compare_methods,
    "evidence": compare_evidence,
    "sets": compare_sets,
    "views": compare_views,
    "uncertainty": compare_uncertainty,
    "lexicon": compare_lexicon,
    "links": compare_links,
}


def main(parts: list[str] | None = None) -> None:
    for part in parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main(sys.argv[1:])
