"""Every panel of the workbench. A new one needs an entry in ``PANELS``, and nothing else here."""

from collections.abc import Collection

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.widgets.alternations.part import Alternating, Alternations
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.compare.part import Compare
from verbclust_lab.widgets.concordance.part import Lines
from verbclust_lab.widgets.constructions.part import Constructions
from verbclust_lab.widgets.corpus.part import Corpus
from verbclust_lab.widgets.framing.part import FramingForm
from verbclust_lab.widgets.senses.part import Senses
from verbclust_lab.widgets.upload.kinds import VerbUpload
from verbclust_lab.widgets.workbench.judging import flows, matrix, scores, traces
from verbclust_lab.widgets.workbench.keeping import earlier, files, team
from verbclust_lab.widgets.workbench.reading import cards, inspector, thresholds
from verbclust_lab.widgets.workbench.running import toolbar
from verbclust_lab.widgets.workbench.screen import Screen
from verbclust_lab.widgets.workbench.steering import apply, corrections, grow, links, names
from verbclust_lab.widgets.workbench.surveying import map, tree


class Entry:
    """The parts that make a panel, by their names on the page.

    With a ``title`` it is a tab, drawn by the part of the panel's name. It stands under a ``task``:
    "Check", "Explore" or "Build". A ``tall`` tab takes most of the cards' height. With a title
    and no task, it is shown in the cards' place.
    """

    def __init__(
        self, title: str = "", task: str = "", *, tall: bool = False, **parts: type[Part]
    ) -> None:
        self.title, self.task, self.tall, self.parts = title, task, tall, parts


# By the names that ``Workbench(panels=...)`` takes. Parts are painted in this order.
PANELS = {
    "cards": Entry(
        "Cards", cards=cards.Cards, corrections=corrections.Corrections, alternating=Alternating
    ),
    "map": Entry("Map", cards=cards.Cards, map=map.Map),
    "tree": Entry("Tree", cards=cards.Cards, tree=tree.Tree),
    "thresholds": Entry(thresholds=thresholds.Thresholds, coverage=thresholds.Coverage),
    "links": Entry(links=links.Links, doubts=links.Doubts),
    "suggestion": Entry(suggestion=links.Suggestion),
    "traces": Entry(
        "Traces",
        "Check",
        trace_layout=traces.TraceLayout,
        traces=traces.Traces,
        convergence=traces.Convergence,
    ),
    "matrix": Entry("Link matrix", "Check", tall=True, matrix=matrix.Matrix),
    "inspector": Entry("Verb inspector", "Explore", inspector=inspector.Inspector, senses=Senses),
    "change": Entry(change=links.LastChange),
    "toolbar": Entry(
        toolbar=toolbar.Toolbar,
        files=files.Files,
        upload=VerbUpload,
        corpus=Corpus,
        framing=FramingForm,
        autosave=earlier.Recording,
        elsewhere=earlier.OtherTables,
        convergence=traces.Convergence,
    ),
    "scores": Entry("Scores", "Check", scores=scores.Scores),
    "flows": Entry("Flows", "Check", tall=True, flows=flows.SideBySide),
    "names": Entry("Names", "Build", names=names.Names),
    "grow": Entry("Grow a class", "Build", tall=True, grow=grow.Grow),
    "apply": Entry("Apply", "Build", tall=True, apply=apply.Apply),
    "team": Entry("Agreement", "Build", tall=True, team=team.Team),
    "alternations": Entry("Alternations", "Explore", tall=True, alternations=Alternations),
    "constructions": Entry("Constructions", "Explore", tall=True, constructions=Constructions),
    "compare": Entry("Compare", "Explore", tall=True, compare=Compare),
}
ALWAYS = Entry(
    vocabulary=toolbar.Vocabulary, status=toolbar.Status, history=links.Undoing, concordance=Lines
)


def assemble(analysis: Analysis, panels: Collection[str]) -> Screen:
    """Make a screen of the named panels."""
    chosen = {name: entry for name, entry in PANELS.items() if name in panels}
    kinds = {name: kind for each in (ALWAYS, *chosen.values()) for name, kind in each.parts.items()}
    return Screen(
        analysis,
        {name: kind() for name, kind in kinds.items()},
        panels=list(chosen),
        areas={name: each.title for name, each in chosen.items() if each.title and not each.task},
        tabs={
            name: {"title": each.title, "task": each.task, "tall": each.tall}
            for name, each in chosen.items()
            if each.task
        },
    )
