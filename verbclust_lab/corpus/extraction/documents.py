"""The documents of a corpus, followed from one piece to the next."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

# Metadata by these names would be taken for the columns that every document has.
OWN = ("document", "document_id", "file", "language", "sentence_id", "use")


class Documents:
    def __init__(self) -> None:
        # The sums of the pieces' counts.
        self.counts: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        self._rows: list[dict[str, str]] = []
        # Of the file being read: its documents by id, the open one, and its sentences so far.
        self._file = ""
        self._ids: dict[str, int] = {}
        self._open = self._read = 0

    def placed(self, sentences: pa.Table, piece: dict[str, Any]) -> pa.Table:
        """Give each of a piece's sentences its document, and its number in the file."""
        self.counts.update(piece["counts"])
        self.left_out.update(piece["left_out"])
        if piece["id"] != self._file:
            self._file, self._ids, self._read = piece["id"], {}, 0
            self._begin(piece, "")
        opened, starts = [self._open], []
        for sentence, name, metadata in piece["openings"]:
            if name is not None:
                self._begin(piece, name)
            facts = {f"meta_{key}" if key in OWN else key: v for key, v in metadata.items()}
            self._rows[self._open] |= facts
            opened.append(self._open)
            starts.append(sentence)
        numbers = sentences["number"].to_numpy()
        documents = np.array(opened, dtype=np.int32)[np.searchsorted(starts, numbers, "right")]
        first, self._read = self._read + 1, self._read + piece["counts"]["sentences"]
        sentences = sentences.set_column(0, "number", [numbers + np.int32(first)])
        return sentences.append_column("document", [documents])

    def table(self, used: np.ndarray) -> pd.DataFrame:
        """Name a document by its id or else its file, and add what is needed to tell two apart."""
        if not len(used):
            return pd.DataFrame()
        table = pd.DataFrame([self._rows[row] for row in used])
        ids, files = table.pop("document"), table["file"]
        names = ids.where(ids != "", files)
        names = names.where(~names.duplicated(keep=False) | (ids == ""), files + ": " + ids)
        numbers = (names.groupby(names).cumcount() + 1).astype(str)
        names = names.where(~names.duplicated(keep=False), names + " #" + numbers)
        return table.set_axis(pd.Index(names.tolist(), name="document"))

    def _begin(self, piece: dict[str, Any], name: str) -> None:
        if not name or name not in self._ids:
            self._ids[name] = len(self._rows)
            self._rows.append({"document": name} | {k: piece[k] for k in ("file", "language")})
        self._open = self._ids[name]
