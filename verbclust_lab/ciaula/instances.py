"""Verb instances as integer codes, in the order in which the tree meets them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.ciaula.nodes import VERB
from verbclust_lab.io.instances import COLUMNS, NUMBERED, instance_table
from verbclust_lab.io.notation import write_instance
from verbclust_lab.uses.backlink import Backlink

MAX_INSTANCES = 1_000_000


@dataclass(frozen=True, eq=False)
class Instances:
    """Instances with their vocabularies, each coded in order of first appearance.

    ``rows`` has one (instance, pair, head) of codes for each argument, sorted by instance.
    ``corpus`` is the way back to a corpus, and ``linked`` flags the instances that came from it.
    """

    ids: list[Any] = field(default_factory=list)
    verbs: list[str] = field(default_factory=list)
    pairs: list[tuple[str, str]] = field(default_factory=list)
    heads: list[str] = field(default_factory=lambda: [""])
    verb_of: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    rows: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), np.int32))
    corpus: Backlink | None = None
    linked: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))

    def __len__(self) -> int:
        return len(self.ids)

    def plus(self, source: Any, *, renumber: bool = False) -> Instances:
        """Return these instances followed by those of a table or of text in the notation."""
        table = instance_table(source, known=self.verbs, known_pairs=self.pairs)
        instance, new_ids = _coded(table["instance"].tolist(), [])
        if len(self) + len(new_ids) > MAX_INSTANCES:
            raise ValueError(
                f"A tree holds at most {MAX_INSTANCES:,} instances, and this one would have "
                f"{len(self) + len(new_ids):,}. Take a sample."
            )
        ids = self._unused(new_ids, renumber or table.attrs.get(NUMBERED, False))
        verb, role, kind, head = (
            np.asarray(table[name] if name in table else [""] * len(table), object)
            for name in COLUMNS[1:]
        )
        verb_of, verbs = _coded(verb[np.unique(instance, return_index=True)[1]], self.verbs)
        order = np.argsort(instance, kind="stable")
        order = order[role[order] != ""]
        pair_of, pairs = _coded(zip(role[order], kind[order], strict=True), self.pairs)
        head_of, heads = _coded(head[order], self.heads)
        rows = np.column_stack([instance[order] + len(self), pair_of, head_of])
        link = getattr(source, "attrs", {}).get("uses")
        linked = isinstance(link, Backlink) and self.corpus in (None, link) and ids is new_ids
        return Instances(
            self.ids + ids,
            verbs,
            pairs,
            heads,
            np.concatenate([self.verb_of, verb_of]),
            np.concatenate([self.rows, rows]),
            link if linked and self.corpus is None else self.corpus,
            np.concatenate([self.linked, np.full(len(ids), linked)]),
        )

    def _unused(self, ids: list[Any], renumber: bool) -> list[Any]:
        taken = set(ids).intersection(self.ids)
        if not taken:
            return ids
        if not renumber:
            raise ValueError(
                f"Instance {next(id_ for id_ in ids if id_ in taken)!r} is already in the tree. "
                "Give new instances new ids, and keep the rows of one instance in one piece."
            )
        last = max((id_ for id_ in self.ids if isinstance(id_, int)), default=0)
        return list(range(last + 1, last + 1 + len(ids)))

    def first(self, n: int) -> Instances:
        """Return the first ``n`` instances, as if the rest had never been seen."""
        rows, verb_of = self.rows[: np.searchsorted(self.rows[:, 0], n)], self.verb_of[:n]
        return replace(
            self,
            ids=self.ids[:n],
            verbs=self.verbs[: verb_of.max(initial=-1) + 1],
            pairs=self.pairs[: rows[:, 1].max(initial=-1) + 1],
            heads=self.heads[: rows[:, 2].max(initial=0) + 1],
            verb_of=verb_of,
            rows=rows,
            linked=self.linked[:n],
        )

    def reordered(self, order: np.ndarray) -> Instances:
        """Return the same instances, presented in this order of their positions."""
        table = self.to_frame()
        turns = table["instance"].map(dict(zip(self.ids, np.argsort(order), strict=True)))
        again = Instances().plus(table.iloc[np.argsort(turns, kind="stable")])
        return replace(again, corpus=self.corpus, linked=self.linked[order])

    @cached_property
    def has_pair(self) -> sparse.csr_array:
        """Instances by pairs. An instance is a set, so a pair given twice counts once."""
        ones = np.ones(len(self.rows), bool)
        shape = (len(self), len(self.pairs))
        return sparse.csr_array((ones, (self.rows[:, 0], self.rows[:, 1])), shape).astype(np.int32)

    @cached_property
    def has_verb(self) -> sparse.csr_array:
        """Instances by verbs."""
        return sparse.eye_array(len(self.verbs), dtype=np.int32, format="csr")[self.verb_of]

    def keys(self, order: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Return the kernel's input: where each instance starts, and its pairs and verb as keys."""
        pairs = self.has_pair if order is None else self.has_pair[order]
        verbs = self.verb_of if order is None else self.verb_of[order]
        keys = np.insert(pairs.indices.astype(np.int64), pairs.indptr[1:], VERB + verbs)
        return pairs.indptr + np.arange(len(verbs) + 1, dtype=np.int64), keys

    def arguments(self, instance: int) -> list[np.ndarray]:
        """List the pair and the head of each argument of an instance, as codes."""
        return list(self.rows[slice(*self.rows[:, 0].searchsorted([instance, instance + 1])), 1:])

    def written(self, instance: int) -> str:
        """Write an instance in the paper's notation."""
        pairs = dict.fromkeys(self.pairs[pair] for pair, _ in self.arguments(instance))
        return write_instance(self.verbs[self.verb_of[instance]], pairs)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each argument, and a row of blanks for an instance that has none."""
        bare = np.setdiff1d(np.arange(len(self)), self.rows[:, 0]).tolist()
        rows = sorted(self.rows.tolist() + [[at, -1, 0] for at in bare], key=lambda row: row[0])
        pairs, verbs = [*self.pairs, ("", "")], [self.verbs[code] for code in self.verb_of.tolist()]
        cells = [(self.ids[at], verbs[at], *pairs[p], self.heads[head]) for at, p, head in rows]
        table = pd.DataFrame(cells, columns=list(COLUMNS))
        if self.corpus is not None and self.linked.all():
            table.attrs["uses"] = self.corpus
        return table


def _coded(names: Iterable[Hashable], known: list[Any]) -> tuple[np.ndarray, list[Any]]:
    """Return the names' codes, and the known names followed by the new ones."""
    codes = {name: code for code, name in enumerate(known)}
    return np.array([codes.setdefault(name, len(codes)) for name in names], np.int32), list(codes)
