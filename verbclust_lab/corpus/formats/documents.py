"""Files, folders, compressed files and archives as streams of lines."""

from __future__ import annotations

import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from verbclust_lab.io.files.sources import UNREADABLE, damaged, folder_files, plain_name, unpack

TREEBANK_SUFFIXES = (".conllu", ".conllup", ".conll")
_CORPUS_SUFFIXES = (*TREEBANK_SUFFIXES, ".txt", ".text", "")
_ARCHIVE_SUFFIXES = (".tar", ".tgz", ".tbz2", ".txz", ".zip")
# A longer line is read in pieces, so that a text with no line breaks is streamed like any other.
LONGEST_LINE = 500_000
_ABOUT_THE_CORPUS = re.compile(
    r"(authors|changelog|citation|contributing|copying|licen[cs]es?|notice|readme)(\.[a-z]+)?"
)


def _is_about_the_corpus(name: str) -> bool:
    plain = plain_name(name)
    return not plain.endswith(TREEBANK_SUFFIXES) and bool(_ABOUT_THE_CORPUS.fullmatch(plain))


class Document(NamedTuple):
    name: str  # in full, for messages
    short_name: str  # from the folder or archive that was named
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
        files: dict[Path, tuple[str, Path]] = {}
        for path in paths:
            if not path.exists():
                raise ValueError(f"Cannot read {path}: there is no such file or folder.")
            # A shell's * names the licence along with the corpus.
            if len(paths) > 1 and path.is_file() and _is_about_the_corpus(path.name):
                self.skipped.append(path.name)
            elif not path.is_dir():
                files.setdefault(path.resolve(), (path.name, path))
            else:
                prefix = f"{path.resolve().name}/" if len(paths) > 1 else ""
                for name, file in folder_files(path):
                    own = any(file.resolve().is_relative_to(output) for output in outputs)
                    if not own and self._wanted(name, (*_CORPUS_SUFFIXES, *_ARCHIVE_SUFFIXES)):
                        files.setdefault(file.resolve(), (prefix + name, file))
        self._files = list(files.values())
        self.size = sum(file.stat().st_size for _, file in self._files)

    def _wanted(self, name: str, suffixes: Collection[str] = _CORPUS_SUFFIXES) -> bool:
        if _is_about_the_corpus(name) or PurePosixPath(plain_name(name)).suffix not in suffixes:
            self.skipped.append(name)
            return False
        return True

    def __iter__(self) -> Iterator[Document]:
        done = 0
        for short_name, file in self._files:
            try:
                with file.open("rb") as raw:

                    def bytes_read(raw: IO[bytes] = raw, done: int = done) -> int:
                        return done + raw.tell()

                    for member, stream in unpack(raw, self._wanted):
                        packed = file.suffix.lower() in (*_ARCHIVE_SUFFIXES, ".gz", ".bz2", ".xz")
                        if packed and stream is raw:
                            raise OSError(f"it is no {file.suffix} file")
                        name = f"{file}/{member}" if member else str(file)
                        short = unicodedata.normalize(
                            "NFC", member.removeprefix("./") or short_name
                        )
                        yield Document(name, short, self._lines(name, stream), bytes_read)
            except PermissionError as error:
                raise ValueError(f"Cannot read {file}: {error.strerror}.") from None
            except UNREADABLE as error:
                raise damaged(str(file), error) from None
            done += file.stat().st_size

    def _lines(self, name: str, stream: IO[bytes]) -> Iterator[str]:
        advice = "Save it as UTF-8 text, or name its encoding, such as 'cp1252' or 'utf-16'."
        try:
            text = io.TextIOWrapper(stream, encoding=self._encoding)
            number = 1
            for line in _bounded_lines(text):
                if "\0" in line:
                    raise ValueError(f"{name}, line {number}: a NUL is not text. {advice}")
                number += line.endswith("\n")
                yield unicodedata.normalize("NFC", line.removeprefix("\ufeff"))
            # The wrapper would otherwise close the file under the progress bar.
            text.detach()
        except UnicodeError as error:
            raise ValueError(f"{name} is not {self._encoding} text ({error}). {advice}") from None
        except LookupError:
            raise ValueError(f"Unknown encoding {self._encoding!r}.") from None
        except UNREADABLE as error:
            raise damaged(name, error) from None


def _bounded_lines(text: IO[str]) -> Iterator[str]:
    """Yield lines. One that is too long is cut after a sentence, or failing that after a word."""
    held = ""
    while line := held + text.readline(LONGEST_LINE - len(held)):
        cut = len(line)
        if cut == LONGEST_LINE and not line.endswith("\n"):
            ends = (line.rfind(end, cut // 2) + len(end) for end in (". ", "。", " "))
            cut = next((end for end in ends if end > cut // 2), cut)
        yield line[:cut]
        held = line[cut:]
