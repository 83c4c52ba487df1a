"""How a DataFrame of instances points back to the uses that it was derived from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

import pandas as pd


class Backlink(str):
    """A corpus's name in a table's ``attrs``, with a function that gives its uses.

    pandas copies ``attrs`` deeply and writes them as JSON, so this is a string that is never
    copied. The function lets uses load only when they are wanted.
    """

    uses: Callable[[], Any]

    def __new__(cls, name: str, uses: Callable[[], Any]) -> Self:
        link = super().__new__(cls, name)
        link.uses = uses
        return link

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def linked_back(table: pd.DataFrame, name: str, uses: Callable[[], Any]) -> pd.DataFrame:
    table.attrs["uses"] = Backlink(name, uses)
    return table
