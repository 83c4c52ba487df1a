"""Replace several files of a folder as one, so that old and new are never seen side by side.

The new files are written in a hidden folder. Then every old file is moved out, and only then is
any new one moved in. The hidden folder's name says how far that has come, so an error undoes it
and ``finish`` completes what a killed process left.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_DRAFT, _WRITTEN, _ARRIVING, _LEAVING = ".draft", ".written", ".arriving", ".leaving"


@contextmanager
def replacing_files(folder: Path, names: Collection[str]) -> Iterator[Path]:
    """Give a folder to write in. Its files then replace those of ``folder`` that have the names."""
    draft = folder / _DRAFT
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _lock(folder):
            _finish(folder, names)
            draft.mkdir()
            try:
                yield draft
                for file in draft.iterdir():
                    with file.open("r+b") as stream:
                        os.fsync(stream.fileno())
                _swap(folder, names, _DRAFT)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise ValueError(f"Cannot write to {folder}: {error.strerror or error}.") from error


def finish(folder: Path, names: Collection[str]) -> None:
    """Wait for a replacement that is under way, or complete one whose process was killed."""
    if (folder / _WRITTEN).exists() or (folder / _ARRIVING).exists():
        with _lock(folder):
            _finish(folder, names)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / ".lock")


def _finish(folder: Path, names: Collection[str]) -> None:
    for stage in (_WRITTEN, _ARRIVING):
        if (folder / stage).exists():
            _swap(folder, names, stage)
    for stage in (_DRAFT, _LEAVING):
        shutil.rmtree(folder / stage, ignore_errors=True)


def _swap(folder: Path, names: Collection[str], stage: str) -> None:
    written, arriving, leaving = folder / _WRITTEN, folder / _ARRIVING, folder / _LEAVING
    moves = [(folder / _DRAFT, written)] if stage == _DRAFT else []
    if stage != _ARRIVING:
        moves += [(folder / name, leaving / name) for name in names if (folder / name).exists()]
        moves += [(written, arriving)]
    moves += [(arriving / name, folder / name) for name in sorted(os.listdir(folder / stage))]
    leaving.mkdir(exist_ok=True)
    done = 0
    try:
        for source, target in moves:
            os.replace(source, target)
            done += 1
    except BaseException:
        for source, target in reversed(moves[:done]):
            os.rename(target, source)
        with suppress(OSError):
            leaving.rmdir()
        raise
    arriving.rmdir()
    shutil.rmtree(leaving, ignore_errors=True)
