"""Files, folders, compressed files and archives as streams of lines."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import re
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from verbclust_lab.io.sources import UNREADABLE, damaged, plain_name

TREEBANK_SUFFIXES = (".conllu", ".conll")
_CORPUS_SUFFIXES = (*TREEBANK_SUFFIXES, ".txt", ".text", "")
_TAR_SUFFIXES = (".tar", ".tgz", ".tbz2", ".txz")
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_ABOUT_THE_CORPUS = re.compile(
    r"(authors|changelog|citation|contributing|copying|licen[cs]es?|notice|readme)(\.[a-z]+)?"
)


def _is_about_the_corpus(name: str) -> bool:
    plain = plain_name(name)
    return not plain.endswith(TREEBANK_SUFFIXES) and bool(_ABOUT_THE_CORPUS.fullmatch(plain))


class Document(NamedTuple):
    name: str
    lines: Iterator[str]
    bytes_read: Callable[[], int]  # of all the files on disk, for the progress bar


class Documents:
    """The corpus files under some paths. Read each one before asking for the next.

    A file that is named may have any suffix. In a folder or archive, only text and CoNLL-U are
    read. The names of the other files, and of any licence or README, are added to ``skipped``.
    """

    def __init__(self, paths: Collection[Path], encoding: str, outputs: Collection[Path]) -> None:
        self.skipped: list[str] = []
        self._encoding = encoding
        files: dict[Path, Path] = {}
        for path in paths:
            if not path.exists():
                raise ValueError(f"Cannot read {path}: there is no such file or folder.")
            # A shell's * names the licence along with the corpus.
            if len(paths) > 1 and path.is_file() and _is_about_the_corpus(path.name):
                self.skipped.append(path.name)
                continue
            for file in self._walk(path, outputs) if path.is_dir() else [path]:
                files.setdefault(file.resolve(), file)
        self._files = list(files.values())
        self.size = sum(file.stat().st_size for file in self._files)

    def _walk(self, folder: Path, outputs: Collection[Path]) -> Iterator[Path]:
        for file in sorted(folder.rglob("*")):
            resolved = file.resolve()
            if file.is_file() and not any(resolved.is_relative_to(own) for own in outputs):
                name = file.relative_to(folder).as_posix()
                if self._wanted(name, (*_CORPUS_SUFFIXES, *_TAR_SUFFIXES, ".zip")):
                    yield file

    def _wanted(self, name: str, suffixes: Collection[str]) -> bool:
        if any(re.match(r"\.[^.]|__MACOSX", part) for part in PurePosixPath(name).parts):
            return False
        if _is_about_the_corpus(name) or PurePosixPath(plain_name(name)).suffix not in suffixes:
            self.skipped.append(name)
            return False
        return True

    def __iter__(self) -> Iterator[Document]:
        done = 0
        for file in self._files:
            try:
                with file.open("rb") as raw:

                    def bytes_read(raw: IO[bytes] = raw, done: int = done) -> int:
                        return done + raw.tell()

                    for name, stream in self._members(file, raw):
                        yield Document(name, self._lines(name, stream), bytes_read)
            except PermissionError as error:
                raise ValueError(f"Cannot read {file}: {error.strerror}.") from None
            except UNREADABLE as error:
                raise damaged(str(file), error) from None
            done += file.stat().st_size

    def _members(self, file: Path, raw: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
        plain = plain_name(file.name)
        if plain.endswith(_TAR_SUFFIXES):
            with tarfile.open(fileobj=raw) as tar:
                for member in tar:
                    wanted = member.isfile() and self._wanted(member.name, _CORPUS_SUFFIXES)
                    if wanted and (stream := tar.extractfile(member)):
                        yield f"{file}/{member.name}", stream
        elif plain.endswith(".zip"):
            with zipfile.ZipFile(raw) as archive:
                for name in sorted(archive.namelist()):
                    if not name.endswith("/") and self._wanted(name, _CORPUS_SUFFIXES):
                        yield f"{file}/{name}", archive.open(name)
        else:
            yield str(file), raw

    def _lines(self, name: str, stream: IO[bytes]) -> Iterator[str]:
        opener = _OPENERS.get(PurePosixPath(name).suffix.lower())
        advice = "Save it as UTF-8 text, or name its encoding, such as 'cp1252' or 'utf-16'."
        try:
            text = io.TextIOWrapper(opener(stream) if opener else stream, encoding=self._encoding)
            for number, line in enumerate(text, 1):
                if "\0" in line:
                    raise ValueError(f"{name}, line {number}: a NUL is not text. {advice}")
                yield unicodedata.normalize("NFC", line.removeprefix("\ufeff"))
            # The wrapper would otherwise close the file under the progress bar.
            text.detach()
        except UnicodeError as error:
            raise ValueError(f"{name} is not {self._encoding} text ({error}). {advice}") from None
        except LookupError:
            raise ValueError(f"Unknown encoding {self._encoding!r}.") from None
        except UNREADABLE as error:
            raise damaged(name, error) from None
