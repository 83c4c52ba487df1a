"""Many uses by column, and their features: argument types, head words and verb forms."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from verbclust_lab.corpus.syntax.occurrences import Occurrence
from verbclust_lab.uses.numbering import Coded, Numbering, applied, coded, firsts, owners

# The fields of a use that list words, and how their features start.
_LISTS = {"adverbs": "head:adverb=", "conjuncts": "head:conj=", "forms": "form:"}


class UseColumns:
    """Some uses, and all their arguments as one table. ``owners`` has each argument's use."""

    def __init__(self, uses: Sequence[Occurrence]) -> None:
        self.uses = uses
        self.verbs, self.particles = coded(self.of("verb")), coded(self.of("particle"))
        self.attributive = np.array(self.of("attributive"), bool)
        self.owners, arguments = self._listed("arguments")
        relations, markers, nouns, adjuncts, words, cases = columns(arguments, 6)
        self.relations, self.markers, self.cases = map(coded, (relations, markers, cases))
        self.types, self.concepts, self.heads = map(coded, columns(nouns, 3))
        self.adjuncts, self.words = np.array(adjuncts, bool), np.array(words, np.int32)

    def of(self, field: str) -> list[Any]:
        return list(map(attrgetter(field), self.uses))

    def features(self) -> tuple[np.ndarray, Coded]:
        """List the features that no choice of framing changes, each once a use, by their uses."""
        names = Numbering("")
        slots = applied(lambda marker, relation: marker or relation, self.markers, self.relations)
        types = applied(_type, slots, self.types)
        heads = applied(lambda slot, head: head and f"head:{slot}={head}", slots, self.heads)
        particles = self.particles.map(lambda particle: particle and f"head:particle={particle}")
        found = [
            (self.owners.repeat(2), np.column_stack([names.of(types), names.of(heads)]).ravel()),
            (np.arange(len(self.uses), dtype=np.int32), names.of(particles)),
        ]
        for field, start in _LISTS.items():
            uses, words = self._listed(field)
            found.append((uses, names.of(coded(words).map(start.__add__))))
        uses, numbers = map(np.concatenate, zip(*found, strict=True))
        rows = np.flatnonzero(numbers)
        rows = rows[np.argsort(uses[rows], kind="stable")]
        rows = rows[firsts(uses[rows], numbers[rows])]
        return uses[rows], Coded(list(names), numbers[rows])

    def _listed(self, field: str) -> tuple[np.ndarray, list[Any]]:
        lists = self.of(field)
        return owners(np.fromiter(map(len, lists), int)), list(chain.from_iterable(lists))


def columns(rows: Sequence[Sequence[Any]], width: int) -> list[Sequence[Any]]:
    cells = list(chain.from_iterable(rows))
    return [cells[at::width] for at in range(width)]


def _type(slot: str, kind: str) -> str:
    return "" if kind == "NOUN" else f"type:{slot}={kind}"
