"""What a corpus yields, as tables in memory and on disk."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from scipy import sparse

from verbclust_lab.corpus.tallies import Tally
from verbclust_lab.io.atomic import replacing
from verbclust_lab.io.spreadsheet import csv_text
from verbclust_lab.io.table import plural
from verbclust_lab.verbdata import FAMILIES, VerbData, family_of


@dataclass(frozen=True, eq=False, repr=False)
class Extraction:
    """The verbs of a corpus.

    Attributes
    ----------
    verbs
        Counts of features for each verb, with example sentences. Its ``notes`` say what was
        read and what was left out.
    instances
        One row for each role of each use of a verb: instance, verb, role, type, head.
    """

    verbs: VerbData
    instances: pd.DataFrame

    def __repr__(self) -> str:
        uses = plural(self.instances["instance"].nunique(), "instance")
        return "\n".join([f"{self.verbs!r}; {uses} with roles", *self.verbs.notes])


def verb_table(tally: Tally, verbs: list[str], name: str, notes: Sequence[str]) -> VerbData:
    seen = {feature for verb in verbs for feature in tally.counts[verb]}
    features = sorted(seen, key=lambda feature: (FAMILIES.index(family_of(feature)), feature))
    column = {feature: at for at, feature in enumerate(features)}
    rows = [row for row, verb in enumerate(verbs) for _ in tally.counts[verb]]
    columns = [column[feature] for verb in verbs for feature in tally.counts[verb]]
    counts = [count for verb in verbs for count in tally.counts[verb].values()]
    return VerbData(
        sparse.coo_array((counts, (rows, columns)), shape=(len(verbs), len(features))),
        verbs=verbs,
        features=features,
        examples={verb: tally.examples_of(verb) for verb in verbs},
        name=name,
        notes=notes,
    )


def instance_table(tally: Tally, verbs: list[str]) -> pd.DataFrame:
    kept = set(verbs)
    uses = (instance for instance in tally.instances if instance[0] in kept)
    rows = [(at, verb, *pair) for at, (verb, pairs) in enumerate(uses, 1) for pair in pairs]
    return pd.DataFrame(rows, columns=["instance", "verb", "role", "type", "head"])


def write_tables(result: Extraction, folder: Path) -> None:
    """Write the three tables. None replaces an earlier one until all have been written."""
    data = result.verbs
    cells = data.counts.tocoo()
    examples = [(verb, sentence) for verb in data.verbs for sentence in data.examples[verb]]
    tables = {
        "counts.csv": pd.DataFrame(
            {
                "verb": pd.Index(data.verbs)[cells.row],
                "feature": pd.Index(data.features)[cells.col],
                "count": cells.data.astype(int),
            }
        ),
        "instances.csv": result.instances,
        "examples.csv": pd.DataFrame(examples, columns=["verb", "sentence"]),
    }
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        for name, table in tables.items():
            files.enter_context(replacing(folder / name)).write(csv_text(table).encode())
