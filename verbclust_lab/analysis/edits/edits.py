"""Everything that a user has entered, as one immutable value."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

from verbclust_lab.analysis.edits.classes import VerbClass, Verbs, without
from verbclust_lab.constraints import Constraints, Pair


class Link(NamedTuple):
    a: str
    b: str
    kind: str

    @property
    def key(self) -> tuple[frozenset[str], str]:
        return frozenset((self.a, self.b)), self.kind

    def __str__(self) -> str:
        return f"{self.a} {'=' if self.kind == 'must' else '≠'} {self.b}"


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


def demands(constraints: Constraints) -> set[object]:
    """Return what these ask of the sampler, whatever their order."""
    return {*(link.key for link in as_links(constraints)), *map(frozenset, constraints.locked)}


@dataclass(frozen=True)
class Edits:
    """Each field lists its entries in the order made. The links and locks never conflict."""

    links: tuple[Link, ...] = ()
    corrections: tuple[Correction, ...] = ()
    classes: tuple[VerbClass, ...] = ()
    skipped: tuple[Pair, ...] = ()
    senses: tuple[tuple[Any, ...], ...] = ()

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def sizes(self) -> tuple[int, int, int]:
        """How many links, classes and changes to senses there are."""
        return len(self.links), len(self.classes), len(self.senses)

    @property
    def locked(self) -> tuple[Verbs, ...]:
        return tuple(each.members for each in self.classes if each.locked)

    @property
    def growing(self) -> VerbClass | None:
        return next((each for each in self.classes if each.growing), None)

    def named(self, name: str) -> VerbClass | None:
        return next((each for each in self.classes if name and each.name == name), None)

    def numbered(self, number: int) -> VerbClass:
        for each in self.classes:
            if each.number == number:
                return each
        raise ValueError("That class has been removed. Look at the cards again.")

    def of_exactly(self, verbs: Iterable[str]) -> VerbClass | None:
        wanted = set(verbs)
        return next((each for each in self.classes if set(each.members) == wanted), None)

    def constraints(self, verbs: Collection[str] | None = None) -> Constraints:
        """Return every link and lock, or what applies to these verbs while the rest waits."""
        if verbs is None:
            return as_constraints(self.links, self.locked)
        known = set(verbs)
        locked = (tuple(verb for verb in members if verb in known) for members in self.locked)
        links = [link for link in self.links if link.a in known and link.b in known]
        return as_constraints(links, filter(None, locked))

    def groups(self, verbs: Collection[str] = ()) -> dict[str, int]:
        """Number these verbs and every linked one, alike where must-links join them."""
        known = list(dict.fromkeys([*verbs, *(verb for link in self.links for verb in link[:2])]))
        group = as_constraints(self.links).closure(known).group
        return dict(zip(known, group.tolist(), strict=True))

    def tied(self, verbs: Collection[str]) -> set[str]:
        """Return these verbs and all that must-links tie to them."""
        groups = self.groups(verbs)
        own = {groups[verb] for verb in verbs}
        return {verb for verb, group in groups.items() if group in own}

    def revised(
        self, links: Iterable[Link] | None = None, classes: Iterable[VerbClass] | None = None
    ) -> Edits:
        """Put these in place of the links, or of the classes, or both. A conflict raises.

        A class goes once it has no verbs, or is neither kept nor being grown.
        """
        edits = self if links is None else self._relinked(links)
        if classes is not None:
            alive = (c for c in classes if (c.members and c.kept) or _in_the_making(c))
            edits = replace(edits, classes=tuple(alive))
        return edits.checked_after(self)

    def checked_after(self, earlier: Edits) -> Edits:
        """Raise if anything conflicts that differs from these earlier, sound edits."""
        if (self.links, self.locked) != (earlier.links, earlier.locked):
            self.constraints()
        for field in ("name", "number", "growing"):
            taken = Counter(getattr(each, field) for each in self.classes)
            for value in (value for value, times in taken.items() if value and times > 1):
                raise ValueError(f"Two classes cannot both have {field}={value!r}.")
        return self

    def replacing(self, old: VerbClass, new: VerbClass | None) -> Edits:
        """Put a class in another's place, or last if that was only a card."""
        classes = self.classes if old in self.classes else (*self.classes, old)
        return self.revised(classes=filter(None, (new if c == old else c for c in classes)))

    def adding(self, constraints: Constraints) -> Edits:
        """Add links and locks."""
        return self._linking([*self.links, *as_links(constraints)], constraints.locked)

    def setting(self, constraints: Constraints) -> Edits:
        """Replace every link and lock."""
        locks = set(map(frozenset, constraints.locked))
        classes = (
            each if frozenset(each.members) in locks else each._replace(locked=False)
            for each in self.classes
        )
        return self.revised(classes=classes)._linking(as_links(constraints), constraints.locked)

    def relabelled(self, heirs: Mapping[str, str]) -> Edits:
        """Pass what was entered on rows that have gone to the rows that take their place."""

        def renamed(rows: Iterable[str]) -> Verbs:
            return tuple(dict.fromkeys(heirs.get(row, row) for row in rows))

        def relinked(links: Iterable[Link]) -> tuple[Link, ...]:
            pairs = ((renamed(link[:2]), link.kind) for link in links)
            return tuple(Link(pair[0], pair[1], kind) for pair, kind in pairs if len(pair) == 2)

        classes = (
            each._replace(members=(), rejected=renamed(each.rejected)).adding(renamed(each.members))
            for each in self.classes
        )
        return replace(
            self,
            corrections=tuple(c._replace(links=relinked(c.links)) for c in self.corrections),
            skipped=tuple((p[0], p[1]) for p in map(renamed, self.skipped) if len(p) == 2),
        ).revised(relinked(self.links), classes)

    def _relinked(self, links: Iterable[Link]) -> Edits:
        distinct: dict[Any, Link] = {}
        for link in links:
            distinct.setdefault(link.key, link)
        if distinct.keys() == {link.key for link in self.links}:
            return self
        standing = (c for c in self.corrections if any(link.key in distinct for link in c.links))
        return replace(self, links=tuple(distinct.values()), corrections=tuple(standing))

    def _linking(self, links: list[Link], locked: Iterable[Verbs]) -> Edits:
        edits, known = self.revised(links), set(self.links)
        classes = list(edits.classes)
        held = {frozenset(each.members): at for at, each in enumerate(classes)}
        already = set(map(frozenset, edits.locked))
        for members in (members for members in locked if frozenset(members) not in already):
            if (at := held.get(frozenset(members))) is None:
                classes.append(VerbClass(members, locked=True))
            else:
                classes[at] = classes[at]._replace(locked=True)
        new = [link.a for link in links if link.kind == "must" and link not in known]
        return edits.revised(classes=classes)._drawing_in(new)

    def _drawing_in(self, linked: Collection[str]) -> Edits:
        """Let verbs with no class join the one class that must-links have just tied them to."""
        kept = [each for each in self.classes if each.kept]
        if not (linked and kept):
            return self
        groups, tied = self.groups(), defaultdict(list)
        for verb, group in groups.items():
            tied[group].append(verb)
        homes, grown = defaultdict(set), {each: each for each in self.classes}
        for each in kept:
            for verb in groups.keys() & each.members:
                homes[groups[verb]].add(each)
        placed = set(chain.from_iterable(each.members for each in kept))
        for group in sorted({groups[verb] for verb in linked}):
            if len(homes[group]) == 1:
                (home,) = homes[group]
                grown[home] = grown[home].adding(without(tied[group], placed))
        return self.revised(classes=grown.values())


# What a change gives: the new edits, and what Undo calls the step.
Step = tuple[Edits, str]


def _in_the_making(draft: VerbClass) -> bool:
    return draft.growing and not draft.kept and bool(draft.members or draft.rejected)
