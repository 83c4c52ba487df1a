"""The one kind of class, which naming, growing, dragging, locking and exporting all act on."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

Verbs = tuple[str, ...]


class VerbClass(NamedTuple):
    """Verbs that the user has put together. Its card shows exactly its ``members``.

    ``number`` is that of its card, and 0 asks the analysis for one. No verb joins or leaves a
    ``locked`` class. ``rejected`` verbs are not offered for it again, and ``growing`` marks the
    one class that ``Analysis.grow`` adds to.

    >>> looking = vc.VerbClass(("stare", "gaze"), name="looking")
    >>> looking.adding(["glance"]).members
    ('stare', 'gaze', 'glance')
    """

    members: Verbs
    name: str = ""
    note: str = ""
    locked: bool = False
    number: int = 0
    rejected: Verbs = ()
    growing: bool = False

    @property
    def kept(self) -> bool:
        """Whether it has a name, a note or a lock. Only then does it take verbs off other cards."""
        return bool(self.name or self.note or self.locked)

    @property
    def title(self) -> str:
        """What a message calls it."""
        return f"“{self.name}”" if self.name else f"the class of {self.members[0]!r}"

    def adding(self, verbs: Collection[str]) -> VerbClass:
        members = tuple(dict.fromkeys([*self.members, *verbs]))
        return self._replace(members=members, rejected=without(self.rejected, verbs))

    def dropping(self, verbs: Collection[str]) -> VerbClass:
        """Leave these verbs undecided: neither members nor rejected."""
        return self._replace(
            members=without(self.members, verbs), rejected=without(self.rejected, verbs)
        )

    def rejecting(self, verbs: Collection[str]) -> VerbClass:
        rest = self.dropping(verbs)
        return rest._replace(rejected=(*rest.rejected, *verbs))

    def absorbing(self, other: VerbClass) -> VerbClass:
        """Take in another class's members, name and note."""
        both = self.adding(other.members)
        return both._replace(
            name=joined([self.name, other.name]),
            note=joined([self.note, other.note]),
            rejected=without(dict.fromkeys(self.rejected + other.rejected), both.members),
            growing=self.growing or other.growing,
        )

    def refuse_if_locked(self) -> None:
        if self.locked:
            raise ValueError(f"{self.title[0].upper()}{self.title[1:]} is locked. Unlock it first.")


def by_precedence(classes: Iterable[VerbClass]) -> list[VerbClass]:
    """Order the kept classes as they claim a verb that several hold: locked, then the latest."""
    kept = [each for each in classes if each.kept]
    return sorted(kept, key=lambda each: each.locked)[::-1]


def joined(texts: Iterable[str]) -> str:
    return " + ".join(dict.fromkeys(filter(None, texts)))


def without(verbs: Iterable[str], gone: Iterable[str]) -> Verbs:
    unwanted = set(gone)
    return tuple(verb for verb in verbs if verb not in unwanted)
