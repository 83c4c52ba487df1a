"""Give each column of a table of counts its role: by its heading, or else by being the only one
that can have it. Where neither says, ask."""

import re
from itertools import pairwise

import numpy as np

from verbclust_lab.io.counts.numbers import MARKS, as_numbers, decimal_mark
from verbclust_lab.io.counts.totals import SAMPLE_ROWS, examine
from verbclust_lab.io.files.sources import Ambiguous, Answer
from verbclust_lab.io.tables import headings as h
from verbclust_lab.io.tables.layout import Layout, narrowed
from verbclust_lab.io.tables.numerals import is_number, stands_for_number
from verbclust_lab.io.tables.table import Merged
from verbclust_lab.wording import some

ROLES = ("verb", "frame", "count", "value", "class")
SHAPES = ("wide", "long", "transposed")
_ONCE = Answer("count_column", False, "Count each row once")
# These head a sentence's length as well as a count.
_LOOSE = ("n", "tokens")


class CountLayout(Layout):
    """``propose`` completes the roles, and settles ``shape`` and the decimal ``mark``."""

    def propose(self) -> None:
        options, name = self.options, self.table.name
        if not self.rows:
            raise ValueError(f"{name} has no row of counts below its first line.")
        if self.head and self.head.line and not (options.header or self.head.names(h.VERB)):
            line, names = self.head.line, some(self.head.filled())
            self.table.notes.append(f"Took line {line} as the header: {names}.")
        self.sample = self.rows[:: max(1, len(self.rows) // SAMPLE_ROWS)]
        self.text = [at for at in self.used if self._is_text(at)]
        listed = self.taken("frame") or options.count_column is not None
        self.shape = options.layout or ("long" if listed else "")
        if classes := self.taken("class") or self.free(h.CLASS):
            self.choose("class", classes[:1])
        self.verb = self.choose("verb", self.taken("verb") or self._verbs())
        for at in self.free():
            if not classes and at < self.verb and at in self.text and self._names_runs(at):
                self.roles[at], classes = "class", [at]
            elif self._numbers_the_rows(at):
                self.ignore(at, "numbers for the rows")
            elif self.names[at : at + 2] == self.names[self.verb : self.verb + 2] != ["", ""]:
                raise ValueError(f"{name} has two tables side by side. Put one below the other.")
            elif at in self.text and h.VERB.fullmatch(self.keys[at]):
                self.ignore(at, "another form of the verbs")
        self.shape = self.shape or self._shape()
        if self.shape == "long":
            self._long(options.number)
        numbers = [] if self.shape == "long" else self._numbers()
        self.roles |= dict.fromkeys(numbers, options.number)
        self.mark = decimal_mark(self, [*self.taken("count"), *self.taken("value")])
        if self.shape == "wide" and not options.signed:
            self._set_aside(numbers)

    def _is_text(self, at: int) -> bool:
        cells = [row.cells[at] for row in self.sample if row.cells[at]]
        # A few words in a column of counts are mistakes to report, not a reason to drop it.
        words = sum(at == 0 or not stands_for_number(cell) for cell in cells)
        meant = not (at and self.names[at]) or h.REMARK.fullmatch(self.keys[at])
        numbers = sum(map(is_number, cells))
        return bool(meant or words > len(self.sample) / 2) and words > 20 * numbers

    def _is_whole(self, at: int) -> bool:
        return not np.any(np.fmin(*(as_numbers(self.sample, [at], m) % 1 for m in MARKS)) > 0)

    def _texts(self) -> list[int]:
        return [at for at in self.free() if at in self.text]

    def _numbers(self) -> list[int]:
        return [at for at in self.free() if at not in self.text]

    def _no_rates(self, *headings: re.Pattern[str]) -> list[int]:
        return [at for at in self.free(*headings) if not h.names_a_rate(self.names[at])]

    def _is_label(self, at: int) -> bool:
        """Tell a column that may name verbs or frames from sentences, glosses and remarks."""
        prose = all(row.cells[at].count(" ") > 1 for row in self.sample)
        return not (at in self.free(h.REMARK) or (prose and self.distinct(at) > len(self.rows) / 2))

    def _varies(self, at: int) -> bool:
        """A frame and its count vary within a verb, where a gloss or the verb's total does not."""
        return self.distinct(self.verb, at) > self.distinct(self.verb)

    def _names_runs(self, at: int) -> bool:
        cells = self.cells(at)
        names = [cell for cell in cells if cell and not isinstance(cell, Merged)]
        return bool(cells[0]) and 1 < len({*names}) == len(names) <= len(cells) / 2

    def _numbers_the_rows(self, at: int) -> bool:
        key, serial = self.keys[at], [str(n) for n in range(max(3, len(self.rows)) + 1)]
        unnamed = self.head and not key
        leading = at < self.verb and (unnamed or self.cells(at) in (serial[1:], serial[:-1]))
        unique = h.ROW_NUMBER.fullmatch(key) and self.distinct(at) == len(self.rows)
        return bool(leading or unique or h.IDENTIFIER.fullmatch(key))

    def _verbs(self) -> list[int]:
        """List the columns that may hold the verbs, the likeliest first."""
        if named := narrowed(self.free(h.VERB), self.text.__contains__):
            # Beside lemmas, "verb" may head their forms.
            lemmas = narrowed(named, self.free(h.LEMMA).__contains__)[:1]
            return [at for at in lemmas if self.cells(at) != self.cells(named[0])] + named[:1]
        frames = self.free(h.FRAME, h.FRAME_LIKE)
        if not (texts := narrowed([a for a in self._texts() if a not in frames], self._is_label)):
            first = (self.free() or [0])[0]
            if first in frames and self.shape in ("", "long") and not self.free(h.COUNT):
                raise self._ask_sideways(f"is headed {self.names[first]!r}")
            labelled = first in self.text or (self.head and not self.names[first])
            return [first] if labelled and (self.shape or first not in frames) else []
        return [texts[1], texts[0], *texts[2:]] if texts[1:] and self._doubted(texts) else texts[:1]

    def _doubted(self, texts: list[int]) -> bool:
        """Tell whether the first of several columns of text may hold ids, classes or word forms."""
        first, second = (self.cells(at) for at in texts[:2])
        coded = [all(re.search(r"[\dA-Z]", cell) for cell in cells) for cells in (first, second)]
        sizes, rows = [len({*first}), len({*second})], len(self.rows)
        if len(self._numbers()) > 1 and not self._frames():
            odd = sizes[0] < sizes[1] == rows > 3
        else:
            odd = len(texts) > 2 or (bool(self._frames()) and sizes[0] == rows > sizes[1])
        ids = re.search(r"\d", first[0]) and sizes[1] > rows / 2
        return odd or (coded == [True, False] and bool(ids or sizes[0] < sizes[1]))

    def _ask_sideways(self, sign: str) -> Ambiguous:
        cause = f"The first column of {self.table.name} {sign}, so the verbs may run across the top"
        return Ambiguous(f"{cause}.", "layout", ["transposed", "wide"])

    def _frames(self) -> list[int]:
        like = [a for a in self.free(h.FRAME_LIKE) if a in self.text or self.keys[a].endswith("id")]
        return self.free(h.FRAME) or like

    def _shape(self) -> str:
        texts, rows, verbs = self._texts(), len(self.rows), self.distinct(self.verb)
        numbers = sorted([*self._numbers(), *self.taken("count"), *self.taken("value")])
        counted = [at for at in self._no_rates(h.COUNT) if self.keys[at] != "n"]
        if self.free(h.FRAME) or (verbs < rows and self._frames()):
            return "long"
        if len(texts) == len(numbers) == 1 and self.head and not counted:
            doubtful = verbs == self.distinct(texts[0]) == rows  # a frame, or a gloss
        elif texts and (len(numbers) < 2 or rows >= 1.5 * verbs):
            return "long"
        elif texts:
            # A label that tells apart the rows of one verb may be its frame.
            texts = [at for at in texts if self._is_label(at) and self._varies(at)]
            doubtful = bool(texts)
        elif len(numbers) == 1 and counted:
            lack = f"has verbs and {self.names[counted[0]]!r}, but no column of frames"
            raise ValueError(f"{self.table.name} {lack}. A long table has verb, frame and count.")
        else:  # The first numbers may be those of frames.
            repeats = rows >= 1.5 * verbs or (verbs < rows and not self.head)
            pair = len(numbers) == 2 and numbers[1] in counted
            doubtful = pair or (repeats and 2 <= len(numbers) <= 4)
            doubtful = doubtful and all(map(str.isdecimal, self.cells(numbers[0])))
        if doubtful:
            at = (texts or numbers)[0]
            cell = f"{self.table.place(self.rows[0].line, at)}: {some(self.cells(at)[:1])}"
            cause = "could name a frame, in a long table, or describe its verb, in a wide one."
            raise Ambiguous(f"{cell} {cause}", "layout", ["long", "wide"])
        framed = [*filter(h.PHRASE.search, self.cells(self.verb))]
        if self.head and len(framed) >= rows / 2:
            raise self._ask_sideways(f"holds {some(framed)}")
        return "long" if texts else "wide"

    def _long(self, role: str) -> None:
        named = self.taken("frame") or self._frames()[:1]
        labels = narrowed(self._texts(), self._is_label, lambda at: self.distinct(at) > 1)
        once = self.options.count_column is False
        labels = labels if once else narrowed(labels, self._varies)
        self.frame = self.choose("frame", named or labels or self.free()[:1])
        numbers = [at for at in self._numbers() if at not in self.free(h.PLACE)]
        if once or (named and not (numbers or self.taken(role))):
            return
        told = self.taken(role)
        # A "freq" with fractions may be the rate of another column, so its heading does not decide.
        counts = filter(self._is_whole, narrowed(self.free(h.COUNT), self._varies))
        numbers = narrowed(
            numbers,
            self._no_rates().__contains__,
            set(self.free(h.RATING) if role == "value" else counts).__contains__,
            self._varies,
            lambda at: self.keys[at] not in _LOOSE,
            lambda at: self.keys[at] == "count",
        )
        at = self.choose(role, numbers, _ONCE)
        if role == "count" and not told and self._describes_occurrences(at):
            each = f"Each row of {self.table.name} may be one occurrence of a verb with a frame"
            cause = f"{each}, which column {self.label(at)!r} describes and does not count."
            raise self.which("count", cause, [at], _ONCE)

    def _describes_occurrences(self, at: int) -> bool:
        """Tell whether a long table's numbers may be lengths, years or ranks, and no counts."""
        key, rows, pairs = self.keys[at], len(self.rows), self.distinct(self.verb, self.frame)
        numbers = [int(cell) if cell.isdecimal() else 0 for cell in self.cells(at)[:99]]
        if h.COUNT.fullmatch(key) or h.names_a_rate(self.names[at]):
            repeats = rows > self.distinct(self.verb) + 1 and (pairs < rows or self._no_rates())
            if repeats and len({*numbers}) > 1 and not self._varies(at):
                return True  # the verb's own frequency
            # Counts give each pair once, or once a genre or year, where occurrences repeat it.
            groups = [each for each in self.free() if self.distinct(each) <= rows / 2]
            return key in _LOOSE and rows >= 2 * self.distinct(self.verb, self.frame, *groups)
        years = numbers[2:] and min(numbers) > 1400 and max(numbers) < 2100
        rising = numbers[3:] and numbers == sorted({*numbers}) and numbers[0] > 10
        ranks = numbers[4:] and all(b in (1, a + 1) for a, b in pairwise(numbers)) and 3 in numbers
        measure = h.MEASURE.fullmatch(key) or key.endswith("id") or years or rising
        repeated = pairs < rows * (0.9 if self.head else 0.75)
        return bool(self._no_rates() or measure or repeated or (ranks and self.head))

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
        for at in {*unsettled} & {*self.taken("count")}:
            if at < self.verb < columns[-1] and self.distinct(at) == len(self.rows) > 2:
                asked.setdefault(at, "stands before the verbs, as an id or a rank would")
        for first, reason in asked.items():
            alike = [at for at in asked if asked[at] == reason]
            labels = [*map(self.label, alike)]
            cause = f"Column {self.label(first)!r} of {self.table.name} {reason}."
            counts = {**(self.options.roles or {}), **dict.fromkeys(labels, "count")}
            keep = f"Keep {'them' if alike[1:] else 'it'} as counts"
            answers = [self.ignoring(*alike), Answer("roles", counts, keep)]
            if alike[1:]:
                cause += f" The same is true of {some(map(str, labels[1:]))}."
            elif not self.taken("class"):
                answers.append(Answer("class_column", labels[0], "It holds classes"))
            raise Ambiguous(cause, "roles", answers)
