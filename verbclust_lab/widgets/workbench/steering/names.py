"""The list of the user's classes."""

from pathlib import Path
from typing import Any

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.analysis.edits.edits import Edits
from verbclust_lab.io.tables.table import clean
from verbclust_lab.widgets.base.work import Confirm
from verbclust_lab.widgets.workbench.screen import Panel
from verbclust_lab.wording import plural


class Names(Panel):
    script = Path(__file__).with_name("names.js")

    def paint(self, edits: Edits) -> dict[str, Any]:
        return {"names": [each._asdict() for each in edits.classes if each.kept]}

    def on_write(self, number: int, field: str, text: str, confirmed: bool = False) -> None:
        write_on(self.analysis, number, field, text, confirmed)

    def on_remove(self, number: int) -> None:
        self.analysis.set_classes(each for each in self.analysis.classes if each.number != number)


def write_on(
    analysis: Analysis, card: int | list[str], field: str, text: str, confirmed: bool
) -> None:
    """Write on a class, given by its number, or make one of these verbs.

    Under another class's name the two become one, so the user is asked first.
    """
    edits = analysis.snapshot().edits
    own = edits.of_exactly(card) if isinstance(card, list) else edits.numbered(card)
    namesake = edits.named(clean(text)) if field == "name" else None
    if namesake and namesake != own and not confirmed:
        size = plural(len(namesake.members), "verb")
        raise Confirm(f"{namesake.title} is already a class, of {size}. Add these to it?", "Add")
    analysis.annotate(card, **{field: text}, check=False)
