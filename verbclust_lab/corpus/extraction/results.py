"""What a corpus yields, as tables in memory and on disk."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.io.files.spreadsheet import csv_text
from verbclust_lab.uses.folder import write_uses
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData
from verbclust_lab.wording import plural

_ROWS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Extraction:
    """The verbs of a corpus.

    Attributes
    ----------
    uses
        A row for each use of a verb. The other two are derived from it.
    verbs
        Counts of features for each verb, with example sentences. Its ``notes`` say what was
        read and what was left out.
    instances
        One row for each role of each use of a verb: instance, verb, role, type, head.
    """

    uses: Uses

    @cached_property
    def verbs(self) -> VerbData:
        return self.uses.verbs()

    @property
    def instances(self) -> pd.DataFrame:
        return self.uses.instances

    def __repr__(self) -> str:
        with_roles = self.uses.column("has_roles").sum()
        summary = f"{self.verbs!r}; {plural(int(with_roles), 'instance')} with roles"
        return "\n".join([summary, *self.verbs.notes])


def write_results(result: Extraction, draft: Path) -> dict[str, Any]:
    """Write the uses and the tables derived from them, and return their manifest."""
    data, uses, ids = result.verbs, result.uses, result.uses.ids
    examples = [(verb, text) for verb in data.verbs for text in data.examples.get(verb, ())]
    instances = (uses.select(use=ids[part]).instances for part in _parts(len(ids)))
    _write_csv(draft / "counts.csv", _cells(data))
    _write_csv(draft / "instances.csv", instances)
    _write_csv(draft / "examples.csv", [pd.DataFrame(examples, columns=["verb", "sentence"])])
    return write_uses(uses, draft)


def _parts(size: int) -> Iterator[slice]:
    return (slice(at, at + _ROWS_AT_ONCE) for at in range(0, size, _ROWS_AT_ONCE))


def _cells(data: VerbData) -> Iterator[pd.DataFrame]:
    cells, verbs, features = data.counts.tocoo(), pd.Index(data.verbs), pd.Index(data.features)
    for part in _parts(cells.nnz):
        names = {"verb": verbs[cells.row[part]], "feature": features[cells.col[part]]}
        yield pd.DataFrame(names | {"count": cells.data[part].astype(int)})


def _write_csv(path: Path, parts: Iterable[pd.DataFrame]) -> None:
    with path.open("wb") as stream:
        for number, part in enumerate(parts):
            text = csv_text(part)
            stream.write((text.partition("\n")[2] if number else text).encode())
