"""F after each batch of ten answers, for suggested and random pairs, and with wrong answers.

It calls only what release 0a8ec42 has too. Run it there for the rule that it replaced:
``python -m benchmarks.answers --out FILE`` keeps the curves, and ``--beside FILE`` adds them.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import verbclust_lab as vc
from benchmarks.class_sets import class_sets
from verbclust_lab.dpmm.sampler import Sampler
from verbclust_lab.dpmm.settings import Settings
from verbclust_lab.evaluation.questions import random_pairs

BATCH, ANSWERS = 10, 100


def interview(data: vc.VerbData, rule: str, seed: int) -> tuple[list[float], vc.Constraints]:
    """Return the F of the partition after each batch, and the links at the end."""
    rng, gold = np.random.default_rng(seed), data.gold
    sampler, links = Sampler(data, Settings(seed=seed)), vc.Constraints()
    posterior, shuffled = sampler.finish(), random_pairs(gold, ANSWERS, rng)
    curve = [vc.score(gold, posterior.partition())["f"]]
    for asked in range(0, ANSWERS, BATCH):
        pairs = shuffled[asked : asked + BATCH] if rule == "random" else posterior.suggest(BATCH)
        wrong = rng.integers(BATCH) if rule == "one in ten wrong" else -1
        for at, (a, b) in enumerate(pairs):
            same = bool(gold[a] == gold[b]) != bool(at == wrong)
            try:
                links = vc.Constraints(
                    links.must + ((a, b),) * same, links.cannot + ((a, b),) * (not same)
                )
            except ValueError:
                continue  # As on the page, an answer that contradicts earlier ones is refused.
        sampler.relink(links)
        posterior = sampler.finish()
        curve.append(vc.score(gold, posterior.partition())["f"])
    return curve, links


def wrong_among_doubted(data: vc.VerbData, links: vc.Constraints) -> int:
    from verbclust_lab.recipes.answers import doubted_links

    first = doubted_links(data, Settings(), links)[:BATCH]
    same = data.gold[first["verb1"]].to_numpy() == data.gold[first["verb2"]].to_numpy()
    return int(np.sum(same != (first["link"] == "must")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", nargs="+", default=["suggested", "random", "one in ten wrong"])
    parser.add_argument("--seeds", type=int, default=3, help="for levin17; the others get one")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--beside", type=Path)
    options = parser.parse_args()
    held_out = class_sets(vc.load_verbs("novels"), "held-out").values()
    runs = {
        "levin17": [(vc.load_verbs("levin17"), seed) for seed in range(options.seeds)],
        "held-out": [(data, 0) for data in held_out],
    }
    curves = {}
    for name, cases in runs.items():
        for rule in options.rules:
            results = [interview(data, rule, seed) for data, seed in cases]
            curves[f"{name}, {rule}"] = np.mean([curve for curve, _ in results], axis=0)
            if rule == "one in ten wrong":
                ends = zip(cases, results, strict=True)
                caught = np.mean([wrong_among_doubted(d, links) for (d, _), (_, links) in ends])
                print(f"{name}: {caught:.1f} of the ten most doubted links are wrong answers")
    table = pd.DataFrame(curves, range(0, ANSWERS + 1, BATCH)).T
    if options.out:
        table.to_csv(options.out)
    if options.beside:
        other = pd.read_csv(options.beside, index_col=0).rename(columns=int)
        table = pd.concat([table, other.rename(index="{}, at 0a8ec42".format)]).sort_index()
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
