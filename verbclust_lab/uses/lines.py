"""Uses as lines of a concordance: aligned on the verb, with the arguments marked."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from verbclust_lab.uses.frames.codings import read_coding
from verbclust_lab.uses.selected import Selected

# Some text, and what it is: the slot of the argument that it heads, "particle", "reflexive" or "".
Span = tuple[str, str]
SKELETON = " (the skeleton of a sentence)"
_Mark = tuple[int, int, str]
# A clitic may begin with a hyphen or end in an apostrophe.
_WORD = re.compile(r"[-'’]?[^\s.,;:!?\"“”«»()…—–'’-]*(?:['’](?=\w))?")


class Line(NamedTuple):
    """One use. In a bundled sample, the contexts are a skeleton of head words and types."""

    use: int
    before: list[Span]
    verb: str
    after: list[Span]
    frame: str
    document: str
    sentence: str
    rtl: bool

    @property
    def left(self) -> str:
        return "".join(text for text, _ in self.before)

    @property
    def right(self) -> str:
        return "".join(text for text, _ in self.after)

    @property
    def text(self) -> str:
        return (self.left + self.verb + self.right).strip()

    @property
    def source(self) -> str:
        if self.sentence.startswith(self.document):
            return self.sentence
        return f"{self.document}, {self.sentence}" if self.sentence else self.document


def lines(uses: Selected, rows: np.ndarray) -> list[Line]:
    """Lay out these rows of the store, in the order given."""
    store, table = uses.store, uses.table(rows)
    arguments: dict[int, list[Any]] = {}
    # Only a sample's skeletons need more than where each word stands.
    of_argument = ["row", "slot", "marker", "start", "end"] + ["head", "type"] * uses.is_sample
    of_use = ["start", "end"] + (
        ["particle", "lemma", "coding"] if uses.is_sample else ["particle_at", "reflexive_at"]
    )
    read = store.arguments.fetch(store.argument_rows(rows), of_argument)
    for argument in read.itertuples(index=False):
        arguments.setdefault(argument.row + 1, []).append(argument)
    places = store.uses.fetch(rows, of_use).itertuples(index=False)
    found = []
    for use, place in zip(table.itertuples(index=False), places, strict=True):
        own, text = arguments.get(use.use, []), use.text
        if not uses.is_sample:
            marks = _marks(text, own, place)
            before = _marked(text, 0, place.start, marks)
            after = _marked(text, place.end, len(text), marks)
            verb = text[place.start : place.end] or f" [{use.verb}] "
        else:
            before, after = _skeleton(own, place.particle, place.coding)
            verb = place.lemma
        found.append(
            Line(use.use, before, verb, after, use.frame, use.document, use.sentence, _rtl(text))
        )
    return found


def _slot(argument: Any) -> str:
    return argument.marker or argument.slot


def _marks(text: str, arguments: list[Any], place: Any) -> list[_Mark]:
    marks = [(argument.start, argument.end, _slot(argument)) for argument in arguments]
    for start, kind in ((place.particle_at, "particle"), (place.reflexive_at, "reflexive")):
        if start >= 0 and (word := _WORD.match(text, start)):
            marks.append((start, word.end(), kind))
    return sorted(marks)


def _marked(text: str, start: int, end: int, marks: list[_Mark]) -> list[Span]:
    spans = []
    for first, last, kind in marks:
        if start <= first < last <= end:
            spans += [(text[start:first], ""), (text[first:last], kind)]
            start = last
    return [span for span in [*spans, (text[start:end], "")] if span[0]]


def _skeleton(arguments: list[Any], particle: str, coding: str) -> tuple[list[Span], list[Span]]:
    """Set out the clause in the active voice. A name or a pronoun shows only as its type."""
    before: list[Span] = []
    after: list[Span] = [(" ", ""), (particle, "particle")] if particle else []
    for argument in arguments:
        kind = _STAND_INS.get(argument.type) or argument.type.lower().replace("_", " ")
        head = (argument.head or f"‹{kind}›", _slot(argument))
        if argument.slot == "subj":
            before += [head, (" ", "")]
        else:
            marker = argument.marker.replace("_", " ")
            after += [(f" {marker} " if marker else " ", ""), head]
    for part in read_coding(coding).parts:
        if part.kind == "comp":
            kind, _, marker = part.word.removesuffix(")").partition("(")
            after.append((f"{marker and ' '}{marker} ‹{_COMPLEMENTS.get(kind, 'clause')}›", ""))
    return before, after


_STAND_INS = {
    "NOUN": "something",
    "PERSONAL_PRONOUN": "someone",
    "PLURAL_PRONOUN": "they",
    "PRONOUN": "it",
    "REFLEXIVE": "oneself",
}
_COMPLEMENTS = {
    "ADJ": "adjective",
    "BARE": "bare infinitive",
    "INF": "infinitive",
    "ING": "-ing clause",
    "PRED": "predicate",
    "QUOTE": "quotation",
    "S": "clause",
    "WH": "wh-clause",
}


def _rtl(text: str) -> bool:
    """Go by most of the letters: an Arabic sentence may open with a name in Latin script."""
    if text.isascii():
        return False
    kinds = [unicodedata.bidirectional(letter) for letter in text[:400]]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def lines_html(shown: Iterable[Line], reach: int = 60) -> str:
    """Write the lines as a table that needs no style sheet, with ``reach`` characters a side."""
    rows = []
    for line in shown:
        left, right = _html(line.before[::-1], reach, -1), _html(line.after, reach, 1)
        direction = "rtl" if line.rtl else "ltr"
        cells = [
            f'<td dir="{direction}" style="text-align:end;padding-inline-end:0">{left}</td>',
            f'<td dir="{direction}" style="text-align:start;padding-inline-start:0">'
            f"<b>{html.escape(line.verb)}</b>{right}</td>",
        ]
        about = (line.frame, line.source)
        rows.append(
            f"<tr>{''.join(cells[:: -1 if line.rtl else 1])}"
            + "".join(
                f'<td style="text-align:left;opacity:.7">{html.escape(t)}</td>' for t in about
            )
            + "</tr>"
        )
    return f'<table class="lines" style="white-space:pre">{"".join(rows)}</table>'


def _html(spans: list[Span], room: int, step: int) -> str:
    """Write spans outward from the verb, until the room runs out."""
    written = []
    for text, slot in spans:
        kept = html.escape(text[::step][:room][::step])
        written.append(f'<u title="{html.escape(slot)}">{kept}</u>' if slot else kept)
        if (room := room - len(text)) < 0:
            written.append("…")
            break
    return "".join(written[::step])
