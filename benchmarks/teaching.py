"""How many of a verb's other uses get their PropBank roleset from 20 labelled ones.

python -m benchmarks.teaching UD_ENGLISH_EWT SENSES.csv [--encode] [--cache FOLDER]

SENSES.csv has the columns sentence, token, verb and roleset.
"""

import argparse

import pandas as pd
from sklearn.linear_model import LogisticRegression

import verbclust_lab as vc

LABELS, DRAWS = 20, 10
LEAST_USES, POLYSEMOUS, COMMONEST = 40, 0.85, 15


def polysemous(uses: vc.Uses, gold: pd.DataFrame) -> pd.DataFrame:
    """List the uses of the polysemous verbs: use, verb, and the roleset as sense."""
    table = uses.to_frame().merge(gold.drop(columns="verb"), on=["sentence", "token"])
    table = table[["use", "verb"]].assign(sense=table["roleset"])
    return table.groupby("verb").filter(
        lambda own: (
            len(own) >= LEAST_USES and own["sense"].value_counts(normalize=True).max() < POLYSEMOUS
        )
    )


def accuracy(taught: vc.Uses, gold: pd.DataFrame) -> pd.Series:
    """Give for each verb the share of its unlabelled uses that have the right sense."""
    others = gold[~gold["use"].map(taught.column("labelled"))]
    found = others["use"].map(taught.column("sense")).astype(str)
    return (found == others["verb"] + " (" + others["sense"] + ")").groupby(others["verb"]).mean()


def draws(gold: pd.DataFrame) -> list[pd.DataFrame]:
    return [gold.groupby("verb").sample(LABELS, random_state=seed) for seed in range(DRAWS)]


def at_random(sensed: vc.Uses, gold: pd.DataFrame) -> pd.Series:
    return sum(accuracy(sensed.senses(labels=labels), gold) for labels in draws(gold)) / DRAWS


def shown(gold: pd.DataFrame) -> pd.Series:
    """The ceiling: the share of the other uses whose sense some random label has."""
    flags = (gold["sense"].isin(labels["sense"]).drop(labels.index) for labels in draws(gold))
    return sum(own.groupby(gold["verb"]).mean() for own in flags) / DRAWS


def plain(uses: vc.Uses, gold: pd.DataFrame) -> pd.Series:
    """The baseline: logistic regression on the uses' features, from the same random labels."""
    features, rows = uses.features()[0], pd.Index(uses.ids)
    found = []
    for labels in draws(gold):
        known = gold.index.isin(labels.index)
        for verb, own in gold.assign(known=known).groupby("verb"):
            points, told = features[rows.get_indexer(own["use"])], own["known"].to_numpy()
            points, guesses = points[:, sorted({*points[told].indices})], own["sense"][told].iloc[0]
            if own["sense"][told].nunique() > 1:
                model = LogisticRegression(C=10).fit(points[told], own["sense"][told])
                guesses = model.predict(points)
            found.append((verb, (own["sense"] == guesses)[~told].mean()))
    return pd.DataFrame(found).groupby(0)[1].mean()


def as_offered(sensed: vc.Uses, gold: pd.DataFrame, at_once: int) -> pd.Series:
    for _ in range(LABELS // at_once):
        offered = [
            use
            for _, own in gold.groupby("verb")
            for use in sensed.select(use=own["use"]).concordance("instructive").ids[:at_once]
        ]
        sensed = sensed.senses(labels=gold[gold["use"].isin(offered)])
    return accuracy(sensed, gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("senses")
    parser.add_argument("--encode", action="store_true", help="also with the encoder")
    parser.add_argument("--cache", help="where vectors are kept")
    options = parser.parse_args()
    uses = vc.extract(options.treebank, jobs=1, progress=False).uses
    gold = polysemous(uses, pd.read_csv(options.senses))
    uses = uses.select(gold["verb"].unique())
    versions = {"no encoder": uses}
    if options.encode:
        versions["100 encoded a verb"] = uses.encode(cache=options.cache, progress=False)
        versions["all encoded"] = uses.encode(per_verb=None, cache=options.cache, progress=False)
    by_verb = gold.groupby("verb")["sense"]
    found = {"commonest sense": by_verb.agg(lambda own: own.value_counts(normalize=True).max())}
    found["sense among the random labels"] = shown(gold)
    found["logistic regression"] = plain(uses, gold)
    for name, version in versions.items():
        sensed = version.senses()
        found[f"{name}, at random"] = at_random(sensed, gold)
        found[f"{name}, offered at once"] = as_offered(sensed, gold, LABELS)
        found[f"{name}, offered in fives"] = as_offered(sensed, gold, 5)
    table = pd.DataFrame(found)
    means = {
        f"{len(table)} verbs": table.mean(),
        # The verbs are dealt alternately, in alphabetical order.
        "tuning half": table[::2].mean(),
        "other half": table[1::2].mean(),
        f"{COMMONEST} commonest": table.loc[by_verb.size().nlargest(COMMONEST).index].mean(),
        "weighted by uses": table.mul(by_verb.size(), axis=0).sum() / len(gold),
    }
    print(pd.DataFrame(means).round(3).to_string())


if __name__ == "__main__":
    main()
