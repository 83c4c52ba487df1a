"""What a card with no name is called: its most typical verbs, and what sets it apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd

from verbclust_lab.analysis.edits.classes import Verbs
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.results.features import Profiles
from verbclust_lab.analysis.results.wording import feature_label
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.verbdata import VerbData

VERBS_SHOWN = 3


def cluster_labels(posterior: Posterior, clusters: pd.Series, data: VerbData) -> dict[Any, str]:
    """Label the clusters of a bare posterior as their cards would be."""
    if data.verbs != posterior.verbs:
        data = data.select(posterior.verbs)
    draws = Draws(data, Profiles(data), posterior, finished=True, steps=(), by_vectors=False)
    cards: dict[Any, Verbs] = {
        number: draws.among(own.index) for number, own in clusters.groupby(clusters)
    }
    return labelled(draws, cards, {})


def labelled(draws: Draws, cards: Mapping[int, Verbs], names: Mapping[int, str]) -> dict[int, str]:
    """Give each card its name, or else a label that no other card has."""
    draws.profiles.distinctive(list(cards.values()))  # One batch is quicker than one at a time.
    labels = {number: names.get(number) or _label(draws, verbs) for number, verbs in cards.items()}
    times = Counter(labels.values())
    return {
        number: label
        if names.get(number) or (label and times[label] == 1)
        else f"{label} #{number}".strip()
        for number, label in labels.items()
    }


def _label(draws: Draws, verbs: Verbs) -> str:
    def compute() -> str:
        typical = ", ".join(draws.most_typical(verbs)[:VERBS_SHOWN])
        return ": ".join(filter(None, (typical, _mark(draws.profiles, verbs))))

    return draws.once(("label", verbs), compute) if verbs else ""


def _mark(profiles: Profiles, verbs: Verbs) -> str:
    """Name the feature that leads the other verbs most, on Hellinger's scale, or else a rating."""
    (features,) = profiles.distinctive([verbs])
    if features:
        return feature_label(max(features, key=lambda f: f.share**0.5 - f.elsewhere**0.5).name)
    for level in profiles.levels(verbs, limit=1):
        return f"{'high' if level.mean > level.elsewhere else 'low'} {level.name}"
    return ""
