"""How many basic-level classes CIAULA finds, how stable they are, and the best ones to read."""

import numpy as np
import pandas as pd

import verbclust_lab as vc
from verbclust_lab.ciaula.classes import leading

PAPER_SIZE, PAPER_COMMERCIAL_SIZE = 3325, 1296


def first(uses: pd.DataFrame, size: int) -> pd.DataFrame:
    return uses[uses["instance"].isin(uses["instance"].unique()[:size])]


def measure(name: str, tree: vc.Ciaula) -> dict[str, object]:
    stability = tree.stability(singletons=False)
    alone = [tree.stability(singletons=False, orders=1, seed=seed).median() for seed in range(5)]
    return {
        "data": name,
        "instances": len(tree),
        "nu": tree.nu,
        "utility": tree.utility,
        "classes": len(tree.classes()),
        "depth": tree.depth,
        "basic": len(tree.basic_level()),
        "of 2+ verbs": len(stability),
        "topmost": len(tree.basic_level(singletons=False, topmost=True)),
        "median stability": round(stability.median(), 2),
        "single orders": f"{min(alone):.2f} to {max(alone):.2f}",
    }


def main() -> None:
    legal, commercial = vc.load_instances("legal"), vc.load_instances("commercial")
    paper = first(legal, PAPER_SIZE)
    runs = [
        ("legal", vc.Ciaula(0.9).fit(paper)),
        ("legal", vc.Ciaula(0.75).fit(paper)),
        ("legal", vc.Ciaula(0.9, utility="literal").fit(paper)),
        ("legal", vc.Ciaula(0.9).fit(legal)),
        ("commercial", vc.Ciaula(0.9).fit(first(commercial, PAPER_COMMERCIAL_SIZE))),
        ("commercial", vc.Ciaula(0.9).fit(commercial)),
    ]
    print("The last three columns are over the basic-level classes of two or more verbs.")
    print(pd.DataFrame([measure(*run) for run in runs]).to_string(index=False))
    for name, tree in (runs[3], runs[5]):
        print(f"\nThe best classes of {name}:")
        for rank, found in enumerate(tree.best_classes(30), 1):
            print(f"{rank:2} {found.label} ({found.size}): {leading(found.verbs, 6)}")
    print("\nFifty instances drawn at random:")
    generator = np.random.default_rng(2)
    for uses in (legal, commercial):
        drawn = uses[uses["instance"].isin(generator.choice(uses["instance"].unique(), 25, False))]
        for (instance, verb), own in drawn.groupby(["instance", "verb"]):
            print(instance, verb, *(own["role"] + ":" + own["head"]))


if __name__ == "__main__":
    main()
