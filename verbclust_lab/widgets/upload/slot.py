"""One file of an upload: how it is read, what came of that, and what the page shows of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from verbclust_lab.io.files.sources import Ambiguous, File
from verbclust_lab.io.tables.header import TITLE_ROWS
from verbclust_lab.io.tables.layout import SEEN, Layout
from verbclust_lab.io.tables.workbook import sheet_names
from verbclust_lab.widgets.base.page import sentence
from verbclust_lab.widgets.upload import wording

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 60


class Reading(NamedTuple):
    """What a file holds. ``listing`` shows a file that has no columns, below a header."""

    value: Any
    summary: str
    notes: Sequence[str] = ()
    listing: Sequence[Sequence[str]] = ()


@dataclass
class Slot:
    """``read(file, **options)`` returns a Reading. ``settings`` lists the values on offer."""

    hint: str
    label: str
    read: Callable[..., Reading]
    settings: dict[str, Sequence[Any]]
    file: File | None = None
    options: dict[str, Any] = field(default_factory=dict)
    layout: Layout | None = None
    reading: Reading | None = None
    error: Exception | None = None

    def put(self, file: File | None) -> None:
        self.file, self.options = file, {}
        self.forget()

    def forget(self) -> None:
        self.layout = self.reading = self.error = None

    def reread(self) -> None:
        self.forget()
        seen: list[Layout] = []
        token = SEEN.set(seen)
        try:
            self.reading = self.file and self.read(self.file, **self.options)
        except Exception as error:
            self.error = error
        finally:
            SEEN.reset(token)
        self.layout = next(iter(seen), None)

    def settle(self, changes: dict[str, Any]) -> None:
        """Set options; None takes one away."""
        options = dict(self.options)
        if changes.keys() & {"sheet", "header", "separator"}:
            # The columns are now others.
            options = {k: v for k, v in options.items() if k != "roles" and "_column" not in k}
        if roles := changes.get("roles"):
            changes = changes | {"roles": options.get("roles", {}) | roles}
        self.options = {k: v for k, v in (options | changes).items() if v is not None}

    def assign(self, at: int, role: str) -> None:
        """Give a column a role, and take back earlier choices that this one contradicts."""
        if (layout := self.layout) is None:
            return
        label, options = layout.label(at), self.options
        long = getattr(layout, "shape", "") == "long"
        several = {"ignored", *(() if long else ("count", "value"))}
        several |= {"verb"} if "link" in layout.offered else set()
        ignored = dict.fromkeys(options.pop("ignore_columns", ()), "ignored")
        roles = options.pop("roles", {}) | ignored
        roles = {c: r for c, r in roles.items() if c != label and (r != role or r in several)}
        for name in [name for name in options if name.endswith("_column")]:
            if options[name] == label or name == f"{role}_column":
                del options[name]
        if long and layout.roles.get(at) == "count" and role != "value":
            options["count_column"] = False
        options["roles"] = roles | {label: role}

    def view(self) -> dict[str, Any]:
        reading, error = self.reading or Reading(None, ""), self.error
        asked = self.file and isinstance(error, Ambiguous) and wording.question(error, self.file)
        return {
            "label": self.label,
            "hint": self.hint,
            "file": self.file and self.file.name,
            "summary": reading.summary,
            "notes": [*map(wording.plain, reading.notes)],
            "table": self.layout and _table(self.layout),
            "listing": [list(row) for row in reading.listing],
            "question": asked or None,
            "error": "" if error is None or asked else wording.plain(sentence(error)),
            "settings": [*self._menus(self.file)] if self.file else [],
            "changed": bool(self.options),
        }

    def _menus(self, file: File) -> Iterator[dict[str, Any]]:
        sheets = sheet_names(file)
        lines = [row.line for row in self.layout.table.rows] if self.layout else range(1, 11)
        offered = {**self.settings, "header": [*lines[:TITLE_ROWS], False], "sheet": sheets}
        offered |= {} if sheets else {n: [*wording.MENUS[n][1]] for n in ("separator", "encoding")}
        for name, values in offered.items():
            if name == "numbers":
                title, answers = "The numbers are", wording.NUMBERS
            else:
                title = wording.MENUS[name][0]
                answers = {wording.words(name, value): {name: value} for value in values}
            if len(answers) > 1:
                keys = next(iter(answers.values()))
                choices = {"As found": dict.fromkeys(keys), **answers}
                now = {key: self.options.get(key) for key in keys}
                chosen = next((words for words, own in choices.items() if own == now), "As found")
                yield {"title": title, "choices": [*choices.items()], "chosen": chosen}


def _table(layout: Layout) -> dict[str, Any]:
    """List the first columns, and past those any whose role is not the common one."""
    roles = {at: layout.roles.get(at, "ignored") for at in layout.used}
    odd = [at for at in layout.used[PREVIEW_COLUMNS:] if roles[at] not in ("count", "value")]
    shown, why = [*layout.used[:PREVIEW_COLUMNS], *odd[:PREVIEW_COLUMNS]], layout.reasons
    return {
        "roles": [*layout.offered, "ignored"],
        "columns": [
            {"at": at, "name": layout.names[at], "role": roles[at], "why": why.get(at, "")}
            for at in shown
        ],
        "rows": [[row.cells[at][:80] for at in shown] for row in layout.rows[:PREVIEW_ROWS]],
        "more": [max(0, len(layout.rows) - PREVIEW_ROWS), len(layout.used) - len(shown)],
    }
