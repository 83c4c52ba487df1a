"""Find verb classes in corpus data. The names in ``__all__`` are the public API.

The sub-packages are the steps of the pipeline, in the order of docs/architecture.md. Below them
all lie ``verbdata`` (the table), ``constraints`` (the links), ``jit`` and ``wording``. Above them,
``cli`` and ``launcher`` are the command.
"""

from importlib import import_module
from typing import Any

# Each name loads on first use, so a script that only clusters never imports the widgets.
_HOMES = {
    "VerbData": "verbdata",
    "load_verbs": "bundled.tables",
    "load_instances": "bundled.tables",
    "read_verbs": "uses.verb_tables",
    "read_gold": "io.classes.gold",
    "read_links": "io.classes.links",
    "read_instances": "io.instances",
    "extract": "corpus.extraction.extract",
    "Uses": "uses.table",
    "read_uses": "uses.folder",
    "load_uses": "bundled.tables",
    "download_treebank": "corpus.downloads",
    "Constraints": "constraints",
    "cluster": "clustering.run",
    "Posterior": "dpmm.summaries.posterior",
    "VerbClusterer": "clustering.estimator",
    "Ciaula": "ciaula.tree",
    "score": "evaluation.measures",
    "expand": "questions.expand",
    "compare": "questions.compare",
    "Analysis": "analysis.analysis",
    "VerbClass": "analysis.edits.classes",
    "agreement": "analysis.team",
    "agreement_with_key": "analysis.team",
    "save_chart": "charts.images",
    "Workbench": "widgets.workbench",
    "CiaulaBrowser": "widgets.ciaula.browser",
}
_MODULES = {"charts": "charts", "experiments": "evaluation.experiments", "lessons": "lessons"}
__all__ = [*_HOMES, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{_MODULES[name]}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
