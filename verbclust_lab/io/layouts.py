"""Decide what each column of a table is, wide or long, and gather its counts."""

from __future__ import annotations

import re

import numpy as np

from verbclust_lab.io.counts import Counts, names_a_total
from verbclust_lab.io.heading import COUNT_NAMES, FRAME_NAMES, VERB_NAMES, split_heading
from verbclust_lab.io.numerals import CountReader, is_number, stands_for_number
from verbclust_lab.io.sources import Ambiguous
from verbclust_lab.io.table import Row, Table, keyword, plural, some

LAYOUTS = ("wide", "long", "transposed")
CLASS_NAMES = re.compile(
    r"(gold|levin|verbnet|vn|verb|semantic)?(class|classes|classid|classname)\d*|gold|levin|verbnet"
)
_ROW_NUMBERS = re.compile(r"unnamed\d+|id|no|nr|row|rank|index|(sent|sentence|token|verb)id")
# In a list of occurrences, these numbers say where each was found.
_WHERE = re.compile(
    r"(year|decade|century|page|line|chapter|sent|sentence|doc|document|text|file|speaker|position)"
    r"(id|no|nr|num|number)?"
)
_REMARKS = re.compile(r"(note|comment|remark|gloss|example|translation|meaning|source)e?s?")


class CountTable:
    """A table with its header found and its columns sorted into names and numbers."""

    def __init__(self, table: Table, header: bool | int | None) -> None:
        self.table = table
        names, self.rows = split_heading(table, header)
        self.headed = names is not None
        self.names = names or [""] * len(self.rows[0].cells)
        self.keys = [keyword(name) for name in self.names]
        sample = self.rows[:: max(1, len(self.rows) // 200)]
        self.columns, self.textual = [], []
        for column, name in enumerate(self.names):
            cells = [row.cells[column] for row in sample if row.cells[column]]
            if name or cells or any(row.cells[column] for row in self.rows):
                self.columns.append(column)
            # A few words in a column of counts are mistakes to report, not a reason to drop it.
            words = sum(column == 0 or not stands_for_number(cell) for cell in cells)
            meant = not name or _REMARKS.fullmatch(self.keys[column]) or words > len(sample) / 2
            if meant and words > 20 * sum(map(is_number, cells)):
                self.textual.append(column)
        self.class_column = next(
            (at for at in self.columns if CLASS_NAMES.fullmatch(self.keys[at])), None
        )

    def counts(
        self,
        layout: str | None,
        frame_column: str | int | None,
        count_column: str | int | None,
        decimal: str | None,
    ) -> Counts:
        if layout not in (None, *LAYOUTS):
            raise Ambiguous(f"Unknown layout {layout!r}.", "layout", LAYOUTS)
        frame = self._chosen("frame_column", frame_column)
        count = self._chosen("count_column", count_column)
        if layout is None and (frame is not None or count is not None):
            layout = "long"
        if self.class_column in (frame, count):
            self.class_column = None
        self.verb = self._verb_column(frame, layout)
        rest = [
            at
            for at in self.columns
            if at not in (self.verb, self.class_column)
            and (at in (frame, count) or not self._numbers_the_rows(at))
        ]
        if (layout := layout or self._layout(rest)) == "long":
            return self._long(rest, frame, count, decimal)
        return self._wide(rest, decimal, layout == "transposed")

    def _label(self, column: int) -> str | int:
        return self.names[column] or column + 1

    def _chosen(self, argument: str, choice: str | int | None) -> int | None:
        if choice is None:
            return None
        for at in self.columns:
            if isinstance(choice, str) and keyword(choice) == self.keys[at]:
                return at
        if str(choice).isdecimal() and int(choice) - 1 in self.columns:
            return int(choice) - 1
        choices = [self._label(at) for at in self.columns]
        raise Ambiguous(f"{self.table.name} has no column {choice!r}.", argument, choices)

    def _verb_column(self, frame: int | None, layout: str | None) -> int:
        for at in self.columns:
            if self.keys[at] in VERB_NAMES:
                return at
        free = [at for at in self.textual if at not in (frame, self.class_column)]
        unclaimed = [at for at in free if self.keys[at] not in FRAME_NAMES]
        first = self.columns[0]
        if self.keys[first] in FRAME_NAMES and not unclaimed:
            if layout in ("wide", "transposed"):
                return first
            if not set(self.keys) & set(COUNT_NAMES):
                raise Ambiguous(
                    f"The first column of {self.table.name} is headed {self.names[first]!r}, so "
                    "the verbs may run across the top.",
                    "layout",
                    ["transposed", "wide"],
                )
        elif unclaimed:
            return unclaimed[0]
        elif (self.headed and not self.names[first]) or not is_number(self.rows[0].cells[first]):
            return first
        raise ValueError(f"{self.table.name} has no column of verbs. Add one, headed 'verb'.")

    def _numbers_the_rows(self, column: int) -> bool:
        if column < self.verb and self.headed and not self.keys[column]:
            return True
        if not _ROW_NUMBERS.fullmatch(self.keys[column]):
            return False
        key = self.keys[column]
        if key.endswith("id") and key != "id":
            return True
        return len({row.cells[column] for row in self.rows}) == len(self.rows)

    def _layout(self, rest: list[int]) -> str:
        keys = [self.keys[at] for at in rest]
        texts = [at for at in rest if at in self.textual]
        distinct = len({row.cells[self.verb] for row in self.rows})
        repeats = len(self.rows) - distinct
        counted = [key in COUNT_NAMES and key != "n" for key in keys]
        if FRAME_NAMES & set(keys):
            return "long"
        if len(rest) == 2 and (texts or counted[1]):
            column = (texts or rest)[0]
            shared = len({row.cells[column] for row in self.rows}) < len(self.rows)
            if (
                repeats
                or len(texts) == 2
                or (texts and (shared or any(counted) or not self.headed))
            ):
                return "long"
            raise Ambiguous(
                f"{self.table.place(self.rows[0].line, column)}: "
                f"{some([self.rows[0].cells[column]])} could name a frame, in a long table, or "
                f"belong to {self.names[column]!r}, in a wide one.",
                "layout",
                ["long", "wide"],
            )
        if texts and len(texts) < len(rest) and repeats >= distinct / 2:
            return "long"
        if len(rest) == 1 and counted[0]:
            raise ValueError(
                f"{self.table.name} has verbs and {self.names[rest[0]]!r}, but no column of "
                "frames. A long table has the columns verb, frame and count."
            )
        numbered = 2 <= len(rest) <= 4 and all(row.cells[rest[0]].isdecimal() for row in self.rows)
        if numbered and (repeats >= distinct / 2 or (repeats and not self.headed)):
            raise Ambiguous(
                f"Verbs repeat in {self.table.name}, and column {rest[0] + 1} holds whole "
                "numbers: they could be frame numbers in a long table, or counts in a wide one.",
                "layout",
                ["long", "wide"],
            )
        return "wide"

    def _long(
        self, rest: list[int], frame: int | None, count: int | None, decimal: str | None
    ) -> Counts:
        free = [at for at in rest if at != count]
        if not free:
            raise ValueError(f"{self.table.name} has no column of frames beside its verbs.")
        named = frame is not None or any(self.keys[at] in FRAME_NAMES for at in free)
        if frame is None:
            frame = min(
                free, key=lambda at: (self.keys[at] not in FRAME_NAMES, at not in self.textual)
            )
        others = [at for at in rest if at != frame]
        count = self._count_column(others) if count is None else count
        if count is None and not named:
            raise ValueError(
                f"{self.table.name} has no column of counts. If each row is one occurrence, head "
                "the columns 'verb' and 'frame'."
            )
        totals = [row for row in self.rows if self._is_subtotal(row, frame)]
        self.table.leave_out(totals, "of totals")
        if totals:
            self.rows = [row for row in self.rows if not self._is_subtotal(row, frame)]
        verbs, frames = self._names_in(self.verb, "verb"), self._names_in(frame, "frame")
        if count is None:
            values, source = np.ones(len(self.rows)), "each row counted once"
        else:
            columns = {count: self.names[count] or "count"}
            values = CountReader(self.table, self.rows, columns, self.verb).read(decimal).ravel()
            source = f"counts in column {self._label(count)!r}"
        self.table.notes.insert(
            0,
            f"Read {plural(len(self.rows), 'row')} as a long table: verbs in column "
            f"{self._label(self.verb)!r}, frames in column {self._label(frame)!r}, {source}.",
        )
        self._note_unused([frame, count], "; frame_column= and count_column= choose others")
        return Counts.from_long(self.table.name, verbs, frames, values, self.table.notes)

    def _count_column(self, others: list[int]) -> int | None:
        named = [at for at in others if self.keys[at] in COUNT_NAMES]
        if named:
            return min(named, key=lambda at: COUNT_NAMES.index(self.keys[at]))
        numeric = [
            at for at in others if at not in self.textual and not _WHERE.fullmatch(self.keys[at])
        ]
        if len(numeric) > 1:
            raise Ambiguous(
                f"Several columns of {self.table.name} could hold the counts.",
                "count_column",
                [self._label(at) for at in numeric],
            )
        return numeric[0] if numeric else None

    def _is_subtotal(self, row: Row, frame: int) -> bool:
        verb, name = row.cells[self.verb], row.cells[frame]
        if name:
            return name[0] in "TtGgSs" and "total" in name.lower() and names_a_total(name)
        # The verb "total" with its frame missing is an error, unless it closes the table.
        last_word = (verb.split() or [""])[-1]
        return names_a_total(last_word) and (not verb.islower() or row is self.rows[-1])

    def _wide(self, rest: list[int], decimal: str | None, transposed: bool) -> Counts:
        numeric = [at for at in rest if at not in self.textual]
        if not numeric:
            row = self.rows[0]
            raise ValueError(
                f"{self.table.place(row.line)} ({some(row.filled())}) holds no count. A table "
                "needs a column of verbs and columns of numbers; separator= says what parts them."
            )
        for at in numeric:
            if self.headed and not self.names[at]:
                raise ValueError(f"Column {at + 1} of {self.table.name} has counts but no name.")
        columns = {at: self.names[at] or f"frame {n}" for n, at in enumerate(numeric, 1)}
        verbs, frames = self._names_in(self.verb, "verb"), list(columns.values())
        values = CountReader(self.table, self.rows, columns, self.verb).read(decimal)
        self.table.notes.insert(
            0,
            f"Read {plural(len(verbs), 'row')} and {plural(len(frames), 'column')} of counts as "
            f"a wide table, with {'frames' if transposed else 'verbs'} in column {self.verb + 1}."
            + ("" if self.headed else " It has no header, so its frames are numbered."),
        )
        self._note_unused([*numeric], "")
        if transposed:
            verbs, frames, values = frames, verbs, values.T
        return Counts.from_wide(self.table.name, verbs, frames, values, self.table.notes)

    def _names_in(self, column: int, kind: str) -> list[str]:
        names = [row.cells[column] for row in self.rows]
        if "" in names:
            raise ValueError(
                f"{self.table.place(self.rows[names.index('')].line, column)}: the {kind} is "
                "missing. Name it on every line; remove a line of totals, units or remarks."
            )
        return names

    def _note_unused(self, used: list[int | None], advice: str) -> None:
        taken = {*used, self.verb, self.class_column}
        if unused := [str(self._label(at)) for at in self.columns if at not in taken]:
            noun = "columns" if len(unused) > 1 else "column"
            self.table.notes.append(f"Left out the {noun} {some(unused, 6)}{advice}.")
