import multiprocessing
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc

VERBS = ["gaze", "stare", "peer", "=1+1", "put", "place", "créer", "<b>x</b>", "run", "null"]
QUICK = {"recipe": "raw", "chains": 2, "burn_in": 6, "draws": 5, "lag": 2, "seed": 3}
USES = pd.DataFrame(
    [
        (n, verb, "OBJECT", kind)
        for n, (verb, kind) in enumerate(
            [("sell", "GOODS"), ("buy", "GOODS"), ("sign", "DOCUMENT")] * 3
        )
    ],
    columns=["instance", "verb", "role", "type"],
)


def counts():
    """Three groups of verbs, with so few counts that the draws keep changing."""
    profiles = np.repeat([[9, 1, 0.2], [0.2, 9, 1], [1, 0.2, 9]], [4, 4, 2], axis=0)
    table = np.random.default_rng(0).poisson(profiles) + 0.5
    return pd.DataFrame(table, pd.Index(VERBS, name="verb"), ["PP(at)", "NP-PP", "<i>None</i>"])


def afternoon(data=None):
    """An analysis with some of everything that can be saved."""
    gold = {"gaze": ["9.1", "30.3"], "stare": "9.1", "put": "9.10", "place": "9.10"}
    data = data or vc.VerbData(
        counts(), gold=gold, examples={"run": ["Run, Zoë!"]}, notes=["A note."]
    )
    analysis = vc.Analysis(data, tree=vc.Ciaula().fit(USES), prob_link=0.7, **QUICK)
    analysis.advance(3)
    analysis.must_link("=1+1", "gaze")
    analysis.advance(4)
    analysis.cannot_link("run", "<b>x</b>")
    analysis.advance(100)
    analysis.annotate("gaze", name="@look <script>", note='Says "look",\nthen -ish')
    return analysis


@contextmanager
def killed_afterwards(work):
    """Run ``work(stall)`` in another process until it stalls, and kill that after the block."""
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs fork")
    processes = multiprocessing.get_context("fork")
    stalled = processes.Event()
    process = processes.Process(target=work, args=[lambda *_: (stalled.set(), time.sleep(600))])
    process.start()
    try:
        assert stalled.wait(60)
        yield
    finally:
        process.kill()
        process.join()
