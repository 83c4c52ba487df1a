"""What saving an analysis over another would lose. The one writer acts on the answer."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path

from verbclust_lab.analysis.storage import archive, saving
from verbclust_lab.analysis.storage.tables import study_key
from verbclust_lab.io.files.writer import WouldReplace, write_output
from verbclust_lab.verbdata import VerbData


class KnownFiles:
    """The files that one analysis has read or written, as they then were."""

    def __init__(self) -> None:
        self._seen: dict[Path, tuple[bytes, str]] = {}  # the digest, and the table's key
        self._latest: dict[str, Path] = {}

    def note(self, path: str | os.PathLike[str], content: bytes, source: VerbData) -> None:
        target, key = Path(path).expanduser(), study_key(source)
        self._seen[target.resolve()] = hashlib.sha256(content).digest(), key
        others = {k: p for k, p in self._latest.items() if p.resolve() != target.resolve()}
        self._latest = others | {key: target}

    def holding(self, source: VerbData) -> Path | None:
        return self._latest.get(study_key(source)) if self._latest else None

    def save(
        self, path: str | os.PathLike[str], content: bytes, source: VerbData, replace: bool | None
    ) -> Path:
        """Write an analysis of ``source``, by the rule of ``Analysis.save``."""

        def would_lose(target: Path) -> str:
            file, seen = archive.read_file(target), self._seen.get(target)
            if seen == (hashlib.sha256(file.content).digest(), study_key(source)):
                return ""
            try:
                old = saving.from_file(file)
            except archive.Refused as refusal:
                raise archive.Refused(f"{refusal} Save under another name.") from None
            held = old.choices.source
            if study_key(held) != study_key(source):
                reason = f"holds an analysis of other data: {held.name}, with {len(held):,} verbs"
            elif seen:
                reason = "has been changed elsewhere since it was last opened or saved here"
            elif replace is None and _work(file.content) <= _work(content):
                return ""
            else:
                reason = "holds another analysis of these verbs"
            if seen and not replace:
                raise WouldReplace(f"{target.name} {reason}.")
            return f"{target.name} {reason}."

        written = write_output(path, content, "an analysis", replace=replace, would_lose=would_lose)
        self.note(written, content, source)
        return written


def _work(content: bytes) -> set[str]:
    """Return every entry that a user made in a saved analysis. Draws can be made again."""
    saved, (manifest, arrays) = saving.from_file(content), archive.read_archive(content)
    edits = [saved.choices.history.edits, *(work.history.edits for work in saved.shelved)]
    # A class is the same work on any card.
    edits = [replace(e, classes=tuple(c._replace(number=0) for c in e.classes)) for e in edits]
    entries = {f"{kind} {made!r}" for e in edits for kind, each in vars(e).items() for made in each}
    if manifest["tree"] is not None:
        tree = archive.packed({"tree": manifest["tree"]}, archive.under("tree", arrays))
        entries.add(hashlib.sha256(tree).hexdigest())
    return entries
