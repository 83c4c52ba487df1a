"""Senses against PropBank's rolesets, and rows of senses against VerbNet's classes.

python -m benchmarks.senses UD_ENGLISH_EWT SENSES.csv [--encode] [--cache FOLDER] [--classes]

SENSES.csv has the columns sentence, token, verb, roleset and verbnet.
"""

import argparse

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import verbclust_lab as vc

SCORED_USES, POLYSEMOUS, MIN_COUNT = 80, 0.85, 5


def b_cubed(gold: pd.Series, found: pd.Series) -> float:
    table = pd.crosstab(gold, found).to_numpy()
    precision, recall = ((table**2 / table.sum(axis, keepdims=True)).sum() for axis in (0, 1))
    return 2 * precision * recall / (precision + recall) / len(gold)


def labelled(uses: vc.Uses, gold: pd.DataFrame) -> pd.DataFrame:
    return uses.to_frame().merge(gold.drop(columns="verb"), on=["sentence", "token"])


def scores(table: pd.DataFrame) -> pd.DataFrame:
    """Score up to 80 random uses of each verb, and average over verbs, by half and in all."""
    verbs = []
    for _, own in table.groupby("verb"):
        if len(own) >= 20:
            sample = own.sample(min(len(own), SCORED_USES), random_state=0)
            verbs.append(
                {
                    "polysemous": own["roleset"].value_counts(normalize=True).max() < POLYSEMOUS,
                    "rand": adjusted_rand_score(sample["roleset"], sample["sense"]),
                    "b-cubed": b_cubed(sample["roleset"], sample["sense"]),
                    "senses": own["sense"].nunique(),
                    "whole": own["sense"].nunique() == 1,
                }
            )
    each = pd.DataFrame(verbs)
    # Verbs of each kind are dealt alternately, in alphabetical order.
    halves = np.where(each.groupby("polysemous").cumcount() % 2, "other half", "tuning half")
    both = pd.concat([each.assign(verbs=halves), each.assign(verbs="all")])
    groups = both.groupby(["polysemous", "verbs"])
    return groups.mean().assign(n=groups.size())


def class_match(uses: vc.Uses, table: pd.DataFrame) -> pd.DataFrame:
    """Score each use's cluster against its VerbNet class, with rows of verbs and of senses."""
    known, found = table.dropna(subset="verbnet"), {}
    tables = {by: uses.verbs(MIN_COUNT, by=by) for by in ("verb", "sense")}
    known = known[known["sense"].isin(tables["sense"].verbs)]
    known = known.sample(frac=1, random_state=0).groupby("verb").head(SCORED_USES)
    for by, data in tables.items():
        runs = [vc.cluster(data, seed=seed).partition() for seed in range(3)]
        clusters = [known[by].map(pd.Series(run)) for run in runs]
        found[by] = {
            "rows": len(data.verbs),
            "uses": len(known),
            "clusters": np.mean([own.nunique() for own in clusters]),
            "AMI": np.mean([adjusted_mutual_info_score(known["verbnet"], c) for c in clusters]),
            "b-cubed": np.mean([b_cubed(known["verbnet"], own) for own in clusters]),
        }
    return pd.DataFrame(found).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("senses")
    parser.add_argument(
        "--encode", nargs="?", const="", help="also with the encoder, or this model"
    )
    parser.add_argument("--cache", help="where vectors are kept")
    parser.add_argument("--classes", action="store_true", help="also cluster the rows")
    options = parser.parse_args()
    gold = pd.read_csv(options.senses, dtype={"verbnet": str})
    uses = vc.extract(options.treebank, jobs=1, progress=False).uses
    uses = uses.select(sorted(set(gold["verb"]) & set(uses.to_frame()["verb"])))
    versions = {"Frames, particles and arguments": uses}
    if options.encode is not None:
        versions["With the encoder"] = uses.encode(options.encode or None, cache=options.cache)
    for name, version in versions.items():
        sensed = version.senses()
        table = labelled(sensed, gold)
        print(name, scores(table).round(3), sep="\n")
        if options.classes:
            print(class_match(sensed, table).round(3))


if __name__ == "__main__":
    main()
