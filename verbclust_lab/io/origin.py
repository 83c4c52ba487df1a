"""Where a table was read from, so that a script can read it again."""

import os
from typing import Any

from verbclust_lab.io.sources import File
from verbclust_lab.verbdata import VerbData

Origin = dict[str, Any]


class ReadData(VerbData):
    """VerbData that remembers the path and options that ``read_verbs`` made it from."""

    _origin: Origin | None = None


def origin_of(source: Any, **options: Any) -> Origin | None:
    """Describe a reader's call in plain values, or return None if it named no file."""
    if not isinstance(source, str | os.PathLike | File):
        return None
    path = source.name if isinstance(source, File) else os.fspath(source)
    return {"path": path, "options": {k: v for k, v in options.items() if v is not None}}
