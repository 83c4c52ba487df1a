"""Do chains from opposite starts meet? Plain Gibbs beside split-merge on levin17's raw frames."""

import numpy as np
import pandas as pd

import verbclust_lab as vc
from verbclust_lab.clustering.run import start as begin
from verbclust_lab.clustering.settings import Settings

SWEEPS, CHAINS = 1000, 5
HALF = SWEEPS // 2
# Split-merge, and burn-in. The search between modes runs only in burn-in.
MOVES = {
    "plain Gibbs": (False, HALF),
    "split-merge, no search": (True, 0),
    "split-merge": (True, HALF),
}


def main() -> None:
    frames = vc.load_verbs("levin17").select(family="frame")
    starts = {"one cluster": np.zeros(len(frames), int), "singletons": np.arange(len(frames))}
    rows, means = {}, {}
    for name, (split_merge, burn_in) in MOVES.items():
        for start, labels in starts.items():
            lag = SWEEPS - burn_in
            settings = Settings("raw", None, CHAINS, burn_in, 1, lag, split_merge=split_merge)
            sampler = begin(frames, settings)
            sampler.restart(labels)
            trace = sampler.finish().trace.query(f"sweep > {HALF}")
            means[name, start] = trace.groupby("chain")["log_joint"].mean()
            rows[name, start] = {
                "lowest log joint": trace["log_joint"].min(),
                "mean": trace["log_joint"].mean(),
                "highest": trace["log_joint"].max(),
                "clusters": trace["n_clusters"].mean(),
            }
    print(f"{CHAINS} chains from each start, over the second half of {SWEEPS:,} sweeps")
    table, chains = pd.DataFrame(rows).T, pd.DataFrame(means)
    table["chains within 20 of the best"] = (chains > chains.max(axis=None) - 20).sum()
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
