"""Paths, uploads, folders and archives as named bytes, within the size limit."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from verbclust_lab.io.files.writer import note_input

MAX_BYTES = 200_000_000
UNREADABLE = (
    OSError,
    EOFError,
    RuntimeError,  # zipfile's word for a password, or for a method it lacks
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}


class File(NamedTuple):
    """A file in memory, such as an upload."""

    name: str
    content: bytes

    def is_archive(self) -> bool:
        """Tell a tar or zip archive from a table; a workbook is a zip too, but is a table."""
        zipped = self.content.startswith(b"PK\x03\x04")
        return self.content[257:262] == b"ustar" or (zipped and not self.is_workbook())

    def is_workbook(self) -> bool:
        return self.content.startswith(b"PK\x03\x04") and "xl/workbook.xml" in self.zip().namelist()

    def zip(self) -> zipfile.ZipFile:
        with unless_damaged(self.name):
            return zipfile.ZipFile(BytesIO(self.content))

    def text(self, encoding: str | None = None) -> str:
        """Decode the file, with accents composed so that equal names compare equal."""
        codec = encoding or "utf-8-sig"
        try:
            text = self.content.decode(codec)
        except LookupError:
            raise ValueError(f"Unknown encoding {encoding!r}. Try 'cp1252' or 'utf-16'.") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            fault = f"byte 0x{error.object[error.start]:02x} is not {encoding or 'UTF-8'}"
        else:
            if "\0" not in text:
                return unicodedata.normalize("NFC", text)
            line, fault = text.count("\n", 0, text.index("\0")) + 1, "a NUL character is not text"
        raise Ambiguous(
            f"{self.name}, line {line}: {fault}. Save the file as UTF-8, or name its encoding.",
            "encoding",
            ["cp1252", "utf-16", "cp1250", "cp1251", "mac_roman", "gb18030", "shift_jis"],
        )


Source = str | os.PathLike[str] | bytes | File | IO[bytes] | IO[str]


class Answer(NamedTuple):
    """An argument that settles a doubt, and how a page may put it."""

    argument: str
    value: Any
    words: str = ""


class Ambiguous(ValueError):
    """The file can be read in several ways. ``argument``, set to one of ``choices``, settles it."""

    def __init__(self, cause: str, argument: str, choices: Sequence[Any]) -> None:
        super().__init__(cause, argument, choices)
        self.answers = [c if isinstance(c, Answer) else Answer(argument, c) for c in choices]
        self.cause, self.argument = cause, argument

    def __str__(self) -> str:
        ways = " or ".join(f"{answer.argument}={answer.value!r}" for answer in self.answers[:3])
        return self.cause + f" Pass {ways}{', for example' * (len(self.answers) > 3)}." * bool(ways)


@contextmanager
def unless_damaged(name: str, *others: type[Exception]) -> Iterator[None]:
    faults: tuple[type[Exception], ...] = (*UNREADABLE, *others)
    try:
        yield
    except PermissionError as error:
        raise ValueError(f"Cannot read {name}: {error.strerror}.") from None
    except faults as error:
        raise ValueError(f"{name} is damaged or incomplete ({error}).") from None


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"{name} holds more than the limit of {MAX_BYTES // 10**6} MB once unpacked. "
            "Unpack an archive and pass its folder; pass a larger table as a sparse matrix."
        )


def is_folder(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isdir(os.path.expanduser(source))


def plain_name(name: str) -> str:
    """Return a file's name in lower case, without its folders or a compression suffix."""
    return re.sub(r"\.(gz|bz2|xz)$", "", PurePosixPath(name).name.lower())


def load(source: Source) -> File:
    """Read a path, bytes or open file, and undo gzip, bzip2 or xz compression."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        try:
            check_size(path.name, path.stat().st_size)
            note_input(path)
            with path.open("rb") as stream:
                return load(stream)
        except OSError as error:
            raise ValueError(f"Cannot read {path}: {error.strerror}.") from None
    if isinstance(source, File):
        name, content = source
    elif isinstance(source, bytes | bytearray | memoryview):
        name, content = "the file", source
    elif hasattr(source, "read"):
        name = os.path.basename(str(getattr(source, "name", "the file")))
        read = source.read(MAX_BYTES + 1)
        content = read.encode() if isinstance(read, str) else read
    else:
        raise ValueError(f"Expected a path, bytes or an open file; got {type(source).__name__}.")
    with unless_damaged(name):
        content = _decompressed(BytesIO(content)).read(MAX_BYTES + 1)
    check_size(name, len(content))
    return File(name, content)


def _start(stream: IO[bytes]) -> bytes:
    start = stream.read(262)
    stream.seek(0)
    return start


def _decompressed(stream: IO[bytes]) -> IO[bytes]:
    start = _start(stream)
    openers = (opener for magic, opener in _COMPRESSIONS.items() if start.startswith(magic))
    return next((opener(stream) for opener in openers), stream)


def _shown(name: str) -> bool:
    return not any(re.match(r"\.[^.]|~\$|__MACOSX", part) for part in PurePosixPath(name).parts)


def folder_files(folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield a folder's files by relative name, in order, but for hidden files and lock files."""
    for path in sorted(folder.rglob("*"), key=lambda path: path.parts):
        if _shown(name := path.relative_to(folder).as_posix()) and path.is_file():
            yield name, path


def unpack(raw: IO[bytes], wanted: Callable[[str], bool]) -> Iterator[tuple[str, IO[bytes]]]:
    """Stream the wanted files of a zip or tar archive by name; any other file as the name "".

    Compression is undone. Read each stream before asking for the next, and expect UNREADABLE.
    """
    stream = _decompressed(raw)
    start = _start(stream)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with zipfile.ZipFile(stream) as archive:
            for name in sorted(archive.namelist()):
                if not name.endswith("/") and _shown(name) and wanted(name):
                    yield name, _decompressed(archive.open(name))
    elif start[257:] == b"ustar":
        with tarfile.TarFile(fileobj=stream) as tar:
            for entry in tar:
                chosen = entry.isfile() and _shown(entry.name) and wanted(entry.name)
                if chosen and (member := tar.extractfile(entry)):
                    yield entry.name, _decompressed(member)
    else:
        yield "", stream


def members(source: Source, wanted: Callable[[str], bool]) -> Iterator[File]:
    """Load the files of a folder or archive whose ``plain_name`` is wanted, or else the source."""
    if isinstance(source, str | os.PathLike) and is_folder(source):
        for name, path in folder_files(Path(source).expanduser()):
            if wanted(plain_name(name)):
                yield File(name, load(path).content)
    elif not (archive := load(source)).is_archive():
        yield archive
    else:
        files, size = [], 0
        with unless_damaged(archive.name):
            for name, stream in unpack(BytesIO(archive.content), lambda n: wanted(plain_name(n))):
                files.append(File(name, stream.read(MAX_BYTES + 1 - size)))
                check_size(archive.name, size := size + len(files[-1].content))
        yield from sorted(files)
