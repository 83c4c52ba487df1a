"""The default recipe, unchanged, on the bundled Italian and French verbs.

python -m benchmarks.languages [--seeds 3]
"""

import argparse
import zlib
from collections.abc import Iterator

import pandas as pd

import verbclust_lab as vc

ITALIAN_CLASSES = 17
LEAST_MEMBERS, MOST_MEMBERS = 6, 10


def held_out(data: vc.VerbData) -> vc.VerbData:
    """Keep the half of the verbs on which the encoder was not chosen."""
    return data.select([verb for verb in data.verbs if zlib.crc32(verb.encode()) % 2])


def even_classes(data: vc.VerbData) -> vc.VerbData:
    """Keep each large class's commonest verbs, of those that are in no other class."""
    sizes = pd.Series(data.select(family="frame").counts.sum(axis=1), data.verbs)
    commonest = sizes.sort_values(ascending=False, kind="stable").index
    gold = data.gold[[verb for verb in commonest if len(data.classes.get(verb, ())) == 1]]
    gold = gold[gold.map(gold.value_counts()) >= LEAST_MEMBERS]
    return data.select(gold.groupby(gold).head(MOST_MEMBERS).index)


def sets() -> Iterator[tuple[str, vc.VerbData, int | None]]:
    """Yield each set's name, its verbs, and the number of clusters to ask for, if any."""
    italian, french = vc.load_verbs("italian"), vc.load_verbs("french")
    yield "Italian, with the verbs that have no class", italian, ITALIAN_CLASSES
    italian = italian.select(italian.classes)
    yield "Italian", italian, ITALIAN_CLASSES
    yield "Italian, held out", held_out(italian), ITALIAN_CLASSES
    yield "French", even_classes(french), None
    yield "French, held out", even_classes(held_out(french)), None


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
