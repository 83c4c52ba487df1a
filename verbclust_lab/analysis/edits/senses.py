"""The senses of a table's verbs, with the user's corrections, and the table of a row for each."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from verbclust_lab.analysis.edits.edits import Edits, Step
from verbclust_lab.analysis.edits.merging import taught
from verbclust_lab.steps import record
from verbclust_lab.uses.succession import successors, verbs_of
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData

# A sense with fewer uses makes a row of noise. A verb's commonest sense is kept whatever its size.
FEWEST_USES = 5
_REMEMBERED = 8

Corrections = tuple[tuple[Any, ...], ...]

_known: WeakKeyDictionary[VerbData, dict[Corrections, Uses]] = WeakKeyDictionary()
# For a subset that has followed some corrections: its rows under each earlier state of them.
_subsets: WeakKeyDictionary[VerbData, dict[Corrections, list[str]]] = WeakKeyDictionary()


def known(table: VerbData, corrections: Corrections) -> Uses | None:
    """Return the corrected senses if they have been worked out."""
    return _known.get(table.given, {}).get(corrections)


def corrected(table: VerbData, corrections: Corrections) -> Uses:
    """Return the table's uses with their senses, under these corrections."""
    found = _known.setdefault(table.given, {})
    if () not in found:
        found[()] = _with_senses(table)
    done = next(n for n in range(len(corrections), -1, -1) if corrections[:n] in found)
    uses = found[corrections[:done]]
    for correction in corrections[done:]:
        # One from an old file whose corpus was missing is not tied to its uses, and may not fit.
        with suppress(ValueError):
            uses = uses.senses(corrections=[correction])
    _remember(table, corrections, uses)
    return uses


def correcting(table: VerbData, made: Corrections, said: Sequence[Any]) -> Callable[[Edits], Step]:
    """Work out one more correction, which is slow, and return the quick change that enters it."""
    after = corrected(table, made).senses(corrections=[said])
    correction = after.corrections[-1]

    def enter(edits: Edits) -> Step:
        if correction.said[0] == "label" and (
            taught([correction]).items() <= taught(edits.senses).items()
        ):
            return edits, ""
        new = (*edits.senses, correction)
        _remember(table, new, after)
        relabelled = edits.relabelled(heirs(table, edits.senses, new))
        return replace(relabelled, senses=new), correction.words

    return enter


def _with_senses(table: VerbData) -> Uses:
    if (uses := table.given.uses) is None:
        counted = f"{table.name} is a table of counts, and senses are found in a corpus's uses."
        raise ValueError(table.lost_uses or counted)
    if uses.has_senses:
        return uses
    # A saved table of senses has recorded them, so they need no encoder and cannot have changed.
    recorded = [step for step in table.steps if table.base and "senses" in step.found]
    return uses.replay(recorded[-1:]) if recorded else uses.senses()


def _remember(table: VerbData, corrections: Corrections, uses: Uses) -> None:
    found = _known[table.given]
    before = found.get(corrections[:-1]) if corrections else None
    if before is not None and before.corrections != uses.corrections[:-1]:
        return  # Another thread corrected the senses while these were being worked out.
    for old in list(found)[1:-_REMEMBERED]:
        del found[old]
    found[corrections] = uses


def given_corrections(table: VerbData) -> Corrections:
    """Return the corrections that the table's uses already had when it was made."""
    with_senses = any(step.call == "senses" for step in table.given.steps)
    return uses.corrections if with_senses and (uses := table.given.uses) else ()


def heirs(table: VerbData, old: Corrections, new: Corrections) -> dict[str, str]:
    """Map each sense that new corrections do away with to the one that takes most of its uses."""
    found = successors(corrected(table, old), corrected(table, new))
    # A verb that has just been split is still a verb, and keeps what was entered on it.
    return {row: to for row, to in found.items() if table.by == "sense" or row not in table.verbs}


def sentences(uses: Uses, ids: Iterable[int]) -> dict[int, str]:
    return {line.use: line.text for line in uses.lines(listed)} if (listed := list(ids)) else {}


def as_said(table: VerbData, corrections: Corrections) -> list[tuple[Any, ...]]:
    """Put each correction as the user said it, if on this table that does just the same."""
    listed = list(corrections)
    for at, made in enumerate(corrections):
        with suppress(ValueError):
            again = corrected(table, corrections[:at]).senses(corrections=[made[1]])
            listed[at] = made[1] if again.corrections[-1] == made else made
    return listed


def table_by(
    table: VerbData, by: str, corrections: Corrections, fewest: int = FEWEST_USES
) -> VerbData:
    """Return a table of the same verbs, with a row for each "verb" or each "sense"."""
    if by not in ("verb", "sense"):
        raise ValueError(f"Rows are by 'verb' or by 'sense', not by {by!r}.")
    base = table.given
    if by == base.by and (by == "verb" or not corrections):
        return base
    found, uses = corrected(table, ()), corrected(table, corrections)
    verbs, verbs_at_first = verbs_of(uses), verbs_of(found)
    given = {verbs_at_first.get(row, row): row for row in base.verbs}
    counted, sizes = uses.verbs(by=by), uses.column(by).value_counts().to_dict()
    rows = [row for row in counted.verbs if verbs.get(row, row) in given]
    commonest = {verbs.get(row, row): row for row in sorted(rows, key=sizes.__getitem__)}
    main = {row: given[verb] for verb, row in commonest.items()}
    kept = counted.select([row for row in rows if row in main or sizes[row] >= fewest])
    made = kept.replace(
        record.Step("gold"),
        # A gold class is taken to be that of the verb's commonest sense.
        gold={row: base.classes[own] for row, own in main.items() if own in base.classes},
        name=base.name,
        notes=counted.notes,
    )
    made.base = base
    return made


def waiting(rows: Iterable[str], table: VerbData) -> bool:
    """Tell whether a table lacks some senses among these rows. Their glosses are in brackets."""
    return any(row.endswith(")") for row in set(rows).difference(table.verbs))


def tables_holding(rows: Iterable[str], table: VerbData, made: Corrections) -> list[VerbData]:
    """List a table and, if some of these rows need it, that of the other kind: verbs first."""
    lacking = set(rows).difference(table.verbs)
    if lacking and table.by == "sense" and (table.given.by == "verb" or table.uses):
        return [table_by(table, "verb", made), table]
    if waiting(lacking, table) and table.uses:
        return [table, table_by(table, "sense", made)]
    return [table]


def subset_of(table: VerbData, subset: VerbData, old: Corrections, new: Corrections) -> VerbData:
    """Select from a table that was made under new corrections what a subset had under the old."""
    before, after = corrected(table, old), corrected(table, new)
    earlier = _subsets.get(subset, {})
    if table.by != subset.by:
        verbs, earlier = verbs_of(before) | verbs_of(after), {}
        chosen = {verbs.get(row, row) for row in subset.verbs}
        rows = [row for row in table.verbs if verbs.get(row, row) in chosen]
    elif new in earlier:
        rows = earlier[new]
    else:
        heirs, parents = successors(before, after), successors(after, before)
        rows = [heirs.get(row, row) for row in subset.verbs]
        rows += [row for row, parent in parents.items() if parent in subset.verbs]
    present = set(table.verbs)
    selected = table.select([row for row in rows if row in present] or None)
    if table.by == subset.by:
        _subsets[selected] = earlier | {old: subset.verbs}
    return selected
