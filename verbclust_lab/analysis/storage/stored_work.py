"""All that the user chose and entered, in the one form that saving and autosave both store."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from verbclust_lab.analysis.edits import senses
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.results.clustering import Lens
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.storage import tables
from verbclust_lab.analysis.storage.checks import verb_set
from verbclust_lab.analysis.storage.migrations import old_senses
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.corpus.reopening import SavedUses
from verbclust_lab.steps.record import on_uses
from verbclust_lab.verbdata import VerbData


class Choices(NamedTuple):
    source: VerbData
    data: VerbData
    settings: Settings
    lens: Lens
    history: History
    numbering: Numbering

    @classmethod
    def of(cls, now: Snapshot) -> Choices:
        return cls(now.source, now.data, now.settings, now.lens, now.history, now.numbering)

    @classmethod
    def unpacked(cls, stored: dict[str, Any], table: Any, arrays: tables.Arrays) -> Choices:
        """Read choices together with their table."""
        choices = cls.from_json(stored, tables.unpacked(table, arrays))
        if "steps" not in table:
            old_senses.require(choices.source, choices.history)
        return choices

    def rejoined(self, near: Path | None) -> Choices:
        """Give a stored table its uses again, looking also near the file that it came from."""
        source, history = self.source, self.history
        if steps := on_uses(source.given.steps):
            source.given.uses = self.data.uses = saved = SavedUses(steps)
            saved.look(near)
            history = old_senses.tied(history, source)
        if steps and source.base is not None:
            made = history.edits.senses
            source.uses = self.data.uses = lambda: saved() and senses.corrected(source, made)
        return self._replace(history=history)

    def to_json(self) -> dict[str, Any]:
        """Return all but the table itself."""
        return {
            "settings": asdict(self.settings),
            "selected": None if self.data is self.source else self.data.verbs,
            "thresholds": [self.lens.prob_link, self.lens.prob_single],
            "view": self.lens.view,
            "n": self.lens.n,
            "history": self.history.to_json(),
            "numbering": self.numbering.to_json(),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any], source: VerbData) -> Choices:
        selected, (prob_link, prob_single) = stored["selected"], stored["thresholds"]
        return cls(
            source,
            source if selected is None else source.select(verb_set(selected)),
            Settings(**stored["settings"]),
            Lens.checked(prob_link, prob_single, stored["view"], stored.get("n")),
            History.from_json(stored["history"]),
            Numbering.from_json(stored["numbering"]),
        )
