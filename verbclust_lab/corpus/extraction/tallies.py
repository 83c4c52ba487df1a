"""The work of one process: a piece of the corpus to columns of sentences, uses and arguments.

Nothing here imports pandas or SciPy, so that a new process is soon at work.
"""

from __future__ import annotations

import gc
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from verbclust_lab.corpus.extraction.spans import Spans
from verbclust_lab.corpus.formats.files import Piece
from verbclust_lab.corpus.roles.rules import Roles, Rule, roles_by
from verbclust_lab.corpus.syntax.features import UseColumns, columns
from verbclust_lab.corpus.syntax.occurrences import Occurrence, occurrences
from verbclust_lab.corpus.trees.tree import Tree
from verbclust_lab.uses.numbering import Coded, coded, owners

Task = tuple[Piece, tuple[Rule, ...], Mapping[str, str]]


class Tally(NamedTuple):
    """The tables of one piece, whose rows count from 0. Only sentences with a verb are kept.

    A piece does not know its documents, so a sentence has its "number" instead. It also has a
    "digest", by which repeats are found.
    """

    tables: dict[str, dict[str, np.ndarray | Coded | list[str]]]
    # A sentence's number, the document that it opens or None, and that document's metadata.
    openings: list[tuple[int, str | None, Mapping[str, str]]]
    # Of "sentences", of "verbs", of those that are "unlemmatised", and of "blanked" uses.
    counts: Counter[str]
    left_out: Counter[str]


def tally_each(tasks: list[Task]) -> list[Tally]:
    # Trees hold no cycles, and Python's search for some would slow the reading.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return [_tally(piece.trees(), roles_by(rules), types) for piece, rules, types in tasks]
    finally:
        if collecting:
            gc.enable()


def _tally(trees: Iterable[Tree], roles_of: Roles, noun_types: Mapping[str, str]) -> Tally:
    found = Tally({}, [], Counter(), Counter())
    sentences: list[tuple[Any, ...]] = []
    uses: list[Occurrence] = []
    spans = Spans()
    number, verbs, unlemmatised = -1, 0, 0
    for number, tree in enumerate(trees):
        if tree.document is not None or tree.metadata:
            found.openings.append((number, tree.document, tree.metadata))
        if not (tagged := tree.tags.count("VERB")):
            continue
        verbs += tagged
        unlemmatised += tree.unlemmatised
        if tree.blanked:
            found.counts["blanked"] += sum(not u.attributive for u in occurrences(tree, noun_types))
        elif own := occurrences(tree, noun_types, found.left_out):
            uses += own
            spans.add(tree)
            sentences.append((number, tree.sent_id, len(tree.forms), len(own)))
    found.counts.update(sentences=number + 1, verbs=verbs, unlemmatised=unlemmatised)
    found.tables.update(_tables(sentences, UseColumns(uses), spans, roles_of))
    return found


def _tables(
    sentences: list[tuple[Any, ...]], found: UseColumns, spans: Spans, roles_of: Roles
) -> dict[str, dict[str, Any]]:
    numbers, ids, sizes, counts = columns(sentences, 4)
    encoded = list(map(str.encode, spans.texts))
    digests = b"".join([blake2b(text, digest_size=8).digest() for text in encoded])
    sentence, located = owners(_numbers(counts)), spans.located()
    first_word = (np.cumsum(sizes, dtype=int) - _numbers(sizes))[sentence]

    def placed(words: np.ndarray, first_word: np.ndarray) -> dict[str, np.ndarray]:
        """An unspoken word is -1, and has an empty span."""
        start, end = located[:, first_word + words] * (words >= 0)
        return {"token": words + 1, "start": start, "end": end}

    def start_of(field: str) -> np.ndarray:
        words = _numbers(found.of(field))
        return np.where(words >= 0, located[0, first_word + words], -1)

    verbs = placed(_numbers(found.of("word")), first_word)
    places = zip(sentence.tolist(), verbs["start"].tolist(), strict=True)
    lots = [zlib.crc32(encoded[row], zlib.crc32(b"%d " % start)) for row, start in places]
    return {
        "sentences": {
            "number": _numbers(numbers),
            "sent_id": ids,
            "words": _numbers(sizes),
            "text": spans.texts,
            "digest": np.frombuffer(digests, np.int64),
        },
        "uses": {
            "sentence": sentence,
            **verbs,
            "lemma": found.verbs,
            "coding": coded(map(Occurrence.coding, found.uses)),
            "particle": found.particles,
            "attributive": found.attributive,
            "lot": np.array(lots, np.uint32),
            "particle_at": start_of("particle_word"),
            "reflexive_at": start_of("reflexive_word"),
        },
        "arguments": {
            "row": found.owners,
            "slot": found.relations,
            "marker": found.markers,
            "case": found.cases,
            "head": found.heads,
            "type": found.types,
            "concept": found.concepts,
            "role": roles_of(found),
            "adjunct": found.adjuncts,
            **placed(found.words, first_word[found.owners]),
        },
        "features": dict(zip(("row", "feature"), found.features(), strict=True)),
    }


def _numbers(column: Any) -> np.ndarray:
    return np.array(column, np.int32)
