"""Naming a class, and growing one verb by verb or in bulk. None of this adds a link."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import pandas as pd

from verbclust_lab.analysis.edits.classes import VerbClass, without
from verbclust_lab.analysis.edits.corrections import reconciled, released
from verbclust_lab.analysis.edits.edits import Edits, Step
from verbclust_lab.io.tables.table import clean
from verbclust_lab.verbdata import unknown
from verbclust_lab.wording import plural


def annotated(edits: Edits, card: VerbClass, name: str | None, note: str | None) -> Step:
    """Write on a card. Under another class's name, its verbs join that class."""
    new = card._replace(
        name=card.name if name is None else clean(name),
        note=card.note if note is None else clean(note),
    )
    if new.kept and not new.members:
        raise ValueError("A class needs some verbs and a name.")
    if (namesake := edits.named(new.name)) not in (None, card) and namesake:
        both = namesake.absorbing(new)
        for each in (card, namesake):
            if set(each.members) != set(both.members):
                each.refuse_if_locked()
        both = both._replace(locked=card.locked or namesake.locked)
        return edits.replacing(card, None).replacing(namesake, both), f"add to {both.title}"
    label = "write a note" if name is None else f"name {new.title}" if new.name else "remove a name"
    return edits.replacing(card, new), label


def grown(edits: Edits, verbs: Collection[str], belongs: bool | None) -> Step:
    """Answer for some verbs of the class that is being grown. Links that say otherwise go."""
    old = edits.growing or VerbClass((), growing=True)
    return _answered(edits, old, verbs, belongs), _label(verbs, belongs)


def decided(edits: Edits, proposals: Any, belongs: bool, classes: Iterable[VerbClass]) -> Step:
    """Answer for each verb's proposed class. One that the edits lack comes from ``classes``."""
    if isinstance(proposals, pd.DataFrame) and "class" in proposals:
        proposals = proposals["class"]
    if not isinstance(proposals, Mapping | pd.Series) or not all(
        isinstance(verb, str) for verb in dict(proposals)
    ):
        raise ValueError("Give rows of the table that classify returns, or {verb: class}.")
    pairs, named = pd.Series(proposals, dtype=object).dropna(), {c.name: c for c in classes}
    if pairs.empty:
        raise ValueError("No verb here has a class to accept or reject.")
    for name, verbs in pairs.groupby(pairs, sort=False):
        if name not in named:
            raise unknown("class", name, named)
        edits = _answered(edits, edits.named(name) or named[name], list(verbs.index), belongs)
    return edits, _label(pairs.index, belongs)


def _label(verbs: Collection[str], belongs: bool | None) -> str:
    act = {True: "accept", False: "reject", None: "take back"}[belongs]
    return f"{act} {next(iter(verbs)) if len(verbs) == 1 else plural(len(verbs), 'verb')}"


def _answered(edits: Edits, old: VerbClass, verbs: Collection[str], belongs: bool | None) -> Edits:
    new = {True: old.adding, False: old.rejecting, None: old.dropping}[belongs](verbs)
    if new.members != old.members:
        old.refuse_if_locked()
    if old.kept and not new.members:
        raise ValueError(f"That is the last verb of {old.title}. Remove the class instead.")
    edits = edits.replacing(old, new)
    if old.kept:
        for verb in without(old.members, new.members):
            edits = released(edits, verb) if verb in edits.tied(new.members) else edits
        edits = reconciled(edits, without(new.members, old.members), new.members)
    return edits


def growing_from(edits: Edits, card: VerbClass | None) -> Step:
    """Make a card the class that is being grown, or none. An earlier one goes unless it is kept."""
    if (old := edits.growing) is not None and old != card:
        edits = edits.replacing(old, old._replace(growing=False))
    if card is None:
        return edits, "start another class"
    return edits.replacing(card, card._replace(growing=True)), f"grow cluster {card.number}"


def replaced(edits: Edits, classes: Iterable[VerbClass]) -> Step:
    """Take classes that a script wrote out, and refuse those that could not be stored."""
    checked = []
    for each in classes:
        if not isinstance(each, VerbClass) or isinstance(each.members, str):
            raise ValueError(f"A class is VerbClass(['stare', 'gaze'], name=...); got {each!r}.")
        if not isinstance(each.number, int) or not 0 <= each.number < 2**31:
            raise ValueError("Clusters are numbered with whole numbers from 1.")
        texts = clean(each.name), clean(each.note)
        rejected = tuple(dict.fromkeys(map(str, each.rejected)))
        blank = VerbClass((), *texts, bool(each.locked), each.number, rejected, bool(each.growing))
        checked.append(blank.adding([*map(str, each.members)]))
    return edits.revised(classes=checked), "change the classes"
