"""Do the verbs ranked first for an alternation lie in the classes that Levin gives it?

    python -m benchmarks.alternations

It uses the bundled sample of the novels, and counts among the first 30 verbs that have a class.
"""

from __future__ import annotations

import time
from importlib.resources import files

import pandas as pd

import verbclust_lab as vc

FIRST = 30
CLASSES = {
    "causative": ("45.1", "45.2", "45.4", "51.3.1"),
    "dative": ("11.1", "11.3", "11.4", "13.1", "13.3", "17.1", "37.1", "37.4"),
    "benefactive": ("13.5.1", "26.1", "26.3", "26.7"),
    "conative": ("12", "18.1", "18.2", "19", "21.1", "39.1", "39.2"),
    "locative": ("9.7",),
    "unspecified object": ("10.4.1", "25.2", "26.1", "26.7", "39.1", "39.2"),
    "reciprocal": ("22.1", "22.2", "23.1", "23.4", "36.1", "36.2", "36.3", "36.4"),
}


def main() -> None:
    uses = vc.load_uses("novels")
    with files("verbclust_lab.data").joinpath("novels_classes.csv").open("rb") as file:
        gold = pd.read_csv(file, keep_default_na=False)
    numbers = gold["class"].str.extract(r"-(\d[\d.]*)")[0] + "."
    for name, classes in CLASSES.items():
        members = set(gold["verb"][numbers.str.startswith(tuple(f"{c}." for c in classes))])
        start = time.process_time()
        ranked = uses.alternation(name).index
        seconds = time.process_time() - start
        first = ranked[ranked.isin(gold["verb"])][:FIRST]
        chance = len(first) * len(members) / gold["verb"].nunique()
        print(
            f"{name}: {first.isin(members).sum()} of {len(first)} in {', '.join(classes)} "
            f"(chance {chance:.1f}; {seconds:.1f} s of CPU)"
        )
        print("  " + " ".join(verb + "*" * (verb in members) for verb in first))


if __name__ == "__main__":
    main()
