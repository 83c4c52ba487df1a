"""``Uses``: a row for each use of a verb, from which every count is derived."""

from __future__ import annotations

import html
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib import import_module
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from verbclust_lab.io.leads import leading_back
from verbclust_lab.uses import derived
from verbclust_lab.uses.frames.framing import Framing
from verbclust_lab.uses.selection import flags, listed
from verbclust_lab.uses.store import Store, Vectors, codes
from verbclust_lab.verbdata import VerbData
from verbclust_lab.wording import plural

if TYPE_CHECKING:
    from verbclust_lab.uses.concordance import Concordance

ATTRIBUTIVE = "ATTRIBUTIVE"
# A method's name and its keywords, as plain values.
Step = tuple[str, dict[str, Any]]
_Names = str | Iterable[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class Uses:
    """The uses of verbs in a corpus, each with its sentence, frame and arguments.

    ``vc.extract(...).uses``, ``vc.read_uses`` and ``vc.load_uses`` give one. Its methods return
    new ones and never change it.

    A participle that only modifies a noun ("a broken cup") is not a use, but it adds to its verb's
    counts of arguments and forms. ``select(feature=...)`` therefore lists it, with the frame
    ATTRIBUTIVE, so that every count equals the number of its lines.
    """

    _store: Store
    # None is the whole corpus, less the verbs that are too rare under the present framing.
    _chosen: np.ndarray | None = None
    _lists_attributives: bool = False
    _vectors: Vectors | None = None
    _senses: pd.Categorical | None = None
    # The store as it was read or extracted, and the calls that lead from there to here.
    _first: Store | None = None
    _steps: tuple[Step, ...] = ()

    @cached_property
    def _counted(self) -> np.ndarray:
        """The rows whose features count, attributive participles among them."""
        return np.flatnonzero(self._store.frequent()) if self._chosen is None else self._chosen

    @cached_property
    def _rows(self) -> np.ndarray:
        rows = self._counted
        return rows if self._lists_attributives else rows[~self._store.attributive[rows]]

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
        return "bundled" in self._store.source

    @property
    def framing(self) -> Framing:
        """The choices that the frames were made by."""
        return self._store.framing

    @property
    def documents(self) -> pd.DataFrame:
        """The documents that these uses are in, by name, with their file and metadata."""
        return self._store.documents.iloc[np.unique(self._store.document_rows(self._rows))]

    @property
    def arguments(self) -> pd.DataFrame:
        """A row for each argument of each use, with its slot, marker, head, type and position."""
        table = self._store.arguments_of(self._rows).reset_index(drop=True)
        named = {name: derived.spelled(table[name]) for name in table.select_dtypes("category")}
        return table.assign(row=table["row"] + 1, **named).rename(columns={"row": "use"})

    @cached_property
    def instances(self) -> pd.DataFrame:
        """CIAULA's table: instance, verb, role, type and head. An instance's id is its use's."""
        table = derived.instances(self._store, self._rows)
        return leading_back(table, self.name, lambda: self)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each use: use, verb, document, sentence, token, frame and text.

        From CoNLL-U, sentence is the sent_id and token is the ID. Otherwise both count from 1.
        """
        return self._table(self._store.in_corpus_order(self._rows))

    def _table(self, rows: np.ndarray) -> pd.DataFrame:
        store = self._store
        uses, sentences = store.uses.take(rows), store.sentences.take(store.sentence_rows(rows))
        columns = {
            "use": rows.astype(np.int64) + 1,
            "verb": derived.spelled(uses["verb"]),
            "document": store.documents.index.take(sentences["document"].to_numpy()).array,
            "sentence": sentences["sent_id"].astype(str).array,
            "token": uses["token"].to_numpy(dtype=np.int64),
            "frame": derived.spelled(uses["frame"]),
            "text": sentences["text"].astype(str).array,
        }
        table = pd.DataFrame(columns)
        table.loc[store.attributive[rows], "frame"] = ATTRIBUTIVE
        if self._senses is not None:
            table["sense"] = derived.spelled(pd.Series(self._senses[rows]))
        return table

    def select(
        self,
        verb: _Names = None,
        feature: _Names = None,
        documents: _Names = None,
        *,
        frame: _Names = None,
        sense: _Names = None,
        use: int | Iterable[int] | None = None,
        metadata: Mapping[str, Any] | None = None,
        **fields: Any,
    ) -> Uses:
        """Keep the uses that meet every condition. Each takes one value, or a list of any of them.

        ``documents`` are named as in ``to_frame()``, or by their file. Any other keyword is a
        column of ``documents``, as in ``genre="news"``; ``metadata`` takes those as a mapping.
        """
        given = {
            "verb": verb,
            "feature": feature,
            "documents": documents,
            "frame": frame,
            "sense": sense,
        }
        query: dict[str, Any] = {
            name: listed(value)
            for name, value in (given | {"use": use}).items()
            if value is not None
        }
        if columns := {**(metadata or {}), **fields}:
            query["metadata"] = {name: listed(value) for name, value in columns.items()}
        rows = self._counted
        for name, values in query.items():
            rows = rows[flags(self._store, self._senses, name, values, rows)]
        every = self._lists_attributives or feature is not None or use is not None
        return self._after("select", query, _chosen=rows, _lists_attributives=every)

    def verbs(self, min_count: int = 1, *, by: str = "verb") -> VerbData:
        """Count the features of each verb that has ``min_count`` uses. ``.uses`` leads back here.

        With ``by="sense"``, each sense that ``senses()`` found is a row instead.
        """
        check_min_count(min_count)
        store, labels = self._store, self._labels(by)
        sizes = np.bincount(labels.codes[self._rows], minlength=len(labels.categories))
        kept = np.flatnonzero(sizes >= min_count)
        if not len(kept):
            most = f"the commonest has {sizes.max():,}" if len(self) else "no use is selected"
            raise ValueError(f"No {by} has {plural(min_count, 'use')}: {most}.")
        kept = kept[labels.categories[kept].argsort()]
        names = labels.categories[kept].tolist()
        place = np.full(len(sizes), -1, dtype=np.int32)
        place[kept] = np.arange(len(kept))
        groups = np.full(len(store), -1, dtype=np.int32)
        groups[self._counted] = place[labels.codes[self._counted]]
        rows = np.flatnonzero(groups >= 0)
        counts, features = derived.counts(store, rows, groups[rows], len(kept))
        rows = rows[~store.attributive[rows]]
        examples = derived.examples(store, rows, groups[rows])
        notes, vectors = list(self.notes), None
        if rare := int(((sizes > 0) & (sizes < min_count)).sum()):
            notes.append(f"Left out {plural(rare, by)} with fewer than {min_count} uses.")
        if self._vectors is not None:
            means = derived.mean_vectors(self._vectors, groups, len(kept))
            vectors = pd.DataFrame(means, index=names) if means.any() else None
        return VerbData(
            counts,
            verbs=names,
            features=features,
            vectors=vectors,
            encoder=self._vectors and self._vectors.model,
            examples={names[group]: texts for group, texts in examples.items()},
            name=self.name,
            notes=notes,
            uses=self,
        )

    def _enough(self) -> int:
        """Choose a ``min_count`` for the page that suits the corpus, unless the user chose one."""
        sizes = np.bincount(codes(self._store.uses["verb"])[self._rows])
        suited = (
            least for least in (50, 20, 10, 5, 2) if (sizes >= least).sum() >= max(50, 10 * least)
        )
        return 1 if self._store.min_count > 1 else next(suited, 1)

    def _labels(self, by: str) -> pd.Categorical:
        """Name the row of the table that each use is counted in."""
        verbs = self._store.uses["verb"].array
        if by == "verb":
            return verbs
        if by != "sense":
            raise ValueError(f"by must be 'verb' or 'sense', not {by!r}.")
        if self._senses is None:
            raise ValueError("These uses have no senses yet: call uses.senses() first.")
        names = verbs.categories.union(self._senses.categories)
        labels = names.get_indexer(verbs.categories)[verbs.codes]
        sensed = self._senses.codes >= 0
        labels[sensed] = names.get_indexer(self._senses.categories)[self._senses.codes[sensed]]
        return pd.Categorical.from_codes(labels, names)

    def concordance(
        self, sort: str = "corpus", *, contains: str = "", sample: int | None = None, seed: int = 0
    ) -> Concordance:
        """Align the uses on their verb, to read in a notebook or to ``save`` as CSV or xlsx.

        ``sort`` is "corpus", "left", "right", "verb", "frame" or "typical". ``contains`` keeps the
        lines with that text, in any case, and ``sample`` then draws so many at random.
        """
        from verbclust_lab.uses.concordance import Concordance

        return Concordance(self, sort, contains, sample, seed)

    def reframe(self, **choices: Any) -> Uses:
        """Change ``particles``, ``obliques``, ``case`` or ``pool``, with no new parse."""
        if strange := set(choices) - set(asdict(self.framing)):
            known = ", ".join(asdict(self.framing))
            raise ValueError(f"There is no choice {min(strange)!r}. Choose among {known}.")
        framing = replace(self.framing, **choices)
        if framing == self.framing:
            return self
        store = self._store.reframed(framing)
        before, after = self._store.uses["verb"], store.uses["verb"]
        same = before.cat.categories.equals(after.cat.categories) and np.array_equal(
            codes(before), codes(after)
        )
        made = {name: getattr(framing, name) for name in choices}
        return self._after("reframe", made, _store=store, _senses=self._senses if same else None)

    def encode(self, model: str | None = None, **options: Any) -> Uses:
        """Give uses a contextual vector from a Hugging Face model. It needs the extra "encoder".

        ``model`` is a name or a folder; the default suits the language. The options are
        ``per_verb``, the most uses of a verb to encode (100, or None for all), ``cache`` and
        ``progress``.
        """
        encoded = import_module("verbclust_lab.uses.encoder.encoding").encode(
            self, model, **options
        )
        return encoded._after("encode", _plain({"model": model} | options))

    def senses(self, **options: Any) -> Uses:
        """Group each verb's uses into senses. ``to_frame()`` gains the column sense."""
        found = import_module("verbclust_lab.uses.senses.induction").senses(self, **options)
        return found._after("senses", _plain(options))

    def alternation(self, name: str, **options: Any) -> pd.DataFrame:
        """Rank verbs by the evidence that they have both variants of an alternation."""
        return import_module("verbclust_lab.uses.constructions.alternations").alternation(
            self, name, **options
        )

    def _after(self, method: str, keywords: dict[str, Any], **changes: Any) -> Uses:
        first = self._store if self._first is None else self._first
        return replace(self, _first=first, _steps=(*self._steps, (method, keywords)), **changes)

    def _take(self, rows: np.ndarray) -> Uses:
        rows = np.unique(rows).astype(np.int64)
        return self._after("select", {"use": rows + 1}, _chosen=rows, _lists_attributives=True)

    def _with(self, **extras: Any) -> Uses:
        """Attach ``vectors``, or ``senses`` with a label or NaN for every row of the store."""
        return replace(self, **{f"_{name}": value for name, value in extras.items()})

    def _lowest_lots(self, most: int | np.ndarray) -> np.ndarray:
        """Sample up to ``most`` rows of each verb; an array gives a number for each verb's code.

        A lot is a hash of the use's sentence and place in it, so a sample holds every smaller one.
        """
        rows = self._rows[~self._store.attributive[self._rows]]
        verbs = codes(self._store.uses["verb"])[rows].astype(np.int64)
        order = np.argsort(verbs << 32 | self._store.uses["lot"].to_numpy()[rows], kind="stable")
        verbs = verbs[order]
        ranks = np.arange(len(rows)) - np.searchsorted(verbs, verbs)
        return np.sort(rows[order][ranks < (most if isinstance(most, int) else most[verbs])])

    def __repr__(self) -> str:
        verbs = plural(len(np.unique(codes(self._store.uses["verb"])[self._rows])), "verb")
        sample = "a sample of " * self.is_sample
        documents = plural(len(self.documents), "document")
        return f"{self.name}: {sample}{plural(len(self), 'use')} of {verbs} in {documents}"

    def _repr_html_(self) -> str:
        from verbclust_lab.uses.lines import lines, lines_html

        first = lines(self, self._store.in_corpus_order(self._rows)[:10])
        return (
            f'<div class="tex2jax_ignore"><p>{html.escape(repr(self))}</p>{lines_html(first)}</div>'
        )


def check_min_count(min_count: Any) -> None:
    if not isinstance(min_count, Integral) or min_count < 1:
        raise ValueError(f"min_count must be a whole number of at least 1, not {min_count!r}.")


def _plain(options: dict[str, Any]) -> dict[str, Any]:
    """Keep the options that bear on the result, as values that JSON can hold."""
    return {
        name: value if isinstance(value, bool | int | float | list) else str(value)
        for name, value in options.items()
        if value is not None and name not in ("progress", "cache")
    }
