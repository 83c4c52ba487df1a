"""An analysis at one moment: all that a panel or a writer may read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.analysis.edits.classes import VerbClass, joined, without
from verbclust_lab.analysis.edits.edits import Edits, Link
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.edits.spellings import Spellings
from verbclust_lab.analysis.results.class_table import class_table
from verbclust_lab.analysis.results.clustering import Clustering, Lens
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.results.numbering import Numbering
from verbclust_lab.analysis.results.previous import Previous
from verbclust_lab.analysis.runner import Trace
from verbclust_lab.analysis.storage.tables import study_key
from verbclust_lab.analysis.storage.work_by_table import Work
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.constraints import Constraints
from verbclust_lab.recipes.answers import DOUBTFUL, doubted_links
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData, unknown

SECOND_LOOKS = 4  # one question in so many may go back to an earlier answer


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Nothing here changes, or waits for the sampler. An unchanged field is the same object.

    Attributes
    ----------
    source, data
        The whole table, and the selected verbs.
    constraints
        The links in force. ``edits`` also has those that wait for their verbs.
    history, numbering, elsewhere
        This table's undo stack and card numbers, and the work on the analysis's other tables.
    current, settled, before
        The latest clusters; the same once no newer ones are on their way; and the last that had
        settled before the links changed.
    previous
        The last finished result under other settings, or on other data.
    uncompared
        Whether links changed before any clusters had settled, so that no move can be put to them.
    job
        Changes whenever there is something else to sample.
    outdated
        Whether the draws were saved by a release whose recipe this one cannot repeat.
    path
        The file in which this table was last saved, or from which it was opened.
    """

    source: VerbData
    data: VerbData
    settings: Settings
    constraints: Constraints
    lens: Lens
    history: History
    numbering: Numbering
    elsewhere: tuple[Work, ...]
    tree: Any
    current: Clustering | None
    settled: Clustering | None
    before: Clustering | None
    previous: Previous | None
    uncompared: bool
    job: object
    status: dict[str, Any]
    error: Exception | None
    trace: Trace | None
    outdated: bool
    path: Path | None

    @property
    def edits(self) -> Edits:
        return self.history.edits

    @property
    def base(self) -> VerbData:
        """The table as the user gave it, before any switch between verbs and senses."""
        return self.source.given

    @property
    def by(self) -> str:
        """Whether each row is a "verb" or a "sense"."""
        return self.source.by

    @property
    def has_uses(self) -> bool:
        return self.source.has_uses

    @property
    def uses(self) -> Uses | None:
        """The uses behind the table. They may have to be read first, which ``has_uses`` avoids."""
        return self.source.uses

    @property
    def lost_uses(self) -> str:
        lost = self.source.lost_uses
        return lost and f"{lost} All but the lines and senses works without them."

    @property
    def draws(self) -> Draws | None:
        return self.current.draws if self.current else None

    @property
    def settled_draws(self) -> Draws | None:
        return self.settled.draws if self.settled else None

    @property
    def clustering(self) -> Clustering:
        """The current clusters, for a reader that cannot do without them."""
        if self.current is None:
            raise ValueError("There are no clusters yet.")
        return self.current

    def verb(self, typed: str) -> str:
        """Find a selected verb as it was typed."""
        return Spellings(self.source.verbs, self.data.verbs, self.source).verb(typed)

    def row(self, typed: str) -> str:
        """Find a selected row. Where the rows are senses, a bare verb stands for its commonest."""
        rows = Spellings(self.source.verbs, self.data.verbs, self.source).rows([typed])
        return max(rows, key=lambda row: self.data.counts[[self.data.row(row)]].sum())

    def verbs(self, text: str) -> list[str]:
        """Find the verbs of a typed list anywhere in the table."""
        return Spellings(self.source.verbs, table=self.source).verbs(text)

    def links(self, text: str, kind: str | None = None) -> Constraints:
        return Spellings(self.source.verbs, table=self.source).pasted(text, kind)

    def work_on(self, table: VerbData | str) -> Work:
        """Find the work on another table, given as itself, by its name or by its key."""
        key = table if isinstance(table, str) else study_key(table)
        for work in reversed(self.elsewhere):
            if key in (work.key, work.table):
                return work
        name = table if isinstance(table, str) else table.name
        raise unknown("table", name, [work.table for work in self.elsewhere])

    def second_look(self) -> Link | None:
        """Return the doubted link to ask about again, if it is the turn of one."""
        skipped = set(map(frozenset, self.edits.skipped))
        if (len(self.edits.links) + len(skipped) + 1) % SECOND_LOOKS:
            return None
        links = doubted(self.data, self.settings, self.constraints)
        return next((link for link in links if frozenset(link[:2]) not in skipped), None)

    def names_frame(self) -> pd.DataFrame:
        """Return a row for each class that has a name or a note."""
        named = (each for each in self.edits.classes if each.name or each.note)
        rows = [(c.name, c.note, list(c.members), c.number, c.locked) for c in named]
        table = pd.DataFrame(rows, columns=["name", "note", "verbs", "cluster", "locked"])
        return table.astype({"cluster": "Int64", "locked": bool})

    def class_table(self) -> pd.DataFrame:
        return class_table(self.clustering, self.source, self.edits.senses)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each selected verb. One in several classes has all their names."""
        table, numbers = self.members_frame(), self.clustering.numbers()
        for column in ("name", "note") if table["verb"].duplicated().any() else ():
            table[column] = table.groupby("verb")[column].transform(joined)
        own = table["cluster"].fillna(0) == table["verb"].map(numbers).fillna(0)
        return table[own & (table["status"] != "not selected")].reset_index(drop=True)

    def members_frame(self) -> pd.DataFrame:
        """Return a row for each member of each card but a draft's, and each verb on none."""
        clustering, data = self.clustering, self.data
        kept = {number: each for number, each in clustering.classes.items() if each.kept}
        rows: list[tuple[Any, ...]] = []
        for number in sorted({*clustering.members, *kept}):
            card = kept.get(number) or VerbClass(clustering.members[number])
            here = clustering.draws.among(card.members)
            status = dict.fromkeys(here, "cluster" if len(here) > 1 else "singleton")
            status |= dict.fromkeys(without(card.members, here), "not selected")
            rows += [(verb, number, status[verb], card.name, card.note) for verb in status]
        numbers = clustering.numbers()
        rows += [(verb, None, "not covered", "", "") for verb in data.verbs if verb not in numbers]
        table = pd.DataFrame(rows, columns=["verb", "cluster", "status", "name", "note"])
        if data.gold is not None:
            table["gold"] = table["verb"].map(data.gold)
        labels = clustering.labels()
        table["label"] = [labels.get(number, "") for _, number, *_ in rows]
        best = {verb: n for n, verbs in clustering.partition().items() for verb in verbs}
        table["partition"] = table["verb"].map(best).astype("Int64")
        table["sure"] = table["verb"].map(clustering.sureness()).round(3)
        if bridges := clustering.bridges():
            text = {n: "; ".join(f"{a} ≠ {b}" for a, b in pairs) for n, pairs in bridges.items()}
            table["bridges"] = [text.get(row[1], "") for row in rows]
        if clustering.draws.posterior.provisional:
            table["provisional"] = True
        return table.astype({"cluster": "Int64"})


def doubted(data: VerbData, settings: Settings, links: Constraints) -> list[Link]:
    """List the links that the evidence speaks against, the most doubtful first."""
    if not links:
        return []
    rows = doubted_links(data, settings.evidence, links).itertuples()
    return [Link(row.verb1, row.verb2, row.link) for row in rows if row.support < DOUBTFUL]
