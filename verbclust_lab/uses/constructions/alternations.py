"""Rank verbs by the evidence that they have both variants of an alternation (Levin 1993).

The test that the same nouns fill the alternating slots follows Merlo and Stevenson (2001).
"""

from __future__ import annotations

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.uses.constructions.variants import (
    Table,
    Variant,
    definitions,
    in_slots,
    showing,
    spelled,
)
from verbclust_lab.uses.lines import lines
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import Store, codes
from verbclust_lab.verbdata import unknown

_DRAWS = 200
# Imagined uses that show neither variant, and imagined nouns that the other slot never has. They
# keep a verb seen once in each variant from the top of the list.
_PRIOR_USES = 10
_PRIOR_NOUNS = 2
# Alternations differ in how often their rarer variant occurs. So a verb counts as alternating if
# its score is surely above a share of the best few verbs', with a few uses in each variant.
_CLEAR, _BEST_VERBS, _LEAST_USES = 0.1, 10, 3
_SHOWN_NOUNS = 5
_BEST_LENGTH = 12
_Pair = tuple[Variant, Variant]
_scored: WeakKeyDictionary[Selected, dict[_Pair, pd.DataFrame]] = WeakKeyDictionary()


def alternation(uses: Selected, name: str, table: Table = None) -> pd.DataFrame:
    """List the verbs that show both variants, likeliest first. See docs/questions.md."""
    pair = variants_of(name, table)
    ranked = scores(uses, pair).copy()
    store, shown = uses.store, [rows_of(uses, variant) for variant in pair]
    ranked["nouns"] = shared_nouns(store, pair, shown, ranked.index)
    for column, rows in zip(("first_line", "second_line"), shown, strict=True):
        ranked[column] = _examples(uses, rows, ranked.index)
    ranked.attrs = {"first": pair[0].label, "second": pair[1].label}
    return ranked


def alternating(uses: Selected, table: Table = None) -> dict[str, list[str]]:
    """List for each alternation the verbs that clearly have it, likeliest first."""
    ranked = {name: scores(uses, pair) for name, pair in definitions(table).items()}
    return {name: found.index[found["alternates"]].tolist() for name, found in ranked.items()}


def shared_alternations(having: dict[str, list[str]], verbs: Iterable[str]) -> dict[str, list[str]]:
    """Keep the alternations that at least half of the verbs have, each with those verbs."""
    own = set(verbs)
    found = {name: [verb for verb in listed if verb in own] for name, listed in having.items()}
    shared = [item for item in found.items() if len(item[1]) >= max(len(own) / 2, 2)]
    return dict(sorted(shared, key=lambda item: -len(item[1])))


def variants_of(name: str, table: Table = None) -> _Pair:
    known = definitions(table)
    if spelled(name) not in known:
        raise ValueError(f"{unknown('alternation', name, known)} There are: {', '.join(known)}.")
    return known[spelled(name)]


def rows_of(uses: Selected, variant: Variant) -> np.ndarray:
    return showing(uses.store, uses.rows, variant)


def scores(uses: Selected, pair: _Pair) -> pd.DataFrame:
    kept = _scored.setdefault(uses, {})
    if pair not in kept:
        kept[pair] = _scores(uses, pair)
    return kept[pair]


def _scores(uses: Selected, pair: _Pair) -> pd.DataFrame:
    """Score = the harmonic mean of the variants' shares, times the overlap of their nouns.

    Any signs multiply it by the root of their share.
    The interval is that of a Bayesian bootstrap (Rubin 1981) of the verb's uses.
    """
    store, rng = uses.store, np.random.default_rng(0)
    verbs, names = codes(store.uses["verb"]), store.uses["verb"].cat.categories
    shown = [rows_of(uses, variant) for variant in pair]
    whole = uses.clauses
    total, first, second = (np.bincount(verbs[r], minlength=len(names)) for r in (whole, *shown))
    both = np.flatnonzero((first > 0) & (second > 0))
    total, first, second = total[both], first[both], second[both]
    place = np.full(len(names), -1)
    place[both] = np.arange(len(both))
    rest = np.maximum(total - first - second, 0) + _PRIOR_USES
    a, b, c = (_weights(rng, counts) for counts in (first, second, rest))
    balance = 4 * a * b / ((a + b) * (a + b + c))
    overlaps = []
    for slots in zip(pair[0].shared, pair[1].shared, strict=True):
        fillers = [
            in_slots(store, r[place[verbs[r]] >= 0], s) for r, s in zip(shown, slots, strict=True)
        ]
        overlaps += [_overlap(rng, fillers, by, place[verbs], len(both)) for by in ("head", "type")]
    overlap = np.mean(overlaps, axis=0) if overlaps else np.ones_like(balance)
    if signs := [*pair[0].signs, *pair[1].signs]:
        counted = verbs[uses.counted]
        signed = np.bincount(counted, store.having(signs)[uses.counted], len(names))[both]
        plain = np.bincount(counted, minlength=len(names))[both] - signed
        a, b = _weights(rng, signed + 1), _weights(rng, plain + _PRIOR_USES)
        balance *= np.sqrt(a / (a + b))
    low, score, high = np.quantile(balance * overlap, [0.05, 0.5, 0.95], axis=1).reshape(3, -1)
    best = np.sort(score)[-_BEST_VERBS:].sum() / max(min(len(score), _BEST_VERBS), 1)
    clear = (np.minimum(first, second) >= _LEAST_USES) & (low > _CLEAR * best)
    columns = {"score": score, "low": low, "high": high, "alternates": clear}
    columns |= {"uses": total, "first": first, "second": second, "overlap": overlap.mean(axis=1)}
    ranked = pd.DataFrame(columns, index=pd.Index(names[both], name="verb"))
    return ranked.sort_values("score", ascending=False, kind="stable")


def _weights(rng: np.random.Generator, counts: np.ndarray) -> np.ndarray:
    return rng.standard_gamma(counts[:, None], (len(counts), _DRAWS), dtype=np.float32)


def _cells(fillers: pd.DataFrame, by: str, verbs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count each pair of a verb and a head or type, keyed by verb x categories + category."""
    named = fillers[~fillers[by].isin(["", "NOUN"]).to_numpy()]
    verb = verbs[named["row"].to_numpy()].astype(np.int64)
    return np.unique(verb * len(named[by].cat.categories) + codes(named[by]), return_counts=True)


def _overlap(
    rng: np.random.Generator, fillers: list[pd.DataFrame], by: str, verbs: np.ndarray, size: int
) -> np.ndarray:
    """Draw each verb's Bhattacharyya coefficient between the two slots' heads or types."""
    width = max(len(fillers[0][by].cat.categories), 1)
    cells = [_cells(table, by, verbs) for table in fillers]
    common, *places = np.intersect1d(cells[0][0], cells[1][0], return_indices=True)
    by_verb = sparse.csr_array(
        (np.ones(len(common), np.float32), (common // width, np.arange(len(common)))),
        shape=(size, len(common)),
    )
    weights, totals = [], []
    for (keys, counts), at in zip(cells, places, strict=True):
        others = np.bincount(np.delete(keys, at) // width, np.delete(counts, at), size)
        weights.append(_weights(rng, counts[at]))
        totals.append(by_verb @ weights[-1] + _weights(rng, others + _PRIOR_NOUNS))
    return by_verb @ np.sqrt(weights[0] * weights[1]) / np.sqrt(totals[0] * totals[1])


def shared_nouns(
    store: Store, pair: _Pair, shown: list[np.ndarray], verbs: pd.Index
) -> list[list[str]]:
    """List for each verb the commonest nouns that it has in the slots of both variants."""
    found: dict[str, list[str]] = {verb: [] for verb in verbs}
    names, heads = (
        c.cat.categories.tolist() for c in (store.uses["verb"], store.arguments["head"])
    )
    for slots in zip(pair[0].shared, pair[1].shared, strict=True):
        first, second = (
            _cells(in_slots(store, rows, slot), "head", codes(store.uses["verb"]))
            for rows, slot in zip(shown, slots, strict=True)
        )
        common, at, other = np.intersect1d(first[0], second[0], return_indices=True)
        lesser = np.minimum(first[1][at], second[1][other])
        for key in common[np.argsort(-lesser, kind="stable")].tolist():
            nouns, head = found[names[key // len(heads)]], heads[key % len(heads)]
            if head not in nouns and len(nouns) < _SHOWN_NOUNS:
                nouns.append(head)
    return list(found.values())


def _examples(uses: Selected, rows: np.ndarray, verbs: pd.Index) -> list[str]:
    """Choose for each verb a line that is short and whose arguments are nouns."""
    store = uses.store
    arguments = store.arguments_of(rows)
    nouns = arguments["row"][(arguments["head"] != "").to_numpy()].to_numpy()
    named = np.minimum(np.bincount(nouns, minlength=len(store))[rows], 2)
    words = store.sentences["words"].to_numpy()[store.sentence_rows(rows)]
    rows = rows[np.argsort(np.abs(words - _BEST_LENGTH) - 5 * named, kind="stable")]
    found, first = np.unique(codes(store.uses["verb"])[rows], return_index=True)
    chosen = pd.Series(rows[first], index=store.uses["verb"].cat.categories[found])[verbs]
    return [(line.left + line.verb + line.right).strip() for line in lines(uses, chosen.to_numpy())]
