"""Which verbs go with a construction, and which frames with a group of verbs.

This is collostructional analysis: Stefanowitsch and Gries (2003) for one construction, and Gries
and Stefanowitsch (2004) for two. Both compare two sets of uses, name by name, in a 2x2 table.
"""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.special import xlogy

from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import codes

_Z_95 = 1.96


def association(uses: Selected, first: np.ndarray, second: np.ndarray, by: str) -> pd.DataFrame:
    """Rank the verbs or senses of two sets of rows, from those that the first attracts most."""
    return _ranked(uses, first, second, uses.labels(by)).rename_axis(by)


def contrast(uses: Selected, first: np.ndarray, second: np.ndarray) -> pd.DataFrame:
    """Rank the frames of two sets of rows, and count the verbs of each set that have them."""
    frames, verbs = uses.store.uses["frame"].array, codes(uses.store.uses["verb"])
    ranked = _ranked(uses, first, second, frames)
    for side, rows in (("first", first), ("second", second)):
        spread = _spread(frames.codes[rows], verbs[rows], len(frames.categories))[0]
        ranked[f"{side}_verbs"] = pd.Series(spread, frames.categories)
    return ranked.rename_axis("frame")


def _ranked(
    uses: Selected, first: np.ndarray, second: np.ndarray, names: pd.Categorical
) -> pd.DataFrame:
    size = len(names.categories)
    a, b = (np.bincount(names.codes[rows], minlength=size) for rows in (first, second))
    # Each name's table: its uses in the first set and the second, and all other names' uses.
    cells = np.array([a, b, len(first) - a, len(second) - b], dtype=float)
    total = len(first) + len(second)
    shares = np.array([len(first), len(second)] * 2)[:, None] / total
    expected = shares * np.array([a + b, a + b, total - a - b, total - a - b])
    lead = a * total - (a + b) * len(first)
    # Half a use in each cell keeps the odds finite where a count is zero. The halves alone must
    # neither bound the interval on that side nor make a rare name prefer the smaller set.
    log_odds = np.array([1, -1, -1, 1]) @ np.log(cells + 0.5)
    margin = _Z_95 * np.sqrt((1 / (cells + 0.5)).sum(axis=0))
    columns = {
        "first": a,
        "second": b,
        "expected": expected[0],
        "attracted": lead > 0,
        "log_likelihood": (2 * (xlogy(cells, cells) - xlogy(cells, expected)).sum(axis=0)).clip(0),
        "log_odds": np.where(log_odds * lead < 0, np.nan, log_odds),
        "low": np.where(cells[0] * cells[3], log_odds - margin, -np.inf),
        "high": np.where(cells[1] * cells[2], log_odds + margin, np.inf),
    }
    for side, rows in (("first", first), ("second", second)):
        documents, most = _spread(names.codes[rows], uses.store.document_rows(rows), size)
        columns[f"{side}_documents"] = documents
        columns[f"{side}_top_share"] = most / np.where(most, columns[side], np.nan)
    table = pd.DataFrame(columns, names.categories.astype(str))[a + b > 0].sort_index()
    signed = np.where(table["attracted"], 1, -1) * table["log_likelihood"].to_numpy()
    table = table.iloc[np.argsort(-signed, kind="stable")]
    table.attrs = {"first": len(first), "second": len(second)}
    return table


def _spread(names: np.ndarray, places: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Count the places that each name occurs in, and its uses in the place that has most."""
    pairs, counts = np.unique(names.astype(np.int64) << 32 | places, return_counts=True)
    most = np.zeros(size, dtype=np.int64)
    np.maximum.at(most, pairs >> 32, counts)
    return np.bincount(pairs >> 32, minlength=size), most


def apart(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Leave out of two sets of rows those that are in both, which speak for neither."""
    only = np.setdiff1d(first, second, True), np.setdiff1d(second, first, True)
    for side, whole, rest in zip(("first", "second"), (first, second), only, strict=True):
        if not len(rest):
            why = "lies wholly within the other" if len(whole) else "has no use"
            raise ValueError(f"The {side} selection {why}, so there is nothing to compare.")
    return only
