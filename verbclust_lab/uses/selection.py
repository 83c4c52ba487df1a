"""The conditions that ``Uses.select`` takes."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.uses import derived
from verbclust_lab.uses.frames.framing import parts_of
from verbclust_lab.uses.store import Store, among, codes
from verbclust_lab.verbdata import unknown
from verbclust_lab.wording import some


def listed(values: Any) -> list[Any]:
    """Turn one value or several into a list of plain ones."""
    if isinstance(values, np.ndarray | pd.Series | pd.Index):
        return values.tolist()
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [_plain(value) for value in (values if several else [values])]


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, tuple | set | list):
        return listed(value)
    if isinstance(value, str):
        # The corpus was read with its accents composed.
        return unicodedata.normalize("NFC", str(value))
    return value.item() if isinstance(value, np.generic) else value


def flags(
    store: Store, senses: pd.Categorical | None, condition: str, values: Any, rows: np.ndarray
) -> np.ndarray:
    """Flag the rows that meet one condition. A name that the whole corpus lacks is an error."""
    if condition == "use":
        ids = np.asarray(values) if values else np.zeros(0, dtype=int)
        if ids.dtype.kind not in "iu" or ((ids < 1) | (ids > len(store))).any():
            raise ValueError(f"A use is a whole number from 1 to {len(store):,}.")
        chosen = np.zeros(len(store), dtype=bool)
        chosen[ids - 1] = True
        return chosen[rows]
    if condition == "having":
        chosen = np.ones(len(rows), dtype=bool)
        for value in values:
            chosen &= _with_any(store, listed(value))[rows]
        return chosen
    if condition == "without":
        return ~_with_any(store, [name for value in values for name in listed(value)])[rows]
    if condition == "documents":
        return named_documents(store.documents, values)[store.document_rows(rows)]
    if condition == "metadata":
        return _described(store.documents, values)[store.document_rows(rows)]
    if condition == "feature" and not store.are_frames(values):
        columns = [store.uses["frame"], store.features["feature"]]
    elif condition in ("feature", "frame"):
        columns = [store.uses["frame"]]
    else:
        columns = [store.uses["verb"]] + ([] if senses is None else [pd.Series(senses)])
        if condition == "sense" and senses is None:
            raise ValueError("These uses have no senses yet: call uses.senses() first.")
    # A sample may lack a feature that the counts of its whole corpus have.
    if "bundled" not in store.source or condition not in ("feature", "frame"):
        _check(condition, values, [column.cat.categories for column in columns])
    if condition == "feature":
        return store.having(values)[rows]
    hits = [among(column, values).take(codes(column).take(rows)) for column in columns]
    if condition == "sense":
        # A use with no sense is counted under its verb.
        hits[0] &= codes(columns[1])[rows] < 0
    return np.logical_or.reduce(hits)


def _with_any(store: Store, names: list[str]) -> np.ndarray:
    """Flag the rows that have any of these frames, parts of frames or features."""
    parts = _frames_by_part(store)
    frames, features = store.uses["frame"], store.features["feature"]
    _check("feature", names, [frames.cat.categories, features.cat.categories, pd.Index([*parts])])
    return store.having([*names, *(frame for name in names for frame in parts.get(name, ()))])


def _frames_by_part(store: Store) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for frame in filter(None, store.uses["frame"].cat.categories):
        for part in parts_of(frame):
            found.setdefault(f"part:{part}", set()).add(frame)
    return found


def feature_counts(store: Store, rows: np.ndarray) -> pd.Series:
    """Count the rows that have each frame, part of a frame and feature, commonest first."""
    groups = np.full(len(store), -1, dtype=np.int8)
    groups[rows] = 0
    sums, names = derived.counts(store, groups, 1)
    counts = pd.Series(sums.toarray()[0], names, dtype=np.int64)
    parts = {
        part: sum(counts.get(frame, 0) for frame in frames)
        for part, frames in _frames_by_part(store).items()
        # A part that only ever stands alone says no more than its frame.
        if frames != {part.removeprefix("part:")}
    }
    counts = pd.concat([counts, pd.Series(parts, dtype=np.int64)])
    return counts[counts > 0].sort_values(ascending=False, kind="stable").rename("uses")


def _check(kind: str, names: Iterable[Any], known: list[pd.Index]) -> None:
    for name in names:
        if not any(name in some_known for some_known in known):
            if kind in ("verb", "sense"):
                raise unknown(kind, name, [other for listed in known for other in listed])
            # Frames are in capitals, and there may be a million head words to choose among.
            start = str(name)[:5].lower() if ":" in str(name) else ""
            near = chain(*(known[1:] if start and known[1:] else known[:1]))
            spelled = {other.lower(): other for other in near if other.startswith(start)}
            nearest = get_close_matches(str(name).lower(), list(spelled)[:50_000])
            hint = f" Nearest: {', '.join(spelled[other] for other in nearest)}." * bool(nearest)
            raise ValueError(f"No use in the corpus has the {kind} {name!r}.{hint}")


def document_names(documents: pd.DataFrame) -> dict[str, list[int]]:
    """Map every way of naming a document, by itself or by its file, to the rows that it means."""
    by_file: dict[str, list[int]] = {}
    for row, file in enumerate(documents["file"]):
        path = PurePosixPath(file)
        for name in {file, path.name, path.stem, path.name.partition(".")[0]}:
            by_file.setdefault(name, []).append(row)
    return by_file | {name: [row] for row, name in enumerate(documents.index)}


def named_documents(documents: pd.DataFrame, names: list[Any]) -> np.ndarray:
    known, chosen = document_names(documents), np.zeros(len(documents), dtype=bool)
    for name in map(str, names):
        if name not in known:
            raise unknown("document", name, documents.index)
        chosen[known[name]] = True
    return chosen


def _described(documents: pd.DataFrame, wanted: dict[str, list[Any]]) -> np.ndarray:
    chosen = np.ones(len(documents), dtype=bool)
    table = documents.reset_index()
    for field, values in wanted.items():
        if field not in table:
            raise ValueError(
                f"The documents have no metadata called {field!r}. "
                f"They have {some(documents.columns, 12)}."
            )
        # Metadata are text, so year=1850 and year="1850" are one condition.
        texts = [as_text(value) for value in values]
        if texts and not table[field].isin(texts).any():
            present = some(table[field].dropna().unique(), 12)
            raise ValueError(f"No document's {field} is {some(texts)}. There are {present}.")
        chosen &= table[field].isin(texts).to_numpy()
    return chosen


def as_text(value: Any) -> str:
    whole = isinstance(value, float) and value.is_integer()
    return str(int(value) if whole else value).strip()
