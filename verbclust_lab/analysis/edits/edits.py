"""Everything that a user has entered, as one immutable value."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from verbclust_lab.constraints import Constraints, LinkConflict, Pair

Verbs = tuple[str, ...]


class Link(NamedTuple):
    a: str
    b: str
    kind: str

    @property
    def key(self) -> tuple[frozenset[str], str]:
        return frozenset((self.a, self.b)), self.kind

    def __str__(self) -> str:
        return f"{self.a} {'=' if self.kind == 'must' else '≠'} {self.b}"


class Name(NamedTuple):
    """A name and a note, which belong to these verbs whatever becomes of their cluster."""

    id: int
    verbs: Verbs
    name: str
    note: str


class Correction(NamedTuple):
    """A move, merge or split: in words, as a call, and as the links that it added."""

    text: str
    call: str
    links: tuple[Link, ...]


def as_links(constraints: Constraints) -> list[Link]:
    return [Link(*pair, "must") for pair in constraints.must] + [
        Link(*pair, "cannot") for pair in constraints.cannot
    ]


def as_constraints(links: Collection[Link], locked: Iterable[Verbs] = ()) -> Constraints:
    return Constraints(
        must=[(a, b) for a, b, kind in links if kind == "must"],
        cannot=[(a, b) for a, b, kind in links if kind == "cannot"],
        locked=locked,
    )


@dataclass(frozen=True)
class Edits:
    """Each field lists its entries in the order made. The links and locks never conflict."""

    links: tuple[Link, ...] = ()
    locked: tuple[Verbs, ...] = ()
    corrections: tuple[Correction, ...] = ()
    names: tuple[Name, ...] = ()
    skipped: tuple[Pair, ...] = ()
    # The class that is being grown: its verbs so far, and those refused for it.
    seeds: Verbs = ()
    rejected: Verbs = ()
    senses: tuple[tuple[Any, ...], ...] = ()

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def sizes(self) -> tuple[int, int]:
        """How many links and names there are. A lock counts as one link."""
        return len(self.links) + len(self.locked), len(self.names)

    @property
    def growing(self) -> tuple[Verbs, Verbs]:
        return self.seeds, self.rejected

    def constraints(self, verbs: Collection[str] | None = None) -> Constraints:
        """Return every link and lock, or what applies to these verbs while the rest waits."""
        if verbs is None:
            return as_constraints(self.links, self.locked)
        known = set(verbs)
        locked = (tuple(verb for verb in members if verb in known) for members in self.locked)
        links = [link for link in self.links if link.a in known and link.b in known]
        return as_constraints(links, filter(None, locked))

    def relinked(self, links: Iterable[Link], locked: Iterable[Verbs] | None = None) -> Edits:
        """Put these in place of the links, and of the locks if given. A conflict raises."""
        distinct: dict[Any, Link] = {}
        for link in links:
            distinct.setdefault(link.key, link)
        checked = as_constraints(distinct.values(), self.locked if locked is None else locked)
        if distinct.keys() == {link.key for link in self.links}:
            return replace(self, locked=checked.locked)
        standing = (c for c in self.corrections if any(link.key in distinct for link in c.links))
        return replace(
            self, links=tuple(distinct.values()), locked=checked.locked, corrections=tuple(standing)
        )

    def adding(self, constraints: Constraints) -> Edits:
        links, locked = [*self.links, *as_links(constraints)], self.locked + constraints.locked
        return self.relinked(links, locked)

    def naming(self, name: Name) -> Edits:
        """Put this in place of the name with its id, or last. With no text, the name goes."""
        by_id = {old.id: old for old in self.names} | {name.id: name}
        return replace(self, names=tuple(n for n in by_id.values() if n.name or n.note))

    def blank_name(self, verbs: Iterable[str]) -> Name:
        return Name(max((name.id for name in self.names), default=0) + 1, tuple(verbs), "", "")

    def joined(self, other: Edits) -> tuple[Edits, list[str]]:
        """Add other work to this. Its links and locks that contradict these are listed instead."""
        if not self:
            return other, []
        edits, left_out = _fitted(self, [*other.locked, *other.links])
        known = {(frozenset(name.verbs), name.name, name.note) for name in self.names}
        for _, verbs, name, note in other.names:
            if (frozenset(verbs), name, note) not in known:
                edits = edits.naming(edits.blank_name(verbs)._replace(name=name, note=note))
        grown = self if self.seeds else other
        return replace(
            edits,
            corrections=tuple(dict.fromkeys(self.corrections + other.corrections)),
            skipped=tuple(dict.fromkeys(self.skipped + other.skipped)),
            seeds=grown.seeds,
            rejected=grown.rejected,
            senses=self.senses + tuple(fix for fix in other.senses if fix not in self.senses),
        ), left_out


def _fitted(edits: Edits, entries: list[Link | Verbs]) -> tuple[Edits, list[str]]:
    """Add all the links and locks that fit, finding the others by halving."""
    links = [entry for entry in entries if isinstance(entry, Link)]
    locked = [entry for entry in entries if not isinstance(entry, Link)]
    try:
        return edits.relinked([*edits.links, *links], [*edits.locked, *locked]), []
    except LinkConflict:
        if len(entries) == 1:
            return edits, [str(links[0]) if links else f"the lock on {', '.join(locked[0])}"]
    edits, first = _fitted(edits, entries[: len(entries) // 2])
    edits, second = _fitted(edits, entries[len(entries) // 2 :])
    return edits, first + second
