"""Whether link probabilities mean what they say: against gold classes, other texts and other seeds.

Name some of the PARTS on the command line to run only those. All but "removals" use the public API
alone, so that another release can run them.
"""

import sys
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pandas as pd

import verbclust_lab as vc
from benchmarks.class_sets import class_sets
from benchmarks.synthetic import mixture

COUNTS = ["frame", "type", "head"]
# What each constant of the default recipe is set to when its step is taken out.
REMOVALS = {
    "halves of the corpus": {"halves.Halves.draw": lambda self, *_: self._counts},
    "frequency power": {"profiles.FREQUENCY_POWER": 0.0},
    "rank": {"profiles.RANK": 100.0},
    "stress": {"profiles.STRESS": 0.0, "vectors.STRESS": 0.0},
    "share of the vectors": {"points.VECTOR_SHARE": 0.5},
    "sharpening": {"points.SHARPENINGS": 0},
    "gap": {"points.GAP": 1e6},
    "shape": {"neighbours.SHAPE": 1e6},
    "prominence": {"neighbours.PROMINENCE": 0.0},
    "small tables": {"neighbours.SMALL": 0},
    "nearness": {"neighbours.NEAR": 1e6},
    "closest": {"neighbours.CLOSEST": 2, "points.CLOSEST": 1},
    "prior": {"default.Neighbourhoods.prior": 1.0},
}


def held_out() -> dict[str, vc.VerbData]:
    return class_sets(vc.load_verbs("novels"), "held-out")


def figures(data: vc.VerbData, posterior: vc.Posterior) -> dict[str, float]:
    pairs = np.triu_indices(len(data), 1)
    gold = data.gold[data.verbs].to_numpy()
    probability = posterior.link_probabilities().to_numpy()[pairs]
    same, sure = np.equal.outer(gold, gold)[pairs], probability >= 0.9
    bins = vc.experiments.calibration(data.gold, posterior).query("link_probability >= 0.1")
    return {
        "error": np.average((bins.link_probability - bins.same_class).abs(), weights=bins.pairs),
        "right at .9": same[sure].mean(),
        "such pairs a verb": sure.sum() / len(data),
        "brier": np.mean((probability - same) ** 2),
        **vc.score(data.gold, posterior.partition())[["ami", "f", "clusters"]],
        "covered": len(posterior.consensus()) / len(data),
    }


def against_gold() -> None:
    sets = {"levin17": vc.load_verbs("levin17")} | held_out()
    for evidence in (None, COUNTS):
        runs = {name: figures(d, vc.cluster(d, evidence=evidence)) for name, d in sets.items()}
        table = pd.DataFrame(runs).T
        table.loc["held-out mean"] = table.drop("levin17").mean()
        print(f"evidence {evidence or 'all'}\n{table.round(4).to_string()}\n")


def against_other_texts() -> None:
    """Pairs that one half of the novels is sure of, and the other half's partition joins."""
    uses, rows = vc.load_uses("levin17"), []
    for seed in range(2):
        halves = np.array_split(np.random.default_rng(seed).permutation(uses.documents.index), 2)
        tables = [uses.select(documents=list(half)).verbs() for half in halves]
        verbs = sorted(set(tables[0].verbs) & set(tables[1].verbs))
        runs = [vc.cluster(table.select(verbs), evidence=COUNTS) for table in tables]
        for one, other in (runs, runs[::-1]):
            sure, found = np.triu(one.link_probabilities() >= 0.9, 1), other.partition().to_numpy()
            rows.append((np.equal.outer(found, found)[sure].mean(), sure.sum() / len(verbs)))
    print("confirmed {:.3f}, of {:.2f} such pairs a verb\n".format(*np.mean(rows, axis=0)))


def against_another_seed() -> None:
    """The root mean square difference in link probability, over the pairs that either joins."""
    data = vc.load_verbs("novels")
    first, second = (vc.cluster(data, seed=seed) for seed in range(2))
    parts = (first.labels[:, :10], first.labels[:, 10:], first.labels[::2], first.labels[1::2])
    halves = [vc.Posterior(data.verbs, p, first.trace, vc.Constraints(), [(0, 0)]) for p in parts]
    compared = {"seeds": (first, second), "early, late": halves[:2], "chains": halves[2:]}
    for name, posteriors in compared.items():
        a, b = (each.link_probabilities().to_numpy() for each in posteriors)
        ami = vc.score(*(each.partition() for each in posteriors))["ami"]
        print(f"{name}: differ by {np.sqrt(np.mean((a - b)[a + b > 0] ** 2)):.3f}, AMI {ami:.3f}")
    scores = vc.score(data.classes, first.partition())[["clusters", "ami", "f", "f_any"]]
    print(scores.round(3).to_dict(), f"covered {len(first.consensus())}", first.diagnostics())


def removals() -> None:
    sets, small, rows = held_out().values(), mixture(200, 60, 50, 100), {}
    for name, changes in ({"nothing": {}} | REMOVALS).items():
        with ExitStack() as stack:
            for target, value in changes.items():
                stack.enter_context(patch(f"verbclust_lab.recipes.{target}", value))
            runs = [figures(data, vc.cluster(data, burn_in=15)) for data in sets]
            counted = [
                figures(data, vc.cluster(data, burn_in=15, evidence=COUNTS)) for data in sets
            ]
            found = vc.cluster(small, burn_in=15).partition()
        rows[name] = pd.DataFrame(runs).mean()
        rows[name]["ami by counts"] = pd.DataFrame(counted)["ami"].mean()
        rows[name]["ami of 50 x 4"] = vc.score(small.gold, found)["ami"]
    print(pd.DataFrame(rows).T.round(4).to_string())


PARTS = {
    "gold": against_gold,
    "texts": against_other_texts,
    "seeds": against_another_seed,
    "removals": removals,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
