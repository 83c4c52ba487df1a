"""A sweep of the tuned kernel beside a plain one, the parts of a whole call, and compiling."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np

import verbclust_lab as vc
from benchmarks.plain_kernel import plain_sweep
from verbclust_lab.clustering.run import Prepared, start
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.dpmm.sampler import Sampler
from verbclust_lab.recipes.table import fit

FIRST_RUN = """
import time, verbclust_lab as vc
cluster = vc.cluster
start = time.perf_counter()
post = cluster([[3, 1], [1, 3]], "raw")
sampled = time.perf_counter()
post.partition(), post.consensus(), post.suggest()
print(f"sampler {sampled - start:.1f} s, summaries {time.perf_counter() - sampled:.1f} s")
"""


def milliseconds(run: Callable[[], object], repeats: int = 15) -> float:
    """The median CPU time of a call."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        run()
        times.append(time.process_time() - began)
    return 1000 * float(np.median(times))


def compare_kernels() -> None:
    sampler = start(vc.load_verbs("levin17"), Settings("paper", chains=1, draws=10_000))
    sampler.advance(100)
    tuned = milliseconds(lambda: sampler.advance(200)) / 200
    rows, labels, trace = (
        sampler.model.basis(vc.Constraints()).rows.toarray(),
        sampler.labels[0],
        sampler.trace(100),
    )
    alpha, rng = trace["alpha"].mean(), np.random.default_rng(0)
    print(f"levin17, paper recipe: {rows.shape}, {trace['n_clusters'].mean():.1f} clusters")
    print(f"  tuned, with alpha and the log joint: {tuned:.3f} ms a sweep")
    for skip, name in ((False, "plain"), (True, "plain, skipping zeros")):
        plain = milliseconds(lambda skip=skip: plain_sweep(rows, labels, alpha, skip, rng), 41)
        print(f"  {name}: {plain:.2f} ms, {plain / tuned:.0f} times as long")


def time_a_call(recipe: str) -> None:
    """Say where the CPU time of ``cluster`` goes, and what plain sweeps would make of it."""
    data, settings = vc.load_verbs("levin17"), Settings(recipe)
    model = Prepared(data, settings)
    sampler = Sampler(model, settings)
    sweeps = sampler.remaining * settings.chains
    sampler.finish()
    rows = milliseconds(lambda: fit(recipe, data).resamples(vc.Constraints()), 5)
    chains = milliseconds(lambda: Sampler(model, settings), 5)
    rest = milliseconds(lambda: Sampler(model, settings).finish(), 5) - chains
    print(f"cluster(levin17, {recipe!r}): {rows + chains + rest:.0f} ms of CPU")
    print(f"  recipe {rows:.0f}, setting up chains {chains:.0f}, {sweeps:,} sweeps {rest:.0f}")
    if recipe == "paper":
        state = (
            sampler.model.basis(vc.Constraints()).rows.toarray(),
            sampler.labels[0],
            sampler.trace()["alpha"].mean(),
        )
        plain = sweeps * milliseconds(lambda: plain_sweep(*state, False, np.random.default_rng(0)))
        print(f"  with plain sweeps: {(rows + plain) / (rows + chains + rest):.0f} times as long")


def time_compiling() -> None:
    with tempfile.TemporaryDirectory() as cache:
        for name in ("cold", "cached"):
            print(f"first run, {name}:", end=" ", flush=True)
            environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", FIRST_RUN], env=environment, check=True)


if __name__ == "__main__":
    compare_kernels()
    time_a_call("paper")
    time_a_call("default")
    time_compiling()
