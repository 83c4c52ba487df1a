"""Joining two pieces of work. All that fits is taken, and the rest is listed for a decision."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from verbclust_lab.analysis.edits.classes import VerbClass, joined, without
from verbclust_lab.analysis.edits.edits import Edits, Link
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.constraints import LinkConflict


class Conflict(NamedTuple):
    """Something of theirs that was left out. ``take`` lets it have its way."""

    kind: str
    subject: str
    mine: str
    theirs: str
    take: Callable[[Edits], Edits]


def merged(mine: Edits, theirs: Edits) -> tuple[Edits, list[Conflict]]:
    """Add their work to mine. Their classes come with no numbers, since those are their cards'."""
    edits, refused = _fitted(mine, theirs.links)
    conflicts = [
        Conflict("link", f"{link.a}, {link.b}", reason, str(link), partial(_linked, link))
        for link, reason in refused
    ]
    for each in theirs.classes:
        if each.kept:
            edits, left = _with_class(edits, each, theirs)
            conflicts += left
        elif edits.growing is None:
            edits = edits.revised(classes=[*edits.classes, each._replace(number=0)])
    standing = {link.key for link in edits.links}
    corrections = (c for c in theirs.corrections if any(link.key in standing for link in c.links))
    return replace(
        edits,
        corrections=tuple(dict.fromkeys([*edits.corrections, *corrections])),
        skipped=tuple(dict.fromkeys(mine.skipped + theirs.skipped)),
        senses=mine.senses + tuple(made for made in theirs.senses if made not in mine.senses),
    ), conflicts


def restored(present: History, opened: Edits, earlier: History) -> tuple[Edits, list[Conflict]]:
    """Return the last state of earlier work, with only what has been entered here since.

    What is here because a file was ``opened`` is older than that state, so it gives way.
    """
    theirs = [step.edits for step in earlier.steps]
    own = (step.edits for step in present.steps[present.at :: -1])
    base = next((edits for edits in own if edits == opened or edits in theirs), Edits())
    entered, removed = _less(present.edits, base), _less(base, present.edits)
    last = _less(earlier.edits, removed)
    return merged(entered, last) if entered else (last, [])


def left_out_sentence(conflicts: Sequence[Conflict]) -> str:
    more = f" and {len(conflicts) - 10:,} more" if len(conflicts) > 10 else ""
    listed = "; ".join(
        each.theirs if each.kind == "link" else f"{each.subject} {each.theirs}"
        for each in conflicts[:10]
    )
    return f" Left out, for contradicting the work here: {listed}{more}." if conflicts else ""


def _less(edits: Edits, other: Edits) -> Edits:
    fields = {name: set(entries) for name, entries in vars(other).items()}
    return Edits(**{n: tuple(e for e in vars(edits)[n] if e not in fields[n]) for n in fields})


def _fitted(edits: Edits, links: Sequence[Link]) -> tuple[Edits, list[tuple[Link, str]]]:
    """Add all the links that fit. The others are found by halving, and come with the reason."""
    try:
        return edits.revised([*edits.links, *links]), []
    except LinkConflict as conflict:
        if len(links) == 1:
            return edits, [(links[0], conflict.reason)]
    edits, first = _fitted(edits, links[: len(links) // 2])
    edits, second = _fitted(edits, links[len(links) // 2 :])
    return edits, first + second


def _with_class(edits: Edits, theirs: VerbClass, work: Edits) -> tuple[Edits, list[Conflict]]:
    """Join their class to mine of the same name, or else of the same verbs, or add it."""
    old = _counterpart(edits, theirs, work) or VerbClass(())
    conflicts = list(_disputed_verbs(edits, old, theirs, work))
    new = old.adding(without(theirs.members, (each.subject for each in conflicts)))
    new = new._replace(
        name=old.name or theirs.name,
        note=old.note if theirs.note in old.note else joined([old.note, theirs.note]),
        rejected=without(dict.fromkeys(old.rejected + theirs.rejected), new.members),
    )
    edits = edits.replacing(old, new)
    if theirs.name and new.name != theirs.name:
        take = partial(_renamed, theirs)
        conflicts.append(Conflict("name", new.members[0], new.title, f"in {theirs.title}", take))
    if theirs.locked and not (new.locked and set(new.members) == set(theirs.members)):
        try:
            if set(new.members) != set(theirs.members):
                raise LinkConflict("The class has other members here.")
            edits = edits.replacing(new, new._replace(locked=True))
        except LinkConflict as conflict:
            said, take = f"locked as {', '.join(theirs.members)}", partial(_locked, theirs)
            conflicts.append(Conflict("lock", theirs.title, conflict.reason, said, take))
    return edits, conflicts


def _counterpart(edits: Edits, theirs: VerbClass, work: Edits) -> VerbClass | None:
    same = edits.of_exactly(theirs.members)
    # They may have given two names to one set of verbs.
    return edits.named(theirs.name) or (same if same and not work.named(same.name) else None)


def _disputed_verbs(
    edits: Edits, mine: VerbClass, theirs: VerbClass, work: Edits
) -> Iterator[Conflict]:
    """List the verbs that one of us has in this class, and the other has placed otherwise."""
    for verb in without(theirs.members, mine.members):
        elsewhere = [each.title for each in _rivals(edits, verb, work)]
        if elsewhere or verb in mine.rejected or mine.locked:
            here = f"in {', '.join(elsewhere)}" if elsewhere else f"kept out of {mine.title}"
            take = partial(_placed, verb, theirs, work)
            yield Conflict("verb", verb, here, f"in {theirs.title}", take)
    for verb in theirs.rejected:
        if verb in mine.members and not any(verb in c.members for c in work.classes if c.kept):
            take = partial(_placed, verb, theirs, work)
            yield Conflict("verb", verb, f"in {mine.title}", f"kept out of {theirs.title}", take)


def _rivals(edits: Edits, verb: str, work: Edits) -> list[VerbClass]:
    """Return my classes that hold a verb, but for those in which they have it too."""
    shared = [c for c in work.classes if c.kept and verb in c.members]
    agreed = [_counterpart(edits, each, work) for each in shared]
    return [c for c in edits.classes if c.kept and verb in c.members and c not in agreed]


def _around(first: Edits, edits: Edits) -> Edits:
    """Let these links and locks stand, and keep as many of the others as fit with them."""
    classes = list(edits.classes)
    for at, each in enumerate(classes):
        if each.locked and each not in first.classes:
            try:
                first = first.revised(classes=[*first.classes, each])
            except LinkConflict:
                classes[at] = each._replace(locked=False)
    fitting = _fitted(first, edits.links)[0].links
    standing = set(fitting)
    return edits.revised([*(link for link in edits.links if link in standing), *fitting], classes)


def _linked(link: Link, edits: Edits) -> Edits:
    return _around(Edits(links=(link,)), edits)


def _placed(verb: str, theirs: VerbClass, work: Edits, edits: Edits) -> Edits:
    home = _counterpart(edits, theirs, work) or VerbClass((), theirs.name, theirs.note)
    for each in _rivals(edits, verb, work):
        edits = edits if each == home else edits.replacing(each, _unlocked(each.dropping([verb])))
    new = home.adding([verb]) if verb in theirs.members else home.rejecting([verb])
    return edits.replacing(home, _unlocked(new))


def _unlocked(changed: VerbClass) -> VerbClass:
    return changed._replace(locked=False)


def _renamed(theirs: VerbClass, edits: Edits) -> Edits:
    old = edits.of_exactly(theirs.members)
    return edits.replacing(old, old._replace(name=theirs.name)) if old else edits


def _locked(theirs: VerbClass, edits: Edits) -> Edits:
    old = _counterpart(edits, theirs, Edits()) or VerbClass((), theirs.name, theirs.note)
    new = old.dropping(old.members).adding(theirs.members)._replace(locked=True)
    classes = (new if each == old else each for each in dict.fromkeys([*edits.classes, old]))
    return _around(Edits(classes=(new,)), replace(edits, classes=tuple(classes)))
