"""Naming a class, and growing one verb by verb. Neither adds a link."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from verbclust_lab.analysis.edits.classes import VerbClass, without
from verbclust_lab.analysis.edits.corrections import Step, reconciled, released
from verbclust_lab.analysis.edits.edits import Edits
from verbclust_lab.io.tables.table import clean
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
    act = {True: "accept", False: "reject", None: "take back"}[belongs]
    return edits, f"{act} {next(iter(verbs)) if len(verbs) == 1 else plural(len(verbs), 'verb')}"


def growing_from(edits: Edits, card: VerbClass | None) -> Step:
    """Make a card the class that is being grown, or none. An earlier one goes unless it is kept."""
    if (old := edits.growing) is not None and old != card:
        edits = edits.replacing(old, old._replace(growing=False))
    if card is None:
        return edits, "start another class"
    return edits.replacing(card, card._replace(growing=True)), f"grow cluster {card.number}"


def checked_classes(classes: Iterable[VerbClass]) -> list[VerbClass]:
    """Tidy classes that a script wrote out, and refuse those that could not be stored."""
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
    return checked
