"""Names belong to verbs. This is how a card comes to show one, and which one an edit changes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from verbclust_lab.analysis.edits.edits import Edits, Name


def borrowed(
    names: Iterable[Name], members: Mapping[int, Sequence[str]]
) -> dict[int, tuple[Name, ...]]:
    """Lend each name to the card with most of its verbs. A card's closest name comes first.

    The shared verbs must be half of the name's, or half of the card's and more than one.
    """
    home = {verb: number for number, verbs in members.items() for verb in verbs} if names else {}
    lent = defaultdict(list)
    for name in names:
        homes = Counter(home[verb] for verb in name.verbs if verb in home)
        for number, shared in homes.most_common(1):
            if 2 * shared >= min(len(name.verbs), max(len(members[number]), 3)):
                lent[number].append(name)
    return {
        number: tuple(sorted(held, key=lambda name: -_overlap(name.verbs, members[number])))
        for number, held in lent.items()
    }


def joined(names: Collection[Name]) -> tuple[str, str]:
    """Return the names as one title, and their notes as one text."""
    titles, notes = [name.name for name in names], [name.note for name in names]
    return " + ".join(filter(None, titles)), " + ".join(filter(None, notes))


def to_edit(edits: Edits, verbs: Sequence[str], shown: Sequence[Name], renaming: bool) -> Name:
    """Choose the name that writing on a card changes, given the names that the card shows.

    A new title replaces an old one only where both are for much the same verbs. So naming a card
    that has swallowed a class, or a remnant of one, leaves that class its own name.
    """
    for name in edits.names:
        if set(name.verbs) == set(verbs):
            return name
    if shown and not renaming:
        return shown[0]
    if len(shown) == 1 and _overlap(shown[0].verbs, verbs) > 0.5:
        return shown[0]._replace(verbs=tuple(verbs))
    return edits.blank_name(verbs)


def _overlap(one: Collection[str], other: Collection[str]) -> float:
    shared = len(set(one) & set(other))
    return shared / (len(one) + len(other) - shared)
