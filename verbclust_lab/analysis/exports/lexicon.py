"""The named classes as a lexicon, whether their members are verbs or senses."""

from __future__ import annotations

from itertools import chain

import pandas as pd

from verbclust_lab.analysis.edits import senses
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.questions.lexicon import lexicon_bytes
from verbclust_lab.verbdata import VerbData


def export_bytes(now: Snapshot, kind: str) -> bytes:
    return lexicon_bytes(members_table(now), now.names_frame(), kind)


def members_table(now: Snapshot) -> VerbData:
    """Return a table with a row for every member of a class that the corpus has.

    The present rows are verbs or senses, but a class may have been named on the other kind.
    """
    members = set(chain.from_iterable(each.members for each in now.edits.classes))
    if members <= set(now.source.verbs):
        return now.source
    base, absent = now.base, members.difference(now.base.verbs)
    # A sense is written with its gloss in brackets. Other absent verbs are no reason to find any.
    senses_matter = any(row.endswith(")") for row in (*absent, *base.verbs))
    if not (absent and senses_matter and base.uses):
        return base if members <= set(base.verbs) else now.source
    uses, parts = senses.corrected(now.source, now.edits.senses), []
    for table in (base, now.source, uses.verbs(by="sense"), uses.verbs(by="verb")):
        if rows := [row for row in table.verbs if row in members]:
            parts.append(table.select(rows).to_frame())
            members.difference_update(rows)
    if not parts:
        return base
    gold = now.source.classes | base.classes
    return VerbData(pd.concat(parts).fillna(0), gold=gold, name=base.name, uses=uses)
