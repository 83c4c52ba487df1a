"""What a corpus yields, and the tables that are written as CSV beside its uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from operator import call
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbclust_lab.io.files.spreadsheet import csv_cell
from verbclust_lab.uses import derived, index
from verbclust_lab.uses.store import Store
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData
from verbclust_lab.wording import plural

_VERBS_AT_ONCE = 200
_VERBS_SHOWN = 12
# Nearly every name is like this, and stands in a spreadsheet as it is.
_PLAIN = r"^([\w[:^ascii:]][\w[:^ascii:] :=()+-]*)?$"
_Columns = Iterator[list[pa.Array]]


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
        verbs = ", ".join(f"{verb} {n:,}" for verb, n in commonest_verbs(self.uses).items())
        return "\n".join([summary, f"The commonest verbs: {verbs}.", *self.verbs.notes])


def commonest_verbs(uses: Uses) -> dict[str, int]:
    """Count the uses of a few verbs. A corpus that was misread shows it here at once."""
    sizes = pd.Series(uses.column("verb")).value_counts(sort=False)
    return {str(verb): int(n) for verb, n in sizes[sizes > 0].nlargest(_VERBS_SHOWN).items()}


def write_tables(store: Store, verbs: np.ndarray, names: list[str], out: Path, cores: int) -> None:
    """Write what ``verbs()`` and ``instances`` give, and the index of a large corpus.

    ``verbs`` has each row's place in names.
    """
    cells = _cells(names)
    tables = {
        "counts.csv": ("verb,feature,count", _counts(store, verbs, cells)),
        "instances.csv": ("instance,verb,role,type,head", _instances(store, verbs, cells)),
        "examples.csv": ("verb,sentence", _examples(store, verbs, cells)),
    }
    writers = [partial(_write, out / name, *table) for name, table in tables.items()]
    # The manifest will need the fingerprint, and it too reads every row.
    work = [*writers, lambda: store.fingerprint, *index.writers(store, out / "index")]
    with ThreadPoolExecutor(cores) as threads:
        list(threads.map(call, work))


def _counts(store: Store, verbs: np.ndarray, names: pa.Array) -> _Columns:
    counts, features = derived.counts(store, verbs, len(names))
    cells = _cells(features)
    for at in range(0, len(names), _VERBS_AT_ONCE):
        found = counts[at : at + _VERBS_AT_ONCE].tocoo()
        yield [names.take(found.row + at), cells.take(found.col), _text(found.data)]


def _instances(store: Store, verbs: np.ndarray, names: pa.Array) -> _Columns:
    for rows, roles, *others in store.arguments.scan("row", "role", "concept", "head"):
        # In a store as it was read, the first rows are the uses, and the others are left out.
        kept = np.flatnonzero((rows < store.in_order) & roles.map(bool).array(bool))
        named = (_cells(column.values).take(column.codes[kept]) for column in (roles, *others))
        yield [_text(rows[kept] + 1), names.take(verbs[rows[kept]]), *named]


def _examples(store: Store, verbs: np.ndarray, names: pa.Array) -> _Columns:
    found = derived.examples(store, verbs)
    owners = np.array([verb for verb, texts in found.items() for _ in texts], int)
    yield [names.take(owners), _cells([text for texts in found.values() for text in texts])]


def _cells(names: Sequence[str]) -> pa.Array:
    cells = pa.array(names, pa.string())
    odd = pc.invert(pc.match_substring_regex(cells, _PLAIN))
    guarded = pa.array(map(csv_cell, cells.filter(odd).to_pylist()), pa.string())
    return pc.replace_with_mask(cells, odd, guarded)


def _text(numbers: np.ndarray) -> pa.Array:
    return pa.array(numbers).cast(pa.string())


def _write(path: Path, header: str, parts: Iterable[Sequence[pa.Array]]) -> None:
    with path.open("wb") as stream:
        stream.write(header.encode())
        for columns in parts:
            lines = pa.concat_arrays([pa.array([""]), pc.binary_join_element_wise(*columns, ",")])
            text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
            stream.write(text[0].as_buffer())
        stream.write(b"\n")
