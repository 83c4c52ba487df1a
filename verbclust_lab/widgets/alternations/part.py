"""The alternations tab, and the alternations that cards name: their halves in the kernel."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from verbclust_lab.analysis.edits.spellings import containing
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.files.spreadsheet import csv_bytes
from verbclust_lab.uses.constructions.alternations import variants_of
from verbclust_lab.uses.constructions.variants import definitions, own_definitions
from verbclust_lab.uses.table import Uses
from verbclust_lab.widgets.base.part import Part, number

_MOST_VERBS = 300
_LONGEST_LINE = 200


class Alternations(Part):
    """Hosts name it "alternations"."""

    script = Path(__file__).with_name("alternations.js")
    slow = True
    name = "causative"
    table: File | None = None
    typed = ""

    def __init__(self) -> None:
        self._ranked = lru_cache(maxsize=1)(Uses.alternation)

    def paint(self, uses: Uses | None, name: str, table: File | None, typed: str) -> dict[str, Any]:
        if uses is None:
            return {"missing": True}
        ranked = self._ranked(uses, name, table)
        found = ranked.loc[containing(typed, ranked.index)[:_MOST_VERBS]]
        return {
            "names": list(definitions(table)),
            "name": name,
            "variants": [[variant.label, variant.example] for variant in variants_of(name, table)],
            "checked": name in uses.alternating(table),
            "sample": uses.is_sample,
            "total": len(ranked),
            "highest": number(ranked["high"].max()),
            "rows": [
                {
                    "verb": row.Index,
                    "interval": [number(value) for value in (row.low, row.score, row.high)],
                    "alternates": bool(row.alternates),
                    "uses": [int(row.first), int(row.second)],
                    "lines": [row.first_line[:_LONGEST_LINE], row.second_line[:_LONGEST_LINE]],
                    "nouns": row.nouns,
                }
                for row in found.itertuples()
            ],
        }

    def on_choose(self, name: str) -> None:
        variants_of(name, self.table)
        self.name = name

    def on_find(self, typed: str) -> None:
        self.typed = typed

    def on_define(self, files: list[File]) -> str:
        """Add the alternations of a user's table, in place of those of any earlier one."""
        added = list(own_definitions(files[0]))
        self.table, self.name = files[0], added[0]
        return f"Added {', '.join(added)}."

    def on_lines(self, name: str, verb: str, side: int) -> None:
        label, uses = self.page.uses.select(verb).variants(name, self.table)[side]
        self.lines(uses, f"{verb}: {name}, {label}")

    def on_export(self) -> File:
        ranked = self._ranked(self.page.uses, self.name, self.table).reset_index()
        ranked["nouns"] = ranked["nouns"].map(", ".join)
        return File(f"{self.name}.csv", csv_bytes(ranked))


class Alternating(Part):
    """Lists the verbs that have each alternation, for the cards. Hosts name it "alternating"."""

    script = Path(__file__).with_name("alternating.js")
    slow = True

    @property
    def table(self) -> File | None:
        """The user's own alternations, which the tab holds."""
        return getattr(self.page.parts.get("alternations"), "table", None)

    def paint(self, uses: Uses | None, table: File | None) -> dict[str, list[str]]:
        return {} if uses is None else uses.alternating(table)

    def on_lines(self, name: str, verbs: list[str]) -> None:
        """Open the lines of the rarer variant, which are what shows the alternation."""
        variants = self.page.uses.select(verbs).variants(name, self.table)
        label, rarer = min(variants, key=lambda pair: len(pair[1]))
        self.lines(rarer, f"{name}, {label}")
