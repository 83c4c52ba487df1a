"""Must-links and cannot-links from a table, or from text as a person types it."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from verbclust_lab.constraints import MAX_LINKS, Constraints
from verbclust_lab.io.files.sources import Ambiguous, load
from verbclust_lab.io.tables.cells import read_cells, split_lines, split_text
from verbclust_lab.io.tables.header import TITLE_ROWS, find_header
from verbclust_lab.io.tables.headings import LINK, LINKED, REMARK, ROW_NUMBER, WEIGHT, keyword
from verbclust_lab.io.tables.layout import Layout, narrowed
from verbclust_lab.io.tables.numerals import is_number, value_of
from verbclust_lab.io.tables.options import Column, Options
from verbclust_lab.io.tables.table import Row, Table, clean, frame_table
from verbclust_lab.verbdata import unknown
from verbclust_lab.wording import some

_SPELLINGS = {
    "must": "must mustlink mustlinks ml same yes true = == + 1 1.0",
    "cannot": "cannot cannotlink cannotlinks cant cantlink cl different no false"
    " != ≠ /= <> - 0 0.0 -1",
    "locked": "locked",
}
_KINDS = {word: kind for kind, words in _SPELLINGS.items() for word in words.split()}
_OPERATOR = re.compile("(!=|≠|/=|<>|==?)")


def read_links(
    source: Any,
    *,
    verbs: Iterable[str] | None = None,
    kind: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    header: bool | int | None = None,
    ignore_columns: Iterable[Column] | None = None,
    roles: Mapping[Column, str] | None = None,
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

    The other arguments are as in ``read_verbs``; the roles are "verb", twice, and "link". A
    workbook's sheet named "links" is read if there is one. Pairs of the kind "locked" join their
    verbs into locked classes.

    Examples
    --------
    >>> vc.read_links("gaze = stare\\ngaze != put").cannot
    (('gaze', 'put'),)
    """
    options = Options.among(locals())
    if isinstance(source, pd.DataFrame):
        table = frame_table(source)
    elif isinstance(source, str) and not _is_path(source):
        table = _typed(source, "The text")
    elif not (file := load(source)).content or file.is_workbook() or file.is_archive() or separator:
        table = read_cells(file, options, prefer="links")
    else:
        table = _typed(file.text(encoding), file.name)
    return _links(table, options, verbs, kind)


def parse_links(
    text: str, *, verbs: Iterable[str] | None = None, kind: str | None = None
) -> Constraints:
    """Read links from pasted text, which is never taken for a path."""
    return _links(_typed(text, "The text"), Options(), verbs, kind)


def _is_path(text: str) -> bool:
    looks_like_one = "\n" not in text and re.search(r"\.[A-Za-z]\w{1,3}$|[/\\]\w", text)
    return bool(looks_like_one) or os.path.exists(text)


def _typed(text: str, name: str) -> Table:
    """Split each line by itself, since typed lines seldom agree, until a header starts a table."""
    table, lines = Table(name, [], ","), split_lines(text, name)
    # Splitting is slow, so a text that is far too long is refused first.
    _check_count(name, sum(line[:1] not in "#" for line in lines[TITLE_ROWS:]))
    for at, line in enumerate(lines):
        row, mark = _typed_line(table, at + 1, line)
        if at < TITLE_ROWS and mark != " " and _heads(row):
            below = split_text("\n" * at + "\n".join(lines[at:]), name, mark).rows
            table.rows += [
                own if own.cells[2:] else _typed_line(table, own.line, lines[own.line - 1])[0]
                for own in below
            ]
            break
        table.rows.append(row)
    table.rows = [row for row in table.rows if any(row.cells)]
    return table


def _typed_line(table: Table, number: int, line: str) -> tuple[Row, str | None]:
    """Return a line's cells and what parted them. A bullet or a closing comment is left out."""
    line = clean(re.sub(r"^\s*([-*•]|\d+[.)])\s+|\s#\s.*", "", line))
    label = re.match(r"([\w' -]+):(.*)", line)
    kind, line = ([label[1]], label[2]) if label and _kind(label[1]) else ([], line)
    try:
        split = split_text(line, table.name)
    except ValueError:
        raise ValueError(f"{table.place(number)}: a quotation mark is out of place.") from None
    cells = [cell for row in split.rows for cell in row.cells]
    if cells and not kind and _OPERATOR.search(line) and not re.search("[,;\t]", line):
        cells = [clean(part).strip('"') for part in _OPERATOR.split(line)]
    return Row(number, kind + cells), split.separator


def _check_count(name: str, count: int) -> None:
    if count > MAX_LINKS:
        raise ValueError(f"{name} has more than the limit of {MAX_LINKS:,} links.")


def _kind(cell: str) -> str | None:
    return _KINDS.get(keyword(cell) if keyword(cell).isalpha() else cell)


def _is_sign(cell: str) -> bool:
    return cell in _KINDS and not cell.isalpha()


def _links(
    table: Table, options: Options, verbs: Iterable[str] | None, kind: str | None
) -> Constraints:
    if kind not in (None, "must", "cannot"):
        raise Ambiguous(f"Unknown kind of link {kind!r}.", "kind", ["must", "cannot"])
    known = None if verbs is None else set(verbs)
    headed = table.rows and (options.chosen() or find_header(table, options.header, _heads)[1])
    rows = _listed(table, options) if headed else [Row(r.line, r.filled()) for r in table.rows]
    # "must" is a verb too, so a column that always holds a kind settles a line with two.
    triples = [row.cells for row in rows if len(row.cells) == 3]
    usual = [at for at in (2, 0, 1) if all(_kind(cells[at]) for cells in triples)]
    links: dict[str, list[tuple[str, str]]] = {"must": [], "cannot": [], "locked": []}
    for row in rows:
        cells, place = row.cells, table.place(row.line)
        if len(cells) == 1 and _kind(cells[0]):
            kind = _kind(cells[0])
            continue
        infix = len(cells) == 3 and _OPERATOR.fullmatch(cells[1]) and not (headed and 2 in usual)
        order = [1] if infix else [*usual, 2, 0, 1]
        link, named = None, []
        if marked := [at for at in order if len(cells) == 3 and _kind(cells[at])]:
            link, named = _kind(cells[marked[0]]), cells[: marked[0]] + cells[marked[0] + 1 :]
        elif len(cells) > 3 and len(cells) % 2 and set(cells[1::2]) <= {"=", "=="}:
            link, named = "must", cells[::2]
        elif len(cells) == 2 and "cannot" not in cells and not any(map(_is_sign, cells)):
            link, named = kind, cells
        if not named or not all(named):
            raise ValueError(
                f"{place}: {some([' '.join(cells)])} is not a link. Write two verbs and "
                "'must' or 'cannot', or 'gaze = stare', or 'charge != run'."
            )
        if link is None:
            pair = f"{some(named[:1])} and {some(named[1:])}"
            cause = f"{place} does not say whether {pair} must or cannot share a cluster."
            raise Ambiguous(cause, "kind", ["must", "cannot"])
        for verb in named:
            if known is not None and verb not in known:
                raise ValueError(f"{place}: {unknown('verb', verb, known)}")
        links[link] += pairwise(named)
    _check_count(table.name, sum(map(len, links.values())))
    return Constraints(links["must"], links["cannot"], _joined(links["locked"]))


def _joined(pairs: list[tuple[str, str]]) -> list[list[str]]:
    """Gather the verbs that pairs connect into classes, in the order of their first mention."""
    sets = DisjointSet(verb for pair in pairs for verb in pair)
    for pair in pairs:
        sets.merge(*pair)
    places = {verb: at for at, verb in enumerate(sets)}
    return [sorted(verbs, key=places.__getitem__) for verbs in sets.subsets()]


def _heads(row: Row) -> bool:
    keys = [*map(keyword, row.cells)]
    asked = [at for at, cell in enumerate(row.cells) if _kind(cell)]
    if asked == [2]:
        return keys[:2] in (["verb1", "verb2"], ["verba", "verbb"])
    two = sum(bool(LINKED.fullmatch(key)) for key in keys) == 2
    return two and not asked and keys != ["a", "b"]


def _listed(table: Table, options: Options) -> list[Row]:
    """Return the rows of a table with columns as verb, verb and kind."""
    layout = Layout(table, ("verb", "link"), options, _heads)
    words = [at for at in layout.free() if not all(map(_kind, layout.cells(at)))]
    wanted = max(0, 2 - len(layout.taken("verb")))
    layout.roles |= dict.fromkeys((layout.free(LINKED) or words)[:wanted], "verb")
    if len(layout.taken("verb")) != 2:
        raise ValueError(f"A link joins two verbs, so two columns of {table.name} must hold verbs.")
    rest = [at for at in layout.free() if at < layout.spans]
    asides = layout.free(WEIGHT, ROW_NUMBER, REMARK)
    headed = layout.free(LINK) or [at for at in rest if _kind(layout.names[at])]
    others = [at for at in rest if at not in asides and (layout.keys[at] or at not in words)]
    if kinds := layout.taken("link") or headed[:1] or narrowed(others, lambda at: at not in words):
        link = layout.choose("link", kinds)
        heading, worded = layout.names[link], any("must" in c.lower() for c in layout.cells(link))
        apart = re.match("dist|dissim|diff|apart", keyword(heading)) and not worded
        if layout.head and (_kind(heading) == "cannot" or apart):
            raise ValueError(
                f"{table.place(layout.head.line)}: under {heading!r}, 1 or yes could mean either "
                "kind of link. Head the column 'link', and write must or cannot."
            )
    for at in (at for at in layout.free() if at in rest):
        numbers = {value_of(c.replace(",", "."), ".") for c in layout.cells(at) if is_number(c)}
        if any(n % 1 for n in numbers) or (numbers - {1} and at in layout.free(WEIGHT)):
            cause = f"Links have no weights, but column {layout.label(at)!r} of {table.name} seems"
            advice = "to hold some. Keep only the links that you are sure of."
            answer = layout.ignoring(at, words="Keep every link exactly")
            raise Ambiguous(f"{cause} {advice}", "ignore_columns", [answer])
    # Links above the header are kept; what else stands there is a title.
    rows = [Row(row.line, row.filled()) for row in layout.above]
    rows = [row for row in rows if len(row.cells) == 3 and any(map(_kind, row.cells))]
    columns = layout.taken("verb") + layout.taken("link")
    for row in layout.rows:
        cells = [row.cells[at] for at in columns]
        loose = row.width() > layout.spans or not all(cells[:2])
        rows.append(Row(row.line, row.filled() if loose else [*filter(None, cells)]))
    return rows
