"""What a user can say about a table. ``read_verbs`` explains each option."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from verbclust_lab.io.files.sources import File
from verbclust_lab.steps.record import Step, recorded

Column = str | int


class Options(NamedTuple):
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    version: str | None = None
    header: bool | int | None = None
    layout: str | None = None
    verb_column: Column | None = None
    frame_column: Column | None = None
    count_column: Column | None = None
    class_column: Column | None = None
    ignore_columns: list[Column] | None = None
    roles: Mapping[Column, str] | None = None
    fill_down: bool | None = None
    signed: bool | None = None
    relative: bool | None = None
    drop_empty: bool | None = None
    totals: bool | None = None

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """Pick the options out of a reader's arguments, in forms that can be saved."""
        own = {name: arguments[name] for name in cls._fields if name in arguments}
        if (ignored := own["ignore_columns"]) is not None:
            own["ignore_columns"] = [ignored] if isinstance(ignored, Column) else list(ignored)
        return cls(**own | {flag: own.get(flag) or None for flag in ("signed", "drop_empty")})

    def chosen(self) -> list[tuple[str, Column, str]]:
        """List the roles that were given, each with its argument and its column."""
        chosen = [("ignore_columns", column, "ignored") for column in self.ignore_columns or ()]
        for role in ("verb", "frame", "count", "class"):
            if (at := getattr(self, f"{role}_column")) is not None and at is not False:
                chosen.append((f"{role}_column", at, self.number if role == "count" else role))
        return chosen + [("roles", column, role) for column, role in (self.roles or {}).items()]

    @property
    def number(self) -> str:
        """The role of a column of numbers."""
        return "value" if self.signed else "count"

    def step(self, call: str, source: Any) -> Step | None:
        """Write down the call, for a script to repeat, if it named a file."""
        if not isinstance(source, str | os.PathLike | File):
            return None
        named = source.name if isinstance(source, File) else source
        return recorded(call, {"source": named} | self._asdict())
