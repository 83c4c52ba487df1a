"""The container of a saved analysis: a zip of one JSON manifest and plain NumPy arrays."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from verbclust_lab.io.files.sources import UNREADABLE, File

FORMAT = "verbclust-lab analysis"
VERSION = 3
MAX_BYTES = 2_000_000_000
_MANIFEST = "manifest.json"
_TOO_LARGE = f"more than the limit of {MAX_BYTES // 10**9} GB once unpacked"

Saved = str | os.PathLike[str] | bytes | File


class Refused(ValueError):
    """The file is not an analysis that this release can open."""


def packed(contents: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    """Return the container. The same contents always give the same bytes."""
    manifest = {"format": FORMAT, "version": VERSION, "arrays": sorted(arrays), **contents}
    text = json.dumps(manifest, indent=1, default=np.generic.item).encode()
    if len(text) + sum(array.nbytes + 256 for array in arrays.values()) > MAX_BYTES:
        raise ValueError(f"The analysis would hold {_TOO_LARGE}. Keep fewer draws or verbs.")
    stream = BytesIO()
    with ZipFile(stream, "w") as archive:
        archive.writestr(ZipInfo(_MANIFEST), text, ZIP_DEFLATED, 1)
        for name in sorted(arrays):
            np.save(npy := BytesIO(), arrays[name], allow_pickle=False)
            archive.writestr(ZipInfo(f"{name}.npy"), npy.getbuffer(), ZIP_DEFLATED, 1)
    return stream.getvalue()


def read_file(source: Saved) -> File:
    """Take the file's bytes at one moment, since another process may be about to replace it."""
    if not isinstance(source, str | os.PathLike):
        return source if isinstance(source, File) else File("The file", source)
    path = Path(source).expanduser()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refused(f"{path.name} holds {_TOO_LARGE}.")
        return File(path.name, path.read_bytes())
    except OSError as error:
        raise ValueError(f"Cannot read {source}: {error.strerror}.") from None


def read_archive(source: Saved) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return the manifest and the arrays. Every part is checked against its CRC."""
    name, content = read_file(source)
    with refusing_damage(name), ZipFile(BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise Refused(f"{name} holds {_TOO_LARGE}.")
        manifest = json.loads(_part(archive, _MANIFEST))
        if manifest["format"] != FORMAT or manifest["version"] < 1:
            raise ValueError("its manifest names another format")
        if manifest["version"] > VERSION:
            raise Refused(
                f"{name} was saved by a newer verbclust-lab, in format {manifest['version']}; this "
                f"one reads formats up to {VERSION}. Upgrade to open it. The file is unchanged."
            )
        return manifest, {
            key: np.lib.format.read_array(BytesIO(_part(archive, f"{key}.npy")), allow_pickle=False)
            for key in manifest["arrays"]
        }


def under(group: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return the arrays in one folder of the container."""
    prefix = f"{group}/"
    return {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    """Turn whatever a damaged file raises into one clear error."""
    malformed = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, TokenError)
    try:
        yield
    except Refused:
        raise
    except (*UNREADABLE, *malformed, MemoryError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise Refused(
            f"{name} is damaged, or is not a saved analysis ({cause}). The file is unchanged."
        ) from error


def _part(archive: ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise KeyError(name)
    with archive.open(name) as part:
        # A bare read would inflate the whole part, whatever size the directory declares.
        return part.read(archive.getinfo(name).file_size + 1)
