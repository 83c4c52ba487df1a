"""How a saved or derived table leads back to its corpus, and to the table that the user gave."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from verbclust_lab.bundled.tables import VERB_SETS, load_verbs
from verbclust_lab.uses.origin import find_uses, origin_of
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData


class TracedTable(VerbData):
    """A table that was read from a saved file, or made by switching between verbs and senses."""

    _base: VerbData | None = None
    _by: str | None = None
    # Kept even where the uses are not found, so that saving again does not forget the way to them.
    _way_to_uses: dict[str, Any] | None = None
    _lost = ""


def base_of(table: VerbData) -> VerbData:
    """Return the table that the user gave, of which this may be the senses."""
    return (table._base or table) if isinstance(table, TracedTable) else table


def way_to_uses(table: VerbData) -> dict[str, Any] | None:
    if isinstance(table, TracedTable):
        return table._way_to_uses
    if callable(table._uses) and table.name in VERB_SETS:
        return {"table": table.name}
    return origin_of(table)


def lost_uses(table: VerbData) -> str:
    """Say where a saved table's uses were looked for in vain, if they were."""
    base = base_of(table)
    return base._lost if isinstance(base, TracedTable) else ""


def rejoin(table: VerbData, near: Path | None) -> None:
    """Look for a saved table's uses. Those that take long to rebuild wait until they are wanted."""
    if not isinstance(table, TracedTable) or (way := table._way_to_uses) is None:
        return

    @cache
    def found() -> Uses | None:
        try:
            return load_verbs(way["table"]).uses if "table" in way else find_uses(way, near)
        except (ValueError, ImportError, LookupError, TypeError) as error:
            table._lost = f"{error} All but the lines and senses works without them."
            table.notes = (*table.notes, table._lost)
            return None

    slow = "folder" not in way and ("table" in way or "bundled" in way)
    slow = slow or any(method == "senses" for method, _ in way["steps"])
    table._uses = found if slow else found()
