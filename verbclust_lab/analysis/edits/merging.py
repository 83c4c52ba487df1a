"""Joining two pieces of work. All that fits is taken, and the rest is listed for a decision."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from verbclust_lab.analysis.edits.classes import VerbClass, joined, without
from verbclust_lab.analysis.edits.corrections import reconciled, released
from verbclust_lab.analysis.edits.edits import Edits, Link
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.constraints import LinkConflict
from verbclust_lab.uses.senses.marks import TIED, Mark


class Conflict(NamedTuple):
    """Something of theirs that was left out. ``take`` lets it have its way.

    ``line`` is the key of the use, where the conflict is over one line's sense.
    """

    kind: str
    subject: str
    mine: str
    theirs: str
    take: Callable[[Edits], Edits]
    line: int | None = None


def merged(mine: Edits, theirs: Edits) -> tuple[Edits, list[Conflict]]:
    """Add their work to mine. Their classes come with no numbers, since those are their cards'."""
    edits, conflicts, theirs = mine, [], _in_my_spelling(theirs, mine)
    for each in theirs.classes:
        if each.kept:
            edits, left = _with_class(edits, each, theirs)
            conflicts += left
        elif edits.growing is None:
            edits = edits.revised(classes=[*edits.classes, each._replace(number=0)])
    # The links that moved a disputed verb are decided with it.
    withheld = set(_moving({each.subject for each in conflicts if each.kind == "verb"}, theirs))
    edits, on_links = _with_links(edits, [x for x in theirs.links if x not in withheld], theirs)
    for each in (each for each in theirs.classes if each.locked):
        edits, left = _with_lock(edits, each, theirs)
        conflicts += left
    edits, on_senses = _with_senses(edits, theirs)
    edits = replace(edits, skipped=tuple(dict.fromkeys(mine.skipped + theirs.skipped)))
    return _crediting(edits, theirs), conflicts + on_links + on_senses


def taking(edits: Edits, conflicts: Iterable[Conflict], theirs: Edits) -> Edits:
    """Decide these conflicts their way. What contradicts them here goes."""
    for conflict in conflicts:
        edits = conflict.take(edits)
    return _crediting(edits, theirs)


def restored(present: History, opened: Edits, earlier: History) -> tuple[Edits, list[Conflict]]:
    """Return the last state of earlier work, with only what has been entered here since.

    What is here because a file was ``opened`` is older than that state, so it gives way.
    """
    theirs = [step.edits for step in earlier.steps]
    own = (step.edits for step in present.steps[present.at :: -1])
    base = next((edits for edits in own if edits == opened or edits in theirs), Edits())
    entered, removed = _less(present.edits, base), _less(base, present.edits)
    last = _less(earlier.edits, removed)
    if not entered:
        return last, []
    edits, conflicts = merged(entered, last)
    taken = {each.number for each in edits.classes}
    free = {(c.members, c.name): c.number for c in last.classes if c.number not in taken}
    classes = (c._replace(number=c.number or free.pop(c[:2], 0)) for c in edits.classes)
    return edits.revised(classes=classes), conflicts


def left_out_sentence(conflicts: Sequence[Conflict]) -> str:
    more = f" and {len(conflicts) - 10:,} more" if len(conflicts) > 10 else ""
    listed = "; ".join(
        each.theirs if each.kind == "link" else f"{each.subject} {each.theirs}"
        for each in conflicts[:10]
    )
    return f" Left out, for contradicting the work here: {listed}{more}." if conflicts else ""


def _in_my_spelling(theirs: Edits, mine: Edits) -> Edits:
    """Letter case makes no other class and no other sense."""
    names = {c.name.casefold(): c.name for c in mine.classes if not theirs.named(c.name)}
    classes = [
        c if mine.named(c.name) else c._replace(name=names.pop(c.name.casefold(), c.name))
        for c in theirs.classes
    ]
    glosses = {(m.lemma, m.gloss.casefold()): m.gloss for m in _marks(mine.senses)}

    def respelt(made: Any) -> Any:
        if made[0] != TIED or made in mine.senses:
            return made
        spelt = ((m, glosses.get((m.lemma, m.gloss.casefold()), m.gloss)) for m in made.marks)
        return made._replace(marks=tuple(m._replace(gloss=gloss) for m, gloss in spelt))

    return replace(theirs, classes=tuple(classes), senses=tuple(map(respelt, theirs.senses)))


def _marks(corrections: Iterable[Any]) -> Iterator[Mark]:
    return (mark for made in corrections if made[0] == TIED for mark in made.marks)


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


def _crediting(edits: Edits, theirs: Edits) -> Edits:
    """List their corrections whose links have been taken."""
    standing = {link.key for link in edits.links}
    taken = (c for c in theirs.corrections if any(link.key in standing for link in c.links))
    return replace(edits, corrections=tuple(dict.fromkeys([*edits.corrections, *taken])))


def _with_links(edits: Edits, links: list[Link], work: Edits) -> tuple[Edits, list[Conflict]]:
    known, here, there = {link.key for link in edits.links}, _homes(edits), _homes(work)
    new = [link for link in links if link.key not in known]
    against = {x: said for x in new if (said := _clash(x, here)) and not _clash(x, there)}
    edits, refused = _fitted(edits, [link for link in new if link not in against])
    return edits, [
        Conflict("link", f"{link.a}, {link.b}", reason, str(link), partial(_linked, [link], work))
        for link, reason in (*refused, *against.items())
    ]


def _homes(edits: Edits) -> dict[str, set[str]]:
    homes = defaultdict(set)
    for each in (each for each in edits.classes if each.kept):
        for verb in each.members:
            homes[verb].add(each.title)
    return homes


def _clash(link: Link, homes: dict[str, set[str]]) -> str:
    """Say how some classes contradict a link, if they do."""
    first, second = homes[link.a], homes[link.b]
    if link.kind == "cannot":
        return f"Both are in {min(first & second)}." if first & second else ""
    apart = first and second and not first & second
    return f"They are in {min(first)} and {min(second)}." if apart else ""


def _with_class(edits: Edits, theirs: VerbClass, work: Edits) -> tuple[Edits, list[Conflict]]:
    """Join their class to its counterpart here, or add it."""
    old = _counterpart(edits, theirs, work) or VerbClass(())
    if not (old.members or theirs.name or theirs.note):
        return edits, []  # It is only a lock.
    conflicts = list(_disputed_verbs(edits, old, theirs, work))
    new = old.adding(without(theirs.members, (each.subject for each in conflicts)))
    new = new._replace(
        name=old.name or theirs.name,
        note=old.note if theirs.note in old.note else joined([old.note, theirs.note]),
        rejected=without(dict.fromkeys(old.rejected + theirs.rejected), new.members),
    )
    if theirs.name and new.name != theirs.name:
        take = partial(_renamed, theirs, work)
        conflicts.append(Conflict("name", ", ".join(new.members[:3]), new.name, theirs.name, take))
    return edits.replacing(old, new), conflicts


def _counterpart(edits: Edits, theirs: VerbClass, work: Edits) -> VerbClass | None:
    """Find my class of the same name, or else one that shares most verbs and no other's name."""

    def overlap(mine: VerbClass) -> float:
        return len({*mine.members} & {*theirs.members}) / len({*mine.members, *theirs.members})

    free = (c for c in edits.classes if c.kept and not work.named(c.name) and overlap(c) > 0.5)
    return edits.named(theirs.name) or max(free, key=overlap, default=None)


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
    if not (holding := [each for each in edits.classes if each.kept and verb in each.members]):
        return []
    agreed = [_counterpart(edits, c, work) for c in work.classes if c.kept and verb in c.members]
    return [each for each in holding if each not in agreed]


def _moving(verbs: Collection[str], work: Edits) -> list[Link]:
    """Return the links in force that corrections made on these verbs."""
    made = {link for correction in work.corrections for link in correction.links}
    return [x for x in work.links if x in made and (x.a in verbs or x.b in verbs)]


def _with_lock(edits: Edits, theirs: VerbClass, work: Edits) -> tuple[Edits, list[Conflict]]:
    old, reason = _counterpart(edits, theirs, work), "Some of these verbs are placed otherwise."
    if old is None and not any(_rivals(edits, verb, work) for verb in theirs.members):
        old = VerbClass(theirs.members)
    if old and set(old.members) == set(theirs.members):
        try:
            return edits.replacing(old, old._replace(locked=True)), []
        except LinkConflict as conflict:
            reason = conflict.reason
    said = f"locked as {', '.join(theirs.members)}"
    return edits, [Conflict("lock", theirs.title, reason, said, partial(_locked, theirs, work))]


def _with_senses(edits: Edits, work: Edits) -> tuple[Edits, list[Conflict]]:
    """Take their corrections. On a verb that I have corrected too, only single lines can fit."""
    here, there, conflicts = taught(edits.senses), taught(work.senses), []
    # They may go on from a copy of my corrections, unless that changes a label of mine.
    disputed = {line[0] for line, gloss in here.items() if there.get(line, gloss) != gloss}
    mine: list[Any] = [made for made in edits.senses if made[0] == TIED]
    touched = {
        mark.lemma: made.words
        for made in mine
        for mark in made.marks
        if mark.lemma in disputed or made not in work.senses
    }
    new: list[Any] = [made for made in work.senses if made not in edits.senses]
    for made in new:
        if made[0] != TIED or not (shared := [m.lemma for m in made.marks if m.lemma in touched]):
            edits = _sensed(made, edits)
        elif not any(mark.taught for mark in made.marks):
            take = partial(_sensed, made)
            conflicts.append(Conflict("sense", shared[0], touched[shared[0]], made.words, take))
        else:
            fitting = []
            for mark in (mark for mark in made.marks if mark.taught):
                keys = [k for k in mark.listed().tolist() if there[mark.lemma, k] == mark.gloss]
                if free := [key for key in keys if (mark.lemma, key) not in here]:
                    fitting.append(mark.only(free))
                for key in keys:
                    if (gloss := here.get((mark.lemma, key), mark.gloss)) != mark.gloss:
                        take = partial(_sensed, made._replace(marks=(mark.only([key]),)))
                        conflicts.append(Conflict("line", mark.lemma, gloss, mark.gloss, take, key))
            edits = _sensed(made._replace(marks=tuple(fitting)), edits) if fitting else edits
    return edits, conflicts


def taught(corrections: Iterable[Any]) -> dict[tuple[str, int], str]:
    """Return the present gloss of each line that was labelled by hand."""
    glosses = {}
    for mark in _marks(corrections):
        lines = ((mark.lemma, key) for key in mark.listed().tolist())
        glosses.update({line: mark.gloss for line in lines if mark.taught or line in glosses})
    return glosses


# Each of these decides one kind of conflict their way.


def _linked(links: Sequence[Link], work: Edits, edits: Edits) -> Edits:
    return _around(Edits(links=tuple(links)), work, edits)


def _placed(verb: str, theirs: VerbClass, work: Edits, edits: Edits) -> Edits:
    home = _counterpart(edits, theirs, work) or VerbClass((), theirs.name, theirs.note)
    edits = _leaving(edits, verb, work, home)
    new = home.adding([verb]) if verb in theirs.members else home.rejecting([verb])
    edits = edits.replacing(home, new._replace(locked=False))
    if verb in theirs.members:
        edits = reconciled(edits, [verb], home.members)
    return _linked(_moving([verb], work), work, edits)


def _renamed(theirs: VerbClass, work: Edits, edits: Edits) -> Edits:
    old = _counterpart(edits, theirs, work)
    return edits.replacing(old, old._replace(name=theirs.name)) if old else edits


def _locked(theirs: VerbClass, work: Edits, edits: Edits) -> Edits:
    old = _counterpart(edits, theirs, work) or VerbClass((), theirs.name, theirs.note)
    for verb in without(theirs.members, old.members):
        edits = _leaving(edits, verb, work, old)
    new = old.dropping(old.members).adding(theirs.members)._replace(locked=True)
    classes = (new if each == old else each for each in dict.fromkeys([*edits.classes, old]))
    return _around(Edits(classes=(new,)), work, replace(edits, classes=tuple(classes)))


def _sensed(correction: Any, edits: Edits) -> Edits:
    return replace(edits, senses=(*edits.senses, correction))


def _leaving(edits: Edits, verb: str, work: Edits, home: VerbClass) -> Edits:
    """Take a verb out of my other classes, which are then no longer finished."""
    for each in _rivals(edits, verb, work):
        if each != home:
            edits = edits.replacing(each, each.dropping([verb])._replace(locked=False))
    return released(edits, verb)


def _around(first: Edits, work: Edits, edits: Edits) -> Edits:
    """Let these links and locks stand, and keep the others that fit, theirs before mine."""
    for each in edits.classes:
        with suppress(LinkConflict):
            if each.locked and each not in first.classes:
                first = first.revised(classes=[*first.classes, each])
    classes = (each._replace(locked=each in first.classes) for each in edits.classes)
    theirs = {link.key for link in work.links}
    fitting = _fitted(first, sorted(edits.links, key=lambda x: x.key not in theirs))[0].links
    standing = set(fitting)
    return edits.revised([*(link for link in edits.links if link in standing), *fitting], classes)
