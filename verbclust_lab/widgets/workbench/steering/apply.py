"""Propose a named class for each other row of the table, and take the answers in bulk."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from verbclust_lab.analysis.results.proposals import named_classes, proposed
from verbclust_lab.questions.classify import THRESHOLD, Classifier
from verbclust_lab.widgets.base.part import records
from verbclust_lab.widgets.workbench.screen import Panel
from verbclust_lab.wording import plural

LISTED = 200
# On request, rows are listed down to this probability.
UNLIKELY = 0.05
_NO_CLASSES = (
    "Name a class or two. This tab then proposes a class, or none, for every other verb. To use "
    "them on senses or on another corpus, switch Rows or Data and come back here."
)


class Apply(Panel):
    """The answers live in the analysis's classes, so they are saved and can be undone."""

    script = Path(__file__).with_name("apply.js")
    slow = True

    def __init__(self) -> None:
        self._classifier = lru_cache(maxsize=1)(Classifier)
        self._chosen: str | None = None
        self._only, self._listed, self._threshold = "", LISTED, THRESHOLD

    def _tables(self) -> tuple[dict[str, str], str]:
        """List the tables that have named classes by key, with "" for this one, and choose one."""
        now = self.now
        tables = {"": "this table"} if any(each.name for each in now.edits.classes) else {}
        for work in reversed(now.elsewhere):
            if work.source is not None and any(each.name for each in work.history.edits.classes):
                tables[work.key] = work.table
        return tables, self._chosen if self._chosen in tables else next(iter(tables), "")

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        read = now.source, now.settings.evidence, now.edits.classes
        return *self._tables(), self._only, self._listed, self._threshold, *read

    def paint(self, *inputs: Any) -> dict[str, Any]:
        (tables, key, only, listed, threshold), now = inputs[:5], self.now
        view = {"tables": list(tables.items()), "table": key, "classes": [], "rows": []}
        if not tables:
            return view | {"hint": _NO_CLASSES}
        try:
            classes = named_classes(now, key or None)
            table = proposed(now, now.source, key or None, threshold, self._classifier)
        except ValueError as error:
            return view | {"hint": str(error)}
        names = [each.name for each in classes]
        only = only if only in names else ""
        table = table[~table.index.isin([verb for each in classes for verb in each.members])]
        offered = table[table["class"].isin([only] if only else names)]
        shown = offered.sort_values("probability", ascending=False, kind="stable").head(listed)
        rows = records(shown.rename_axis("verb").reset_index().rename(columns={"class": "name"}))
        return view | {
            "classes": names,
            "only": only,
            "source": now.source.name,
            "noun": now.by,
            "rows": rows,
            "proposed": len(offered),
            "right": round(offered["probability"].sum()),
            # Probabilities run high from one corpus to another, unless both have vectors.
            "overstated": bool(key) and now.source.vectors is None,
            "unlikely": threshold < THRESHOLD,
            "long_shots": f"Also list those that are only {UNLIKELY:.0%} to {THRESHOLD:.0%} likely",
            "none": int(table["class"].isna().sum()),
            "hint": f"No other {now.by} is likely to belong.",
        }

    def on_table(self, key: str) -> None:
        self._chosen, self._listed = key, LISTED

    def on_only(self, name: str) -> None:
        self._only, self._listed = name, LISTED

    def on_more(self) -> None:
        self._listed += LISTED

    def on_unlikely(self, listed: bool) -> None:
        self._threshold = UNLIKELY if listed else THRESHOLD

    def on_answer(self, pairs: list[list[str]], belongs: bool) -> str:
        # The first answer gives this table classes of its own, and the choice must outlast that.
        self._chosen = key = self._tables()[1]
        answer = self.analysis.accept if belongs else self.analysis.reject
        answer({pair[0]: pair[1] for pair in pairs}, classes_of=key or None)
        return f"{'Accepted' if belongs else 'Rejected'} {plural(len(pairs), 'proposal')}."
