"""What a corpus yields, and the tables that are written as CSV beside its uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbclust_lab.corpus.extraction.counting import Cells
from verbclust_lab.io.files.spreadsheet import csv_cell, csv_text
from verbclust_lab.uses import derived
from verbclust_lab.uses.store import Store, codes
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import FAMILIES, VerbData, family_of
from verbclust_lab.wording import plural

_ROWS_AT_ONCE = 100_000
_VERBS_AT_ONCE = 100
_VERBS_SHOWN = 12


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


def write_tables(store: Store, folder: Path) -> None:
    """Write what ``verbs()`` and ``instances`` give, without holding the corpus to count it."""
    # In a store as it was read, those rows are the uses, and the others are left out.
    verbs, kept = store.uses["verb"], store.in_order
    names = _cells(verbs.cat.categories)
    _write(folder / "counts.csv", "verb,feature,count", _counts(store, kept, names))
    _write(folder / "instances.csv", "instance,verb,role,type,head", _instances(store, kept, names))
    found = derived.examples(store, np.arange(kept, dtype=np.int32), codes(verbs)[:kept])
    examples = [(verbs.cat.categories[at], text) for at, texts in found.items() for text in texts]
    table = pd.DataFrame(examples, columns=["verb", "sentence"])
    (folder / "examples.csv").write_bytes(csv_text(table).encode())


def _counts(store: Store, kept: int, names: pa.Array) -> Iterator[list[pa.Array]]:
    verbs, frames, counted = codes(store.uses["verb"]), store.uses["frame"], store.frequent()
    cells = Cells(len(names))
    numbers = cells.names.numbers(frames.cat.categories)
    for part in _parts(kept):
        cells.add(verbs[part], numbers[codes(frames)[part]])
    for run in store.features.scan(["row", "feature"]):
        rows, features = run["row"].to_numpy(), run["feature"]
        numbers = cells.names.numbers(features.cat.categories.tolist())[codes(features)]
        cells.add(verbs[rows][counted[rows]], numbers[counted[rows]])
    known = list(cells.names.known)
    families = np.array([FAMILIES.index(family_of(name)) for name in known], dtype=np.int8)
    order = pc.sort_indices(pa.array(known)).to_numpy()
    order = order[np.argsort(families[order], kind="stable")]
    spelled, counts = _cells(known).take(order), cells.counts[:, order]
    for part in _parts(len(names), _VERBS_AT_ONCE):
        found = counts[part].sorted_indices().tocoo()
        yield [names.take(found.row + part.start), spelled.take(found.col), _text(found.data)]


def _instances(store: Store, kept: int, names: pa.Array) -> Iterator[list[pa.Array]]:
    shown = ["role", "concept", "head"]
    for run in store.arguments.scan(["row", *shown]):
        run = run[(run["row"] < kept) & (run["role"] != "")]
        rows = run["row"].to_numpy()
        named = (_cells(run[name].cat.categories.tolist()).take(codes(run[name])) for name in shown)
        yield [_text(rows + 1), names.take(codes(store.uses["verb"])[rows]), *named]


def _parts(size: int, step: int = _ROWS_AT_ONCE) -> Iterator[slice]:
    return (slice(at, min(at + step, size)) for at in range(0, size, step))


def _cells(names: Iterable[str]) -> pa.Array:
    return pa.array(map(csv_cell, names), pa.string())


def _text(numbers: np.ndarray) -> pa.Array:
    return pa.array(numbers).cast(pa.string())


def _write(path: Path, header: str, parts: Iterable[Sequence[pa.Array]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write(f"{header}\n")
        for columns in parts:
            lines = pc.binary_join_element_wise(*columns, ",").to_pylist()
            stream.write("\n".join([*lines, ""]))
