"""Run one peer on one table. This runs in the peers' environment, and prints a line of JSON."""

import contextlib
import inspect
import io
import json
import sys
import time
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse


def run_bnpy(counts: np.ndarray, start: int) -> list[dict[str, Any]]:
    """Labels and CPU seconds under a growing allowance of passes, the last to convergence."""
    # bnpy predates the removal of these names.
    inspect.getargspec = lambda function: inspect.getfullargspec(function)[:4]
    np.float, np.int, np.bool8 = float, int, np.bool_
    import bnpy

    table = sparse.csr_array(counts)
    data = bnpy.data.BagOfWordsData(
        table.indices, table.data, table.indptr, vocab_size=counts.shape[1]
    )
    runs = []
    # The first run only warms up.
    for laps in (1, 1, 2, 3, 5, 8, 12, 20, 40, 100):
        began = time.process_time()
        model, _ = bnpy.run(
            *(data, "DPMixtureModel", "Mult", "memoVB"),
            **{"K": start, "initname": "randexamples", "lam": 1.0, "gamma0": 5.0},
            **{"nLap": laps, "nBatch": 1, "moves": "merge,shuffle", "m_startLap": 2},
            **{"doSaveToDisk": False, "doWriteStdOut": False},
        )
        labels = model.calc_local_params(data)["resp"].argmax(axis=1)
        runs.append({"seconds": time.process_time() - began, "labels": labels.tolist()})
    return runs[1:]


def sweep_pylace(counts: np.ndarray, start: int) -> float:
    import lace

    engine = lace.Engine.from_df(pd.DataFrame(counts + 0.5).add_prefix("f"), n_states=1, rng_seed=0)
    engine.update(20, quiet=True)
    began = time.process_time()
    engine.update(20, quiet=True)
    return (time.process_time() - began) / 20


def sweep_dphmix(counts: np.ndarray, start: int) -> float:
    from dphmix import GibbsDPHM

    table, features = pd.DataFrame(np.rint(counts).astype(int)), counts.shape[1]
    priors = {name: [] for name in ("nu", "rho", "a", "b", "gamma", "delta")}
    priors |= {"eps": [1.0] * features, "zeta": [1.0] * features}
    seconds = []
    for sweeps in (2, 4):
        began = time.process_time()
        GibbsDPHM(1.0, sweeps, len(table)).fit_predict(table, hyperparameters=priors)
        seconds.append(time.process_time() - began)
    return (seconds[1] - seconds[0]) / 2


if __name__ == "__main__":
    peer = {"bnpy": run_bnpy, "pylace": sweep_pylace, "dphmix": sweep_dphmix}[sys.argv[1]]
    with contextlib.redirect_stdout(io.StringIO()):
        result = peer(np.load(sys.argv[2]), int(sys.argv[3]))
    print(json.dumps(result))
