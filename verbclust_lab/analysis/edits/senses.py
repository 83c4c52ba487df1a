"""The senses of a table's verbs, with the user's corrections, and the table of a row for each."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from verbclust_lab.analysis.storage.provenance import TracedTable, base_of, lost_uses
from verbclust_lab.uses.succession import verbs_of
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData

# A sense with fewer uses makes a row of noise. A verb's commonest sense is kept whatever its size.
FEWEST_USES = 5
_REMEMBERED = 8

Corrections = tuple[tuple[Any, ...], ...]

_known: WeakKeyDictionary[VerbData, dict[Corrections, Uses]] = WeakKeyDictionary()


def known(table: VerbData, corrections: Corrections) -> Uses | None:
    """Return the corrected senses if they have been worked out."""
    return _known.get(base_of(table), {}).get(corrections)


def corrected(table: VerbData, corrections: Corrections) -> Uses:
    """Find the senses and correct them. Corrections made on another corpus are passed over."""
    base = base_of(table)
    found = _known.setdefault(base, {})
    if () not in found:
        if (uses := base.uses) is None:
            counted = f"{base.name} is a table of counts, and senses are found in a corpus's uses."
            raise ValueError(lost_uses(base) or counted)
        found[()] = uses if uses.has_senses else uses.senses()
    done = next(n for n in range(len(corrections), -1, -1) if corrections[:n] in found)
    uses = found[corrections[:done]]
    for correction in corrections[done:]:
        with suppress(ValueError):
            uses = uses.senses(corrections=[list(correction)])
    remember(base, corrections, uses)
    return uses


def remember(table: VerbData, corrections: Corrections, uses: Uses) -> None:
    found = _known[base_of(table)]
    for old in list(found)[1:-_REMEMBERED]:
        del found[old]
    found[corrections] = uses


def row_kind(table: VerbData) -> str:
    """Tell whether a table's rows are each a "verb" or a "sense"."""
    if isinstance(table, TracedTable) and table._by:
        return table._by
    uses = table._uses
    if not isinstance(uses, Uses) or not uses.has_senses:
        return "verb"
    return "verb" if set(uses.column("verb").cat.categories).issuperset(table.verbs) else "sense"


def table_by(table: VerbData, by: str, corrections: Corrections) -> VerbData:
    """Return a table of the same verbs, with a row for each "verb" or each "sense"."""
    if by not in ("verb", "sense"):
        raise ValueError(f"Rows are by 'verb' or by 'sense', not by {by!r}.")
    base = base_of(table)
    if by == row_kind(base) and (by == "verb" or not corrections):
        return base
    uses = corrected(base, corrections)
    verbs, found = verbs_of(uses), verbs_of(corrected(base, ()))
    given = {found.get(row, row): row for row in base.verbs}
    counted, sizes = uses.verbs(by=by), uses.column(by).value_counts().to_dict()
    rows = [row for row in counted.verbs if verbs.get(row, row) in given]
    commonest = {verbs.get(row, row): row for row in sorted(rows, key=sizes.__getitem__)}
    main = {row: given[verb] for verb, row in commonest.items()}
    kept = counted.select([row for row in rows if row in main or sizes[row] >= FEWEST_USES])
    traced = TracedTable(
        kept.counts,
        verbs=kept.verbs,
        features=kept.features,
        # A gold class is taken to be that of the verb's commonest sense.
        gold={row: base.classes[own] for row, own in main.items() if own in base.classes},
        examples=kept.examples,
        name=base.name,
        notes=counted.notes,
        vectors=kept.vectors,
        encoder=kept.encoder,
        uses=uses,
    )
    traced._base, traced._by = base, by
    return traced


def same_verbs(table: VerbData, rows: Iterable[str], old: Uses, new: Uses) -> VerbData:
    """Select from a table the verbs of these rows, whichever of the two is by senses."""
    verbs = verbs_of(old) | verbs_of(new)
    chosen = {verbs.get(row, row) for row in rows}
    return table.select([row for row in table.verbs if verbs.get(row, row) in chosen])
