"""Tables with known classes, and posteriors with chosen draws."""

import numpy as np
import pandas as pd

import verbclust_lab as vc


def planted(classes=4, size=8, features=40, total=300, seed=0):
    """``size`` may list the size of each class."""
    rng = np.random.default_rng(seed)
    profiles = rng.dirichlet(np.full(features, 0.2), classes)
    gold = rng.permutation(np.repeat(np.arange(classes), size))
    verbs = [f"v{row}" for row in range(len(gold))]
    counts = rng.multinomial(total, profiles[gold])
    return vc.VerbData(counts, verbs=verbs, gold=dict(zip(verbs, gold, strict=True)))


def posterior_of(draws, links=None):
    draws = np.array(draws)
    verbs = [str(verb) for verb in range(draws.shape[1])]
    return vc.Posterior(verbs, draws[None], pd.DataFrame(), links or vc.Constraints(), [(0, 0)])
