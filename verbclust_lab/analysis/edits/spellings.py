"""Find verbs as people type them: with stray spaces, capitals, quotes or loose accents."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain

from verbclust_lab.constraints import Constraints
from verbclust_lab.io.classes.links import parse_links
from verbclust_lab.io.tables.table import clean
from verbclust_lab.verbdata import VerbData, unknown
from verbclust_lab.wording import some


class Spellings:
    """The verbs of a table, of which only the ``selected`` are accepted.

    With the ``table`` itself, a verb that was too rare for it is not called unknown.
    """

    def __init__(
        self,
        verbs: Collection[str],
        selected: Collection[str] | None = None,
        table: VerbData | None = None,
    ) -> None:
        self._table = table
        self._verbs = set(verbs)
        self._selected = self._verbs if selected is None else set(selected)

    @cached_property
    def _by_folding(self) -> dict[str, list[str]]:
        folded = defaultdict(list)
        for verb in sorted(self._verbs):
            folded[_folded(verb)].append(verb)
        return folded

    @cached_property
    def _senses(self) -> dict[str, list[str]]:
        """Rows such as "run (firm)", under their bare verb."""
        senses: dict[str, list[str]] = defaultdict(list)
        for folded, rows in self._by_folding.items():
            if folded.endswith(")"):
                senses[folded.partition(" (")[0]] += rows
        return senses

    def _matches(self, typed: str) -> list[str]:
        exact = [form for form in (typed, clean(typed)) if form in self._verbs]
        folded = _folded(typed)
        return exact[:1] or self._by_folding.get(folded) or self._senses.get(folded, [])

    def verb(self, typed: str) -> str:
        matches = self._matches(str(typed))
        if not matches:
            rare = None if self._table is None else self._table.too_rare(_folded(str(typed)))
            raise rare or unknown("verb", typed, self._selected)
        if len(matches) > 1:
            raise ValueError(f"{typed!r} could be {some(matches)}. Type it as the table has it.")
        if matches[0] not in self._selected:
            raise ValueError(f"{matches[0]!r} is not among the selected verbs. Widen the subset.")
        return matches[0]

    def rows(self, typed: Iterable[str]) -> list[str]:
        """Find some verbs. Where the rows are senses, a bare verb stands for all of its own."""
        rows: list[str] = []
        for verb in map(str, typed):
            senses = self._senses.get(_folded(verb), []) if verb not in self._verbs else []
            chosen = [row for row in senses if row in self._selected]
            rows += chosen if chosen and self._matches(verb) == senses else [self.verb(verb)]
        return list(dict.fromkeys(rows))

    def verbs(self, text: str) -> list[str]:
        """Read a list. Spaces and punctuation part verbs, except inside one that the table has."""
        entries = [text]
        for separator in (r"[\r\n\t]", r"[,;]", r"\s"):
            entries = [
                part
                for entry in entries
                for part in ([entry] if self._matches(entry) else re.split(separator, entry))
            ]
        return self.rows(filter(clean, entries))

    def links(self, links: Constraints) -> Constraints:
        if not isinstance(links, Constraints):
            raise ValueError(f"Links must be Constraints(must=..., cannot=...); got {links!r}.")
        kinds = (links.must, links.cannot, links.locked)
        return Constraints(*([[*map(self.verb, verbs)] for verbs in kind] for kind in kinds))

    def pasted(self, text: str, kind: str | None) -> Constraints:
        """Read a list of links. Told which spellings pass, the reader names any other's line."""
        written = parse_links(text, kind=kind)
        passing = filter(self._matches, chain(*written.must, *written.cannot))
        return self.links(parse_links(text, kind=kind, verbs=[*self._verbs, *passing]))


def containing(typed: str, verbs: Iterable[str]) -> list[str]:
    """Keep the verbs that hold what was typed, with a verb that is typed whole first."""
    sought = _folded(typed)
    found = [verb for verb in verbs if sought in _folded(verb)]
    return sorted(found, key=lambda verb: _folded(verb) != sought)


def _folded(verb: str) -> str:
    plain = unicodedata.normalize("NFKC", clean(verb)).casefold().replace("’", "'")
    return " ".join(plain.replace("_", " ").strip("\"'“”‘„«»").split())
