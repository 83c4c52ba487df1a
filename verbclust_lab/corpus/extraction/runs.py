"""The pieces joined into runs of one size, while the workers read on.

On the way it finds what depends on the whole corpus: its documents, its repeats, and how often
each lemma has each coding. The runs then wait on disk.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from verbclust_lab.corpus.extraction.documents import Documents
from verbclust_lab.corpus.extraction.parts import Tables, append, stored
from verbclust_lab.corpus.extraction.repeats import Seen
from verbclust_lab.uses.columns import from_arrow
from verbclust_lab.uses.derived import Cells
from verbclust_lab.uses.numbering import Numbering
from verbclust_lab.uses.store import SCHEMAS

# Shorter sentences, such as "he said", recur in any text.
LONG_SENTENCE = 10
_USES_AT_ONCE = 20_000
# The first column of each of these tables is a row of another.
_POINTS_TO = {"uses": "sentences", "arguments": "uses", "features": "uses"}


class Runs:
    """Each run's rows count from 0.

    ``drop_repeats`` is the fewest words of a repeated sentence that is left out, or 0.
    """

    def __init__(self, folder: Path, drop_repeats: int) -> None:
        self._file, self._drop_repeats, self._seen = folder / "runs.arrow", drop_repeats, Seen()
        self._held: list[Tables] = []
        self._rows: Counter[str] = Counter()
        self.documents, self.lemmas, self.codings = Documents(), Numbering(), Cells()
        # The documents that have a use.
        self.used: set[int] = set()
        self.repeats: Counter[str] = Counter()
        self.digest = hashlib.sha256(b"%d" % drop_repeats)
        folder.mkdir()
        self._file.touch()

    def add(self, piece: Tables, about: dict[str, Any]) -> None:
        piece["sentences"] = self.documents.placed(piece["sentences"], about)
        moved = {name: shifted(piece[name], self._rows[to]) for name, to in _POINTS_TO.items()}
        self._held.append(piece | moved)
        self._rows.update({name: len(table) for name, table in piece.items()})
        if self._rows["uses"] >= _USES_AT_ONCE:
            self.end_run()

    def end_run(self) -> None:
        if not self._held:
            return
        run = self._without_repeats({name: _joined(self._held, name) for name in SCHEMAS})
        self._held, self._rows = [], Counter()
        self.used.update(np.unique(run["sentences"]["document"]).tolist())
        lemmas = self.lemmas.of(from_arrow(run["uses"]["lemma"]))
        self.codings.add(lemmas, codings := from_arrow(run["uses"]["coding"]))
        for column in (run["uses"]["lot"].to_numpy(), lemmas, self.codings.names.of(codings)):
            self.digest.update(column.tobytes())
        append(self._file, run)
        pa.default_memory_pool().release_unused()

    def __iter__(self) -> Iterator[Tables]:
        return stored(self._file)

    def _without_repeats(self, run: Tables) -> Tables:
        repeats = self._seen.repeats(run["sentences"]["digest"].to_numpy())
        words = run["sentences"]["words"].to_numpy()
        dropped = repeats & (words >= (self._drop_repeats or np.inf))
        long = repeats & (words >= LONG_SENTENCE)
        self.repeats.update(
            all=int(repeats.sum()), long=int(long.sum()), dropped=int(dropped.sum())
        )
        return subset(run, "sentences", ~dropped)


def _joined(pieces: list[Tables], name: str) -> pa.Table:
    return pa.concat_tables(piece[name] for piece in pieces).unify_dictionaries().combine_chunks()


def shifted(table: pa.Table, rows: int) -> pa.Table:
    return table.set_column(0, table.field(0), [table[0].to_numpy() + np.int32(rows)])


def subset(run: Tables, name: str, chosen: np.ndarray, first: int = 0) -> Tables:
    """Keep some rows of a table, numbered from ``first``, and the rows that point to those."""
    if chosen.all() and not first:
        return run
    run = run | {name: run[name].filter(chosen)}
    numbers = np.cumsum(chosen, dtype=np.int32) + np.int32(first - 1)
    for other in (other for other, target in _POINTS_TO.items() if target == name):
        table, pointers = run[other], run[other][0].to_numpy()
        renumbered = table.set_column(0, table.field(0), [numbers[pointers]])
        run = subset(run | {other: renumbered}, other, chosen[pointers])
    return run
