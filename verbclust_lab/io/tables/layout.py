"""A table's layout: its header line, and a role for each column, which the user may overrule."""

import re
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from statistics import mode

import pandas as pd

from verbclust_lab.io.files.sources import Ambiguous, Answer, Source
from verbclust_lab.io.tables.cells import read_cells
from verbclust_lab.io.tables.header import Heads, find_header
from verbclust_lab.io.tables.headings import CLASS, INSTANCE, LINKED, MEMBERS, keyword, says
from verbclust_lab.io.tables.numerals import is_number
from verbclust_lab.io.tables.options import Column, Options
from verbclust_lab.io.tables.table import Row, Table, clean, filled_in
from verbclust_lab.wording import plural, some

# A page sets this to a list, to which each layout adds itself. So the page can show the columns
# even if reading then stops with a question.
SEEN: ContextVar[list["Layout"]] = ContextVar("seen")


def narrowed(columns: Sequence[int], *preferences: Callable[[int], object]) -> list[int]:
    """Keep the columns that meet each preference in turn, passing over one that none meets."""
    for preferred in preferences:
        if len(columns) > 1:
            columns = [*filter(preferred, columns)] or columns
    return list(columns)


class Layout:
    """The rows below the header, all of one length. ``roles`` starts with the user's choices.

    A column with no role is ignored. Only in counts, which have no ``heads``, is a line of
    another length an error here, since it would shift numbers to other frames.
    """

    names: list[str]
    rows: list[Row]

    def __init__(
        self, table: Table, offered: Sequence[str], options: Options, heads: Heads | None = None
    ) -> None:
        self.table, self.offered, self.options = table, offered, options
        self.roles: dict[int, str] = {}
        self.reasons: dict[int, str] = {}
        body = self._below_the_header(heads)
        classes = self._classes_above(body)
        self._square([row for row in body if row.line in classes] or body, ragged=bool(heads))
        if classes:
            self.names, self.spans = [*self.names, "class"], len(self.names) + 1
            self.rows = [Row(line, [*cells, classes[line]]) for line, cells in self.rows]
            table.notes.append("Took each line that stands alone above verbs for their class.")
        self.keys = [keyword(name) for name in self.names]
        self.used = [at for at, name in enumerate(self.names) if name or any(self.cells(at))]
        SEEN.get([]).append(self)
        for argument, column, role in options.chosen():
            if role not in (*offered, "ignored"):
                raise ValueError(f"Unknown role {role!r}. Choose {some([*offered, 'ignored'], 9)}.")
            if self.roles.setdefault(self._find(argument, column), role) != role:
                raise ValueError(f"The column {column!r} is given two roles. Keep one.")

    def _below_the_header(self, heads: Heads | None) -> list[Row]:
        """Set ``head`` and the rows ``above`` it, and return the rest without its footnotes."""
        table, header = self.table, self.options.header
        start, headed = find_header(table, header, heads)
        named = {column for _, column, _ in self.options.chosen() if not str(column).isdecimal()}
        if header is None and named and not headed:
            start, headed = find_header(table, None, lambda row: named <= set(row.cells))
        self.head = head = table.rows[start] if headed else None
        if head and header is None and not heads and (both := _two_lines(table.rows[start:])):
            self.head, start = both, start + 1
        # With no header, the last line of the titles may be the first of several classes.
        start -= bool(start and not head and self._classes_above(table.rows[start - 1 :]))
        self.above, body = table.rows[:start], table.rows[start + headed :]
        table.leave_out(self.above, "above the table")
        if head:
            body = table.without(body, lambda row: row.cells == head.cells, "repeating the header")
        end = len(body)
        while end > 1 and _is_footnote(body[end - 1]):
            end -= 1
        table.leave_out(body[end:], "below the table")
        return body[:end]

    def _classes_above(self, rows: list[Row]) -> dict[int, str]:
        """Map each verb's line to its class, where lines of one cell head runs of verbs."""
        told = self.options.fill_down is False or self.options.drop_empty
        if told or "class" not in self.offered or not rows or len(rows[0].filled()) > 1:
            return {}
        at, names = rows[0].width() - 1, ["" if r.filled()[1:] else r.filled()[0] for r in rows]
        verbs = {r.line: "".join(r.cells[at : at + 1]) for r in rows if r.filled()[1:]}
        # A verb with no counts stands alone too, but is spelled like the other verbs.
        alike = any(not v or v != v.lower() for v in verbs.values()) or any(map(str.islower, names))
        if alike or names[-1] or len({*names}) < 3 or (self.head and self.head.names(CLASS)):
            return {}
        return {r.line: n for r, n in zip(rows, filled_in(names), strict=True) if r.line in verbs}

    def _square(self, body: list[Row], ragged: bool) -> None:
        """Set ``names`` and ``rows``, and ``spans``: how many columns the header has."""
        used, head = max(map(Row.width, body), default=0), self.head
        if head is None:
            names = [""] * mode(len(row.cells) for row in body)
        else:
            names = head.cells[: head.width()]
            if self.above and len(set(names)) < len(names) == len(self.above[-1].cells):
                # A heading over several columns, such as NP over "n" and "%", stands in the first.
                pairs = zip(filled_in(self.above[-1].cells), names, strict=True)
                names = [clean(f"{top} {n}") if names.count(n) > 1 else n for top, n in pairs]
            names = ["", *names] if used == len(names) + 1 and _lacks_corner(head, body) else names
            names += head.cells[head.width() :] if used > len(names) else []
        self.spans, width = len(names), max(len(names), used) if ragged else len(names)
        for row in () if ragged else body:
            if row.width() > width or len(row.cells) < min(width, used):
                raise self._misfit(row)
        pad = [""] * width
        self.names = (names + pad)[:width]
        self.rows = [
            r if len(r.cells) == width else Row(r.line, (r.cells + pad)[:width]) for r in body
        ]

    def refuse_overlong(self) -> None:
        for row in self.rows if self.head else ():
            if row.width() > self.spans:
                raise self._misfit(Row(row.line, row.cells[: row.width()]))

    def _misfit(self, row: Row) -> ValueError:
        advice = "Give each line one cell a column."
        if self.table.separator == " ":
            advice = "Spaces part the cells, so quote a name with a space and write 0 for none."
        elif len(row.cells) > self.spans and self.table.separator:
            advice = f"Put quotes around a name or number that holds {self.table.separator!r}."
        usual = f"the header on line {self.head.line} has" if self.head else "most lines have"
        size = f"{plural(len(row.cells), 'cell')}, but {usual} {self.spans}"
        return ValueError(f"{self.table.place(row.line)} has {size}. {advice}")

    def _find(self, argument: str, column: Column) -> int:
        if isinstance(column, str):
            for spelled, names in ((clean(column), self.names), (keyword(column), self.keys)):
                if spelled and spelled in names:
                    return names.index(spelled)
        if str(column).isdecimal() and 0 < int(column) <= len(self.names):
            return int(column) - 1
        cause, labels = (
            f"{self.table.name} has no column {column!r}.",
            [*map(self.label, self.used)],
        )
        if argument.endswith("_column"):
            raise Ambiguous(cause, argument, labels)
        raise ValueError(f"{cause} Its columns are {some(map(str, labels), 12)}.")

    def label(self, at: int) -> Column:
        """Name a column as an argument would: by its heading, or else by its number from 1."""
        name = str(self.names[at])
        return name if name and self.names.count(name) == 1 else at + 1

    def cells(self, at: int) -> list[str]:
        return [row.cells[at] for row in self.rows]

    def distinct(self, *columns: int) -> int:
        return len(set(zip(*map(self.cells, columns), strict=True)))

    def free(self, *patterns: re.Pattern[str]) -> list[int]:
        """List the columns that have no role yet, and whose heading fits a pattern if given."""
        left = [at for at in self.used if at not in self.roles]
        return [a for a in left if not patterns or any(p.fullmatch(self.keys[a]) for p in patterns)]

    def taken(self, role: str) -> list[int]:
        return sorted(at for at, own in self.roles.items() if own == role)

    def choose(self, role: str, candidates: Sequence[int], *more: Answer) -> int:
        """Return the column that has a role: the user's, or the one candidate. Otherwise ask."""
        if self.taken(role)[1:]:
            raise ValueError(f"Only one column of {self.table.name} can have the role {role!r}.")
        if len(left := self.taken(role) or candidates) == 1:
            self.roles[left[0]] = role
            return left[0]
        shown = " or ".join(f"{self.label(at)!r} ({some(self.cells(at)[:1])})" for at in left[:3])
        fault = f"has several possible {role} columns: {shown}" if left else f"has no {role} column"
        raise self.which(role, f"{self.table.name} {fault}.", left or self.free(), *more)

    def which(self, role: str, cause: str, columns: Sequence[int], *more: Answer) -> Ambiguous:
        """Make the question of which column has a role. Not every role has its own argument."""
        labels = [*map(self.label, columns)]
        if "class" in self.offered:
            return Ambiguous(cause, f"{role.replace('value', 'count')}_column", [*more, *labels])
        return Ambiguous(cause, "roles", [{**(self.options.roles or {}), n: role} for n in labels])

    def ignore(self, at: int, reason: str) -> None:
        self.roles[at], self.reasons[at] = "ignored", reason

    def ignoring(self, *columns: int, words: str = "") -> Answer:
        words = words or f"Leave {'them' if columns[1:] else 'it'} out"
        earlier = [other for other in self.taken("ignored") if other not in self.reasons]
        return Answer("ignore_columns", [*map(self.label, [*earlier, *columns])], words)

    def note_ignored(self, advice: str = "") -> None:
        left: dict[str, list[str]] = {}
        for at in sorted([*self.free(), *self.taken("ignored")]):
            left.setdefault(self.reasons.get(at, ""), []).append(str(self.label(at)))
        for reason, names in left.items():
            listed = f"{'columns' if names[1:] else 'column'} {some(names, 6)}"
            ending = f": {reason}; roles= overrules that" if reason else advice
            self.table.notes.append(f"Left out the {listed}{ending}.")

    def fill(self, at: int) -> None:
        """Put the text above it in each empty cell of a column."""
        for row, name in zip(self.rows, filled_in(self.cells(at)), strict=True):
            row.cells[at] = name


def read_frame(source: Source, heads: Heads) -> pd.DataFrame:
    """Read a table as text under its own headings, without titles, footnotes or empty columns."""
    layout = Layout(read_cells(source), (), Options(), heads)
    layout.refuse_overlong()
    return pd.DataFrame([row.cells for row in layout.rows], columns=layout.names).iloc[
        :, layout.used
    ]


def _two_lines(rows: list[Row]) -> Row | None:
    """Join a header's two lines, where one heading spans several columns that the next names."""
    pairs = [*zip(*(row.cells for row in rows[:2]), strict=False)] if rows[2:] else [("", "")]
    spans = pairs[0][0] and not pairs[0][1] and any(low and not top for top, low in pairs)
    if spans and not any(is_number(low) for _, low in pairs):
        return Row(rows[1].line, [low or top for top, low in pairs])
    return None


def _is_footnote(row: Row) -> bool:
    text, *others = row.filled() or [""]
    return not others and (":" in text or len(text.split()) > 3)


def _lacks_corner(head: Row, body: list[Row]) -> bool:
    """R's write.table gives the column of row names no cell in the header."""
    if not head.cells[0] or any(len(row.cells) <= head.width() for row in body):
        return False
    if not head.names(MEMBERS, LINKED):
        return True
    numbers = 2 if says(head.cells[0], INSTANCE["instance"]) else 1
    numbered = all(cell.isdigit() for row in body for cell in row.cells[:numbers])
    return numbered and len({row.cells[0] for row in body}) == len(body)
