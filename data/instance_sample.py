"""Draw the instances for CIAULA from the uses that the parser likely got right."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from verbclust_lab.corpus.trees.nouns import wordnet_types
from verbclust_lab.uses.table import Uses

MIN_LOWER_CASE = 5
# A parser's attachments grow unreliable with distance, in tokens, from the verb.
MAX_DISTANCE = 8
# A verb has a role with a type habitually if it has it this often, and in this share of its uses.
MIN_HABIT, MIN_HABIT_SHARE = 3, 0.05


def common_nouns(files: list[Path]) -> set[str]:
    """Return WordNet's common nouns that the corpus itself writes in lower case."""
    words: Counter[str] = Counter()
    for file in files:
        words.update(re.findall(r"(?<= )[a-z]+(?=[ ,;])", file.read_text(encoding="utf-8")))
    return {noun for noun in wordnet_types() if words[noun] + words[noun + "s"] >= MIN_LOWER_CASE}


def lower_case_words(uses: Uses) -> set[str]:
    """Return the words that the corpus often writes in lower case, which are no names."""
    words: Counter[str] = Counter()
    for text in uses._store.sentences["text"].tolist():
        words.update(re.findall(r"[^\W\d_]+", text))
    return {word for word, times in words.items() if times >= MIN_LOWER_CASE and word.islower()}


def eligible(uses: Uses, nouns: set[str]) -> pd.Series:
    """Map the id of each use that may be drawn to its verb."""
    store = uses._store
    arguments = store.arguments_of(uses._rows)
    arguments = arguments[arguments["role"] != ""]
    own = store.uses.take(arguments["row"]).set_index(arguments.index)
    arguments = arguments.assign(verb=own["verb"], lot=own["lot"])
    arguments["sound"] = arguments["head"].isin(nouns) & (
        (arguments["token"] - own["token"]).abs() <= MAX_DISTANCE
    )
    by_use = arguments.groupby("row")
    kept = by_use["sound"].transform("all") & (by_use["sound"].transform("size") >= 2)
    # Contracts and statutes repeat whole sentences, and with them any error in their parse.
    kept &= arguments["row"] == arguments.groupby("lot")["row"].transform("min")
    arguments = arguments[kept]
    times = arguments.groupby(["verb", "role", "concept"], observed=True)["row"].transform("size")
    total = arguments.groupby("verb", observed=True)["row"].transform("nunique")
    habitual = (times >= MIN_HABIT) & (times >= MIN_HABIT_SHARE * total)
    first = arguments[habitual.groupby(arguments["row"]).transform("all")].drop_duplicates("row")
    return pd.Series(first["verb"].astype(str).to_numpy(), first["row"].to_numpy() + 1)


def choose(uses: Uses, nouns: set[str], known_verbs: set[str], verbs: int, size: int) -> list[int]:
    """Draw ``size`` ids from the ``verbs`` commonest verbs, each by the root of its frequency."""
    found = eligible(uses, nouns)
    frequency = found[found.isin(known_verbs)].value_counts().sort_index()
    frequency = frequency.sort_values(ascending=False, kind="stable")[:verbs]
    found = found[found.isin(frequency.index)]
    weights = found.map(frequency).to_numpy() ** -0.5
    generator, size = np.random.default_rng(0), min(size, len(found))
    drawn = generator.choice(found.index, size, replace=False, p=weights / weights.sum())
    return generator.permutation(drawn).tolist()
