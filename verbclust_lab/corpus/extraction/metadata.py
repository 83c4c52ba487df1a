"""A user's table of facts about the documents, such as genre or year."""

from pathlib import PurePath

import pandas as pd

from verbclust_lab.corpus.extraction.documents import OWN
from verbclust_lab.io.files.sources import Source
from verbclust_lab.io.tables.layout import read_frame
from verbclust_lab.uses.selection import as_text, document_names
from verbclust_lab.wording import plural, some

_KEYS = ("document", "doc", "doc_id", "newdoc id", "file", "filename", "file name", "id")


def read_metadata(source: Source | pd.DataFrame) -> pd.DataFrame:
    """Return the table as text, indexed by the column that names documents or their files."""
    if isinstance(source, pd.DataFrame):
        plain_index = isinstance(source.index, pd.RangeIndex) or (
            source.index.name is None and source.index.dtype.kind in "iu"
        )
        table = source if plain_index else source.reset_index()
    else:
        table = read_frame(source, lambda row: len(row.filled()) > 1)
    table = table.astype(object).map(as_text, na_action="ignore").replace("", None)
    table.columns = [str(column).strip() for column in table.columns]
    table = table.loc[:, (table.columns != "") | table.notna().any().to_numpy()]
    if table.columns.has_duplicates or table.shape[1] < 2:
        raise ValueError(
            "The metadata need a header of different names: one column for the document or its "
            "file, and one for each fact about it."
        )
    folded = {column.lower(): column for column in table.columns}
    key = next((folded[name] for name in _KEYS if name in folded), table.columns[0])
    table = table.dropna(subset=key).drop_duplicates().set_index(key)
    if table.index.has_duplicates:
        twice = some(table.index[table.index.duplicated()].unique())
        raise ValueError(f"The metadata describe {twice} twice, in different ways.")
    return table.rename(columns={name: f"meta_{name}" for name in OWN if name != "language"})


def described(documents: pd.DataFrame, table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Add the table's columns to the documents, and note what did not match."""
    known = document_names(documents)
    found: dict[int, int] = {}
    strange = []
    for at, name in enumerate(table.index):
        rows = known.get(name) or known.get(PurePath(name.replace("\\", "/")).name, [])
        strange += [] if rows else [name]
        # What is said of a document itself overrules what is said of its file.
        found |= {row: at for row in rows if row not in found or name in documents.index}
    if not found:
        raise ValueError(
            f"The metadata name {some(table.index)} in the column {table.index.name!r}, "
            f"but the documents are called {some(documents.index)}."
        )
    given = table.iloc[list(found.values())].set_axis(documents.index[list(found)])
    joined = documents.copy()
    for column, values in given.reindex(documents.index).items():
        joined[column] = values.fillna(documents[column]) if column in documents else values
    notes = []
    if strange:
        notes.append(f"The metadata name documents that were not read: {some(strange)}.")
    if missing := documents.index.difference(given.index).tolist():
        notes.append(f"The metadata leave out {plural(len(missing), 'document')}: {some(missing)}.")
    return joined, notes
