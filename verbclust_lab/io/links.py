"""Must-links and cannot-links from a table, or from text as a person types it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import pandas as pd

from verbclust_lab.constraints import Constraints
from verbclust_lab.io.cells import read_cells, split_lines, split_text
from verbclust_lab.io.heading import TITLE_ROWS
from verbclust_lab.io.sources import Ambiguous, load
from verbclust_lab.io.table import Row, Table, clean, keyword, listed_table, some
from verbclust_lab.verbdata import unknown

MAX_LINKS = 100_000
_WORDS = {
    **dict.fromkeys(["must", "mustlink", "mustlinks", "ml", "same", "yes", "true"], "must"),
    **dict.fromkeys(["cannot", "cannotlink", "cannotlinks", "cant", "cantlink", "cl"], "cannot"),
    **dict.fromkeys(["different", "no", "false"], "cannot"),
}
_SIGNS = {
    **dict.fromkeys(["=", "==", "+", "1", "1.0"], "must"),
    **dict.fromkeys(["!=", "≠", "/=", "<>", "-", "0", "0.0", "-1"], "cannot"),
}
_OPERATOR = re.compile("(!=|≠|/=|<>|==?)")
_VERB_HEADING = re.compile(
    r"(verb|word|lemma|item)(\d|a|b|one|two)?|v\d|a|b|first|second|left|right"
)
_KIND_HEADINGS = {"link", "linktype", "type", "kind", "constraint", "relation", "label"}


def read_links(
    source: Any,
    *,
    verbs: Iterable[str] | None = None,
    kind: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
) -> Constraints:
    """Read links, one a line: "gaze,stare,must", "cannot charge run", "a = b" or "a != b".

    Parameters
    ----------
    source
        A path, bytes, open file or DataFrame, or the text itself.
    verbs
        If given, a link to any other verb is an error that names its line.
    kind
        "must" or "cannot", for lines that hold only two verbs.
    encoding, separator, sheet
        As in ``read_verbs``. A workbook's sheet named "links" is read if there is one.
    """
    if isinstance(source, pd.DataFrame):
        return _links(listed_table(source), verbs, kind)
    if isinstance(source, str) and not _is_path(source):
        return parse_links(source, verbs=verbs, kind=kind)
    file = load(source)
    if not file.content:
        raise ValueError(f"{file.name} is empty.")
    if file.is_workbook() or file.is_archive() or separator:
        table = read_cells(
            file, encoding=encoding, separator=separator, sheet=sheet, prefer="links"
        )
    else:
        table = _typed(file.text(encoding), file.name)
    return _links(table, verbs, kind)


def parse_links(
    text: str, *, verbs: Iterable[str] | None = None, kind: str | None = None
) -> Constraints:
    """Read links from pasted text, which is never taken for a path."""
    return _links(_typed(text, "The text"), verbs, kind)


def _is_path(text: str) -> bool:
    looks_like_one = "\n" not in text and re.search(r"\.[A-Za-z]\w{1,3}$|[/\\]\w", text)
    return bool(looks_like_one) or os.path.exists(text)


def _typed(text: str, name: str) -> Table:
    """Split each line by itself, since typed lines seldom agree on a separator."""
    table, lines = Table(name, [], ","), split_lines(text, name)
    _check_count(name, sum(map(bool, lines)))
    for number, line in enumerate(lines, 1):
        line = clean(re.sub(r"^\s*([-*•]|\d+[.)])\s+|\s#\s.*", "", line))
        if label := re.match(r"([\w' -]+):(.*)", line):
            line = line if _kind(label[1]) is None else label[2]
        try:
            rows = split_text(line, name).rows
        except ValueError:
            raise ValueError(f"{table.place(number)}: a quotation mark is out of place.") from None
        cells = rows[0].cells if rows else []
        if label and _kind(label[1]):
            cells = [label[1], *cells]
        elif cells and _OPERATOR.search(line) and not re.search("[,;\t]", line):
            cells = [clean(part).strip('"') for part in _OPERATOR.split(line)]
        if any(cells):
            table.rows.append(Row(number, cells))
    return table


def _check_count(name: str, count: int) -> None:
    if count > MAX_LINKS + TITLE_ROWS:
        raise ValueError(f"{name} has more than the limit of {MAX_LINKS:,} links.")


def _kind(cell: str) -> str | None:
    return _SIGNS.get(cell) or _WORDS.get(keyword(cell))


def _links(table: Table, verbs: Iterable[str] | None, kind: str | None) -> Constraints:
    if kind not in (None, "must", "cannot"):
        raise Ambiguous(f"Unknown kind of link {kind!r}.", "kind", ["must", "cannot"])
    _check_count(table.name, len(table.rows))
    known = None if verbs is None else set(verbs)
    rows = _below_header(table)
    # "must" is a verb too, so a column that always holds a kind settles a line with two.
    triples = [row.cells for row in rows if len(row.cells) == 3]
    usual = [at for at in (2, 0, 1) if all(_kind(cells[at]) for cells in triples)]
    links: dict[str, list[tuple[str, str]]] = {"must": [], "cannot": []}
    for row in rows:
        cells, place = row.cells, table.place(row.line)
        order = [1] if len(cells) == 3 and _OPERATOR.fullmatch(cells[1]) else [*usual, 2, 0, 1]
        marked = [at for at in order if len(cells) == 3 and _kind(cells[at])]
        if len(cells) == 1 and _kind(cells[0]):
            kind = _kind(cells[0])
            continue
        if marked:
            link, named = _kind(cells[marked[0]]), cells[: marked[0]] + cells[marked[0] + 1 :]
        elif len(cells) > 3 and len(cells) % 2 and set(cells[1::2]) <= {"=", "=="}:
            link, named = "must", cells[::2]
        elif len(cells) == 2 and not any(cell in _SIGNS or cell == "cannot" for cell in cells):
            link, named = kind, cells
        else:
            link, named = None, []
        if not named or not all(named):
            raise ValueError(
                f"{place}: {some([' '.join(cells)])} is not a link. Write two verbs and "
                "'must' or 'cannot', or 'gaze = stare', or 'charge != run'."
            )
        if link is None:
            raise Ambiguous(
                f"{place} does not say whether {some(named[:1])} and {some(named[1:])} must or "
                "cannot share a cluster.",
                "kind",
                ["must", "cannot"],
            )
        for verb in named:
            if known is not None and verb not in known:
                raise ValueError(f"{place}: {unknown('verb', verb, known)}")
        links[link] += pairwise(named)
    return Constraints(**links)


def _below_header(table: Table) -> list[Row]:
    """Return the rows that hold links; under a header, as verb, verb and kind."""
    for start, head in enumerate(table.rows[:TITLE_ROWS]):
        keys = [keyword(cell) for cell in head.cells]
        columns = [at for at, key in enumerate(keys) if _VERB_HEADING.fullmatch(key)]
        kinds = [at for at, key in enumerate(keys) if key in _KIND_HEADINGS][:1]
        asked = [at for at, cell in enumerate(head.cells) if _kind(cell)]
        if keys[:2] in (["verb1", "verb2"], ["verba", "verbb"]) and asked == [2]:
            return _answers(table, start, head.cells[2])
        if len(columns) != 2 or asked or (keys == ["a", "b"]):
            continue
        kinds = kinds or [at for at, key in enumerate(keys) if key and at not in columns][:1]
        # Links above the header are kept; what else stands there is a title.
        rows = [Row(r.line, r.filled()) for r in table.rows[:start] if any(map(_kind, r.filled()))]
        rows = [row for row in rows if len(row.cells) == 3]
        for row in table.rows[start + 1 :]:
            cells = row.cells + [""] * len(keys)
            numbered = row.width() == len(keys) + 1 and cells[0].isdecimal()
            picked = [cells[at + numbered] for at in columns + kinds]
            if row.width() > head.width() and not numbered:
                picked = row.filled()
            rows.append(Row(row.line, picked if picked[-1] or not kinds else picked[:2]))
        return rows
    return [Row(row.line, row.filled()) for row in table.rows]


def _answers(table: Table, start: int, question: str) -> list[Row]:
    """Read a column headed "same" or "must_link", whose cells answer yes or no."""
    if _kind(question) != "must":
        raise ValueError(
            f"{table.place(table.rows[start].line)}: under the heading {question!r}, 1 or yes "
            "could mean either kind of link. Head the column 'link', and write must or cannot."
        )
    return [Row(row.line, row.filled()) for row in table.rows[start + 1 :]]
