"""F after each batch of ten answers, for suggested and random pairs, and with wrong answers.

The gold classes answer. A pair that is asked again is answered afresh, with the same risk.
"""

import argparse
from contextlib import suppress

import numpy as np
import pandas as pd

import verbclust_lab as vc
from benchmarks.class_sets import class_sets
from verbclust_lab.clustering.run import start
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.evaluation.questions import random_pairs
from verbclust_lab.recipes.answers import doubted_links

BATCH, ANSWERS = 10, 100


def as_links(answers: dict[tuple[str, str], bool]) -> vc.Constraints:
    return vc.Constraints(*([p for p in answers if answers[p] is same] for same in (True, False)))


def interview(data: vc.VerbData, rule: str, seed: int) -> tuple[list[float], vc.Constraints]:
    """Return the F of the partition after each batch, and the links at the end."""
    rng, gold, answers = np.random.default_rng(seed), data.gold, {}
    sampler = start(data, Settings(seed=seed))
    posterior, shuffled = sampler.finish(), random_pairs(gold, ANSWERS, rng)
    curve = [vc.score(gold, posterior.partition())["f"]]
    for asked in range(0, ANSWERS, BATCH):
        pairs = shuffled[asked : asked + BATCH] if rule == "random" else posterior.suggest(BATCH)
        wrong = rng.integers(BATCH) if rule == "one in ten wrong" else -1
        for at, (a, b) in enumerate(pairs):
            more = answers | {(a, b): bool(gold[a] == gold[b]) != bool(at == wrong)}
            # As on the page, an answer that contradicts the others is refused.
            with suppress(ValueError):
                as_links(more)
                answers = more
        sampler.relink(as_links(answers))
        posterior = sampler.finish()
        curve.append(vc.score(gold, posterior.partition())["f"])
    return curve, sampler.constraints


def wrong_among_doubted(data: vc.VerbData, links: vc.Constraints) -> int:
    first = doubted_links(data, None, links)[:BATCH]
    same = data.gold[first["verb1"]].to_numpy() == data.gold[first["verb2"]].to_numpy()
    return int(np.sum(same != (first["link"] == "must")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", nargs="+", default=["suggested", "random", "one in ten wrong"])
    parser.add_argument("--seeds", type=int, default=3, help="for levin17; the others get one")
    options = parser.parse_args()
    levin17, held_out = vc.load_verbs("levin17"), class_sets(vc.load_verbs("novels"), "held-out")
    runs = {
        "levin17": [(levin17, seed) for seed in range(options.seeds)],
        "held-out": [(data, seed) for seed, data in enumerate(held_out.values())],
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
    print(pd.DataFrame(curves, range(0, ANSWERS + 1, BATCH)).T.round(3).to_string())


if __name__ == "__main__":
    main()
