"""The recipes beside spectral clustering, on sets of classes, and what links add.

Name some of the PARTS on the command line to run only those.
"""

import sys

import numpy as np
import pandas as pd

import verbclust_lab as vc
from benchmarks.class_sets import class_sets
from verbclust_lab.evaluation.baselines import spectral
from verbclust_lab.recipes.points import verb_points

SEEDS = range(2)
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
        runs = (vc.cluster(data, evidence=evidence, seed=seed) for seed in SEEDS)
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
    "lexicon": compare_lexicon,
    "links": compare_links,
}


def main(parts: list[str] | None = None) -> None:
    for part in parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main(sys.argv[1:])
