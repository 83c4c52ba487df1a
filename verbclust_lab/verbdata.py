"""Verbs by features: the table that everything else reads."""

from __future__ import annotations

import difflib
import html
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

# A feature named "type:obj=GOODS" belongs to the family "type". Any other name is a frame.
FAMILIES = ("frame", "type", "head", "form")


def family_of(feature: str) -> str:
    """Name the family of a feature: frame, argument type, head word or verb form."""
    prefix, colon, _ = feature.partition(":")
    return prefix if colon and prefix in FAMILIES else "frame"


def unknown(kind: str, name: str, known: Collection[str]) -> ValueError:
    """Make the error for a name that is not in ``known``, with its nearest spellings."""
    nearest = difflib.get_close_matches(str(name).strip().lower(), known, n=3, cutoff=0.5)
    hint = f" Nearest spellings: {', '.join(nearest)}." if nearest else ""
    return ValueError(f"Unknown {kind} {name!r}.{hint}")


class VerbData:
    """Counts of features for each verb, with gold classes and examples where known.

    Parameters
    ----------
    counts
        DataFrame, array or sparse matrix of shape (verbs, features). Counts may be fractional.
    verbs, features
        Names of the rows and columns. They default to a DataFrame's labels, or to positions.
    gold
        Verb to class, or to a list of classes. It may cover only some verbs.
    examples
        Verb to example sentences.
    name
        What to call the table on the page.
    notes
        Sentences on what a reader merged or left out.

    Attributes
    ----------
    gold : Series or None
        Verb to class, for the verbs that have one. A verb with several is scored by its first.
    classes : dict
        Verb to all its classes.
    """

    def __init__(
        self,
        counts: Any,
        *,
        verbs: Iterable[str] | None = None,
        features: Iterable[str] | None = None,
        gold: Mapping[str, Any] | pd.Series | None = None,
        examples: Mapping[str, Sequence[str]] | None = None,
        name: str = "your data",
        notes: Iterable[str] = (),
    ) -> None:
        if isinstance(counts, pd.DataFrame):
            verbs = counts.index if verbs is None else verbs
            features = counts.columns if features is None else features
        elif not sparse.issparse(counts):
            counts = np.asarray(counts)
        if counts.ndim != 2 or 0 in counts.shape:
            raise ValueError(
                f"The counts must be a table of at least one verb by one feature; "
                f"their shape is {counts.shape}."
            )
        self.verbs = _names("verb", verbs, counts.shape[0])
        self.features = _names("feature", features, counts.shape[1])
        self.counts = self._checked(counts)
        self.name = name
        self.notes = tuple(notes)
        self._rows = {verb: row for row, verb in enumerate(self.verbs)}
        self.examples = {v: list(s) for v, s in (examples or {}).items() if v in self._rows}
        listed = {} if gold is None else classes_by_verb(gold)
        self.classes = {verb: listed[verb] for verb in self.verbs if verb in listed}
        first = {verb: classes[0] for verb, classes in self.classes.items()}
        self.gold = pd.Series(first, name="class").rename_axis("verb") if first else None

    def _checked(self, table: Any) -> sparse.csr_array:
        if not sparse.issparse(table):
            cells = pd.DataFrame(table)
            try:
                table = cells.to_numpy(dtype=float, na_value=np.nan)
            except (TypeError, ValueError):
                numbers = cells.apply(pd.to_numeric, errors="coerce")
                row, column = np.argwhere(numbers.isna().to_numpy())[0]
                raise self._bad_cell(
                    row, column, f"{cells.iat[row, column]!r}, not a number"
                ) from None
        counts = sparse.csr_array(table, dtype=np.float64, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        for at in np.flatnonzero(~np.isfinite(counts.data) | (counts.data < 0))[:1]:
            value = counts.data[at]
            fault = "missing" if np.isnan(value) else "infinite" if np.isinf(value) else "negative"
            row = np.searchsorted(counts.indptr, at, side="right") - 1
            raise self._bad_cell(row, counts.indices[at], f"{fault} ({value:g})")
        empty = [self.verbs[row] for row in np.flatnonzero(np.diff(counts.indptr) == 0)]
        if empty:
            more = f" and {len(empty) - 5} more" if len(empty) > 5 else ""
            raise ValueError(
                f"Every count is zero for {', '.join(map(repr, empty[:5]))}{more}. "
                "A verb needs at least one count: remove the row."
            )
        return counts

    def _bad_cell(self, row: Any, column: Any, fault: str) -> ValueError:
        return ValueError(
            f"The count for verb {self.verbs[row]!r}, feature {self.features[column]!r} is {fault}."
        )

    def row(self, verb: str) -> int:
        """Return the verb's row, or raise an error with its nearest spellings."""
        if verb not in self._rows:
            raise unknown("verb", verb, self.verbs)
        return self._rows[verb]

    def families(self) -> dict[str, np.ndarray]:
        """Return the columns of each feature family that the table has."""
        names = np.array([family_of(feature) for feature in self.features])
        return {family: np.flatnonzero(names == family) for family in FAMILIES if family in names}

    def select(
        self,
        verbs: Iterable[str] | None = None,
        *,
        classes: Iterable[str] | None = None,
        family: str | None = None,
    ) -> VerbData:
        """Keep the named verbs and the members of the named gold classes, in one feature family.

        With neither verbs nor classes, every verb is kept. Features that no kept verb has go.
        """
        chosen = self.verbs if verbs is None and classes is None else _listed(verbs)
        known = {name for names in self.classes.values() for name in names}
        for name in _listed(classes):
            if name not in known:
                raise unknown("class", name, known)
            chosen = chosen + [verb for verb, names in self.classes.items() if name in names]
        chosen = list(dict.fromkeys(chosen))
        if not chosen:
            raise ValueError("Select at least one verb or class.")
        counts = self.counts[[self.row(verb) for verb in chosen]]
        columns = np.unique(counts.indices)
        if family is not None:
            if family not in self.families():
                raise unknown("feature family", family, list(self.families()))
            columns = np.intersect1d(columns, self.families()[family])
        return VerbData(
            counts[:, columns],
            verbs=chosen,
            features=[self.features[column] for column in columns],
            gold=self.classes,
            examples=self.examples,
            name=self.name,
        )

    def to_frame(self) -> pd.DataFrame:
        """Return the counts as a dense DataFrame of verbs by features."""
        return pd.DataFrame(
            self.counts.toarray(),
            index=pd.Index(self.verbs, name="verb"),
            columns=pd.Index(self.features, name="feature"),
            copy=False,
        )

    def __len__(self) -> int:
        return len(self.verbs)

    def __repr__(self) -> str:
        gold = "no gold classes"
        if self.gold is not None:
            gold = f"{self.gold.nunique():,} gold classes over {len(self.gold):,} verbs"
        return f"{self.name}: {len(self):,} verbs, {len(self.features):,} features, {gold}"

    def _repr_html_(self) -> str:
        notes = "".join(f"<li>{html.escape(note)}</li>" for note in self.notes)
        return f'<div class="tex2jax_ignore"><p>{html.escape(repr(self))}</p><ul>{notes}</ul></div>'


def as_verb_data(data: Any) -> VerbData:
    """Accept a VerbData, or a DataFrame, array or sparse matrix of verbs by features."""
    return data if isinstance(data, VerbData) else VerbData(data)


def classes_by_verb(gold: Mapping[str, Any] | pd.Series) -> dict[str, tuple[str, ...]]:
    """Gather each verb's classes in the order given. A missing class is no class."""
    gathered: dict[str, tuple[str, ...]] = {}
    for verb, value in gold.items():
        values = value if isinstance(value, list | tuple) else [value]
        names = [str(name) for name in values if not pd.isna(name)]
        if names:
            gathered[str(verb)] = tuple(dict.fromkeys([*gathered.get(str(verb), ()), *names]))
    return gathered


def _listed(names: Iterable[str] | None) -> list[str]:
    if names is None:
        return []
    return [names] if isinstance(names, str) else list(names)


def _names(kind: str, names: Iterable[str] | None, size: int) -> list[str]:
    listed = [str(name) for name in (range(size) if names is None else names)]
    if len(listed) != size:
        raise ValueError(f"The table has {size} {kind}s, but {len(listed)} {kind} names.")
    name, times = Counter(listed).most_common(1)[0]
    if times > 1:
        raise ValueError(f"The {kind} {name!r} appears {times} times. Add up its counts first.")
    return listed
