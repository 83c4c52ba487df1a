"""Propose a role for each column of a table of counts, or ask where the table does not say."""

import re
from itertools import pairwise

from verbclust_lab.io.counts.numbers import as_numbers, decimal_mark
from verbclust_lab.io.counts.totals import SAMPLE_ROWS, examine
from verbclust_lab.io.files.sources import Ambiguous, Answer
from verbclust_lab.io.tables import headings as h
from verbclust_lab.io.tables.layout import Layout
from verbclust_lab.io.tables.numerals import is_number, stands_for_number
from verbclust_lab.io.tables.table import Merged
from verbclust_lab.wording import some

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
            line, names = self.head.line, some(self.head.filled())
            self.table.notes.append(f"Took line {line} as the header: {names}.")
        self.sample = self.rows[:: max(1, len(self.rows) // SAMPLE_ROWS)]
        self.text = [at for at in self.used if self._is_text(at)]
        self.give("class", self.free(h.CLASS))
        self.verb = self.give("verb", self.taken("verb") or self._verbs(shape)) or 0
        self.give("class", [at for at in self._texts() if self._is_written_once(at)])
        for at in self.free():
            if self._numbers_the_rows(at):
                self.ignore(at, "numbers for the rows")
            elif self.names[at : at + 2] == self.names[self.verb : self.verb + 2] != ["", ""]:
                raise ValueError(
                    f"{self.table.name} has two tables side by side, since column {at + 1} starts "
                    "the headings again. Put one below the other."
                )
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
        meant = not (at and self.names[at]) or h.REMARK.fullmatch(self.keys[at])
        numbers = sum(map(is_number, cells))
        return bool(meant or words > len(self.sample) / 2) and words > 20 * numbers

    def _is_written_once(self, at: int) -> bool:
        """Tell whether a column before the verbs names each run of them once."""
        cells = self.cells(at)
        names = [cell for cell in cells if cell and not isinstance(cell, Merged)]
        once = 1 < len(set(names)) == len(names) <= len(cells) / 2
        return at < self.verb and once and bool(cells[0])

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
        texts.sort(key=self.free(h.REMARK).__contains__)
        sizes = [*map(self.distinct, texts[:3])]
        if len(texts) > 2 and sizes[0] == 1 < sizes[1] < len(self.rows):
            texts = texts[1:]  # a language or a corpus
        if len(texts) > 1 and self._may_label_rows(texts[0], texts[1], shape):
            return self._ask_verbs([texts[1], texts[0], *texts[2:]])
        first = (self.free() or [0])[0]
        if first in frames and not texts:
            if shape in ("wide", "transposed"):
                return [first]
            if not self.free(h.COUNT):
                raise self._ask_sideways(f"is headed {self.names[first]!r}")
        elif texts or (self.head and not self.names[first]) or not is_number(self.cells(first)[0]):
            return texts or [first]
        raise self.which("verb", f"{self.table.name} has no column of verbs.", self.free())

    def _ask_verbs(self, columns: list[int]) -> list[int]:
        shown = " or ".join(f"{self.label(a)!r} ({some(self.cells(a)[:1])})" for a in columns[:2])
        raise self.which("verb", f"The verbs of {self.table.name} could be in {shown}.", columns)

    def _ask_sideways(self, sign: str) -> Ambiguous:
        cause = f"The first column of {self.table.name} {sign}, so the verbs may run across the top"
        return Ambiguous(f"{cause}.", "layout", ["transposed", "wide"])

    def _may_label_rows(self, first: int, second: int, shape: str | None) -> bool:
        """Tell whether the first text may be ids, word forms or classes, and the second verbs."""
        rows, framed = len(self.rows), self.free(h.FRAME, h.FRAME_LIKE)
        if second in [*framed, *self.free(h.REMARK)]:
            return False
        if self.distinct(first) < rows:
            # Frames and classes have capitals, and there are fewer of them.
            lower = all(row.cells[second].islower() for row in self.sample)
            capitals = all(re.search("[A-Z]", row.cells[first]) for row in self.sample)
            if capitals and lower and self.distinct(first) < self.distinct(second):
                return True
            wide = len(self.free()) > len(self._texts()) + 1 and not self.free(h.COUNT)
            return wide and not (framed or shape) and self.distinct(second) == rows > 3
        coded = [all(re.search(r"\d", cell) for cell in self.cells(at)) for at in (first, second)]
        listed = bool(framed) or len(self._texts()) == len(self.free()) > 2
        if listed:
            return coded[0] or self.distinct(second) < rows
        return coded == [True, False] and self.distinct(second) > rows / 2

    def _numbers_the_rows(self, at: int) -> bool:
        if h.IDENTIFIER.fullmatch(self.keys[at]):
            return True
        serial = [str(n) for n in range(max(3, len(self.rows)) + 1)]
        unnamed = self.head and not self.keys[at]
        if at < self.verb and (unnamed or self.cells(at) in (serial[1:], serial[:-1])):
            return True
        return bool(h.ROW_NUMBER.fullmatch(self.keys[at])) and self.distinct(at) == len(self.rows)

    def _shape(self) -> str:
        rest = sorted([*self.free(), *self.taken("count"), *self.taken("value")])
        texts, distinct = self._texts(), self.distinct(self.verb)
        repeats = len(self.rows) - distinct
        counted = [at for at in rest if h.COUNT.fullmatch(self.keys[at]) and self.keys[at] != "n"]
        if self.free(h.FRAME) or (repeats and self._frames()) or (texts and texts == rest):
            return "long"
        # A word list gives a count and its rate.
        if len(rest) == 2 and self._rates() and not (texts or repeats):
            return "wide"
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
        framed = [*filter(h.PHRASE.search, self.cells(self.verb))]
        if self.head and len(framed) >= len(self.rows) / 2:
            raise self._ask_sideways(f"holds {some(framed)}")
        return "wide"

    def _frames(self) -> list[int]:
        like = [a for a in self.free(h.FRAME_LIKE) if a in self.text or self.keys[a].endswith("id")]
        return self.free(h.FRAME) or like

    def _long(self, role: str, once: bool) -> None:
        named, texts = self.taken("frame") or self._frames(), self._texts()
        labels = [at for at in texts if self.distinct(at) > 1 and not self._is_prose(at)]
        # A gloss stays the same for its verb, where a frame varies.
        varying = [*filter(self._varies, labels)]
        frame = self.give("frame", named or varying or texts or self.free())
        if frame is None:
            raise ValueError(f"{self.table.name} has no column of frames beside its verbs.")
        self.frame = frame
        if once and not named and len(labels) > 1:
            cause = f"Several columns of {self.table.name} could hold the frames."
            raise self.which("frame", cause, [*dict.fromkeys(varying + labels)])
        others = {*self.text, *self._rates(), *self.free(h.PLACE, h.MEASURE)}
        if role == "count" and set(self.free()) - others:
            self.roles |= dict.fromkeys(self._rates(), "ignored")  # A count goes before its rate.
        if once or self.give(role, self.taken(role) or self._counted(role)) is not None:
            return
        numeric = [at for at in self.free() if at not in [*self.text, *self.free(h.PLACE)]]
        if named and not numeric:
            return
        each = f"Each row of {self.table.name} may be one occurrence of a verb with a frame from "
        each += f"column {self.label(frame)!r}"
        if len(numeric) != 1:
            fault = "several columns could hold" if numeric else "there is no column of"
            raise self.which("count", f"{each}: {fault} {role}s.", numeric, _ONCE)
        self.give(role, numeric)
        if role == "count" and (not self._aggregated() or self._measures(numeric[0])):
            cause = f"{each}, which column {self.label(numeric[0])!r} describes and does not count."
            raise self.which("count", cause, numeric, _ONCE)

    def _counted(self, role: str) -> list[int]:
        """List the columns that are headed as counts, best first, if their numbers allow it."""
        named = sorted(self.free(h.COUNT), key=lambda at: h.COUNT_NAMES.index(self.keys[at]))
        named += [at for at in self.free(h.TALLY) if at not in self.text]
        if role == "value":
            return [at for at in self.free(h.RATING) if at not in self.text] + named
        repeats = len(self.rows) > self.distinct(self.verb) + 1
        if named and repeats and self.distinct(named[0]) > 1 and not self._varies(named[0]):
            named = [*filter(self._varies, named)]  # the first is the verb's own frequency
        listed = any(map(self._is_prose, self._texts())) or self._lists_occurrences(named)
        loose = {self.keys[at] for at in named if listed or self._counts_up(at)} & {"n", "tokens"}
        loose |= {"value", "weight"}
        return [at for at in named if self.keys[at] not in loose or self._aggregated()]

    def _lists_occurrences(self, counts: list[int]) -> bool:
        """Tell whether the pairs recur often, and no text or year parts their rows."""
        rows = len(self.rows)
        parts = [at for at in self.free() if at not in counts and self.distinct(at) <= rows / 2]
        often = rows >= 3 * self.distinct(self.verb, self.frame) > 6
        return often and self.distinct(self.verb, self.frame, *parts) < 0.9 * rows

    def _rates(self) -> list[int]:
        return [at for at in self.free() if h.names_a_rate(self.names[at])]

    def _varies(self, at: int) -> bool:
        return self.distinct(self.verb, at) > self.distinct(self.verb)

    def _is_prose(self, at: int) -> bool:
        spaced = all(" " in row.cells[at] for row in self.sample)
        return spaced and self.distinct(at) > 0.75 * len(self.rows)

    def _counts_up(self, at: int) -> bool:
        """Tell whether a column numbers the rows, or ranks each verb's."""
        numbers = [int(row.cells[at]) if row.cells[at].isdecimal() else 0 for row in self.rows[:99]]
        rises = all(b in (1, a + 1) for a, b in pairwise(numbers))
        return bool(self.head) and rises and len(numbers) > 4 and max(numbers) > 2

    def _aggregated(self) -> bool:
        """A table of counts gives each pair once, or once a genre, where occurrences repeat it."""
        rows = len(self.rows)
        genres = [at for at in self._texts() if self.distinct(at) <= max(2, rows / 3)]
        pairs = max(self.distinct(self.verb, self.frame, at) for at in [self.frame, *genres])
        return pairs >= rows * (0.9 if self.head else 0.75)

    def _measures(self, at: int) -> bool:
        """Tell whether a number looks like a length, a year, or a place in a text."""
        numbers = [int(row.cells[at]) for row in self.sample if row.cells[at].isdecimal()] or [0]
        placed = any(map(self._is_prose, self._texts())) or self.free(h.PLACE)
        rising = len(numbers) > 3 and numbers == sorted(set(numbers)) and numbers[0] > 10
        return bool(
            h.MEASURE.fullmatch(self.keys[at])
            or self.keys[at].endswith("id")
            or placed
            or (len(numbers) > 2 and min(numbers) > 1400 and max(numbers) < 2100)
            or rising
            or self._counts_up(at)
        )

    def _set_aside(self, unsettled: list[int]) -> None:
        """Leave out what is plainly headed a total or a rate, and ask about any other doubt."""
        columns = self.taken("count")
        rows = [row for row in self.sample if not h.says(row.cells[self.verb], h.TOTAL)]
        values = as_numbers(rows, columns, self.mark)
        names = [self.names[at] + " %" * self.rows[0].cells[at].endswith("%") for at in columns]
        plain, doubts = examine(names, values, [row.cells[self.verb] for row in rows])
        for at, reason in plain.items():
            if columns[at] in unsettled:
                self.ignore(columns[at], reason)
        asked = {columns[at]: reason for at, reason in doubts.items() if columns[at] in unsettled}
        for at in self.taken("count"):
            before = at in unsettled and at < self.verb < columns[-1]
            if before and self.distinct(at) == len(self.rows) > 2:
                asked.setdefault(at, "stands before the verbs, as an id or a rank would")
        for first, reason in asked.items():
            alike = [at for at in asked if asked[at] == reason]
            labels, it = [*map(self.label, alike)], "them" if alike[1:] else "it"
            counts = {**(self.options.roles or {}), **dict.fromkeys(labels, "count")}
            answers = [self.ignoring(*alike), Answer("roles", counts, f"Keep {it} as counts")]
            if not (self.taken("class") or alike[1:]):
                answers.append(Answer("class_column", labels[0], "It holds classes"))
            cause = f"Column {self.label(first)!r} of {self.table.name} {reason}."
            also = f" The same is true of {some(map(str, labels[1:]))}." * bool(alike[1:])
            raise Ambiguous(cause + also, "roles", answers)
