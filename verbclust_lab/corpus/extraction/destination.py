"""The folder ``out``: which of its files ``extract`` may replace, and what it keeps of them."""

import hashlib
import json
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verbclust_lab.io.files.writer import WouldReplace, digest, keep
from verbclust_lab.uses.file_set import EARLIER, exchange
from verbclust_lab.uses.folder import (
    FILES,
    FORMAT,
    MANIFEST,
    VECTORS,
    later_release,
    write_manifest,
)
from verbclust_lab.wording import some


@dataclass(frozen=True)
class Destination:
    folder: Path
    corpus: Sequence[Path]
    encoded: bool
    replace: bool

    def check(self) -> dict[str, Any]:
        """Refuse now, and not after an hour of parsing. Return the folder's manifest, if any."""
        existing = next(path for path in (self.folder, *self.folder.parents) if path.exists())
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            raise ValueError(f"Cannot write to {self.folder}: {existing} is not a writable folder.")
        manifest = self._manifest()
        if manifest and manifest["format"] > FORMAT:
            raise later_release(str(self.folder), manifest["format"])
        if manifest and not (self.replace or self._holds_this_corpus(manifest)):
            raise WouldReplace(f"{self.folder} holds another corpus, {manifest.get('name')!r}.")
        others = [name for name in self._present(self.encoded) if name not in self._own(manifest)]
        if others and not self.replace:
            raise WouldReplace(
                f"{self.folder} holds {some(others)}, which extract has no record of writing."
            )
        if (self.folder / EARLIER).is_file() or any((self.folder / n).is_dir() for n in others):
            raise ValueError(f"Cannot write to {self.folder}: a name that extract needs is taken.")
        return manifest

    def commit(self, draft: Path, manifest: dict[str, Any]) -> None:
        """Put the draft in place. Uses that differ are kept, since a saved analysis needs them."""
        before = self.check()
        new = {name: digest(draft / name)[:32] for name in FILES if (draft / name).exists()}
        places = {"corpus": [_relative(path, self.folder) for path in self.corpus], "files": new}
        write_manifest(draft, manifest | places)
        own = self._own(before)
        old = {name: digest(self.folder / name)[:32] for name in own if name != MANIFEST}
        # Format 2 recorded no digests, so its tables of counts could have been edited.
        written = before.get("files", {name: old[name] for name in old if ".csv" not in name})
        for name, found in old.items():
            if found not in (written.get(name), new.get(name)) and not self.replace:
                copy = keep(self.folder / name).name
                warnings.warn(f"{name} may have been edited. It is kept as {copy}.", stacklevel=3)
        changed = any(old[name] != new.get(name) for name in old if name.endswith(".parquet"))
        version = hashlib.sha256(repr(old).encode()).hexdigest()[:12] if changed else ""
        exchange(self.folder, sorted({*own, *self._present(self.encoded)}), version)

    def _manifest(self) -> dict[str, Any]:
        try:
            manifest = json.loads((self.folder / MANIFEST).read_bytes())
            ours = manifest["format"] > FORMAT or "fingerprint" in manifest
        except (OSError, ValueError, LookupError, TypeError):
            return {}
        return manifest if ours else {}

    def _present(self, encoded: bool) -> list[str]:
        names = (name for name in FILES if encoded or name != VECTORS)
        return [name for name in names if os.path.lexists(self.folder / name)]

    def _own(self, manifest: dict[str, Any]) -> list[str]:
        return self._present(bool(manifest.get("encoder"))) if manifest else []

    def _holds_this_corpus(self, manifest: dict[str, Any]) -> bool:
        """A corpus is known by where it lies, so it stays the same when a text is added."""
        if "corpus" in manifest:
            paths = [self.folder / path for path in manifest["corpus"]]
        else:
            typed = manifest.get("source", {}).get("paths", [])
            paths = [Path(p).expanduser() for p in ([typed] if isinstance(typed, str) else typed)]
        old, new = ({path.resolve() for path in listed} for listed in (paths, self.corpus))
        return any(
            not others.isdisjoint((path, *path.parents))
            for these, others in ((old, new), (new, old))
            for path in these
        )


def _relative(path: Path, folder: Path) -> str:
    """Name a path from the results, so that the two can be moved together."""
    path = path.resolve()
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()
