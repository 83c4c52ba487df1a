"""The lexicon and the dictionary, whether the classes' members are verbs or senses."""

import os
from itertools import chain
from pathlib import Path

import pandas as pd

from verbclust_lab.analysis.edits import senses
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.questions.dictionary import dictionary, json_bytes, tei_bytes
from verbclust_lab.questions.lexicon import VERBNET_FILE, WRITERS, lexicon_bytes
from verbclust_lab.verbdata import VerbData


def export_bytes(now: Snapshot, kind: str) -> bytes:
    """Write the lexicon by class ("xlsx", "xml", "zip"), or by lemma ("json", "tei", "tei.xml")."""
    if kind in WRITERS or VERBNET_FILE.fullmatch(kind):
        return lexicon_bytes(members_table(now), now.names_frame(), kind)
    if kind not in ("json", "tei", "tei.xml"):
        raise ValueError(
            "A lexicon is written as .xlsx, .xml or .zip, and a dictionary as .json or .tei.xml: "
            "end the name in one of them."
        )
    members = [*chain.from_iterable(each.members for each in now.edits.classes if each.name)]
    record = dictionary(_by_sense(now, members), [*now.data.verbs, *members], now.names_frame())
    return json_bytes(record) if kind == "json" else tei_bytes(record)


def kind_of(path: str | os.PathLike[str]) -> str:
    """Give a file's ending, or its whole name if it is named as VerbNet's files are."""
    if VERBNET_FILE.fullmatch(name := Path(path).name):
        return name
    return "tei.xml" if name.lower().endswith(".tei.xml") else Path(name).suffix.lower()[1:]


def _by_sense(now: Snapshot, members: list[str]) -> VerbData:
    """Return the table of senses if the user has worked with senses, and else that of verbs."""
    worked = now.by == "sense" or now.edits.senses or senses.waiting(members, now.base)
    if (uses := now.base.uses) is not None and (worked or uses.has_senses):
        # A sense that is too rare to cluster still belongs in a dictionary.
        return senses.table_by(now.source, "sense", now.edits.senses, fewest=1)
    return now.source


def members_table(now: Snapshot) -> VerbData:
    """Return a table with a row for every member of a class that the corpus has.

    The present rows are verbs or senses, but a class may have been named on the other kind.
    """
    members = set(chain.from_iterable(each.members for each in now.edits.classes))
    tables, parts = senses.tables_holding(members, now.source, now.edits.senses), []
    for table in tables:
        if len(tables) == 1 or members <= set(table.verbs):
            return table
    for table in tables:
        if rows := [row for row in table.verbs if row in members]:
            parts.append(table.select(rows).to_frame())
            members.difference_update(rows)
    if not parts:
        return now.source
    by_verb, by_sense = tables
    counts, gold = pd.concat(parts).fillna(0), by_sense.classes | by_verb.classes
    return VerbData(counts, gold=gold, name=by_verb.name, uses=by_sense.uses)
