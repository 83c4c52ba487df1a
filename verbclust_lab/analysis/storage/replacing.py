"""Whether saving under a name would destroy work that this analysis does not hold."""

from __future__ import annotations

import hashlib
import os
import warnings
from itertools import count
from pathlib import Path
from typing import NamedTuple

from verbclust_lab.analysis.storage import archive
from verbclust_lab.analysis.storage.tables import study_key, unpacked
from verbclust_lab.io.files.writer import write_atomically
from verbclust_lab.verbdata import VerbData


class WouldReplace(ValueError):
    """Saving would replace other work. The message asks nothing, so that a page can."""


class _Seen(NamedTuple):
    digest: bytes
    table: str


class KnownFiles:
    """The files that one analysis has read or written, as they then were."""

    def __init__(self) -> None:
        self._seen: dict[Path, _Seen] = {}
        self._latest: dict[str, Path] = {}

    def note(self, path: str | os.PathLike[str], content: bytes, source: VerbData) -> None:
        target, key = Path(path).expanduser(), study_key(source)
        self._seen[target.resolve()] = _Seen(hashlib.sha256(content).digest(), key)
        self._latest = {k: p for k, p in self._latest.items() if p.resolve() != target.resolve()}
        self._latest[key] = target

    def holding(self, source: VerbData) -> Path | None:
        return self._latest.get(study_key(source)) if self._latest else None

    def make_way(self, target: Path, source: VerbData, replace: bool | None) -> None:
        """Raise unless this table's analysis may go there, by the rule of ``Analysis.save``."""
        if not target.is_file() or not target.stat().st_size:
            return
        file = archive.read_file(target)
        try:
            manifest, arrays = archive.read_archive(file)
            with archive.refusing_damage(target.name):
                held = unpacked(manifest["data"], archive.under("data", arrays))
        except archive.Refused as refusal:
            raise archive.Refused(f"{refusal} Save under another name.") from None
        seen, other = self._seen.get(target.resolve()), study_key(held) != study_key(source)
        if replace or seen == (hashlib.sha256(file.content).digest(), study_key(source)):
            return
        if other:
            reason = f"holds an analysis of other data: {held.name}, with {len(held):,} verbs"
        elif seen:
            reason = "has been changed elsewhere since it was last opened or saved here"
        else:
            reason = "holds another analysis of these verbs"
        if replace is False:
            raise WouldReplace(f"{target.name} {reason}.")
        if seen:
            advice = "Save under another name, or with replace=True."
            raise WouldReplace(f"{target.name} {reason}. {advice}")
        if other:
            names = (target.with_suffix(f".replaced{n}{target.suffix}") for n in count(1))
            kept = write_atomically(next(n for n in names if not n.exists()), file.content)
            warnings.warn(f"{target.name} {reason}. It is kept as {kept.name}.", stacklevel=3)
