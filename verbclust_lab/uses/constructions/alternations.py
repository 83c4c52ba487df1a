"""Rank verbs by the evidence that they have both variants of an alternation (Levin 1993).

The test that the same nouns fill the alternating slots follows Merlo and Stevenson (2001).
"""

from __future__ import annotations

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.uses.constructions.examples import examples
from verbclust_lab.uses.constructions.variants import (
    Table,
    Variant,
    definitions,
    having,
    in_slots,
    own_definitions,
    showing,
    spelled,
)
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import codes
from verbclust_lab.verbdata import unknown

_DRAWS = 200
# Imagined uses that show neither variant, and imagined nouns that the other slot never has. They
# keep a rare verb, whose few uses may all be the parser's errors, from the top of the list.
_PRIOR_USES, _PRIOR_UNSIGNED, _PRIOR_NOUNS = 300, 10, 2
# Alternations differ in how often their rarer variant occurs. So a verb counts as alternating if
# its score is surely above a share of the best few verbs', with a few uses in each variant.
_CLEAR, _BEST_VERBS, _LEAST_SCORE, _LEAST_USES = 0.2, 10, 0.002, 3
_Pair = tuple[Variant, Variant]
_scored: WeakKeyDictionary[Selected, dict[_Pair, pd.DataFrame]] = WeakKeyDictionary()


def alternation(uses: Selected, name: str, table: Table = None) -> pd.DataFrame:
    """List the verbs that show both variants, likeliest first. See docs/questions.md."""
    pair = variants_of(name, table)
    ranked = scores(uses, pair)
    ranked = ranked.join(examples(uses, pair, [rows_of(uses, v) for v in pair], ranked.index))
    ranked.attrs = {"first": pair[0].label, "second": pair[1].label}
    return ranked


def alternating(uses: Selected, table: Table = None) -> dict[str, list[str]]:
    """List the verbs that clearly have each alternation that cards name, likeliest first."""
    # The built-in ones have earned their badges on English alone.
    known = definitions(table) if uses.languages == {"en"} else own_definitions(table)
    named = {name: pair for name, pair in known.items() if pair[0].badge or pair[1].badge}
    ranked = {name: scores(uses, pair) for name, pair in named.items()}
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
    sure = [
        np.maximum(counts - _discount(uses, variant)[both], 0)
        for counts, variant in zip((first, second), pair, strict=True)
    ]
    a, b = (_weights(rng, counts) for counts in sure)
    balance = 4 * a * b / np.maximum(a + b, 1) / (total + _PRIOR_USES)[:, None]
    overlaps = []
    for slots in zip(pair[0].shared, pair[1].shared, strict=True):
        fillers = [
            in_slots(store, r[place[verbs[r]] >= 0], s) for r, s in zip(shown, slots, strict=True)
        ]
        overlaps += [_overlap(rng, fillers, by, place[verbs], len(both)) for by in ("head", "type")]
    overlap = np.mean(overlaps, axis=0) if overlaps else np.ones_like(balance)
    if (signs := store.having([*pair[0].signs, *pair[1].signs])).any():
        counted = verbs[uses.counted]
        signed = np.bincount(counted, signs[uses.counted], len(names))[both]
        plain = np.bincount(counted, minlength=len(names))[both] - signed
        a, b = _weights(rng, signed + 1), _weights(rng, plain + _PRIOR_UNSIGNED)
        balance *= np.sqrt(a / (a + b))
    low, score, high = np.quantile(balance * overlap, [0.05, 0.5, 0.95], axis=1).reshape(3, -1)
    best = np.sort(score)[-_BEST_VERBS:].sum() / max(min(len(score), _BEST_VERBS), 1)
    clear = (np.minimum(*sure) >= _LEAST_USES) & (low > max(_CLEAR * best, _LEAST_SCORE))
    columns = {"score": score, "low": low, "high": high, "alternates": clear}
    columns |= {"uses": total, "first": first, "second": second, "overlap": overlap.mean(axis=1)}
    ranked = pd.DataFrame(columns, index=pd.Index(names[both], name="verb"))
    return ranked.sort_values("score", ascending=False, kind="stable")


def _discount(uses: Selected, variant: Variant) -> np.ndarray:
    """Count for each verb how many uses of the variant its other uses could account for."""
    verbs, rows = uses.store.uses["verb"], uses.clauses
    shares = np.zeros(len(rows))
    for name, share in variant.discount:
        shares += share * having(uses.store, [name])[rows]
    return np.bincount(codes(verbs)[rows], shares, len(verbs.cat.categories))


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
