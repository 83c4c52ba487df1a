"""Verbs by features: the table that everything else reads."""

from __future__ import annotations

import difflib
import html
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.steps.record import Step, Steps, recorded
from verbclust_lab.wording import plural, some

# A feature named "type:obj=GOODS" belongs to the family "type". Any other name is a frame.
FAMILIES = ("frame", "type", "head", "form")
# What a user can choose to cluster by. Verb forms are too slight to be a choice of their own.
EVIDENCE = ("frame", "type", "head", "vector")
# Documents are dealt into this many piles, which a resample keeps or leaves whole.
PILES = 32
# Dictionaries write a verb with its reflexive, which a corpus's lemmas leave to the frame.
_PRONOMINAL = (
    (r"re?[-(]?(si|sene)\)?$", "re"),  # accorgersi, andarsene, vergognar(si)
    (r"rsi$", "rre"),  # opporsi
    (r"^(?!parse|rehearse)(.+[aeiíoô]r)-?se$", r"\1"),  # quejarse, queixar-se
    (r"^\(?(s['’]\)? ?(en )?|(se|sich|zich)\)?[ _])", ""),  # (se) souvenir, s'asseoir
    (r",?[ _]\(?(se|s['’]|si|sich|się|sa|sig|seg)\)?$", ""),  # bát se, souvenir (se)
)


def split_feature(feature: str) -> tuple[str, str]:
    """Return a feature's family, and its name within the family."""
    prefix, colon, rest = feature.partition(":")
    return (prefix, rest) if colon and prefix in FAMILIES else ("frame", feature)


def family_of(feature: str) -> str:
    """Name the family of a feature: frame, argument type, head word or verb form."""
    return split_feature(feature)[0]


def unknown(kind: str, name: str, known: Collection[str]) -> ValueError:
    """Make the error for a name that is not in ``known``, with its nearest spellings."""
    nearest = difflib.get_close_matches(str(name).strip().lower(), known, n=3, cutoff=0.5)
    hint = f" Nearest spellings: {', '.join(nearest)}." if nearest else ""
    return ValueError(f"Unknown {kind} {name!r}.{hint}")


class VerbData:
    """Counts of features, or vectors, or both, for each verb, with gold classes where known.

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
    vectors
        Any real numbers for each verb, such as ratings or embeddings. A DataFrame's rows are
        matched to the verbs by name. With vectors, the counts are optional.
    encoder
        The model that the vectors came from. Only their direction then counts, and a verb may
        lack one. Without it their level counts too, as it must for ratings.
    relative
        Whether the rows are relative frequencies rather than counts. None decides by the numbers.
    uses
        The Uses that were counted, or a function that loads them.
    by_document
        The attribute of that name, for a table that is read back without its uses.
    steps
        The calls that made the table, for saving and the script. Readers fill them in.

    Attributes
    ----------
    counts : sparse array of shape (verbs, features)
        It has no columns if only vectors were given.
    vectors : DataFrame or None
    evidence : tuple of str
        Those of "frame", "type", "head" and "vector" that the table has.
    gold : Series or None
        Verb to class, for the verbs that have one. A verb with several is scored by its first.
    classes : dict
        Verb to all its classes.
    base : VerbData or None
        If an analysis has switched these rows between verbs and senses, the table it was given.

    Examples
    --------
    >>> vc.VerbData([[9, 1], [0, 4]], verbs=["mend", "nap"], features=["NP", "INTRANS"])
    your data: 2 verbs, 2 features, no gold classes
    """

    def __init__(
        self,
        counts: Any = None,
        *,
        verbs: Iterable[str] | None = None,
        features: Iterable[str] | None = None,
        gold: Mapping[str, Any] | pd.Series | None = None,
        examples: Mapping[str, Sequence[str]] | None = None,
        name: str = "your data",
        notes: Iterable[str] = (),
        vectors: Any = None,
        encoder: str | None = None,
        relative: bool | None = None,
        uses: Any | Callable[[], Any] = None,
        by_document: sparse.csr_array | None = None,
        steps: Steps = (),
    ) -> None:
        if counts is None and vectors is None:
            raise ValueError("Give counts, vectors or both.")
        if relative not in (None, True, False):
            raise ValueError(f"relative must be True, False or None; got {relative!r}.")
        table = _table("vectors", vectors) if counts is None else _table("counts", counts)
        if isinstance(table, pd.DataFrame):
            verbs = table.index if verbs is None else verbs
            features = table.columns if features is None else features
        self.verbs = _names("verb", verbs, table.shape[0])
        if counts is None:
            self.features, self.counts = [], sparse.csr_array((len(self.verbs), 0))
            vectors = pd.DataFrame(table).set_axis(self.verbs)
        else:
            self.features = _names("feature", features, table.shape[1])
            self.counts = self._checked(table)
        self.encoder = None if vectors is None else encoder
        self.vectors = None if vectors is None else self._matched(_table("vectors", vectors))
        empty = [self.verbs[row] for row in np.flatnonzero(np.diff(self.counts.indptr) == 0)]
        if empty and vectors is None:
            advice = "A verb needs at least one count: remove the row."
            raise ValueError(f"Every count is zero for {some(empty, 5)}. {advice}")
        self.relative = _looks_relative(self.counts) if relative is None else bool(relative)
        self._uses, self._by_document = uses, by_document
        self.steps = steps or (*getattr(uses, "steps", ()), Step("made"))
        self.base: VerbData | None = None
        self.name = name
        self.notes = tuple(notes)
        self._rows = {verb: row for row, verb in enumerate(self.verbs)}
        self.examples = {v: list(s) for v, s in (examples or {}).items() if v in self._rows}
        listed = {} if gold is None else classes_by_verb(gold, self.verbs)
        self.classes = {verb: listed[verb] for verb in self.verbs if verb in listed}
        first = {verb: classes[0] for verb, classes in self.classes.items()}
        self.gold = pd.Series(first, name="class").rename_axis("verb") if first else None

    def _checked(self, table: Any) -> sparse.csr_array:
        if not sparse.issparse(table):
            table = _numbers("count", pd.DataFrame(table), self.verbs, self.features)
        counts = sparse.csr_array(table, dtype=np.float64, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        for at in np.flatnonzero(~np.isfinite(counts.data) | (counts.data < 0))[:1]:
            row = np.searchsorted(counts.indptr, at, side="right") - 1
            feature = self.features[counts.indices[at]]
            raise _bad_cell("count", self.verbs[row], feature, counts.data[at])
        return counts

    def _matched(self, table: Any) -> pd.DataFrame:
        """Check the vectors, and put them in the order of the verbs."""
        cells = pd.DataFrame(table)
        positional = isinstance(cells.index, pd.RangeIndex) and len(cells) == len(self.verbs)
        if not isinstance(table, pd.DataFrame) or (positional and "0" not in self.verbs):
            cells = cells.set_axis(_names("verb", self.verbs, len(cells)))
        cells = cells.set_axis(_names("verb", cells.index, len(cells)))
        lacking = [verb for verb in self.verbs if verb not in cells.index]
        if lacking and (self.encoder is None or len(lacking) == len(self.verbs)):
            raise ValueError(f"There is no vector for {some(lacking, 5)}. Leave such verbs out.")
        columns = _names("feature", cells.columns, cells.shape[1])
        values = _numbers("value", cells.reindex(self.verbs, fill_value=0), self.verbs, columns)
        for row, column in np.argwhere(~np.isfinite(values))[:1]:
            raise _bad_cell("value", self.verbs[row], columns[column], values[row, column])
        return pd.DataFrame(values, pd.Index(self.verbs, name="verb"), columns)

    @property
    def uses(self) -> Any:
        """The Uses that these counts were made from, or None."""
        if callable(self._uses) and (loaded := self._uses()) is not None:
            self._uses = loaded
        return None if callable(self._uses) else self._uses

    @uses.setter
    def uses(self, uses: Any) -> None:
        self._uses = uses

    @property
    def by_document(self) -> sparse.csr_array | None:
        """What the uses, whole or a sample, say of where the counts came from. None with no uses.

        Each feature has a column for each of the ``PILES`` piles of documents.
        """
        if self._by_document is None and self.features and self.has_uses and self.uses is not None:
            labels, documents = (self.uses.column(name).array for name in (self.by, "document"))
            rows = pd.Index(self.verbs).get_indexer(labels.categories)[labels.codes]
            ones, names = self.uses.features()
            cells = ones.tocoo()
            columns = pd.Index(self.features).get_indexer(names)[cells.col]
            piles = documents.categories.argsort().argsort()[documents.codes] % PILES
            row, column = rows[cells.row], columns * PILES + piles[cells.row]
            held = (row >= 0) & (columns >= 0)
            self._by_document = sparse.csr_array(
                (np.ones(held.sum(), np.int32), (row[held], column[held])),
                shape=(len(self), len(self.features) * PILES),
            )
        return self._by_document

    @property
    def has_uses(self) -> bool:
        """Whether there are uses, which this does not load."""
        return self._uses is not None and not self.lost_uses

    @property
    def lost_uses(self) -> str:
        """Where a saved table's uses were looked for in vain, if they were."""
        return getattr(self.given._uses, "lost", "")

    @property
    def given(self) -> VerbData:
        """The table as the user gave it: ``base``, or else this one."""
        return self.base or self

    @property
    def by(self) -> str:
        """Whether each row is a "verb" or a "sense"."""
        asked = (step.options.get("by") for step in reversed(self.steps))
        return next(filter(None, asked), "verb")

    @property
    def evidence(self) -> tuple[str, ...]:
        """The kinds of evidence that the table has."""
        held = {*self._families, *(() if self.vectors is None else ["vector"])}
        return tuple(kind for kind in EVIDENCE if kind in held)

    def replace(self, step: Step | None = None, **changes: Any) -> VerbData:
        """Copy the table, with other values for some of the constructor's arguments.

        ``step`` is the call that would repeat the change, if there is one.
        """
        same = "verbs", "features", "examples", "name", "notes", "vectors", "encoder", "relative"
        arguments = {name: getattr(self, name) for name in same}
        arguments |= {"counts": self.counts if self.features else None, "gold": self.classes}
        arguments |= {"uses": self._uses, "steps": (*self.steps, step or Step("made"))}
        if not {"counts", "verbs", "features", "uses"} & changes.keys():
            arguments["by_document"] = self._by_document
        return VerbData(**arguments | changes)

    def row(self, verb: str) -> int:
        """Return the verb's row, or raise an error with its nearest spellings."""
        if verb not in self._rows:
            raise self.too_rare(verb) or unknown("verb", verb, self.verbs)
        return self._rows[verb]

    @property
    def min_count(self) -> int:
        """The uses that a verb of the corpus needed, to be in this table."""
        return max((step.options.get("min_count", 1) for step in self.steps), default=1)

    def too_rare(self, verb: str) -> ValueError | None:
        """Make the error for a verb that the corpus has, but with too few uses for this table."""
        if self.min_count == 1 or self.uses is None:
            return None
        # A selection lacks the uses of other documents, and the whole corpus has the rarest verbs.
        for uses in (self.uses, self.uses.whole().clauses()):
            if count := int((uses.column("verb") == verb).sum()):
                break
        if not 0 < count < self.min_count:
            return None
        return ValueError(
            f"{verb!r} is left out: it has {plural(count, 'use')}, and this table has the verbs "
            f"with {self.min_count} or more. Lower min_count, or “Fewest uses of a verb”."
        )

    def families(self) -> dict[str, np.ndarray]:
        """Return the columns of each feature family that the table has."""
        return dict(self._families)

    @cached_property
    def _families(self) -> dict[str, np.ndarray]:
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
        The vectors stay unless a family of counts is named.

        >>> vc.load_verbs("levin17").select(["stare", "gaze"], family="frame").evidence
        ('frame',)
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
        rows = [self.row(verb) for verb in chosen]
        counts = self.counts[rows]
        columns = np.unique(counts.indices)
        if family is not None:
            if family not in (*self._families, *self.evidence):
                raise unknown("feature family", family, {*self._families, *self.evidence})
            columns = columns[np.isin(columns, self._families.get(family, []))]
        vectors = self.vectors if family in (None, "vector") else None
        whole, piled = chosen == self.verbs, self._by_document
        return self.replace(
            recorded("subset", {"verbs": None if whole else chosen, "family": family}),
            counts=counts[:, columns] if len(columns) or vectors is None else None,
            verbs=chosen,
            features=[self.features[column] for column in columns],
            vectors=None if vectors is None else vectors.iloc[rows],
            by_document=None if piled is None else piled[rows][:, piles_of(columns)],
            notes=(),
        )

    def to_frame(self) -> pd.DataFrame:
        """Return the counts as a dense DataFrame of verbs by features.

        >>> vc.VerbData([[9, 1]], verbs=["mend"], features=["NP", "S"]).to_frame()
        feature   NP    S
        verb
        mend     9.0  1.0
        """
        axes = pd.Index(self.verbs, name="verb"), pd.Index(self.features, name="feature")
        return pd.DataFrame(self.counts.toarray(), *axes, copy=False)

    def __len__(self) -> int:
        return len(self.verbs)

    def __repr__(self) -> str:
        gold = "no gold classes"
        if self.gold is not None:
            gold = f"{self.gold.nunique():,} gold classes over {len(self.gold):,} verbs"
        held = [f"{len(self.features):,} features"] if self.features else []
        if self.relative and self.features:
            held[0] += " as relative frequencies"
        if self.vectors is not None:
            held.append(f"vectors of {self.vectors.shape[1]:,} numbers")
        return f"{self.name}: {len(self):,} verbs, {', '.join(held)}, {gold}"

    def _repr_html_(self) -> str:
        notes = "".join(f"<li>{html.escape(note)}</li>" for note in self.notes)
        return f'<div class="tex2jax_ignore"><p>{html.escape(repr(self))}</p><ul>{notes}</ul></div>'


def piles_of(columns: np.ndarray) -> np.ndarray:
    """Return the columns of ``by_document`` that belong to these features."""
    return (columns[:, None] * PILES + np.arange(PILES)).ravel()


def as_verb_data(data: Any) -> VerbData:
    """Accept a VerbData, or a DataFrame, array or sparse matrix of verbs by features."""
    if hasattr(type(data), "concordance"):
        raise ValueError("These are single uses. Count them first, with uses.verbs(min_count=20).")
    return data if isinstance(data, VerbData) else VerbData(data)


def classes_by_verb(
    gold: Mapping[str, Any] | pd.Series, verbs: Iterable[str] = ()
) -> dict[str, tuple[str, ...]]:
    """Gather each verb's classes in the order given. A missing class is no class.

    A pronominal verb that ``verbs`` lacks gives its classes to its bare verb, after that one's own.
    """
    gathered: dict[str, tuple[str, ...]] = {}
    for verb, value in gold.items():
        values = value if isinstance(value, list | tuple) else [value]
        names = [str(name) for name in values if not pd.isna(name)]
        if names:
            gathered[str(verb)] = tuple(dict.fromkeys([*gathered.get(str(verb), ()), *names]))
    known = set(verbs)
    for verb in [verb for verb in gathered if known and verb not in known]:
        spellings = (re.sub(pattern, bare, verb) for pattern, bare in _PRONOMINAL)
        if bare := next((spelling for spelling in spellings if spelling in known), ""):
            gathered[bare] = tuple(dict.fromkeys([*gathered.get(bare, ()), *gathered.pop(verb)]))
    return gathered


def _looks_relative(counts: sparse.csr_array) -> bool:
    """Whether rows are fractional and either small or all of about one total."""
    low, middle, high = np.percentile(counts.sum(axis=1), [10, 50, 90])
    return bool(np.any(counts.data % 1) and (middle < 10 or high < 1.1 * low))


def _table(kind: str, table: Any) -> Any:
    if sparse.issparse(table):
        table = table if kind == "counts" else table.toarray()
    elif not isinstance(table, pd.DataFrame):
        table = np.asarray(table)
    if table.ndim != 2 or 0 in table.shape:
        needed = "a table of at least one verb by one feature"
        raise ValueError(f"The {kind} must be {needed}; their shape is {table.shape}.")
    return table


def _numbers(kind: str, cells: pd.DataFrame, verbs: list[str], features: list[str]) -> np.ndarray:
    try:
        return cells.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        row, column = np.argwhere(cells.apply(pd.to_numeric, errors="coerce").isna().to_numpy())[0]
        raise _bad_cell(kind, verbs[row], features[column], cells.iat[row, column]) from None


def _bad_cell(kind: str, verb: str, feature: str, value: Any) -> ValueError:
    if not isinstance(value, float):
        fault = f"{value!r}, not a number."
    elif np.isfinite(value):
        fault = f"negative ({value:g}). Pass ratings or embeddings as VerbData(vectors=...)."
    else:
        fault = f"{'missing' if np.isnan(value) else 'infinite'} ({value:g})."
    return ValueError(f"The {kind} for verb {verb!r}, feature {feature!r} is {fault}")


def _listed(names: Iterable[str] | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def _names(kind: str, names: Iterable[str] | None, size: int) -> list[str]:
    listed = [str(name) for name in (range(size) if names is None else names)]
    if len(listed) != size:
        raise ValueError(f"The table has {size} {kind}s, but {len(listed)} {kind} names.")
    name, times = Counter(listed).most_common(1)[0]
    if times > 1:
        raise ValueError(f"The {kind} {name!r} appears {times} times. Add up its counts first.")
    return listed
