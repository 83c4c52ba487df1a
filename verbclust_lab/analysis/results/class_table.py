"""A row for each card, with all that a table in a paper needs."""

from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import NamedTuple

import pandas as pd

from verbclust_lab.analysis.edits import senses
from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.analysis.results.draws import VERBS_IN_A_LABEL
from verbclust_lab.analysis.results.features import Profiles
from verbclust_lab.uses.lines import SKELETON
from verbclust_lab.verbdata import VerbData


class _Row(NamedTuple):
    cluster: int
    label: str
    name: str
    note: str
    size: int
    verbs: list[str]
    sureness: list[float]
    frames: list[tuple[str, float]]
    gold: str
    example: str


def class_table(clustering: Clustering, source: VerbData, made: senses.Corrections) -> pd.DataFrame:
    """Describe each card by the present rows, or by the table that has more of its members."""
    draws, rows = clustering.draws, []
    profiles = cache(lambda table: draws.profiles if table is draws.data else Profiles(table))
    gold_sizes = cache(lambda table: Counter(chain.from_iterable(table.classes.values())))
    members = [verb for card in clustering.classes.values() for verb in card.members]
    others = senses.tables_holding(members, source, made)
    for card in clustering.cards():
        if card.growing and not clustering.card(card.number).kept:
            continue
        verbs, sure = [*draws.most_typical(card.verbs), *card.waiting], draws.sureness(card.verbs)
        tables = [draws.data, *others] if card.waiting else [draws.data]
        table = max(tables, key=lambda each: len({*verbs}.intersection(each.verbs)))
        held = [verb for verb in verbs if verb in table.verbs] if card.waiting else verbs
        frames = profiles(table).telling(held)
        rows.append(
            _Row(
                card.number,
                card.label,
                card.name,
                card.note,
                len(verbs),
                verbs,
                sureness=[round(sure.get(verb, float("nan")), 3) for verb in verbs],
                frames=[(frame.name, round(frame.share, 3)) for frame in frames],
                gold=_nearest_gold(table, held, gold_sizes(table)),
                example=_example(table, held, [each.name for each in card.features or frames]),
            )
        )
    return pd.DataFrame(rows, columns=_Row._fields)


def _nearest_gold(data: VerbData, verbs: list[str], sizes: Counter[str]) -> str:
    """Find the gold class with the highest F-measure against these verbs."""
    shared = Counter(name for verb in verbs for name in data.classes.get(verb, ()))
    return max(shared, key=lambda name: shared[name] / (sizes[name] + len(verbs)), default="")


def _example(data: VerbData, typical: list[str], features: list[str]) -> str:
    if typical and data.uses is not None:
        # A bundled sample may have no line of a rare verb.
        with suppress(ValueError):
            for line in data.uses.typical_lines(typical[:VERBS_IN_A_LABEL], features, 1):
                return line.text + SKELETON * data.uses.is_sample
    return next((text for verb in typical for text in data.examples.get(verb, ())), "")
