"""The counts behind the shares on the page, which are the numbers of their lines."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from verbclust_lab.verbdata import VerbData


def totals(
    data: VerbData, asked: Sequence[tuple[Sequence[str], Sequence[str]]]
) -> list[dict[str, float]]:
    """For each (verbs, features), add up those features over those verbs, if the table has them."""
    wanted = {name for _, features in asked for name in features}
    columns = {
        name: at for at, name in enumerate(data.features if wanted else ()) if name in wanted
    }
    if not columns:
        return [{} for _ in asked]
    rows = [data.row(verb) for verbs, _ in asked for verb in verbs]
    starts = np.cumsum([0, *(len(verbs) for verbs, _ in asked)])
    members = sparse.csr_array((np.ones(len(rows)), rows, starts), shape=(len(asked), len(data)))
    sums = (members @ data.counts[:, list(columns.values())]).toarray()
    place = {name: at for at, name in enumerate(columns)}
    return [
        {name: float(row[place[name]]) for name in features if name in place}
        for row, (_, features) in zip(sums, asked, strict=True)
    ]
