"""Both recipes beside spectral clustering, on sets of classes; and how far to trust the links."""

import numpy as np
import pandas as pd

import verbclust_lab as vc
from benchmarks.class_sets import class_sets

SEEDS = range(5)
METHODS = {
    "DPMM, paper recipe, partition()": "paper",
    "DPMM, default recipe, partition()": "default",
    "spectral on the default's profiles, told |C|": "spectral",
}


def table1(data: vc.VerbData, seeds: range) -> pd.DataFrame:
    tables = [vc.experiments.table1(data, seed=seed, progress=False).loc["ours"] for seed in seeds]
    return pd.concat(tables).groupby("method", sort=False).agg(["mean", "min", "max"])


def compare_sets() -> None:
    levin = table1(vc.load_verbs("levin17"), SEEDS)
    print(f"levin17, mean of {len(SEEDS)} seeds")
    print(levin.xs("mean", axis=1, level=1).round(3).to_string())
    print(levin.loc[list(METHODS), ["ami", "f"]].rename(index=METHODS).round(3), end="\n\n")
    frames = vc.load_verbs("levin17").select(family="frame")
    alone = [vc.score(frames.gold, vc.cluster(frames, seed=s).partition())["ami"] for s in SEEDS]
    print(f"default on the frames alone, partition(): AMI {np.mean(alone):.3f}\n")
    novels = vc.load_verbs("novels")
    for pool in ("tuning", "held-out"):
        rows = {
            name: table1(data, SEEDS[:1])
            .xs("mean", axis=1, level=1)
            .loc[list(METHODS), ["ami", "f", "clusters"]]
            .rename(index=METHODS)
            .unstack()
            for name, data in class_sets(novels, pool).items()
        }
        table = pd.DataFrame(rows).T
        table.loc["mean"] = table.mean()
        print(f"{pool} sets (classes x verbs)\n{table.round(3).to_string()}")
        lead = table.loc["mean", "ami"]
        print(f"default is ahead of paper by {lead['default'] - lead['paper']:.3f} AMI\n")


def doubt(posterior: vc.Posterior) -> pd.Series:
    """For each verb, the share of its expected cluster-mates that change from draw to draw."""
    links = posterior.link_probabilities() - np.eye(len(posterior.verbs))
    return 1 - (links**2).sum() / links.sum()


def compare_uncertainty() -> None:
    data = vc.load_verbs("levin17")
    seen = data.select(family="frame").counts.sum(axis=1)
    for recipe in ("paper", "default"):
        posterior = vc.cluster(data, recipe)
        links = posterior.link_probabilities().to_numpy() - np.eye(len(data))
        print(f"{recipe}: {np.sum(links.max(axis=1) > 0.99)} verbs have a link above 0.99")
        print(vc.experiments.calibration(data.gold, posterior).round(2).T.to_string(header=False))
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


def main() -> None:
    compare_sets()
    compare_uncertainty()
    compare_links()


if __name__ == "__main__":
    main()
