"""Paths that can be passed on, and the way back from one to its folder on this machine."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from platformdirs import user_cache_path


def portable(path: str) -> str:
    """Make an absolute path relative to the working folder, or else keep only its last name."""
    # This kind of path splits at both kinds of slash, so one from another system is cut too.
    foreign = PureWindowsPath(path)
    if not foreign.root:
        return path
    for full in (Path(path), Path(path).resolve()):
        if Path(path).is_absolute() and full.is_relative_to(Path.cwd()):
            return str(PurePosixPath(full.relative_to(Path.cwd())))
    return foreign.name


def remember(folder: str | os.PathLike[str]) -> str:
    """Note a folder in this user's cache. Return a key that means nothing anywhere else."""
    full = os.fsencode(Path(folder).expanduser().resolve())
    key = hashlib.sha256(full).hexdigest()[:16]
    # With no cache, the folder is still found beside the file that names it.
    with suppress(OSError):
        if recall(key) != Path(os.fsdecode(full)):
            _note(key).parent.mkdir(parents=True, exist_ok=True)
            _note(key).write_bytes(full)
    return key


def located(model: str | os.PathLike[str] | None) -> dict[str, str]:
    """Remember an encoder that is a folder, and not a name on the Hub."""
    return {"place": remember(model)} if model and Path(model).expanduser().is_dir() else {}


def recall(key: str | None) -> Path | None:
    if key and key.isalnum():
        with suppress(OSError):
            return Path(os.fsdecode(_note(key).read_bytes()))
    return None


def _note(key: str) -> Path:
    return user_cache_path("verbclust-lab") / "places" / key
