"""Two people's analyses side by side, and a folder of them against a key."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.analysis.edits import senses
from verbclust_lab.analysis.edits.classes import by_precedence
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.io.classes.gold import read_gold
from verbclust_lab.io.files.sources import File
from verbclust_lab.questions.agreement import Comparison, Judgement, Measures, compared, measured
from verbclust_lab.uses.concordance import Concordance
from verbclust_lab.uses.senses.marks import TIED
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData, classes_by_verb
from verbclust_lab.wording import plural

SUFFIX = ".vclab"
_COLUMNS = ["kind", "verb", "one", "other", "use", "line"]


@dataclass(frozen=True, eq=False, repr=False)
class Agreement:
    """How far two analyses agree. ``kappa`` and ``ami`` are on classes, or else on senses.

    Attributes
    ----------
    classes, senses
        The ``kappa``, ``ami`` and number of ``items`` of each, or None if there are none.
    disagreements : DataFrame
        Its ``kind``, "class" or "sense"; the ``verb``; where ``one`` and the ``other`` put it,
        with "" for no class; and for a sense the ``use`` and its ``line``.
    of_clusters
        Whether a side had named no class, so that its clusters stood in.
    """

    classes: Measures | None
    senses: Measures | None
    disagreements: pd.DataFrame
    of_clusters: bool
    _side: _Side = field(repr=False)

    @property
    def kappa(self) -> float:
        return (self.classes or self.senses or Measures(np.nan, np.nan, 0)).kappa

    @property
    def ami(self) -> float:
        return (self.classes or self.senses or Measures(np.nan, np.nan, 0)).ami

    def lines(self, verb: str) -> Concordance:
        """Return the lines of a verb: those whose sense is disputed, or if none is, all.

        >>> data = vc.load_verbs("levin17")
        >>> found = vc.agreement(data, {"stare": "a", "gaze": "b", "glance": "a"})
        >>> lines = found.lines("gaze")
        """
        if (uses := self._side.uses()) is None:
            raise ValueError("These counts came without their sentences, so there are no lines.")
        ids = self.disagreements.loc[self.disagreements["verb"] == verb, "use"].dropna()
        return (uses.select(use=ids.tolist()) if len(ids) else uses.select(verb)).concordance()

    def __repr__(self) -> str:
        about = "Clusters" if self.of_clusters else "Classes"
        parts = [
            f"{what}: kappa {m.kappa:.2f} and AMI {m.ami:.2f}, over {plural(m.items, noun)}."
            for what, noun, m in ((about, "verb", self.classes), ("Senses", "line", self.senses))
            if m
        ]
        return " ".join([*parts, f"{plural(len(self.disagreements), 'disagreement')}."])


def agreement(one: Any, other: Any) -> Agreement:
    """Compare two people's classes and sense labels, with measures that are corrected for chance.

    Each is an Analysis or its .vclab file, gold classes in any form that ``read_gold`` takes, a
    table with gold classes, or uses with senses. Classes are paired by name, and then by overlap.

    >>> ann = {"stare": "look", "gaze": "look", "walk": "go", "run": "go", "peer": "look"}
    >>> found = vc.agreement(ann, ann | {"peer": "go"})
    >>> round(found.kappa, 2), found.disagreements["verb"].tolist()
    (0.62, ['peer'])
    """
    return _between(_Side.of(one), _Side.of(other))


def agreement_with_key(folder: str | os.PathLike[str], key: Any) -> pd.DataFrame:
    """Return a row for each saved analysis in a folder, with its agreement with a key.

    The key is anything that ``agreement`` takes. A file that cannot be compared has a ``remark``.

    >>> analysis = vc.Analysis(vc.VerbData([[9, 1], [1, 9]], verbs=["gaze", "go"]), recipe="raw")
    >>> analysis.annotate(["gaze"], name="look")
    >>> saved = analysis.save("ann.vclab")
    >>> vc.agreement_with_key(".", {"gaze": "look", "go": "move"})["verbs"].tolist()
    [1]
    """
    home = Path(folder).expanduser()
    own = Path(key).expanduser().resolve() if isinstance(key, str | os.PathLike) else None
    works = {name: path for name, path in saved_in(home).items() if path.resolve() != own}
    return marked(works, key)


def saved_in(folder: Path) -> dict[str, Path]:
    """List the saved analyses in a folder and those within it, but for hidden files."""
    found = {path.relative_to(folder): path for path in sorted(folder.rglob(f"*{SUFFIX}"))}
    shown = {n.as_posix(): p for n, p in found.items() if not any(s[0] == "." for s in n.parts)}
    if not shown:
        raise ValueError(f"There is no saved analysis ({SUFFIX}) in {folder}.")
    return shown


def marked(works: Mapping[str, Any], key: Any) -> pd.DataFrame:
    """Compare each piece of work with a key. One that fails does not stop the others."""
    right, rows = _Side.of(key), []
    for work in works.values():
        try:
            found = _between(_Side.of(work), right)
        except ValueError as error:
            rows.append({"remark": str(error)})
            continue
        row: dict[str, Any] = {"disagreements": len(found.disagreements)}
        row |= zip(("kappa", "ami", "verbs"), found.classes or (), strict=False)
        row |= zip(("sense_kappa", "sense_ami", "lines"), found.senses or (), strict=False)
        rows.append(row | {"remark": "Clusters stand in for named classes." * found.of_clusters})
    counts = ["verbs", "lines", "disagreements"]
    columns = ["kappa", "ami", "verbs", "sense_kappa", "sense_ami", *counts[1:], "remark"]
    table = pd.DataFrame(rows, pd.Index(list(works), name="file"), columns)
    return table.astype(dict.fromkeys(counts, "Int64"))


class _Side(NamedTuple):
    """What one person has judged. ``table`` leads to their uses, if there are any."""

    named: Judgement | None = None
    table: VerbData | Uses | None = None
    analysis: Analysis | None = None
    corrections: senses.Corrections = ()

    @classmethod
    def of(cls, given: Any) -> _Side:
        name = given.name if isinstance(given, File) else given
        if isinstance(name, str | os.PathLike) and Path(name).suffix.lower() == SUFFIX:
            # Their corpus need not be here, since one side's will do.
            given = Analysis.open(given, quiet=True)
        if isinstance(given, Analysis):
            now = given.snapshot()
            return cls(_named_classes(now), now.source, given, now.edits.senses)
        if isinstance(given, Uses):
            return cls(table=given)
        if isinstance(given, VerbData):
            return cls(Judgement.named(given.classes), given)
        gold = given if isinstance(given, Mapping | pd.Series) else read_gold(given)
        return cls(Judgement.named(classes_by_verb(gold)))

    def uses(self) -> Uses | None:
        return self.table.uses if isinstance(self.table, VerbData) else self.table

    @property
    def has_sense_work(self) -> bool:
        if isinstance(self.table, VerbData):
            return bool(self.corrections or senses.given_corrections(self.table))
        return bool(self.table and self.table.has_senses)

    def senses(self, other: _Side) -> Uses | None:
        """Return their uses with their senses. Their corrections also fit the other's uses."""
        if isinstance(self.table, Uses):
            return self.table if self.table.has_senses else None
        for table in (self.table, other.table) if self.analysis else ():
            if isinstance(table, VerbData) and table.uses is not None:
                return senses.corrected(table, self.corrections)
        return None

    def spelt(self, own: Judgement, other: Judgement) -> Judgement:
        """Match a bare list's verbs to the other side's, in any letter case and if pronominal."""
        if self.table is not None:
            return own
        verbs = [verb if verb in other.classes else verb.strip().lower() for verb in own.classes]
        listed = pd.Series(list(own.classes.values()), verbs, dtype=object)
        return own._replace(classes=classes_by_verb(listed, other.classes))

    def clusters(self) -> Judgement | None:
        if self.analysis is None:
            return None
        clustering = self.analysis.snapshot(wait=True).clustering
        labels = clustering.labels()
        return Judgement({v: [labels[n]] for v, n in clustering.numbers().items()})


def _named_classes(now: Snapshot) -> Judgement | None:
    if not (kept := by_precedence(now.edits.classes)):
        return None
    classes: dict[str, list[str]] = {verb: [] for verb in now.data.verbs}
    for each in kept:
        for verb in each.members:
            classes.setdefault(verb, []).append(each.name or each.title)
    return Judgement.named(classes)


def _between(one: _Side, other: _Side) -> Agreement:
    on_senses, rows = _on_senses(one, other)
    mine, theirs, classes = one.named, other.named, None
    if mine or theirs or not on_senses:
        mine, theirs = mine or one.clusters(), theirs or other.clusters()
    if mine and theirs:
        comparison = compared(mine := one.spelt(mine, theirs), other.spelt(theirs, mine))
        classes, pairs = measured([comparison]), comparison.pairs
        rows[:0] = [("class", v, a, b, None, "") for v, a, b, ok in pairs.itertuples() if not ok]
    if not (classes or on_senses):
        raise ValueError("No verb or line has been placed by both, so there is nothing to compare.")
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"use": "Int64"})
    of_clusters = bool(classes and not (one.named and other.named))
    return Agreement(classes, on_senses, table, of_clusters, other if one.table is None else one)


def _on_senses(one: _Side, other: _Side) -> tuple[Measures | None, list[tuple[Any, ...]]]:
    """Compare each verb that either has corrected: on the lines that both labelled, or else all."""
    if not (one.has_sense_work or other.has_sense_work):
        return None, []
    if (mine := one.senses(other)) is None or (theirs := other.senses(one)) is None:
        return None, []
    lines = _lines(mine).merge(_lines(theirs), on=["lemma", "lot", "copy"], suffixes=("", "_2"))
    tied = (made for made in (*mine.corrections, *theirs.corrections) if made[0] == TIED)
    if corrected := {mark.lemma for made in tied for mark in made.marks}:
        lines = lines[lines["lemma"].isin(corrected)]
    comparisons: dict[str, Comparison] = {}
    for verb, own in lines.set_index("use").groupby("verb"):
        by_hand = own["labelled"] & own["labelled_2"]
        judged = own[by_hand] if by_hand.any() else own
        first, second = (
            Judgement({use: [sense] for use, sense in judged[side].items()}, own[side].unique())
            for side in ("sense", "sense_2")
        )
        comparisons[str(verb)] = compared(first, second)
    disputed = [
        ("sense", verb, a, b, use)
        for verb, each in comparisons.items()
        for use, a, b, agree in each.pairs.itertuples()
        if not agree
    ]
    texts = senses.sentences(mine, [use for *_, use in disputed])
    return measured(comparisons.values()), [(*row, texts[row[-1]]) for row in disputed]


def _lines(uses: Uses) -> pd.DataFrame:
    """Know each use by its sentence, so that it is found in another reading of the corpus."""
    names = ("verb", "lemma", "sense", "lot", "labelled")
    table = pd.concat([uses.column(name) for name in names], axis=1).reset_index()
    table = table.astype(dict.fromkeys(names[:3], str))
    return table.assign(copy=table.groupby(["lemma", "lot"]).cumcount())
