"""A row for each card, with all that a table in a paper needs."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from itertools import chain

import pandas as pd

from verbclust_lab.analysis.results.clustering import Card, Clustering
from verbclust_lab.analysis.results.labels import VERBS_SHOWN
from verbclust_lab.verbdata import VerbData

COLUMNS = [
    "cluster",
    "label",
    "name",
    "note",
    "size",
    "verbs",
    "sureness",
    "frames",
    "gold",
    "example",
]


def class_table(clustering: Clustering) -> pd.DataFrame:
    draws, rows = clustering.draws, []
    gold_sizes = Counter(chain.from_iterable(draws.data.classes.values()))
    for card in clustering.cards():
        if not clustering.card(card.number).kept and card.growing:
            continue
        verbs, sure = [*draws.most_typical(card.verbs), *card.waiting], draws.sureness(card.verbs)
        rows.append(
            {
                "cluster": card.number,
                "label": card.label,
                "name": card.name,
                "note": card.note,
                "size": len(verbs),
                "verbs": verbs,
                "sureness": [round(sure.get(verb, float("nan")), 3) for verb in verbs],
                "frames": [(f.name, round(f.share, 3)) for f in draws.profiles.telling(card.verbs)],
                "gold": _nearest_gold(draws.data, card, gold_sizes),
                "example": _example(draws.data, card, verbs),
            }
        )
    return pd.DataFrame(rows, columns=COLUMNS)


def _nearest_gold(data: VerbData, card: Card, sizes: Counter[str]) -> str:
    """Find the gold class with the highest F-measure against the card."""
    shared = Counter(name for verb in card.verbs for name in data.classes.get(verb, ()))
    return max(shared, key=lambda name: shared[name] / (sizes[name] + len(card.verbs)), default="")


def _example(data: VerbData, card: Card, typical: list[str]) -> str:
    if card.verbs and data.uses is not None:
        # A bundled sample may have no line of a rare verb.
        with suppress(ValueError):
            features = [feature.name for feature in card.features]
            for line in data.uses.typical_lines(
                typical[: min(VERBS_SHOWN, len(card.verbs))], features, 1
            ):
                text = (line.left + line.verb + line.right).strip()
                return text + " (the skeleton of a sentence)" * data.uses.is_sample
    return next((text for verb in typical for text in data.examples.get(verb, ())), "")
