"""Plain text as it comes: wrapped or a sentence a line, from Project Gutenberg or from COCA."""

import html
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.formats.passages import PARAGRAPH_CHARACTERS, Paragraph, spaced, unbroken

_GUTENBERG_START = re.compile(
    r"^\W*(START OF (THE |THIS )?PROJECT GUTENBERG|END\W+THE SMALL PRINT)", re.I | re.M
)
_GUTENBERG_END = re.compile(r"\W*END OF (THE |THIS )?PROJECT GUTENBERG", re.I)
# COCA and COHA open each text with its number, and blank ten words in every two hundred.
_NUMBERED_TEXT = re.compile(r"(?:@@|##)(\d{4,})(?!\S)")
_GAP = re.compile(r"@(?: @){4,}")
_PARAGRAPH_TAG = re.compile(r"</?(?:[ph]|br ?/?)>|(?<!\S)@!\S+", re.I)
_EMPHASIS = re.compile(r"</?(?:i|b|em)>")
# What Gutenberg's transcribers put in brackets. It may hold paragraphs, and brackets of its own.
_NOTE = re.compile(
    r" ?\[(?:Footnote|Illustration|Sidenote|Transcriber)(?:[^\[\]]|\[[^\[\]]*+\])*+\]"
    r"|(?<=[^\s$\]])\[(?:\d{1,3}|[A-Z])\](?!\w)"  # a note's mark, which clings to its word
)
_ENTITY = re.compile(r"&#?\w{2,8};")
# The Leipzig corpora, and many exports, put a number and a tab before each sentence.
_LINE_NUMBER = re.compile(r"^\d+\t")
_SENTENCE_END = r"[.!?…。！？।؟][\"'”’»)」]*"
_ENDS_A_SENTENCE = re.compile(rf"{_SENTENCE_END}(?: [\"'”’»)])?$")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) ")
_UNSPACED_BREAK = re.compile("(?<=[\u3001-\u30ff\u3400-\u9fff]) (?=[\u3001-\u30ff\u3400-\u9fff])")
_BY_LINE = "Ended a sentence at each line's end (to join lines, pass format='paragraphs')"
_LINES_TO_JUDGE = 1_000
_NARROWEST_MARGIN = 50


def read(file: CorpusFile, by_line: bool | None = None) -> Iterator[Paragraph]:
    blocks = (_ENTITY.sub(lambda found: html.unescape(found[0]), block) for block in file.blocks())
    mended = chain.from_iterable(io.StringIO(unbroken(_NOTE.sub("", block))) for block in blocks)
    lines = without_gutenberg(file, file.start, mended)
    start = list(islice(lines, _LINES_TO_JUDGE))
    if (filled := list(filter(str.strip, start))) and all(map(_LINE_NUMBER.match, filled)):
        file.remarks.append("Left out the number that opens each line")
        start = [_LINE_NUMBER.sub("", line) for line in start]
        lines = (_LINE_NUMBER.sub("", line) for line in lines)
    if by_line is None and (by_line := _has_a_sentence_a_line(start)):
        file.remarks.append(_BY_LINE)
    return _paragraphs(chain(start, lines), bool(by_line))


def without_gutenberg(file: CorpusFile, start: str, lines: Iterator[str]) -> Iterator[str]:
    """Keep what stands between the *** lines. A file may hold several books."""
    inside = not _GUTENBERG_START.search(start)
    remark = "Left out Project Gutenberg's header and licence, outside the *** lines"
    for line in lines:
        if (opens := _GUTENBERG_START.match(line)) or _GUTENBERG_END.match(line):
            # A long title takes the stars on to the next line.
            if opens and line.startswith("***") and not line.rstrip().endswith("*"):
                line = next(lines, "")
            inside = bool(opens)
            file.remarks.append(remark)
            yield "\n" if line.rstrip().endswith("*") or not line.strip() or not opens else line
        elif inside:
            yield line


def _has_a_sentence_a_line(start: list[str]) -> bool:
    """Lines are wrapped if they break inside sentences. With no stops, only a margin shows that."""
    lines = [line.strip() for line in start]
    breaks = [(line, after) for line, after in pairwise(lines) if line and after]
    if len(breaks) < 0.5 * sum(map(bool, lines)) or not breaks:
        return False
    stops = len(re.findall(rf"{_SENTENCE_END}(?!\w)", " ".join(lines))) / len(breaks)
    if stops < 0.2:
        return not _fills_a_margin(breaks)
    ended = sum(bool(_ENDS_A_SENTENCE.search(line[-8:])) for line, _ in breaks) / len(breaks)
    opened = sum(after[0].isupper() and line[-1] not in ",;:" for line, after in breaks)
    # With several stops to a line, the lines are paragraphs, which the parser parts well enough.
    return len(breaks) > 2 and stops < 2 and (ended > 0.7 or opened > 0.8 * len(breaks))


def _fills_a_margin(breaks: list[tuple[str, str]]) -> bool:
    margin = sorted(len(line) for line, _ in breaks)[int(0.9 * len(breaks))]
    full = sum(len(line) + len(after.split()[0]) >= 0.85 * margin for line, after in breaks)
    return margin >= _NARROWEST_MARGIN and full > 0.7 * len(breaks)


def _paragraphs(lines: Iterable[str], by_line: bool) -> Iterator[Paragraph]:
    document = None
    for text in map(spaced, lines) if by_line else _joined(lines):
        for at, part in enumerate(_NUMBERED_TEXT.split(text)):
            if at % 2:
                document = part
                continue
            for paragraph in _PARAGRAPH_TAG.split(_EMPHASIS.sub("", part)):
                blanked = _GAP.search(paragraph)
                for run in _BETWEEN_SENTENCES.split(paragraph) if blanked else [paragraph]:
                    marked, gaps = _GAP.subn("…", run)
                    yield Paragraph(marked, document, blanked=bool(gaps))


def _joined(lines: Iterable[str]) -> Iterator[str]:
    """Join lines up to each blank one. Japanese and Chinese take no space at the join."""
    held: list[str] = []
    size = 0
    for line in chain(lines, [""]):
        words = spaced(line)
        if held and (not words or size + len(words) > PARAGRAPH_CHARACTERS):
            yield _UNSPACED_BREAK.sub("", " ".join(held)) if len(held) > 1 else held[0]
            held, size = [], 0
        if words:
            held.append(words)
            size += len(words)
