"""From three random seeds, the share of the first ten verbs with a class that are in the seeds'."""

import numpy as np
import pandas as pd

import verbclust_lab as vc
from verbclust_lab.recipes.points import verb_points

TRIALS = 20


def members(data: vc.VerbData, least: int, most: int) -> list[list[str]]:
    listed = pd.Series(data.classes).explode()
    classes = [sorted(verbs.index) for _, verbs in listed.groupby(listed)]
    return [verbs for verbs in classes if least <= len(verbs) <= most]


def precision(data: vc.VerbData, classes: list[list[str]], evidence: list[str] | None) -> dict:
    rng, points = np.random.default_rng(0), verb_points(data, evidence)
    index, rows = pd.Index(data.verbs), []
    for verbs in classes:
        for _ in range(TRIALS):
            seeds = rng.choice(verbs, 3, replace=False).tolist()
            cosine = pd.Series(points @ points[index.get_indexer(seeds)].mean(axis=0), index)
            rankings = cosine.drop(seeds).nlargest(200), vc.expand(data, seeds, evidence=evidence)
            firsts = (
                [v for v in ranked.index[:200] if v in data.classes][:10] for ranked in rankings
            )
            rows.append([np.isin(first, verbs).mean() for first in firsts])
    plain, ours = np.mean(rows, axis=0)
    return {"classes": len(classes), "cosine to the seeds' mean": plain, "expand": ours}


if __name__ == "__main__":
    novels = vc.load_verbs("novels")
    pools = {"15 or more verbs": (15, len(novels)), "7 to 14 (tuning)": (7, 14)}
    table = {
        (pool, name): precision(novels, members(novels, *sizes), evidence)
        for pool, sizes in pools.items()
        for name, evidence in (("all evidence", None), ("counts alone", ["frame", "type", "head"]))
    }
    print(pd.DataFrame(table).T.round(3).to_string())
