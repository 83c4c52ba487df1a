"""Lines sorted, filtered, sampled, paged and exported, with no widget."""

from __future__ import annotations

import html
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbclust_lab.io.files.spreadsheet import csv_text, xlsx_bytes
from verbclust_lab.io.files.writer import write_output
from verbclust_lab.uses.derived import BEST_LENGTH
from verbclust_lab.uses.lines import Line, lines, lines_html
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import codes
from verbclust_lab.wording import plural

ORDERS = ("corpus", "left", "right", "verb", "frame", "typical", "instructive")
PAGE = 50
MOST_IN_A_WORKBOOK = 100_000
_ROWS_AT_ONCE = 20_000
_REACH = 48
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han set no spaces, so each sign sorts as a word.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
_BREAKS = r"\s!-/:-@\[-`{-¿\u060c\u061b\u061f\u0964\u2010-\u205e\u3000-\u303f\uff01-\uff0f"
_WORD = re.compile(f"[{_UNSPACED}]|[^{_UNSPACED}{_BREAKS}]+")


class Concordance:
    """Lines aligned on the verb. ``Uses.concordance`` makes one, and describes the options."""

    def __init__(
        self,
        uses: Selected,
        sort: str | np.ndarray = "corpus",
        contains: str = "",
        sample: int | None = None,
        seed: int = 0,
        features: Sequence[str] = (),
    ) -> None:
        if not isinstance(sort, np.ndarray) and sort not in ORDERS:
            raise ValueError(f"sort must be one of {', '.join(map(repr, ORDERS))}, not {sort!r}.")
        if sample is not None and (not isinstance(sample, Integral) or sample < 1):
            raise ValueError(f"A sample is a whole number of lines, at least 1, not {sample!r}.")
        self._uses = uses
        rows = uses.rows
        if text := unicodedata.normalize("NFC", contains).strip():
            rows = rows[_containing(uses, rows, text)]
        self.matching = len(rows)
        if sample is not None and sample < len(rows):
            rows = np.random.default_rng(seed).choice(rows, sample, replace=False)
        self._rows = _sorted(uses, uses.store.in_corpus_order(rows), sort, features)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def ids(self) -> np.ndarray:
        """The ids of the lines' uses, in order."""
        return self._rows + 1

    def page(self, number: int = 1, size: int = PAGE) -> list[Line]:
        """Return one page of lines, counted from 1. Each has left, verb, right and source.

        >>> lines = vc.load_uses("legal").select("pay").concordance(sample=5)
        >>> [line.verb for line in lines.page(2, size=3)]
        ['pay', 'pay']
        """
        if number < 1:
            raise ValueError(f"Pages are counted from 1, not {number}.")
        return lines(self._uses, self._rows[(number - 1) * size : number * size])

    def to_frame(self) -> pd.DataFrame:
        """Return every line: left, node and right, its arguments, and its use's own columns.

        >>> lines = vc.load_uses("legal").select("pay").concordance(sample=5)
        >>> set(lines.to_frame()["node"])
        {'pay'}
        """
        return pd.concat(self._tables(), ignore_index=True)

    def save(self, path: str | os.PathLike[str], *, replace: bool | None = None) -> Path:
        """Write every line as CSV or xlsx, by the path's suffix.

        >>> lines = vc.load_uses("legal").select("pay").concordance(sample=5)
        >>> lines.save("pay.csv").name
        'pay.csv'
        """
        content = self.to_bytes(Path(path).suffix.lower())
        return write_output(path, content, "a concordance", replace=replace)

    def to_bytes(self, suffix: str) -> bytes:
        """Return what ``save`` writes to a name that ends in ".csv" or ".xlsx"."""
        if suffix == ".csv":
            first, *others = map(csv_text, self._tables())
            return "".join([first, *(t.partition("\n")[2] for t in others)]).encode("utf-8-sig")
        if suffix != ".xlsx":
            raise ValueError("Lines are saved as .csv or .xlsx: end the name in one of them.")
        if len(self) > MOST_IN_A_WORKBOOK:
            raise ValueError(
                f"A workbook takes up to {MOST_IN_A_WORKBOOK:,} lines, and there are "
                f"{len(self):,}. Take a sample, or choose CSV."
            )
        return xlsx_bytes({"lines": self.to_frame()})

    def _tables(self) -> Iterator[pd.DataFrame]:
        store = self._uses.store
        for rows in _parts(self._rows):
            shown, table = lines(self._uses, rows), self._uses.table(rows).drop(columns="text")
            contexts = {
                "left": [line.left.strip() for line in shown],
                "node": [line.verb.strip() for line in shown],
                "right": [line.right.strip() for line in shown],
                "arguments": [
                    "; ".join(f"{slot}: {text}" for text, slot in line.before + line.after if slot)
                    for line in shown
                ],
            }
            table = pd.concat([pd.DataFrame(contexts), table], axis=1)
            if "sense" in table:
                # With it, a sense that is typed over in a spreadsheet reads back as a label.
                table["guess"] = self._uses.guesses(rows)
            if self._uses.is_sample:
                table["note"] = "A skeleton of head words, not the sentence"
            facts = store.documents.iloc[store.document_rows(rows)].reset_index(drop=True)
            apart = {name: f"{name} of document" for name in table.columns}
            yield table.join(facts.rename(columns=apart))

    def __repr__(self) -> str:
        return (
            plural(len(self), "line") + " from a sample, with no sentences" * self._uses.is_sample
        )

    def _repr_html_(self) -> str:
        more = "; the first 20" * (len(self) > 20)
        heading = f"<p>{html.escape(repr(self))}{more}</p>"
        return f'<div class="tex2jax_ignore">{heading}{lines_html(self.page(1, 20))}</div>'


def _parts(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[at : at + _ROWS_AT_ONCE] for at in range(0, max(len(rows), 1), _ROWS_AT_ONCE))


def _containing(uses: Selected, rows: np.ndarray, text: str) -> np.ndarray:
    if uses.is_sample:
        skeletons = [line.left + line.verb + line.right for line in lines(uses, rows)]
        texts, places = pa.array(skeletons, pa.string()), np.arange(len(rows))
    else:
        sentences, places = np.unique(uses.store.sentence_rows(rows), return_inverse=True)
        texts = pa.array(uses.store.sentences.fetch(sentences, ["text"])["text"])
    return np.asarray(pc.match_substring(texts, text, ignore_case=True), dtype=bool)[places]


def _sorted(
    uses: Selected, rows: np.ndarray, sort: str | np.ndarray, features: Sequence[str]
) -> np.ndarray:
    if isinstance(sort, np.ndarray):
        return _led_by(sort[np.isin(sort - 1, rows)] - 1, rows)
    if sort == "corpus" or not len(rows):
        return rows
    if sort == "instructive":
        # scikit-learn is slow to import.
        from verbclust_lab.uses.senses.guessing import most_instructive

        return _led_by(most_instructive(uses, rows), rows)
    if sort == "typical":
        return _by_typicality(uses, rows, features)
    if sort in ("verb", "frame"):
        column = uses.store.uses[sort]
        ranks = column.cat.categories.argsort().argsort()
        return rows[np.argsort(ranks[codes(column)[rows]], kind="stable")]
    step = -1 if sort == "left" else 1
    keys = [
        # Decomposed, an accented letter sorts beside its plain one.
        " ".join(_WORD.findall(unicodedata.normalize("NFD", context.casefold()))[::step])
        for part in _parts(rows)
        for context in _contexts(uses, part, sort)
    ]
    return rows[pc.sort_indices(pa.array(keys, pa.large_string())).to_numpy()]


def _contexts(uses: Selected, rows: np.ndarray, side: str) -> list[str]:
    if uses.is_sample:
        return [getattr(line, side) for line in lines(uses, rows)]
    edges = uses.store.uses["start" if side == "left" else "end"].to_numpy()[rows].tolist()
    pairs = zip(uses.store.texts(rows), edges, strict=True)
    if side == "left":
        return [text[max(edge - _REACH, 0) : edge] for text, edge in pairs]
    return [text[edge : edge + _REACH] for text, edge in pairs]


def _by_typicality(uses: Selected, rows: np.ndarray, features: Sequence[str]) -> np.ndarray:
    """Put first the short lines that have the features, taking the verbs in turn.

    With no features given, each weighs by its term of the Kullback-Leibler divergence between
    these uses and the corpus. Of very many uses, only a sample is ranked.
    """
    store = uses.store
    ranked = _thinned(rows)
    matrix, names = store.matrix(ranked)
    if len(features):
        columns = store.feature_places(list(features))
        weights = np.zeros(len(names) + 1)
        weights[columns] = 1 / np.sqrt(np.arange(1, len(columns) + 1))
        weights = weights[:-1]
    else:
        corpus = store.matrix(np.array(_thinned(range(len(store)))))[0]
        here, there = matrix.mean(axis=0), corpus.mean(axis=0) + 1 / corpus.shape[0]
        # A feature counts for a little even when these uses are the whole corpus.
        weights = here * np.log(np.maximum(here / there, 1.1))
    words = store.sentences["words"].to_numpy()[store.sentence_rows(ranked)]
    merit = (matrix @ weights + 1e-6) / (1 + abs(words - BEST_LENGTH) / (2 * BEST_LENGTH))
    turns = pd.Series(-merit).groupby(codes(store.uses["verb"])[ranked]).rank(method="first")
    return _led_by(ranked[np.argsort(-merit / turns.to_numpy(), kind="stable")], rows)


def _led_by(first: np.ndarray, rows: np.ndarray) -> np.ndarray:
    follows = np.ones(rows.max(initial=0) + 1, bool)
    follows[first] = False
    return np.concatenate([first, rows[follows.take(rows)]])


def _thinned(rows: Any) -> Any:
    return rows[:: -(-len(rows) // _ROWS_AT_ONCE)]
