"""Time and peak memory of ``cluster`` and ``partition``, each table in a fresh process."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pandas as pd

import verbclust_lab as vc
from benchmarks.synthetic import mixture


def measure(name: str) -> dict[str, float]:
    data = mixture(25_000, 2_000, 1_000, total=60) if name == "synthetic" else vc.load_verbs(name)
    # Loading the compiled kernels is left out, as it would flatter the ratio.
    vc.cluster(data.select(data.verbs[:20])).partition()
    began = time.perf_counter()
    posterior = vc.cluster(data)
    sampled = time.perf_counter()
    partition = posterior.partition()
    summarised = time.perf_counter()
    posterior.consensus(), posterior.suggest()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "rows": len(data),
        "cluster (s)": sampled - began,
        "partition (s)": summarised - sampled,
        "consensus and suggest (s)": time.perf_counter() - summarised,
        "peak MB": peak / (2**20 if sys.platform == "darwin" else 2**10),
        **vc.score(data.gold, partition)[["clusters", "ami"]],
    }


def main() -> None:
    names = ["levin17", "novels", "synthetic"]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        table = pd.DataFrame(pool.map(measure, names), names)
    table["times levin17"] = table["cluster (s)"] / table["cluster (s)"].iloc[0]
    print(table.round(2).to_string())


if __name__ == "__main__":
    main()
