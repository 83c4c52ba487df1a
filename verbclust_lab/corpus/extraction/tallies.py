"""The work of one process: a piece of the corpus to columns of sentences, uses and arguments."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from verbclust_lab.corpus.formats import parsing, treebanks
from verbclust_lab.corpus.formats.pipelines import pipeline_trees
from verbclust_lab.corpus.roles.rules import Rule, roles_by
from verbclust_lab.corpus.syntax.features import evidence
from verbclust_lab.corpus.syntax.occurrences import occurrences
from verbclust_lab.corpus.trees.tree import Tree
from verbclust_lab.uses.store import SCHEMAS


class Opening(NamedTuple):
    """The start of a document, or more of its metadata if ``name`` is None."""

    sentence: int
    name: str | None
    metadata: Mapping[str, str]


@dataclass
class Tally:
    """The tables of ``SCHEMAS`` for one piece, whose rows count from 0.

    Only sentences with a verb are kept. The piece does not know its documents, so their column
    "document" holds the sentence's own number.
    """

    tables: dict[str, pa.Table] = field(default_factory=dict)
    openings: list[Opening] = field(default_factory=list)
    sentences: int = 0
    unlemmatised: int = 0
    left_out: Counter[str] = field(default_factory=Counter)


def tally_trees(
    trees: Iterable[Tree], rules: tuple[Rule, ...], overrides: Mapping[str, str]
) -> Tally:
    tally, roles_of = Tally(), roles_by(rules)
    records: dict[str, list[tuple[Any, ...]]] = {name: [] for name in SCHEMAS}
    sentences, uses, arguments, features = records.values()
    for number, tree in enumerate(trees):
        tally.sentences += 1
        tally.unlemmatised += not tree.lemmatised and "VERB" in tree.tags
        if tree.document is not None or tree.metadata:
            tally.openings.append(Opening(number, tree.document, tree.metadata))
        found = list(occurrences(tree, overrides, tally.left_out))
        if not found:
            continue
        text, spans = tree.text(), tree.spans()
        encoded = text.encode()
        for use in found:
            row, (start, end) = len(uses), spans[use.word]
            lot = zlib.crc32(encoded, zlib.crc32(f"{start} ".encode()))
            place = (len(sentences), use.word + 1, start, end)
            uses.append((*place, use.verb, use.coding(), use.particle, use.attributive, lot))
            features += [(row, name) for name in dict.fromkeys(evidence(use))]
            has_roles = rules and not use.attributive
            roles = roles_of(use) if has_roles else [""] * len(use.arguments)
            for argument, role in zip(use.arguments, roles, strict=True):
                noun, word = argument.noun, argument.word
                arguments.append(
                    (row, argument.relation, argument.marker, argument.case, noun.head, noun.type)
                    + (noun.concept, role, argument.adjunct, word + 1)
                    + (spans[word] if word >= 0 else (0, 0))
                )
        sentences.append((number, tree.sent_id, len(tree.forms), text))
    for name, schema in SCHEMAS.items():
        columns = list(zip(*records[name], strict=True)) or [()] * len(schema)
        arrays = [pa.array(cells, kind) for cells, kind in zip(columns, schema.types, strict=True)]
        tally.tables[name] = pa.table(arrays, schema=schema)
    return tally


def tally_text(
    passage: list[str],
    language: str,
    model: str,
    cache: Path,
    rules: tuple[Rule, ...],
    overrides: Mapping[str, str],
) -> Tally:
    trees = pipeline_trees(parsing.parse(passage, model, cache), language, model)
    return tally_trees(trees, rules, overrides)


def tally_treebank(
    batch: treebanks.Lines, language: str, rules: tuple[Rule, ...], overrides: Mapping[str, str]
) -> Tally:
    return tally_trees(treebanks.read_trees(batch, language), rules, overrides)
