"""How a DataFrame of instances leads back to the uses that it was derived from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pandas as pd


class Lead(str):
    """A corpus's name in a table's ``attrs``, with a function that gives its uses.

    pandas copies ``attrs`` deeply and writes them as JSON, so this is a string that is never
    copied. The function lets bundled uses load only when they are wanted.
    """

    uses: Callable[[], Any]

    def __deepcopy__(self, memo: Any) -> Lead:
        return self

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def leading_back(table: pd.DataFrame, name: str, uses: Callable[[], Any]) -> pd.DataFrame:
    table.attrs["uses"] = lead = Lead(name)
    lead.uses = uses
    return table
