"""CIAULA's fitting time beside concept_formation's COBWEB, and how time and memory grow.

Times are CPU seconds, after compilation, from the table to the finished tree and its basic level.
The two sides of a ratio are timed in turns, since a shared machine's speed drifts.
"""

import subprocess
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
from concept_formation.cobweb import CobwebTree

import verbclust_lab as vc
from benchmarks.ciaula_classes import PAPER_SIZE, first
from benchmarks.sweep import milliseconds

LARGE_FIT = """
import resource, sys
from benchmarks.ciaula_speed import fit, recombined
def peak():
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit:.0f} MB"
tree = fit(recombined(100_000))
print(f"{tree}: peak memory of the process {peak()}", end="")
tree.stability()
print(f", and {peak()} with stability")
"""


def recombined(size: int) -> pd.DataFrame:
    """Draw legal instances again, giving one argument in five another's type so that few repeat."""
    uses, generator = vc.load_instances("legal"), np.random.default_rng(0)
    drawn = pd.DataFrame({"instance": generator.choice(uses["instance"].unique(), size)})
    table = drawn.reset_index(names="number").merge(uses, on="instance")
    others = generator.permutation(table["type"].to_numpy())
    table["type"] = table["type"].where(generator.random(len(table)) > 0.2, others)
    return table.drop(columns="instance").rename(columns={"number": "instance"})


def fit(uses: pd.DataFrame) -> vc.Ciaula:
    tree = vc.Ciaula(nu=0.9).fit(uses)
    tree.basic_level()
    return tree


def compare_with_cobweb() -> None:
    uses = first(vc.load_instances("legal"), PAPER_SIZE)
    # COBWEB has one value an attribute, so a role that an instance has twice keeps its last type.
    instances = [
        dict(zip(rows["role"], rows["type"], strict=True))
        for _, rows in uses.groupby("instance", sort=False)
    ]
    cobweb, theirs, own = CobwebTree(), 0.0, []
    for start in range(0, len(instances), 100):
        began = time.process_time()
        for instance in instances[start : start + 100]:
            cobweb.ifit(instance)
        theirs += time.process_time() - began
        own.append(milliseconds(lambda: fit(uses), 1) / 1000)
    ours = np.median(own)
    print(
        f"first {PAPER_SIZE:,} legal instances: ours {ours:.3f} s, concept_formation {theirs:.1f} s"
    )
    print(f"  ours is {theirs / ours:.0f} times faster")


def time_growth() -> None:
    for size in (PAPER_SIZE, 10_000):
        small, large = recombined(size), recombined(10 * size)
        turns = [
            [milliseconds(partial(fit, small), 10), milliseconds(partial(fit, large), 1)]
            for _ in range(7)
        ]
        few, many = np.median(turns, axis=0) / 1000
        print(f"{size:,}: {few:.3f} s; {10 * size:,}: {many:.2f} s; {many / few:.1f} times as long")


def main() -> None:
    compare_with_cobweb()
    time_growth()
    sys.stdout.flush()
    subprocess.run([sys.executable, "-c", LARGE_FIT], check=True)


if __name__ == "__main__":
    main()
