"""How one use codes its arguments, before any choice of what a frame should show.

The model is the coding frame of the Valency Patterns Leipzig database (ValPaL): each argument
with its case and adposition. A coding is stored as text, such as ``de|prt:auf|obl:mit:Dat``.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

# What the tree says of an oblique. With none of these, it says nothing.
CORE = "core"  # an object in all but its adposition
ARGUMENT = "argument"  # obl:arg
ADJUNCT = "adjunct"
_SEPARATORS = str.maketrans("|:", "¦꞉")


class Part(NamedTuple):
    """One thing that a frame could show."""

    kind: str  # subj, refl, clitic, prt, obj, iobj, obl, comp, attributive or gap
    word: str = ""  # the adposition, particle, clitic or kind of complement
    case: str = ""  # empty where it is the usual one for a subject or an object
    status: str = ""


class Coding(NamedTuple):
    language: str
    parts: tuple[Part, ...]

    def __str__(self) -> str:
        parts = (":".join(cell.translate(_SEPARATORS) for cell in part) for part in self.parts)
        return "|".join([self.language, *(part.rstrip(":") for part in parts)])

    @property
    def particle(self) -> str:
        return next((part.word for part in self.parts if part.kind == "prt"), "")

    @property
    def attributive(self) -> bool:
        return any(part.kind == "attributive" for part in self.parts)

    @property
    def gapped(self) -> bool:
        """Whether the verb's object may stand outside its clause, where no rule has found it."""
        return any(part.kind == "gap" for part in self.parts)


@lru_cache(maxsize=100_000)
def read_coding(text: str) -> Coding:
    language, *parts = text.split("|")
    return Coding(language, tuple(Part(*part.split(":", 3)) for part in parts))
