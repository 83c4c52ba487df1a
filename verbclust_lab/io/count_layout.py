"""Propose a role for each column of a table of counts, or ask where the table does not say."""

from __future__ import annotations

import re

import numpy as np

from verbclust_lab.io import headings as h
from verbclust_lab.io.derived import SAMPLE_ROWS, examine
from verbclust_lab.io.layout import Layout
from verbclust_lab.io.numerals import decimal_mark, is_number, stands_for_number, value_of
from verbclust_lab.io.sources import Ambiguous, Answer
from verbclust_lab.io.table import keyword, some

ROLES = ("verb", "frame", "count", "value", "class")
SHAPES = ("wide", "long", "transposed")
_ONCE = Answer("count_column", False, "Count each row once")


class CountLayout(Layout):
    """``propose`` completes the roles, and settles ``shape`` and the decimal ``mark``."""

    def propose(self) -> None:
        options = self.options
        listed = options.frame_column is not None or options.count_column is not None
        shape = options.layout or ("long" if listed or self.taken("frame") else None)
        if not self.rows:
            raise ValueError(f"{self.table.name} has no row of counts below its first line.")
        if self.head and self.head.line and not (options.header or self.head.names(h.VERB)):
            self.table.notes.append(
                f"Took line {self.head.line} as the header: {some(self.head.filled())}."
            )
        self.sample = self.rows[:: max(1, len(self.rows) // SAMPLE_ROWS)]
        self.text = [at for at in self.used if self._is_text(at)]
        self.give("class", self.free(h.CLASS))
        self.verb = self.give("verb", self.taken("verb") or self._verbs(shape)) or 0
        for at in self.free():
            if self._numbers_the_rows(at):
                self.ignore(at, "numbers for the rows")
            elif at in self.text and h.VERB.fullmatch(self.keys[at]):
                self.ignore(at, "another form of the verbs")
        self.shape = shape or self._shape()
        if self.shape == "long":
            self._long(options.number, once=options.count_column is False)
        numeric = [at for at in self.free() if at not in self.text and self.shape != "long"]
        self.roles |= dict.fromkeys(numeric, options.number)
        self.mark = decimal_mark(self, [*self.taken("count"), *self.taken("value")])
        if self.shape == "wide" and not options.signed:
            self._set_aside(numeric)

    def _is_text(self, at: int) -> bool:
        cells = [row.cells[at] for row in self.sample if row.cells[at]]
        # A few words in a column of counts are mistakes to report, not a reason to drop it.
        words = sum(at == 0 or not stands_for_number(cell) for cell in cells)
        meant = not self.names[at] or h.REMARK.fullmatch(self.keys[at])
        return bool(meant or words > len(self.sample) / 2) and words > 20 * sum(
            map(is_number, cells)
        )

    def _texts(self) -> list[int]:
        return [at for at in self.free() if at in self.text]

    def _verbs(self, shape: str | None) -> list[int]:
        named, frames = self.free(h.VERB), self.free(h.FRAME)
        lemmas = [at for at in self.free(h.LEMMA) if self.cells(at) != self.cells(named[0])]
        if lemmas and lemmas[0] in self.text and named[0] not in self.free(h.LEMMA):
            return self._ask_verbs([lemmas[0], named[0]])
        if named := [at for at in named if at in self.text] or named:
            return named
        texts = [at for at in self._texts() if at not in frames]
        if len(texts) > 1 and self._may_be_ids(*texts[:2]):
            return self._ask_verbs([texts[1], texts[0], *texts[2:]])
        first = (self.free() or [0])[0]
        if first in frames and not texts:
            if shape in ("wide", "transposed"):
                return [first]
            if not self.free(h.COUNT):
                raise Ambiguous(
                    f"The first column of {self.table.name} is headed {self.names[first]!r}, so "
                    "the verbs may run across the top.",
                    "layout",
                    ["transposed", "wide"],
                )
        elif texts or (self.head and not self.names[first]) or not is_number(self.cells(first)[0]):
            return texts or [first]
        raise self.which("verb", f"{self.table.name} has no column of verbs.", self.free())

    def _ask_verbs(self, columns: list[int]) -> list[int]:
        shown = " or ".join(f"{self.label(a)!r} ({some(self.cells(a)[:1])})" for a in columns[:2])
        raise self.which("verb", f"The verbs of {self.table.name} could be in {shown}.", columns)

    def _may_be_ids(self, first: int, second: int) -> bool:
        """Tell whether the first column of text names rows or word forms, and the second verbs."""
        rows, framed = len(self.rows), self.free(h.FRAME, h.FRAME_LIKE)
        if self.distinct(first) < rows or second in [*framed, *self.free(h.REMARK)]:
            return False
        coded = [all(re.search(r"\d", cell) for cell in self.cells(at)) for at in (first, second)]
        listed = bool(framed) or len(self._texts()) == len(self.free()) > 2
        if listed:
            return coded[0] or self.distinct(second) < rows
        return coded == [True, False] and self.distinct(second) > rows / 2

    def _numbers_the_rows(self, at: int) -> bool:
        if h.IDENTIFIER.fullmatch(self.keys[at]) or (
            at < self.verb and self.head and not self.keys[at]
        ):
            return True
        if at < self.verb and self.cells(at) == [str(n + 1) for n in range(max(3, len(self.rows)))]:
            return True
        return bool(h.ROW_NUMBER.fullmatch(self.keys[at])) and self.distinct(at) == len(self.rows)

    def _shape(self) -> str:
        rest = sorted([*self.free(), *self.taken("count"), *self.taken("value")])
        texts, distinct = self._texts(), self.distinct(self.verb)
        repeats = len(self.rows) - distinct
        counted = [at for at in rest if h.COUNT.fullmatch(self.keys[at]) and self.keys[at] != "n"]
        if self.free(h.FRAME) or (repeats and self._frames()) or (texts and texts == rest):
            return "long"
        if len(rest) == 2 and (texts or rest[1] in counted):
            column = (texts or rest)[0]
            shared = self.distinct(column) < len(self.rows)
            if repeats or (texts and (shared or counted or not self.head)):
                return "long"
            raise Ambiguous(
                f"{self.table.place(self.rows[0].line, column)}: "
                f"{some(self.cells(column)[:1])} could name a frame, in a long table, or "
                f"belong to {self.names[column]!r}, in a wide one.",
                "layout",
                ["long", "wide"],
            )
        if texts and (repeats >= distinct / 2 or len(rest) == len(texts) + 1):
            return "long"
        if len(rest) == 1 and counted:
            raise ValueError(
                f"{self.table.name} has verbs and {self.names[rest[0]]!r}, but no column of "
                "frames. A long table has the columns verb, frame and count."
            )
        numbered = 2 <= len(rest) <= 4 and all(map(str.isdecimal, self.cells(rest[0])))
        if numbered and (repeats >= distinct / 2 or (repeats and not self.head)):
            raise Ambiguous(
                f"Verbs repeat in {self.table.name}, and column {rest[0] + 1} holds whole "
                "numbers: they could be frame numbers in a long table, or counts in a wide one.",
                "layout",
                ["long", "wide"],
            )
        return "wide"

    def _frames(self) -> list[int]:
        like = [a for a in self.free(h.FRAME_LIKE) if a in self.text or self.keys[a].endswith("id")]
        return self.free(h.FRAME) or like

    def _long(self, role: str, once: bool) -> None:
        named, texts = self.taken("frame") or self._frames(), self._texts()
        frame = self.give("frame", named or texts or self.free())
        if frame is None:
            raise ValueError(f"{self.table.name} has no column of frames beside its verbs.")
        self.frame = frame
        counted = sorted(self.free(h.COUNT), key=lambda at: h.COUNT_NAMES.index(self.keys[at]))
        counted += [at for at in self.free(h.TALLY) if at not in self.text]
        counted = [
            at for at in counted if self.keys[at] not in ("value", "weight") or self._aggregated()
        ]
        if not once and self.give(role, self.taken(role) or counted) is not None:
            return
        numeric = [at for at in self.free() if at not in [*self.text, *self.free(h.PLACE)]]
        if once or (named and not numeric):
            return
        each = f"Each row of {self.table.name} may be one occurrence of a verb with a frame from "
        each += f"column {self.label(frame)!r}"
        if len(numeric) != 1:
            fault = "several columns could hold" if numeric else "there is no column of"
            raise self.which("count", f"{each}: {fault} counts.", numeric, _ONCE)
        self.give(role, numeric)
        if role == "count" and (not self._aggregated() or self._measures(numeric[0])):
            cause = f"{each}, which column {self.label(numeric[0])!r} describes and does not count."
            raise self.which("count", cause, numeric, _ONCE)

    def _aggregated(self) -> bool:
        """A table of counts gives each pair once, or once a genre, where occurrences repeat it."""
        rows = len(self.rows)
        genres = [at for at in self._texts() if self.distinct(at) <= max(2, rows / 3)]
        pairs = max(self.distinct(self.verb, self.frame, at) for at in [self.frame, *genres])
        return pairs >= rows * (0.9 if self.head else 0.75)

    def _measures(self, at: int) -> bool:
        """Tell whether a number looks like a length, a year, or a place in a text."""
        numbers = [int(row.cells[at]) for row in self.sample if row.cells[at].isdecimal()] or [0]
        sentences = any(all(" " in row.cells[a] for row in self.sample) for a in self._texts())
        rising = len(numbers) > 3 and numbers == sorted(set(numbers)) and numbers[0] > 10
        return bool(
            h.MEASURE.fullmatch(self.keys[at])
            or self.keys[at].endswith("id")
            or (max(numbers) < 100 and (sentences or self.free(h.PLACE)))
            or (len(numbers) > 2 and min(numbers) > 1400 and max(numbers) < 2100)
            or rising
        )

    def _set_aside(self, columns: list[int]) -> None:
        every = self.taken("count")
        rows = [row for row in self.sample if not h.TOTAL.fullmatch(keyword(row.cells[self.verb]))]
        values = np.array([[value_of(row.cells[at], self.mark) for at in every] for row in rows])
        names = [self.names[at] + " %" * self.rows[0].cells[at].endswith("%") for at in every]
        sure, doubts = examine(names, values.reshape(len(rows), len(every)))
        for at, reason in sure.items():
            if every[at] in columns:
                self.ignore(every[at], reason)
        for at, reason in [(every[at], why) for at, why in doubts.items() if every[at] in columns]:
            label = self.label(at)
            answers = [self.ignoring(at), Answer("roles", {label: "count"}, "It holds counts")]
            answers += [Answer("class_column", label, "It holds classes")] * (
                not self.taken("class")
            )
            raise Ambiguous(f"Column {label!r} of {self.table.name} {reason}.", "roles", answers)
