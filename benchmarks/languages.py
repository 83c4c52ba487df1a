"""The default recipe, unchanged, on the bundled Italian and French verbs.

python -m benchmarks.languages [--seeds 3]
"""

import argparse
from collections.abc import Iterator

import pandas as pd

import verbclust_lab as vc

ITALIAN_CLASSES = 17
LEAST_MEMBERS, MOST_MEMBERS = 6, 10


def sets() -> Iterator[tuple[str, vc.VerbData, int | None]]:
    """Yield each set's name, its verbs, and the number of clusters to ask for, if any."""
    italian, french = vc.load_verbs("italian"), vc.load_verbs("french")
    yield "Italian", italian.select(italian.classes), ITALIAN_CLASSES
    sizes = pd.Series(french.select(family="frame").counts.sum(axis=1), french.verbs)
    commonest = sizes.sort_values(ascending=False, kind="stable").index
    gold = french.gold[[verb for verb in commonest if len(french.classes.get(verb, ())) == 1]]
    gold = gold[gold.map(gold.value_counts()) >= LEAST_MEMBERS]
    gold = gold.groupby(gold).head(MOST_MEMBERS)
    yield "French", french.select(gold.index), None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = parser.parse_args().seeds
    rows = {}
    for name, data, clusters in sets():
        for label, evidence in (
            ("counts alone", ["frame", "type", "head"]),
            ("with vectors", None),
        ):
            runs = (vc.cluster(data, evidence=evidence, seed=seed) for seed in range(seeds))
            scores = pd.DataFrame([vc.score(data.gold, run.partition(n=clusters)) for run in runs])
            sizes = {"verbs": len(data), "classes": data.gold.nunique()}
            rows[name, label] = sizes | scores.mean().to_dict()
    print(pd.DataFrame(rows).T.round(3).to_string())


if __name__ == "__main__":
    main()
