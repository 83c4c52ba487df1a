"""The one writer. No default call destroys a file that it cannot make again.

``write_output`` decides by what is already under the name:

=====================================================  ==========================================
Its own output of the same kind, as it was written     is replaced
Its output of another kind, or a file read as input    is left alone, with ``WouldReplace``
Anything else, such as an export that has been edited  is kept as NAME.replaced1.EXT, and it warns
=====================================================  ==========================================

A file is known by its content, from a ledger in the user's cache, so the knowledge outlives the
process and follows a folder that moves. Without the ledger more is kept, and nothing is lost.
"""

import hashlib
import os
import secrets
import shutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

PathLike = str | os.PathLike[str]

_inputs: set[Path] = set()
_kinds: dict[str, str] = {}


class WouldReplace(ValueError):
    """Writing would destroy other work. ``reason`` gives no advice, so that a page can ask."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.reason} Choose another name, or pass replace=True."


def write_output(
    path: PathLike,
    content: bytes | str,
    kind: str,
    *,
    replace: bool | None = None,
    would_lose: Callable[[Path], str] | None = None,
) -> Path:
    """Write a file that a user asked for, by the module's rule, and return its path.

    Parameters
    ----------
    kind
        What is written, as it reads in a sentence: "a report".
    replace
        True replaces whatever is there. False refuses where the default would keep a copy.
    would_lose
        In place of the ledger, for a kind that can judge its own files. It returns what
        replacing the file would lose, or "", or raises. It is called under the lock.
    """
    given = Path(path).expanduser()
    target = given.resolve()
    content = content.encode() if isinstance(content, str) else content
    new = hashlib.sha256(content).hexdigest()
    with _explaining(path), locked(target.parent):
        if target.is_file() and target.stat().st_size and digest(target) != new:
            if would_lose is not None:
                loss = would_lose(target)
            else:
                loss = "" if replace else _loss(target, kind)
            if loss and replace is False:
                raise WouldReplace(loss)
            if loss and not replace:
                warnings.warn(f"{loss} It is kept as {keep(target).name}.", stacklevel=3)
        write_atomically(path, content)
        _record(new, kind)
    return given


def note_input(path: PathLike) -> None:
    """Remember that this process read the file, so that no output takes its place."""
    _inputs.add(Path(path).expanduser().resolve())


def keep(file: Path) -> Path:
    """Copy a file to the first free NAME.replacedN.EXT, unless one of those already holds it."""
    names = (file.with_name(f"{file.stem}.replaced{n}{file.suffix}") for n in count(1))
    held = digest(file)
    copy = next(n for n in names if not n.exists() or (n.is_file() and digest(n) == held))
    shutil.copystat(file, write_atomically(copy, file.read_bytes()))
    return copy


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other threads and processes from writing outputs in a folder. It is not reentrant."""
    with ExitStack() as held:
        try:
            import fcntl

            # Locking the folder itself leaves no file behind, and works between users.
            handle = os.open(folder, os.O_RDONLY)
            held.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX)
        except FileNotFoundError:
            raise
        except (ImportError, OSError):  # Windows and NFS lock only files.
            held.enter_context(FileLock(folder / ".verbclust.lock"))
        yield


def write_atomically(path: PathLike, content: bytes | str) -> Path:
    """Replace one of the package's own files, such as a cache, so that a crash leaves it whole."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with _explaining(path):
            with draft.open("xb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            draft.unlink()
    return Path(path).expanduser()


def _loss(file: Path, kind: str) -> str:
    held = _kind_of(digest(file))
    if held == kind:
        return ""
    if held:
        raise WouldReplace(f"{file.name} holds {held}, not {kind}.")
    if file in _inputs:
        raise WouldReplace(f"{file.name} was read as input, and could not be made again.")
    return f"{file.name} was not written here, or has been changed since."


def digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _entry(key: str) -> Path:
    return user_cache_path("verbclust-lab") / "written" / key


def _kind_of(key: str) -> str:
    with suppress(OSError):
        return _kinds.get(key) or _entry(key).read_text("utf-8")
    return ""


def _record(key: str, kind: str) -> None:
    _kinds[key] = kind
    with suppress(OSError):
        _entry(key).parent.mkdir(parents=True, exist_ok=True)
        _entry(key).write_text(kind, "utf-8")


@contextmanager
def _explaining(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror or error}.") from error
