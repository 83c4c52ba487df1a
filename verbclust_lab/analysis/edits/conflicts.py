"""Merging another analysis into one, with a row for each conflict."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from verbclust_lab.analysis.edits import merging, senses
from verbclust_lab.analysis.edits.edits import Edits
from verbclust_lab.constraints import LinkConflict
from verbclust_lab.verbdata import VerbData

# What tells one conflict from another, however the rest of the work changes.
IDENTITY = ["kind", "subject", "theirs"]


def joined(
    table: VerbData, own: Edits, other_table: VerbData, other: Edits, take: pd.DataFrame | None
) -> tuple[Edits, pd.DataFrame]:
    """Return my edits with all of theirs that fit or are to be taken, and the conflicts left."""
    if take is not None and not (isinstance(take, pd.DataFrame) and {*IDENTITY} <= {*take}):
        raise ValueError("take must be some rows of the conflicts, such as conflicts.iloc[[0]].")
    # Senses may also have been corrected before the table was made, and those count too.
    given = senses.given_corrections(table)
    mine = replace(own, senses=given + own.senses)
    theirs = replace(other, senses=senses.given_corrections(other_table) + other.senses)
    edits, conflicts = merging.merged(mine, theirs)
    if take is not None:
        wanted = set(take[IDENTITY].itertuples(index=False, name=None))
        rows = _frame(conflicts, table)[IDENTITY].itertuples(index=False, name=None)
        taken = [each for each, row in zip(conflicts, rows, strict=True) if row in wanted]
        edits, conflicts = merging.merged(merging.taking(edits, taken, theirs), theirs)
    edits = replace(edits, senses=edits.senses[len(given) :])
    if edits.senses != own.senses and table.uses is not None:
        with suppress(LinkConflict):
            edits = edits.relabelled(senses.heirs(table, own.senses, edits.senses))
    return edits, _frame(conflicts, table)


def _frame(conflicts: list[merging.Conflict], table: VerbData) -> pd.DataFrame:
    ids: dict[int | None, int] = {}
    texts: dict[int | None, str] = {}
    keys = [each.line for each in conflicts if each.line is not None]
    if keys and (uses := table.uses):
        lots = uses.column("lot")
        ids = {lot: use for use, lot in lots[lots.isin(keys)][::-1].items()}
        texts.update(senses.sentences(uses, ids.values()).items())
    rows = []
    for kind, subject, mine, theirs, _, key in conflicts:
        use = ids.get(key)
        subject = subject if key is None else f"{subject}, line {use or f'{key:x}'}"
        rows.append((kind, subject, mine, theirs, use, texts.get(use, "")))
    columns = ["kind", "subject", "mine", "theirs", "use", "line"]
    return pd.DataFrame(rows, columns=columns).astype({"use": "Int64"})
