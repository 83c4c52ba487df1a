"""The files of a corpus, from files, folders and archives, and those that are no part of it."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import file_digest
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, cast

from verbclust_lab.corpus.formats import endings
from verbclust_lab.corpus.formats.files import CorpusFile, OtherFormat, Piece
from verbclust_lab.corpus.parser.parsing import Parser
from verbclust_lab.corpus.trees.tree import Tree
from verbclust_lab.io.files.sources import folder_files, plain_name, unless_damaged, unpack
from verbclust_lab.io.files.writer import digest

_ARCHIVES = (".tar", ".tgz", ".tbz2", ".txz", ".zip")
_COMPRESSED = (".gz", ".bz2", ".xz")
_ABOUT_THE_CORPUS = re.compile(
    r"(authors|changelog|citation|contributing|copying|licen[cs]es?|makefile|metadata|notice)"
    r"(\.[a-z]+)?|[\d_]*(read_?me|liesmich|lisezmoi|leggimi|licen[cs]e.cc).*|stats\.xml|eval\.log"
)
_DRAFTS = "not-to-release"
_NOT_A_CORPUS = "Skipped as no part of the corpus, or in no format that is read"
_UNPACKED = "Skipped as the unpacked copy of what an archive holds, which is read once"
# Each remark, and the files that it is made of.
Remarks = dict[str, list[str]]


class Source(NamedTuple):
    """A file on disk. An archive is one source, and holds many files."""

    path: Path
    name: str  # from the folder that was named
    named: bool


class Found(NamedTuple):
    """A piece, and the file that it was cut from. Two files may share a name, but no number."""

    piece: Piece
    number: int
    file: str
    bytes_read: int  # of the source


@dataclass(frozen=True)
class Reader:
    """How the files of a corpus are to be read."""

    parser: Parser = Parser()
    format: str | None = None
    encoding: str | None = None
    language: str | None = None

    def sources(
        self, paths: Collection[Path], outputs: Collection[Path] = ()
    ) -> tuple[list[Source], Remarks]:
        sources: dict[Path, Source] = {}
        skipped: Remarks = defaultdict(list)
        trees = _treebanks(path.name for path in paths)
        for path in paths:
            if not path.exists():
                raise ValueError(f"Cannot read {path}: there is no such file or folder.")
            # A shell's * names the licence and the drafts along with the corpus.
            if len(paths) > 1 and (reason := _apart(path.name, lambda: trees, path.is_file())):
                skipped[reason].append(path.name)
            elif path.is_dir():
                prefix = f"{path.resolve().name}/" if len(paths) > 1 else ""
                for name, file in self._in_folder(path, outputs, skipped):
                    sources.setdefault(file.resolve(), Source(file, prefix + name, False))
            else:
                sources.setdefault(path.resolve(), Source(path, path.name, True))
        listed = list(sources.values())
        if copies := self._unpacked_copies(listed):
            skipped[_UNPACKED] = [source.name for source in listed if source in copies]
        return [source for source in listed if source not in copies], skipped

    def pieces(self, source: Source, remarks: Remarks) -> Iterator[Found]:
        """Cut a source into pieces, and add to ``remarks`` what the user should know of it."""
        with unless_damaged(str(source.path)), source.path.open("rb") as raw:
            for number, (member, stream) in enumerate(self._members(source, raw, remarks)):
                name = f"{source.path}/{member}" if member else str(source.path)
                short = unicodedata.normalize("NFC", member.removeprefix("./") or source.name)
                file = CorpusFile(name, short, stream, self.parser, self.encoding, self.language)
                try:
                    for piece in endings.read(file, self.format):
                        yield Found(piece, number, short, raw.tell())
                except OtherFormat:
                    if source.named and not member:
                        raise
                    file.remarks.append(_NOT_A_CORPUS)
                for remark in dict.fromkeys(file.remarks):
                    remarks.setdefault(remark, []).append(short)

    def trees(self, path: Path) -> Iterator[tuple[str, Tree]]:
        """Give each sentence under a path, after the name of its file, in this one process."""
        for source in self.sources([path])[0]:
            for found in self.pieces(source, {}):
                yield from ((found.file, tree) for tree in found.piece.trees())

    def _unpacked_copies(self, sources: list[Source]) -> set[Source]:
        """Find the files that an archive among them holds too, by the same name and bytes."""
        packed = {s for s in sources if s.path.suffix.lower() in (*_ARCHIVES, *_COMPRESSED)}
        loose = defaultdict(list)
        for source in set(sources) - packed:
            loose[plain_name(source.name)].append(source)
        copies: set[Source] = set()
        digest_of = cache(digest)
        for archive in packed if loose else ():
            with unless_damaged(str(archive.path)), archive.path.open("rb") as raw:
                for member, stream in self._members(archive, raw, {}):
                    if namesakes := loose.get(plain_name(member or archive.name)):
                        held = file_digest(cast(Any, stream), "sha256").hexdigest()
                        copies |= {each for each in namesakes if digest_of(each.path) == held}
        return copies

    def _in_folder(
        self, folder: Path, outputs: Collection[Path], skipped: Remarks
    ) -> Iterator[tuple[str, Path]]:
        files, own = dict(folder_files(folder)), set(outputs)
        trees = _treebanks(files)
        for name, file in files.items():
            full = file.resolve()
            if own.isdisjoint([full, *full.parents]):
                packed = endings.ending(name) in _ARCHIVES
                if reason := _apart(name, lambda: trees) or (not packed and self._unread(name)):
                    skipped[reason].append(name)
                else:
                    yield name, file

    def _members(
        self, source: Source, raw: IO[bytes], remarks: Remarks
    ) -> Iterator[tuple[str, IO[bytes]]]:
        @cache
        def trees() -> set[str]:
            with source.path.open("rb") as again:
                found = unpack(again, lambda name: endings.by_ending(name) == "conllu")
                return _treebanks(name for name, _ in found)

        def wanted(name: str) -> bool:
            if reason := _apart(name, trees) or self._unread(name):
                remarks.setdefault(reason, []).append(name)
            return not reason

        suffix = source.path.suffix.lower()
        # A Word document, an e-book and a workbook are zip files, but no archives.
        zipped = suffix == ".docx" or endings.unread_kind(source.name) or self.format == "word"
        if zipped and suffix not in (*_ARCHIVES, *_COMPRESSED):
            yield "", raw
            return
        for member, stream in unpack(raw, wanted):
            if stream is raw and suffix in (*_ARCHIVES, *_COMPRESSED):
                raise OSError(f"it is no {suffix} file")
            yield member, stream

    def _unread(self, name: str) -> str:
        if self.format or endings.by_ending(name):
            return ""
        kind = endings.unread_kind(name)
        return f"Skipped as {kind}, a format that is not read" if kind else _NOT_A_CORPUS


def _apart(name: str, trees: Callable[[], set[str]], is_file: bool = True) -> str:
    """Say why a file is no part of the corpus, or give "" if it is one."""
    path, format = PurePosixPath(name), endings.by_ending(name)
    if _DRAFTS in path.parts:
        return f"Skipped {_DRAFTS}/, where a treebank keeps its drafts and sources"
    if not is_file or format == "conllu":
        return ""
    if _ABOUT_THE_CORPUS.fullmatch(plain_name(name)):
        return _NOT_A_CORPUS
    if format and format not in endings.WITH_TREES and _stem(name) in trees():
        return "Skipped as the bare text of a treebank beside it, which is read once"
    return ""


def _treebanks(names: Iterable[str]) -> set[str]:
    return {_stem(name) for name in names if endings.by_ending(name) == "conllu"}


def _stem(name: str) -> str:
    return re.sub(r"\.\w+(\.(gz|bz2|xz))?$", "", name, flags=re.IGNORECASE)
