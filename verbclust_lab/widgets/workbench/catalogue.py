"""Every panel of the workbench. A new one needs an entry in ``PANELS``, and nothing else here."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.widgets.alternations.part import Alternating, Alternations
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.compare.part import Compare
from verbclust_lab.widgets.concordance.part import Lines
from verbclust_lab.widgets.constructions.part import Constructions
from verbclust_lab.widgets.corpus.part import Corpus
from verbclust_lab.widgets.framing.part import FramingForm
from verbclust_lab.widgets.senses.part import Senses
from verbclust_lab.widgets.workbench.judging.flows import SideBySide
from verbclust_lab.widgets.workbench.judging.matrix import Matrix
from verbclust_lab.widgets.workbench.judging.scores import Scores
from verbclust_lab.widgets.workbench.judging.traces import Convergence, TraceLayout, Traces
from verbclust_lab.widgets.workbench.keeping.earlier import OtherTables, Recording
from verbclust_lab.widgets.workbench.keeping.files import Files
from verbclust_lab.widgets.workbench.keeping.team import Team
from verbclust_lab.widgets.workbench.reading.cards import Cards
from verbclust_lab.widgets.workbench.reading.inspector import Inspector
from verbclust_lab.widgets.workbench.reading.thresholds import Coverage, Thresholds
from verbclust_lab.widgets.workbench.running.toolbar import Status, Toolbar, Vocabulary
from verbclust_lab.widgets.workbench.screen import Screen
from verbclust_lab.widgets.workbench.steering import links
from verbclust_lab.widgets.workbench.steering.apply import Apply
from verbclust_lab.widgets.workbench.steering.corrections import Corrections
from verbclust_lab.widgets.workbench.steering.grow import Grow
from verbclust_lab.widgets.workbench.steering.names import Names
from verbclust_lab.widgets.workbench.surveying.map import Map
from verbclust_lab.widgets.workbench.surveying.tree import Tree


class Entry(NamedTuple):
    """The parts that make a panel.

    With a ``title`` it is a tab, drawn by the part of the panel's name. It stands under a ``task``:
    "Check", "Explore" or "Build". A ``tall`` tab takes most of the cards' height. With a title
    and no task, it is shown in the cards' place.
    """

    parts: dict[str, type[Part]]
    title: str = ""
    task: str = ""
    tall: bool = False


# By the names that ``Workbench(panels=...)`` takes. Parts are painted in this order.
PANELS = {
    "cards": Entry(
        {"cards": Cards, "corrections": Corrections, "alternating": Alternating}, "Cards"
    ),
    "map": Entry({"cards": Cards, "map": Map}, "Map"),
    "tree": Entry({"cards": Cards, "tree": Tree}, "Tree"),
    "thresholds": Entry({"thresholds": Thresholds, "coverage": Coverage}),
    "links": Entry({"links": links.Links, "doubts": links.Doubts}),
    "suggestion": Entry({"suggestion": links.Suggestion}),
    "traces": Entry(
        {"trace_layout": TraceLayout, "traces": Traces, "convergence": Convergence},
        "Traces",
        "Check",
    ),
    "matrix": Entry({"matrix": Matrix}, "Link matrix", "Check", tall=True),
    "inspector": Entry({"inspector": Inspector, "senses": Senses}, "Verb inspector", "Explore"),
    "change": Entry({"change": links.LastChange}),
    "toolbar": Entry(
        {
            "toolbar": Toolbar,
            "files": Files,
            "corpus": Corpus,
            "framing": FramingForm,
            "autosave": Recording,
            "elsewhere": OtherTables,
            "convergence": Convergence,
        }
    ),
    "scores": Entry({"scores": Scores}, "Scores", "Check"),
    "flows": Entry({"flows": SideBySide}, "Flows", "Check", tall=True),
    "names": Entry({"names": Names}, "Names", "Build"),
    "grow": Entry({"grow": Grow}, "Grow a class", "Build", tall=True),
    "apply": Entry({"apply": Apply}, "Apply", "Build", tall=True),
    "team": Entry({"team": Team}, "Agreement", "Build", tall=True),
    "alternations": Entry({"alternations": Alternations}, "Alternations", "Explore", tall=True),
    "constructions": Entry({"constructions": Constructions}, "Constructions", "Explore", tall=True),
    "compare": Entry({"compare": Compare}, "Compare", "Explore", tall=True),
}
ALWAYS: dict[str, type[Part]] = {
    "vocabulary": Vocabulary,
    "status": Status,
    "history": links.History,
    "concordance": Lines,
}


def assemble(analysis: Analysis, panels: Collection[str]) -> Screen:
    """Make a screen of the named panels."""
    chosen = {name: entry for name, entry in PANELS.items() if name in panels}
    kinds = ALWAYS | {name: kind for entry in chosen.values() for name, kind in entry.parts.items()}
    areas = {name: entry.title for name, entry in chosen.items() if entry.title and not entry.task}
    tabs = {
        name: {"title": title, "task": task, "tall": tall}
        for name, (_, title, task, tall) in chosen.items()
        if task
    }
    parts = {name: kind() for name, kind in kinds.items()}
    return Screen(analysis, parts, list(chosen), areas, tabs)
