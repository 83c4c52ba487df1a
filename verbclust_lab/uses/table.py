"""``Uses``: a row for each use of a verb, from which every count is derived."""

from __future__ import annotations

import html
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.steps.places import located, portable
from verbclust_lab.steps.record import Step, Steps, plain, reading, recorded
from verbclust_lab.uses import derived
from verbclust_lab.uses.backlink import Backlink, linked_back
from verbclust_lab.uses.columns import spelled
from verbclust_lab.uses.concordance import Concordance
from verbclust_lab.uses.constructions import alternations, association
from verbclust_lab.uses.constructions.variants import Table
from verbclust_lab.uses.encoder.encoding import encode
from verbclust_lab.uses.frames.framing import Framing
from verbclust_lab.uses.lines import Line, lines, lines_html
from verbclust_lab.uses.selected import TAUGHT, Selected, packed
from verbclust_lab.uses.selection import feature_counts, flags, listed
from verbclust_lab.uses.senses.label_tables import read_labels
from verbclust_lab.uses.store import Store, codes
from verbclust_lab.verbdata import VerbData, unknown
from verbclust_lab.wording import plural

_FLAGS = ("attributive", "encoded", "has_roles", "labelled")
COLUMNS = ("verb", "sense", "frame", "lemma", "coding", "particle", "document", "lot", *_FLAGS)
_Names = str | Iterable[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class Uses:
    """The uses of verbs in a corpus, each with its sentence, frame and arguments.

    ``vc.extract(...).uses``, ``vc.read_uses`` and ``vc.load_uses`` give one. Its methods return
    new ones and never change it.

    A participle that only modifies a noun ("a broken cup") is not a use, but it adds to its verb's
    counts of arguments and forms. ``select(feature=...)`` therefore lists it, with the frame
    ATTRIBUTIVE, so that every count equals the number of its lines.

    >>> uses = vc.load_uses("legal").select(["pay", "make"])
    >>> uses
    legal: a sample of ... uses of 2 verbs in ...
    """

    _selected: Selected
    # The calls that made these uses, from the reading of the corpus on.
    steps: Steps = ()

    def __post_init__(self) -> None:
        if not self.steps:
            store = self._store
            first = reading(store.source, store.name, store.fingerprint)
            object.__setattr__(self, "steps", (first,))

    @property
    def _store(self) -> Store:
        return self._selected.store

    @property
    def _rows(self) -> np.ndarray:
        return self._selected.rows

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def name(self) -> str:
        return self._store.name

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was read and what was left out."""
        return self._store.notes

    @property
    def is_sample(self) -> bool:
        """Whether these are a bundled sample of a corpus's uses, which has no sentences."""
        return self._selected.is_sample

    @property
    def has_senses(self) -> bool:
        """Whether ``senses()`` has been called."""
        return self._selected.senses is not None

    @property
    def corrections(self) -> tuple[Any, ...]:
        """The corrections so far, tied to their uses. ``senses`` takes them on any reading.

        >>> uses.senses().corrections
        ()
        """
        return self._selected.corrections

    @property
    def folder(self) -> Path | None:
        """The folder that these uses are kept in, if ``extract`` was given one."""
        return Path(self._store.source["folder"]) if "folder" in self._store.source else None

    @property
    def framing(self) -> Framing:
        """The choices that the frames were made by."""
        return self._store.framing

    @property
    def documents(self) -> pd.DataFrame:
        """The documents that these uses are in, by name, with their file and metadata.

        >>> "language" in uses.documents
        True
        """
        return self._store.documents.iloc[np.unique(self._store.document_rows(self._rows))]

    @property
    def arguments(self) -> pd.DataFrame:
        """A row for each argument of each use, with its slot, marker, head, type and position.

        >>> "tax" in set(uses.arguments.query("slot == 'obj'")["head"])
        True
        """
        table = self._store.arguments_of(self._rows).reset_index(drop=True)
        named = {name: spelled(table[name]) for name in table.select_dtypes("category")}
        return table.assign(row=table["row"] + 1, **named).rename(columns={"row": "use"})

    @cached_property
    def instances(self) -> pd.DataFrame:
        """CIAULA's table: instance, verb, role, type and head. An instance's id is its use's.

        >>> list(uses.instances)
        ['instance', 'verb', 'role', 'type', 'head']
        """
        table = derived.instances(self._store, self._rows)
        return linked_back(table, self.name, lambda: self)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each use: use, verb, document, sentence, token, frame and text.

        From CoNLL-U, sentence is the sent_id and token is the ID. Otherwise both count from 1.

        >>> sorted(set(uses.to_frame()["verb"]))
        ['make', 'pay']
        """
        return self._selected.table(self._store.in_corpus_order(self._rows))

    @property
    def ids(self) -> np.ndarray:
        """The uses' ids, ascending. ``column`` and ``features`` are in this order."""
        return self._rows + 1

    def column(self, name: str) -> pd.Series:
        """Return one fact about every use, by id. It is far quicker than ``to_frame()``.

        verb, sense, frame, lemma, coding, particle and document are categorical, with the whole
        corpus's categories. A use with no sense has its verb there. attributive, encoded,
        has_roles and labelled (the user gave this very line its sense) are flags. lot is a hash of
        the sentence and the verb's place in it, to sample by.

        >>> uses.column("frame").value_counts().idxmax()
        'NP'
        """
        store, rows, vectors = self._store, self._rows, self._selected.vectors
        if name not in COLUMNS:
            raise unknown("column", name, COLUMNS)
        if name == "sense":
            values = self._selected.labels(name)[rows]
        elif name == "document":
            values = pd.Categorical.from_codes(store.document_rows(rows), store.documents.index)
        elif name == "encoded":
            values = np.isin(rows, [] if vectors is None else vectors.rows)
        elif name == "labelled":
            values = self._selected.standing(rows) == TAUGHT
        elif name == "has_roles":
            values = np.isin(rows, store.arguments["row"][store.arguments["role"] != ""])
        else:
            values = store.uses[name].array[rows]
        return pd.Series(values, pd.Index(self.ids, name="use"), name=name)

    def features(self) -> tuple[sparse.csr_array, list[str]]:
        """Return a row of ones and zeros for each use, and the features that its columns are."""
        return self._store.matrix(self._rows)

    def clauses(self) -> Uses:
        """Leave out any attributive participles that ``select`` has listed."""
        return replace(self, _selected=replace(self._selected, lists_attributives=False))

    def whole(self) -> Uses:
        """Return all that was found in the corpus, rare verbs and participles included."""
        return replace(self, _selected=self._selected.take(np.arange(len(self._store))))

    def same_corpus(self, other: Uses) -> bool:
        """Tell whether both come from one reading, so that an id means the same in both."""
        return self._store.sentences is other._store.sentences

    def select(
        self,
        verb: _Names = None,
        feature: _Names = None,
        documents: _Names = None,
        *,
        frame: _Names = None,
        having: str | Iterable[str | Iterable[str]] | None = None,
        without: _Names = None,
        sense: _Names = None,
        use: int | Iterable[int] | None = None,
        metadata: Mapping[str, Any] | None = None,
        **fields: Any,
    ) -> Uses:
        """Keep the uses that meet every condition. Each takes one value, or a list of any of them.

        A use must have every feature in ``having``, and none in ``without``. These also take
        frames, and parts of frames such as "part:PP(into)". A list inside ``having`` is a choice.

        ``documents`` are named as in ``to_frame()``, or by their file. Any other keyword is a
        column of ``documents``, as in ``genre="news"``; ``metadata`` takes those as a mapping.

        >>> set(uses.select("pay", frame="NP").to_frame()["frame"])
        {'NP'}
        >>> active = uses.select("pay", having=["part:PP(to)", "part:NP"], without="form:passive")
        """
        given = {
            "verb": verb,
            "feature": feature,
            "documents": documents,
            "frame": frame,
            "having": having,
            "without": without,
            "sense": sense,
        }
        query: dict[str, Any] = {
            name: listed(value)
            for name, value in (given | {"use": use}).items()
            if value is not None
        }
        if columns := {**(metadata or {}), **fields}:
            query["metadata"] = plain({name: listed(value) for name, value in columns.items()})
        by_verb = "verb" in query and self._selected.chosen is None and not self.has_senses
        rows = self._store.rows_of(query["verb"]) if by_verb else self._selected.counted
        for name, values in query.items():
            rows = rows.compress(flags(self._store, self._selected.senses, name, values, rows))
        every = self._selected.lists_attributives or feature is not None or use is not None
        chosen = replace(self._selected, chosen=rows, lists_attributives=every)
        found = {}
        if columns and "metadata" in self.steps[0].found:
            # A script has no table of metadata, so it selects the same documents by position.
            found["documents"] = np.unique(self._store.document_rows(rows)).tolist()
        return self._after(Step("select", query, found), chosen)

    def verbs(self, min_count: int = 1, *, by: str = "verb") -> VerbData:
        """Count the features of each verb that has ``min_count`` uses. ``.uses`` leads back here.

        With ``by="sense"``, each sense that ``senses()`` found is a row instead.

        >>> uses.verbs(min_count=5).verbs
        ['make', 'pay']
        """
        check_min_count(min_count)
        if by == "sense" and not self.has_senses:
            raise ValueError("These uses have no senses yet: call uses.senses() first.")
        asked = {"min_count": int(min_count), "by": by}
        step = Step("verbs", {name: own for name, own in asked.items() if own not in (1, "verb")})
        parts = derived.table(self._selected, min_count, by)
        return VerbData(**parts, uses=self, steps=(*self.steps, step))

    def suitable_min_count(self) -> int:
        """Choose a ``min_count`` that suits the corpus's size, unless ``extract`` was given one."""
        sizes = np.bincount(codes(self._store.uses["verb"])[self._rows])
        suited = (
            least for least in (50, 20, 10, 5, 2) if (sizes >= least).sum() >= max(50, 10 * least)
        )
        return 1 if self._store.min_count > 1 else next(suited, 1)

    def concordance(
        self,
        sort: str | np.ndarray = "corpus",
        *,
        contains: str = "",
        sample: int | None = None,
        seed: int = 0,
        features: Sequence[str] = (),
    ) -> Concordance:
        """Align the uses on their verb, to read in a notebook or to ``save`` as CSV or xlsx.

        ``sort`` is "corpus", "left", "right", "verb", "frame", "typical" or "instructive", or the
        ``ids`` of another concordance. Typical lines have the ``features``, if any are given, and
        instructive ones are the best to label next with a sense. ``contains`` keeps the lines with
        that text, in any case, and ``sample`` then draws so many at random.

        >>> uses.concordance("right", sample=3)
        3 lines from a sample, with no sentences
        """
        return Concordance(self._selected, sort, contains, sample, seed, features)

    def lines(self, ids: Iterable[int]) -> list[Line]:
        """Lay out the uses with these ids as lines of a concordance, in the order given."""
        return lines(self._selected, np.array(list(ids), dtype=np.int64) - 1)

    def typical_lines(
        self, verbs: Iterable[str], features: Sequence[str] = (), n: int = 5
    ) -> list[Line]:
        """Give the lines that best show what these verbs or senses share, from many of them."""
        return self.select(verbs).concordance("typical", features=features).page(1, n)

    def reframe(self, **choices: Any) -> Uses:
        """Change ``particles``, ``obliques``, ``case`` or ``pool``, with no new parse.

        >>> [frame for frame in uses.reframe(obliques="none").column("frame") if "PP" in frame]
        []
        """
        if strange := set(choices) - set(asdict(self.framing)):
            known = ", ".join(asdict(self.framing))
            raise ValueError(f"There is no choice {min(strange)!r}. Choose among {known}.")
        framing = replace(self.framing, **choices)
        if framing == self.framing:
            return self
        made = {name: getattr(framing, name) for name in choices}
        return self._after(Step("reframe", plain(made)), self._selected.reframed(framing))

    def encode(self, model: str | None = None, **options: Any) -> Uses:
        """Give uses a contextual vector from a Hugging Face model. It needs the extra "encoder".

        ``model`` is a name or a folder; the default suits the language. The options are
        ``per_verb``, the most uses of a verb to encode (100, or None for all), ``cache`` and
        ``progress``.

        >>> vc.extract("novels/").uses.encode(per_verb=50)  # doctest: +SKIP
        """
        encoded = encode(self._selected, model, **options)
        asked = {name: options[name] for name in options.keys() - {"cache", "progress"}}
        if revision := getattr(encoded.vectors, "revision", None):
            asked |= {"revision": revision, "model": getattr(encoded.vectors, "model", None)}
        named = model and portable(os.fspath(model))
        return self._after(
            Step("encode", plain(asked) | ({"model": named} if named else {}), located(model)),
            encoded,
        )

    def senses(
        self, *, corrections: Sequence[Sequence[Any]] | None = None, labels: Any = None
    ) -> Uses:
        """Group each verb's uses into senses. ``to_frame()`` gains the column sense.

        ``labels`` is a table or file with the columns use and sense. Those uses get those senses,
        and the other uses of their verbs are guessed from them. Labels and ``corrections`` apply to
        the senses that the uses have, if they have any. Each stays with the uses that it was made
        on, through ``encode``, ``reframe`` and a later ``senses()``.

        >>> sensed = uses.senses()
        >>> first = sensed.select("pay").to_frame()["sense"].iloc[0]
        >>> mine = sensed.senses(corrections=[["rename", first, "money"]])
        >>> "pay (money)" in mine.verbs(by="sense").verbs
        True
        >>> one, other = uses.select("make").ids[:2]
        >>> taught = uses.senses(labels={one: "create", other: "cause"})
        >>> taught.select("make").verbs(by="sense").verbs
        ['make (cause)', 'make (create)']
        """
        # scikit-learn is slow to import.
        from verbclust_lab.uses.senses.corrections import corrected, with_senses

        sensed, found = self._selected, {}
        if labels is not None:
            corrections = [*(corrections or ()), ["label", *read_labels(labels, sensed)]]
        if corrections is None or not self.has_senses:
            sensed = with_senses(sensed)
            found = {} if self.is_sample else packed(sensed.found)
        if corrections is not None:
            sensed = corrected(sensed, corrections)
            if (tied := sensed.corrections[len(self.corrections) :]) != tuple(corrections):
                found["tied"] = tied
        return self._after(recorded("senses", {"corrections": corrections}, **found), sensed)

    def feature_counts(self) -> pd.Series:
        """Count the uses that have each frame, part of a frame and feature, commonest first.

        >>> uses.feature_counts()["NP"] == len(uses.select(frame="NP"))
        np.True_
        """
        return feature_counts(self._store, self._selected.clauses)

    def association(
        self,
        *conditions: _Names,
        against: Mapping[str, Any] | Uses | None = None,
        by: str = "verb",
        **keywords: Any,
    ) -> pd.DataFrame:
        """Rank verbs from those that a construction attracts most to those that it repels most.

        The construction is given by ``select``'s arguments, and is set against all the other uses.
        ``against`` is a second construction instead: a dict of such arguments, or a selection.
        ``by="sense"`` ranks senses. docs/questions.md describes the columns.

        >>> vc.load_uses("legal").association(frame="NP-INF").index[0]
        'design'
        """
        if by == "sense" and not self.has_senses:
            raise ValueError("These uses have no senses yet: call uses.senses() first.")
        if isinstance(against, Uses) and not self.same_corpus(against):
            raise ValueError("against must be from this corpus. vc.compare compares two corpora.")
        second = self.select(**against) if isinstance(against, Mapping) else against
        sides = self._sides(self.select(*conditions, **keywords), second)
        return association.association(self._selected, *sides, by)

    def contrast(self, first: str | Iterable[str], second: _Names = None) -> pd.DataFrame:
        """Rank frames from those of a first group of verbs or senses to those of a second.

        With no second group, the first is set against all the other verbs.

        >>> vc.load_uses("legal").contrast(["require", "authorize"], ["pay", "receive"]).index[0]
        'NP-INF'
        """
        sides = self._sides(self.select(first), None if second is None else self.select(second))
        return association.contrast(self._selected, *sides)

    def _sides(self, first: Uses, second: Uses | None) -> tuple[np.ndarray, np.ndarray]:
        if not isinstance(second, Uses | None):
            raise ValueError(f"against must be like {{'frame': 'NP'}}, not {second!r}.")
        rows = first._selected.clauses
        rest = np.setdiff1d(self._selected.clauses, rows, assume_unique=True)
        return association.apart(rows, rest if second is None else second._selected.clauses)

    def alternation(self, name: str, table: Table = None) -> pd.DataFrame:
        """Rank verbs by the evidence that they have both variants of an alternation.

        >>> "score" in vc.load_uses("legal").alternation("causative")
        True
        """
        return alternations.alternation(self._selected, name, table)

    def alternating(self, table: Table = None) -> dict[str, list[str]]:
        """List for each alternation the verbs that clearly have it."""
        return alternations.alternating(self._selected, table)

    def variants(self, name: str, table: Table = None) -> list[tuple[str, Uses]]:
        """Return the label of each of an alternation's two variants, with the uses that show it."""
        return [
            (variant.label, self.select(use=alternations.rows_of(self._selected, variant) + 1))
            for variant in alternations.variants_of(name, table)
        ]

    def replay(self, steps: Iterable[Step]) -> Uses:
        """Repeat recorded steps. Senses are taken as recorded, and encoding waits until needed."""
        from verbclust_lab.uses.replay import encoded, sensed  # as in senses()

        uses = self
        for step in steps:
            if step.call in ("select", "reframe"):
                selected = getattr(uses, step.call)(**step.options)._selected
            else:
                selected = {"encode": encoded, "senses": sensed}[step.call](uses._selected, step)
            uses = uses._after(step, selected)
        return uses

    def _after(self, step: Step, selected: Selected) -> Uses:
        return Uses(selected, (*self.steps, step))

    def __repr__(self) -> str:
        verbs = plural(len(np.unique(codes(self._store.uses["verb"])[self._rows])), "verb")
        sample = "a sample of " * self.is_sample
        documents = plural(len(self.documents), "document")
        return f"{self.name}: {sample}{plural(len(self), 'use')} of {verbs} in {documents}"

    def _repr_html_(self) -> str:
        first = lines(self._selected, self._store.in_corpus_order(self._rows)[:10])
        return (
            f'<div class="tex2jax_ignore"><p>{html.escape(repr(self))}</p>{lines_html(first)}</div>'
        )


def uses_of(table: Any) -> Uses | None:
    """Return the uses that a table of instances came from, or None.

    A table whose ids or verbs have been changed leads nowhere, since its lines would be wrong.
    """
    link = getattr(table, "attrs", {}).get("uses")
    if not isinstance(link, Backlink) or not {"instance", "verb"} <= set(table.columns):
        return None
    uses, ids = link.uses(), table["instance"].to_numpy()
    if ids.dtype.kind not in "iu" or not ((ids > 0) & (ids <= len(uses._store))).all():
        return None
    verbs = uses._store.uses["verb"]
    same = verbs.cat.categories.get_indexer(table["verb"]) == codes(verbs)[ids - 1]
    return uses if same.all() else None


def check_min_count(min_count: Any) -> None:
    if not isinstance(min_count, Integral) or min_count < 1:
        raise ValueError(f"min_count must be a whole number of at least 1, not {min_count!r}.")
