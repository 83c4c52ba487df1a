"""The table of formats, and the choice among them by a file's ending."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

from verbclust_lab.corpus.formats import (
    chat,
    conllu,
    elan,
    html,
    pdf,
    tei,
    text,
    udpipe,
    vertical,
    word,
)
from verbclust_lab.corpus.formats.files import CorpusFile, Piece
from verbclust_lab.corpus.formats.passages import Paragraph, passages
from verbclust_lab.io.files.sources import plain_name, unless_damaged

Reader = Callable[[CorpusFile], Iterable[Any]]

# The name that format= takes: the function that reads it, and its endings.
FORMATS: dict[str, tuple[Reader, tuple[str, ...]]] = {
    "conllu": (conllu.read, (".conllu", ".conllup", ".conll", ".cupt")),
    "vertical": (vertical.read, (".vrt", ".vert", ".vertical")),
    "udpipe": (udpipe.read, (".csv", ".tsv")),
    "text": (text.read, (".txt", ".text", "")),
    "lines": (partial(text.read, by_line=True), ()),
    "paragraphs": (partial(text.read, by_line=False), ()),
    "tei": (tei.read, (".xml", ".tei")),
    "html": (html.read, (".html", ".htm", ".xhtml")),
    "word": (word.read, (".docx",)),
    "pdf": (pdf.read, (".pdf",)),
    "chat": (chat.read, (".cha",)),
    "elan": (elan.read, (".eaf",)),
}
# The formats that bring their own trees. The others are parsed.
WITH_TREES = ("conllu", "vertical", "udpipe")

# What is not read, by its endings and by how it starts under a name such as .txt.
_UNREAD = {
    "bracketed trees": (".mrg .psd .ptb .parse .penn", r"\([A-Z][\w$=-]*\s+\([A-Z][\w$=-]*\s"),
    "subtitles": (".srt .vtt .ass .ssa .sub", r"\d:\d\d[,.]\d+ +--> +\d|^\[Script Info\]"),
    "Praat's TextGrid": (".textgrid", r"^Object class = \"TextGrid"),
    "Toolbox's interlinear text": (".sfm .tbt", r"^\\(tx|t) .*\n+\\(mb|m) "),
    "RTF": (".rtf", r"\A\{\\rtf"),
    "LaTeX": (".tex", r"^\\(documentclass|begin\{document\})"),
    "JSON": (".json .jsonl", r'\A\s*(\[\s*)?\{\s*"'),
    "tagged text, as word/TAG": (
        ".pos",
        r"(?:(?<!\S)[^\s/_]{1,30}[/_][A-Za-z$,.][^\s/_]{0,9}\s+){8}",
    ),
    "ICE's markup": ("", r"<\$[A-Z]\w?>|<ICE-"),
    "a table": ("", r"\A(?!.*token_id)(?=.*\n.* )(?:(?:[^\t\n]+\t){2}.*\n){3}"),
    "Markdown": (".md .rst", None),
    "Word's older format": (".doc", None),
    "OpenDocument": (".odt .ods", None),
    "an e-book": (".epub .mobi", None),
    "a workbook": (".xlsx .xls", None),
}
# What is read, but not under this file's name. The first that fits is named.
_MISNAMED = {
    "vertical": ("a vertical file", r"^(?:[^\s<]+(?:\t\S+)+\n(?:<.*>\n)*){5}"),
    "elan": ("ELAN's XML", r"<ANNOTATION_DOCUMENT\b"),
    "html": (
        "HTML",
        r"(?i)<(!doctype html|html\b|a href=)|\A(?!\s*<(\?xml|TEI))(?s:.*?)</(p|div)>",
    ),
    "tei": ("XML", r'<\?xml|</(?!i>|b>|em>)[a-zA-Z]\w*>|<\w+ [\w:]+="'),
    "chat": ("a CHAT transcript", r"^(@Begin$|@Participants:|\*[A-Z]{3}:\t)"),
    "udpipe": ("a table of tokens", r"\A.*\btoken_id\b.*\bdep_rel\b"),
}
_BINARY = {b"%PDF": "PDF", b"\xd0\xcf\x11\xe0": "Word's older format"}
_LOOKED_AT = 20_000


def ending(name: str) -> str:
    return PurePosixPath(plain_name(name)).suffix


def by_ending(name: str) -> str | None:
    suffix = ending(name)
    return next((format for format, (_, endings) in FORMATS.items() if suffix in endings), None)


def checked(format: str | None) -> str | None:
    """Take a format by its name, or by one of its endings."""
    if format is None:
        return None
    name = re.sub(r"[\W_]", "", str(format).lower())
    if found := name if name in FORMATS else name and by_ending(f"file.{name}"):
        return found
    raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}.")


def unread_kind(name: str) -> str | None:
    """Name a format that is known by its ending, but is not read."""
    return next((k for k, (ends, _) in _UNREAD.items() if ending(name) in ends.split()), None)


def read(file: CorpusFile, format: str | None = None) -> Iterable[Piece]:
    """Cut a file into pieces. A format gives them itself if it has trees, and else paragraphs."""
    found = iter(FORMATS[format or _format_of(file)][0](file))
    first = next(found, Paragraph(""))
    found = chain([first], found)
    return passages(file, found) if isinstance(first, Paragraph) else found


def _format_of(file: CorpusFile) -> str:
    """Go by the ending. One that says little, such as .txt, is checked against the content."""
    format = by_ending(file.short_name)
    if format not in (None, "text"):
        return format
    with unless_damaged(file.name):
        magic = file.stream.read(4)
        file.stream.seek(0)
    if kind := unread_kind(file.short_name) or _BINARY.get(magic):
        raise _refusal(file, kind, "pdf" if kind == "PDF" else None)
    start = file.start[:_LOOKED_AT]
    if conllu.is_conllu(start):
        return "conllu"
    for kind, (_, sign) in _UNREAD.items():
        if sign and re.search(sign, start, re.MULTILINE):
            raise _refusal(file, kind, None)
    for other, (kind, sign) in _MISNAMED.items():
        if re.search(sign, start, re.MULTILINE):
            raise _refusal(file, kind, other)
    if format is None:
        raise ValueError(
            f"{file.name} has the ending {ending(file.short_name)}, which names no corpus format. "
            f"If it is plain text, pass format='text'. The others are {', '.join(FORMATS)}."
        )
    return format


def _refusal(file: CorpusFile, kind: str, format: str | None) -> ValueError:
    advice = "Save its text alone as .txt, or its trees as CoNLL-U."
    if format:
        advice = f"Give it the ending {FORMATS[format][1][0]}, or pass format={format!r}."
    return ValueError(
        f"{file.name} looks like {kind}, and is not parsed as prose. {advice} "
        "If it is plain text after all, pass format='text'."
    )
