"""Exchange several files of a folder as one, so that old and new are never seen side by side.

The new files are written in a hidden draft. Every old file is then moved out, the draft is renamed,
and the new files are moved in. If the process is killed before the renaming, ``finish`` moves the
old files back. If it is killed after it, ``finish`` completes the exchange.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from verbclust_lab.io.files.writer import locked

# Whatever is not a result stays in this subfolder, so that no name of the user's is taken.
HIDDEN = ".verbclust"
EARLIER = "earlier"


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """Give a place to write new files, while other writers wait. A failure leaves no trace."""
    hidden, new = folder / HIDDEN, not folder.exists()
    draft = hidden / "draft"
    try:
        hidden.mkdir(parents=True, exist_ok=True)
        with locked(hidden):
            _settle(folder)
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            try:
                yield draft
            except BaseException:
                shutil.rmtree(draft, ignore_errors=True)
                with suppress(OSError):
                    for empty in (hidden, folder) if new else (hidden,):
                        empty.rmdir()
                raise
    except OSError as error:
        raise ValueError(f"Cannot write to {folder}: {error.strerror or error}.") from error


def exchange(folder: Path, old: Iterable[str], keep_as: str = "") -> None:
    """Put the draft's files in place of the ``old`` ones.

    With ``keep_as``, the old files but for CSV, which follows from them, go to earlier/``keep_as``.
    """
    draft, arriving = folder / HIDDEN / "draft", folder / HIDDEN / "arriving"
    leaving = folder / HIDDEN / f"leaving-{keep_as}"
    new = sorted(file for file in draft.iterdir() if file.is_file())
    for file in new:
        with file.open("r+b") as stream:
            os.fsync(stream.fileno())
    moves = [(folder / name, leaving / name) for name in old]
    moves += [(draft, arriving), *((arriving / file.name, folder / file.name) for file in new)]
    leaving.mkdir()
    done = []
    try:
        for source, target in moves:
            os.replace(source, target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            os.rename(target, source)
        leaving.rmdir()
        raise
    _settle(folder)


def finish(folder: Path) -> None:
    """Wait for an exchange that is under way, or settle one whose process was killed."""
    if any((folder / HIDDEN).glob("leaving-*")):
        with locked(folder / HIDDEN):
            _settle(folder)


def _settle(folder: Path) -> None:
    arriving = folder / HIDDEN / "arriving"
    for leaving in (folder / HIDDEN).glob("leaving-*"):
        committed = arriving.exists()
        for file in list((arriving if committed else leaving).iterdir()):
            if file.is_file():
                os.replace(file, folder / file.name)
        kept = folder / EARLIER / leaving.name.removeprefix("leaving-")
        if committed and kept != folder / EARLIER and not kept.exists():
            for table in leaving.glob("*.csv"):
                table.unlink()
            kept.parent.mkdir(exist_ok=True)
            leaving.rename(kept)
        shutil.rmtree(leaving, ignore_errors=True)
    shutil.rmtree(arriving, ignore_errors=True)
