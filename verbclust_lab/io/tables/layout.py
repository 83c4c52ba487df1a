"""A table's layout: its header line, and a role for each column, which the user may overrule."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise

from verbclust_lab.io.files.sources import Ambiguous, Answer
from verbclust_lab.io.tables.header import Heads, find_header
from verbclust_lab.io.tables.headings import CLASS, INSTANCE, LINKED, MEMBERS, keyword, says
from verbclust_lab.io.tables.numerals import is_number
from verbclust_lab.io.tables.options import Column, Options
from verbclust_lab.io.tables.table import Row, Table, clean, filled_in
from verbclust_lab.wording import plural, some

_watcher: ContextVar[Callable[["Layout"], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(see: Callable[["Layout"], None]) -> Iterator[None]:
    """Pass each layout to ``see``, so that a page can show it even if reading then stops."""
    token = _watcher.set(see)
    try:
        yield
    finally:
        _watcher.reset(token)


class Layout:
    """The rows below the header, all of one length. ``roles`` starts with the user's choices.

    A column with no role is ignored. Only in counts, which have no ``heads``, is a line of
    another length an error here, since it would shift numbers to other frames.
    """

    def __init__(
        self, table: Table, offered: Sequence[str], options: Options, heads: Heads | None = None
    ) -> None:
        self.table, self.offered, self.options = table, offered, options
        header, chosen = options.header, options.chosen()
        self.roles: dict[int, str] = {}
        self.reasons: dict[int, str] = {}
        start, headed = find_header(table, header, heads)
        named = {column for _, column, _ in chosen if not str(column).isdecimal()}
        if header is None and named and not headed:
            start, headed = find_header(table, None, lambda row: named <= set(row.cells))
        self.head = table.rows[start] if headed else None
        if self.head and header is None and not heads and (both := _two_lines(table.rows[start:])):
            self.head, start = both, start + 1
        # With no header, the last line of the titles may be the first of several classes.
        start -= bool(start and not headed and self._classes_above(table.rows[start - 1 :]))
        self.above, body = table.rows[:start], table.rows[start + headed :]
        table.leave_out(self.above, "above the table")
        if head := self.head:
            body = table.without(body, lambda row: row.cells == head.cells, "repeating the header")
        end = len(body)
        while end > 1 and len(last := body[end - 1].filled()) == 1 and _is_remark(last[0]):
            end -= 1
        table.leave_out(body[end:], "below the table")
        body, classes = body[:end], self._classes_above(body[:end])
        rows = [row for row in body if row.line in classes] or body
        self.names, self.rows = self._squared(rows, ragged=heads is not None)
        if classes:
            self.names, self.spans = [*self.names, "class"], len(self.names) + 1
            self.rows = [Row(line, [*cells, classes[line]]) for line, cells in self.rows]
            table.notes.append("Took each line that stands alone above verbs for their class.")
        self.keys = [keyword(name) for name in self.names]
        self.used = [at for at, name in enumerate(self.names) if name or any(self.cells(at))]
        if see := _watcher.get():
            see(self)
        for argument, column, role in chosen:
            if role not in (*offered, "ignored"):
                raise ValueError(f"Unknown role {role!r}. Choose {some([*offered, 'ignored'], 9)}.")
            if self.roles.setdefault(self._find(argument, column), role) != role:
                raise ValueError(f"The column {column!r} is given two roles. Keep one.")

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

    def _squared(self, body: list[Row], ragged: bool) -> tuple[list[str], list[Row]]:
        used, head = max((row.width() for row in body), default=0), self.head
        if head is None:
            names, standard = [""] * Counter(len(row.cells) for row in body).most_common()[0][0], ""
        else:
            names, standard = head.cells[: head.width()], f"the header on line {head.line} has"
            if self.above and len(set(names)) < len(names) == len(self.above[-1].cells):
                # A heading over several columns, such as NP over "n" and "%", stands in the first.
                over = filled_in(self.above[-1].cells)
                pairs = zip(over, names, strict=True)
                names = [clean(f"{top} {n}") if names.count(n) > 1 else n for top, n in pairs]
            names = ["", *names] if body and _lacks_corner(head, body) else names
            names += head.cells[head.width() :] if used > len(names) else []
        self.spans = len(names)
        names += [""] * (used - len(names)) * ragged
        width = len(names)
        for row in () if ragged else body:
            if row.width() > width or len(row.cells) < min(width, used):
                raise self.misfit(row, standard or "most lines have")
        pad = [""] * width
        return names, [
            r if len(r.cells) == width else Row(r.line, (r.cells + pad)[:width]) for r in body
        ]

    def misfit(self, row: Row, standard: str = "the header has") -> ValueError:
        advice = "Give each line one cell a column."
        if self.table.separator == " ":
            advice = "Spaces part the cells, so quote a name with a space and write 0 for none."
        elif len(row.cells) > self.spans and self.table.separator:
            advice = f"Put quotes around a name or number that holds {self.table.separator!r}."
        size = plural(len(row.cells), "cell")
        return ValueError(
            f"{self.table.place(row.line)} has {size}, but {standard} {self.spans}. {advice}"
        )

    def _find(self, argument: str, column: Column) -> int:
        if isinstance(column, str) and column:
            if clean(column) in self.names:
                return self.names.index(clean(column))
            if keyword(column) and keyword(column) in self.keys:
                return self.keys.index(keyword(column))
        if str(column).isdecimal() and 0 < int(column) <= len(self.names):
            return int(column) - 1
        labels = [*map(self.label, self.used)]
        cause = f"{self.table.name} has no column {column!r}."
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

    def give(self, role: str, candidates: Sequence[int]) -> int | None:
        """Return the one column that has this role, giving it to the first candidate if need be."""
        if len(taken := self.taken(role) or candidates[:1]) > 1:
            raise ValueError(f"Only one column of {self.table.name} can have the role {role!r}.")
        self.roles.update(dict.fromkeys(taken, role))
        return taken[0] if taken else None

    def ignore(self, at: int, reason: str) -> None:
        self.roles[at], self.reasons[at] = "ignored", reason

    def which(self, role: str, cause: str, columns: Sequence[int], *more: Answer) -> Ambiguous:
        """Make the question of which column has a role."""
        return Ambiguous(cause, f"{role}_column", [*more, *map(self.label, columns)])

    def ignoring(self, *columns: int, words: str = "") -> Answer:
        words = words or f"Leave {'them' if columns[1:] else 'it'} out"
        earlier = [other for other in self.taken("ignored") if other not in self.reasons]
        return Answer("ignore_columns", [*map(self.label, [*earlier, *columns])], words)

    def note_ignored(self, advice: str = "") -> None:
        left: dict[str, list[str]] = {}
        for at in sorted([*self.free(), *self.taken("ignored")]):
            left.setdefault(self.reasons.get(at, ""), []).append(str(self.label(at)))
        for reason, names in left.items():
            listed = f"column{'s' * (len(names) > 1)} {some(names, 6)}"
            ending = f": {reason}; roles= overrules that" if reason else advice
            self.table.notes.append(f"Left out the {listed}{ending}.")

    def fill(self, at: int) -> list[str]:
        for row, name in zip(self.rows, filled_in(self.cells(at)), strict=True):
            row.cells[at] = name
        return self.cells(at)

    def fill_down(self, at: int, verb: int) -> None:
        """Repeat a class that is written once, above or beside a run of verbs."""
        rows = [row for row in self.rows if row.cells[at] or row.cells[verb]]
        cells, wanted = [row.cells[at] for row in rows], self.options.fill_down
        named = [cell for cell in cells if cell]
        classed = {"", *(row.cells[verb] for row in rows if row.cells[at])}
        blank = [row for row in rows if row.cells[verb] not in classed]
        if wanted is None and blank and cells[0] and all(a != b for a, b in pairwise(named)):
            runs = len(blank) >= len(named) > 1 or any(cells[rows.index(blank[0]) :])
            aloft = not rows[0].cells[verb]
            wanted = aloft or (at < verb and runs and len(set(named)) == len(named))
            if not wanted and len(blank) >= len(named) > 1:
                raise Ambiguous(
                    f"{self.table.place(blank[0].line)}: {blank[0].cells[verb]!r} has nothing "
                    f"under {self.label(at)!r}, which could mean the class above it, or none.",
                    "fill_down",
                    [True, False],
                )
        if wanted:
            self.fill(at)
            self.rows = [row for row in self.rows if row.filled() != [row.cells[at]]]
            self.table.notes.append(
                f"Took an empty cell under {self.label(at)!r} for the one above it; "
                "fill_down=False leaves it empty."
            )


def _two_lines(rows: list[Row]) -> Row | None:
    """Join a header's two lines, where one heading spans several columns that the next names."""
    pairs = [*zip(*(row.cells for row in rows[:2]), strict=False)] if rows[2:] else [("", "")]
    spans = pairs[0][0] and not pairs[0][1] and any(low and not top for top, low in pairs)
    if spans and not any(is_number(low) for _, low in pairs):
        return Row(rows[1].line, [low or top for top, low in pairs])
    return None


def _is_remark(cell: str) -> bool:
    return ":" in cell or len(cell.split()) > 3


def _lacks_corner(head: Row, body: list[Row]) -> bool:
    """R's write.table gives the column of row names no cell in the header."""
    width = head.width()
    # A spreadsheet that opened such a file pads the header at its end.
    shifted = max(row.width() for row in body) == width + 1
    if not (shifted and head.cells[0] and all(len(row.cells) > width for row in body)):
        return False
    if not head.names(MEMBERS, LINKED):
        return True
    numbers = 2 if says(head.cells[0], INSTANCE["instance"]) else 1
    numbered = all(cell.isdigit() for row in body for cell in row.cells[:numbers])
    return numbered and len({row.cells[0] for row in body}) == len(body)
