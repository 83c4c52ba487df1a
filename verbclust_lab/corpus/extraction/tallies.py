"""The work of one process: a piece of the corpus to columns of sentences, uses and arguments."""

from __future__ import annotations

import gc
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from verbclust_lab.corpus.formats.files import Piece
from verbclust_lab.corpus.roles.rules import Roles, Rule, roles_by
from verbclust_lab.corpus.syntax.features import evidence
from verbclust_lab.corpus.syntax.occurrences import occurrences
from verbclust_lab.corpus.trees.tree import Tree
from verbclust_lab.uses.store import SCHEMAS

# A piece does not know its documents, so the column "document" holds the sentence's own number.
# Its digest is what repeats are found by.
TALLIED = SCHEMAS | {"sentences": SCHEMAS["sentences"].append(pa.field("digest", pa.int64()))}


class Tally(NamedTuple):
    """The tables of one piece, whose rows count from 0. Only sentences with a verb are kept."""

    tables: dict[str, pa.Table]
    # A sentence's number, the document that it opens or None, and that document's metadata.
    openings: list[tuple[int, str | None, Mapping[str, str]]]
    # Of "sentences", of "verbs", of those that are "unlemmatised", and of "blanked" uses.
    counts: Counter[str]
    left_out: Counter[str]


def tally(piece: Piece, rules: tuple[Rule, ...], noun_types: Mapping[str, str]) -> Tally:
    with _no_collections():
        return _tally(piece.trees(), roles_by(rules), noun_types)


@contextmanager
def _no_collections() -> Iterator[None]:
    """Trees hold no cycles, and Python's search for some would slow the reading."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _tally(trees: Iterable[Tree], roles_of: Roles, noun_types: Mapping[str, str]) -> Tally:
    found = Tally({}, [], Counter(), Counter())
    sentences: list[tuple[Any, ...]] = []
    uses: list[tuple[Any, ...]] = []
    arguments: list[tuple[Any, ...]] = []
    ends = [0]  # of each use's features
    features: list[str] = []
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
            continue
        if not (own := list(occurrences(tree, noun_types, found.left_out))):
            continue
        text = tree.text()
        encoded, spans = text.encode(), tree.spans()
        spans.append((0, 0))  # An unspoken argument is the word -1.
        for use in own:
            row, (start, end) = len(uses), spans[use.word]
            lot = zlib.crc32(encoded, zlib.crc32(b"%d " % start))
            particle_at = spans[use.particle_word][0] if use.particle_word >= 0 else -1
            reflexive_at = spans[use.reflexive_word][0] if use.reflexive_word >= 0 else -1
            uses.append(
                (len(sentences), use.word + 1, start, end, use.verb, use.coding(), use.particle)
                + (use.attributive, lot, particle_at, reflexive_at)
            )
            features += dict.fromkeys(evidence(use))
            ends.append(len(features))
            for argument, role in zip(use.arguments, roles_of(use), strict=True):
                slot, marker, (kind, concept, head), adjunct, word, case = argument
                named = (row, slot, marker, case, head, kind, concept, role, adjunct, word + 1)
                arguments.append(named + spans[word])
        digest = int.from_bytes(blake2b(encoded, digest_size=8).digest(), signed=True)
        sentences.append((number, tree.sent_id, len(tree.forms), text, digest))
    found.counts.update(sentences=number + 1, verbs=verbs, unlemmatised=unlemmatised)
    for name, records in (("sentences", sentences), ("uses", uses), ("arguments", arguments)):
        found.tables[name] = _table(name, list(zip(*records, strict=True)))
    owners = np.repeat(np.arange(len(uses), dtype=np.int32), np.diff(ends))
    found.tables["features"] = _table("features", [owners, features])
    return found


def _table(name: str, columns: list[Any]) -> pa.Table:
    schema = TALLIED[name]
    typed = zip(columns or [()] * len(schema), schema.types, strict=True)
    return pa.table([pa.array(cells, kind) for cells, kind in typed], schema=schema)
