"""Time and score beside bnpy, and a sweep beside pylace and dphmix, on the same tables.

``benchmarks/install_peers.sh`` builds the peers' environment. Times are CPU seconds on one thread,
after imports and compilation. Both sides run one chain under a Dirichlet prior of 1.
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import verbclust_lab as vc
from benchmarks.synthetic import mixture
from verbclust_lab.clustering import run as runs_of
from verbclust_lab.clustering.settings import Settings

PEERS = Path(os.environ.get("VERBCLUST_PEERS", "build/peers")) / "bin" / "python"
SEEDS = 5


def run_peer(peer: str, data: vc.VerbData, start: int = 0) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "counts.npy")
        np.save(table, data.counts.toarray())
        command = [PEERS, Path(__file__).with_name("peer_runs.py"), peer, table, str(start)]
        one_thread = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "RAYON")}
        done = subprocess.run(command, env=os.environ | one_thread, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{peer} failed:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


def ami(data: vc.VerbData, labels: Any) -> float:
    return vc.score(data.gold, pd.Series(labels, data.verbs))["ami"]


def our_run(data: vc.VerbData, target: float, seed: int) -> tuple[float, float, float]:
    """Seconds to reach the target, seconds a sweep, and the AMI after 100 sweeps."""
    began = time.process_time()
    sampler = runs_of.start(data, Settings("raw", chains=1, seed=seed))
    spent, reached = time.process_time() - began, np.inf
    for _ in range(100):
        began = time.process_time()
        sampler.advance(1)
        spent += time.process_time() - began
        if reached == np.inf and ami(data, sampler.labels[0]) >= target:
            reached = spent
    return reached, spent / 100, ami(data, sampler.labels[0])


def race(data: vc.VerbData, start: int) -> dict[str, float]:
    runs = run_peer("bnpy", data, start)
    scores = [ami(data, run["labels"]) for run in runs]
    first = next(run for run, own in zip(runs, scores, strict=True) if own >= scores[-1])
    ours = np.median([our_run(data, scores[-1], seed) for seed in range(SEEDS)], axis=0)
    return {
        "bnpy's AMI": scores[-1],
        "bnpy converges (s)": runs[-1]["seconds"],
        "bnpy first has that AMI (s)": first["seconds"],
        "we have that AMI (s)": ours[0],
        "times sooner": first["seconds"] / ours[0],
        "our AMI at 100 sweeps": ours[2],
        "our sweep (s)": ours[1],
    }


def main() -> None:
    if not PEERS.exists():
        print(f"The peers are not in {PEERS.parents[1]}: run benchmarks/install_peers.sh first.")
        return
    levin = vc.load_verbs("levin17")
    rows = runs_of.Prepared(levin, Settings("paper")).basis(vc.Constraints()).rows
    real = vc.VerbData(rows, verbs=levin.verbs, gold=levin.gold)
    # bnpy only merges, so it starts from three times the true number of classes.
    tables = {
        "levin17 204x35": (real, 51),
        "synthetic 204x35": (mixture(204, 35, 17, total=15), 51),
        "synthetic 3000x300": (mixture(3000, 300, 50, total=15), 150),
    }
    print(pd.DataFrame({name: race(*table) for name, table in tables.items()}).round(4).to_string())
    for peer in ("pylace", "dphmix"):
        print(f"{peer}: {run_peer(peer, real):.4f} s a sweep on levin17 204x35")


if __name__ == "__main__":
    main()
