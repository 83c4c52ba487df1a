"""An analysis at one moment: all that a panel or a writer may read."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.analysis.edits import names, senses
from verbclust_lab.analysis.edits.edits import Edits, Name
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.edits.spellings import Spellings
from verbclust_lab.analysis.edits.work_by_table import Shelved
from verbclust_lab.analysis.results.change import Change
from verbclust_lab.analysis.results.clustering import Clustering, Lens
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.runner import Trace
from verbclust_lab.analysis.storage import provenance
from verbclust_lab.constraints import Constraints, Pair
from verbclust_lab.dpmm.settings import Settings
from verbclust_lab.recipes.answers import doubted_links
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Nothing here changes, or waits for the sampler. An unchanged field is the same object.

    Attributes
    ----------
    source, data
        The whole table, and the selected verbs.
    constraints
        The links in force. ``edits`` also has those that wait for their verbs.
    work
        Identifies the work that ``history`` belongs to. ``elsewhere`` lists that on other tables.
    current, settled, before
        The latest clusters; the same once no newer ones are on their way; and the last that had
        settled before the links changed.
    uncompared
        Whether links changed before any clusters had settled, so that no move can be put to them.
    job
        Changes whenever there is something else to sample.
    outdated
        Whether the draws were saved by a release that did not record their model.
    path
        The file in which this table was last saved, or from which it was opened.
    """

    source: VerbData
    data: VerbData
    settings: Settings
    constraints: Constraints
    lens: Lens
    history: History
    work: str
    elsewhere: tuple[Shelved, ...]
    tree: Any
    current: Clustering | None
    settled: Clustering | None
    before: Clustering | None
    uncompared: bool
    job: object
    status: dict[str, Any]
    error: Exception | None
    trace: Trace | None
    outdated: bool
    path: Path | None

    @property
    def prob_link(self) -> float:
        return self.lens.prob_link

    @property
    def prob_single(self) -> float:
        return self.lens.prob_single

    @property
    def view(self) -> str:
        return self.lens.view

    @property
    def edits(self) -> Edits:
        return self.history.edits

    @property
    def undo(self) -> str | None:
        return self.history.undo

    @property
    def redo(self) -> str | None:
        return self.history.redo

    @property
    def base(self) -> VerbData:
        """The table as the user gave it, before any switch between verbs and senses."""
        return provenance.base_of(self.source)

    @property
    def by(self) -> str:
        """Whether each row is a "verb" or a "sense"."""
        return senses.row_kind(self.source)

    @property
    def has_uses(self) -> bool:
        return self.source._uses is not None and not self.lost_uses

    @property
    def uses(self) -> Uses | None:
        """The uses behind the table. They may have to be read first, which ``has_uses`` avoids."""
        return self.source.uses

    @property
    def lost_uses(self) -> str:
        return provenance.lost_uses(self.source)

    @property
    def senses(self) -> Uses | None:
        """The uses with their corrected senses, once those have been found."""
        return senses.known(self.source, self.edits.senses)

    @property
    def clustering(self) -> Clustering:
        """The current clusters, for a reader that cannot do without them."""
        if self.current is None:
            raise ValueError("There are no clusters yet.")
        return self.current

    def verb(self, typed: str) -> str:
        """Find a selected verb as it was typed."""
        return Spellings(self.source.verbs, self.data.verbs).verb(typed)

    def verbs(self, text: str) -> list[str]:
        """Find the verbs of a typed list anywhere in the table."""
        return Spellings(self.source.verbs).verbs(text)

    def links(self, text: str, kind: str | None = None) -> Constraints:
        return Spellings(self.source.verbs).pasted(text, kind)

    def named(self) -> list[tuple[Name, int | None]]:
        """List every name, with the number of the card that borrows it."""
        borrowed = {} if self.current is None else self.current.borrowed
        homes = {name.id: number for number, held in borrowed.items() for name in held}
        return [(name, homes.get(name.id)) for name in self.edits.names]

    def suggestion(self, draws: Draws) -> Pair | None:
        return draws.suggestion(self.edits.skipped)

    def change(self) -> Change | None:
        if self.before is None or self.current is None:
            return None
        return Change.between(self.before, self.current)

    def doubtful(self) -> pd.DataFrame:
        return doubted_links(self.data, self.settings, self.constraints)

    def names_frame(self) -> pd.DataFrame:
        rows = [(name.name, name.note, list(name.verbs), number) for name, number in self.named()]
        table = pd.DataFrame(rows, columns=["name", "note", "verbs", "cluster"])
        return table.astype({"cluster": "Int64"})

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each selected verb. It shows its card's names, and its own lost ones."""
        clustering, data = self.clustering, self.data
        numbers, own = clustering.numbers(), defaultdict(list)
        for name, number in self.named():
            for verb in name.verbs:
                if number is None or verb not in numbers:
                    own[verb].append(name)
        rows: list[tuple[Any, ...]] = []
        for number, verbs in sorted(clustering.members.items()):
            status = "cluster" if len(verbs) > 1 else "singleton"
            shown = clustering.borrowed.get(number, ())
            rows += [(v, number, status, *names.joined([*shown, *own[v]])) for v in verbs]
        loose = [verb for verb in data.verbs if verb not in numbers]
        rows += [(verb, None, "not covered", *names.joined(own[verb])) for verb in loose]
        table = pd.DataFrame(rows, columns=["verb", "cluster", "status", "name", "note"])
        if data.gold is not None:
            table["gold"] = table["verb"].map(data.gold)
        best = {verb: n for n, verbs in clustering.partition().items() for verb in verbs}
        table["partition"] = table["verb"].map(best)
        table["sure"] = table["verb"].map(clustering.sureness()).round(3)
        if bridges := clustering.bridges():
            text = {n: "; ".join(f"{a} ≠ {b}" for a, b in pairs) for n, pairs in bridges.items()}
            table["bridges"] = [text.get(row[1], "") for row in rows]
        if clustering.draws.posterior.provisional:
            table["provisional"] = True
        return table.astype({"cluster": "Int64"})
