"""Format 2 stored senses only by name, and corrections as they were said. Tie both to the uses."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.edits.senses import Corrections, waiting
from verbclust_lab.steps.migrations import OLD_SENSES, is_old_senses
from verbclust_lab.steps.record import on_uses
from verbclust_lab.uses.senses.marks import TIED
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData


def require(table: VerbData, history: History) -> None:
    """If work of format 2 rests on senses, even work that waits, make them a step of its table."""
    steps = table.given.steps
    first = on_uses(steps)
    states = [step.edits for step in history.steps]
    rows = {row for edits in states for each in edits.classes for row in each.members}
    rows |= {row for edits in states for pair in (*edits.links, *edits.skipped) for row in pair}
    needed = waiting(rows, table) or _is_loose(history) or any(map(is_old_senses, table.steps))
    if needed and first and not any(step.call == "senses" for step in first):
        table.given.steps = (*steps[: len(first)], OLD_SENSES, *steps[len(first) :])


def tied(history: History, table: VerbData) -> History:
    """If the table's uses are missing, the corrections stay as they are until a later opening."""
    if not _is_loose(history) or (uses := table.given.uses) is None:
        return history

    @cache
    def after(made: Corrections) -> Uses:
        if not made:
            return uses
        before = after(made[:-1])
        with suppress(ValueError):  # Format 2 passed over a correction that did not fit.
            return before.replay([OLD_SENSES._replace(options={"corrections": made[-1:]})])
        return before

    def tie(made: Corrections) -> Corrections:
        for size in range(len(made)):  # from the first, so that the calls never nest deeply
            after(made[:size])
        return after(made).corrections[len(uses.corrections) :]

    states = (step.edits for step in history.steps)
    return history.with_states([replace(edits, senses=tie(edits.senses)) for edits in states])


def _is_loose(history: History) -> bool:
    return any(made[0] != TIED for step in history.steps for made in step.edits.senses)
