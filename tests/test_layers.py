import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import verbclust_lab as vc

PACKAGE = Path(vc.__file__).parent
LAYERS = [
    *(
        "wording",
        "steps",
        "jit",
        "verbdata",
        "constraints",
        "io",
        "uses",
        "bundled",
        "corpus",
        "dpmm",
        "recipes",
        "clustering",
        "ciaula",
        "evaluation",
    ),
    *("questions", "analysis", "charts", "widgets", "lessons", "launcher", "cli", "__main__"),
]
DISPLAY = {"altair", "anywidget", "ipywidgets"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    upward = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        level = LAYERS.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))
        for name in imported(path):
            top, _, rest = name.partition(".")
            own = top == "verbclust_lab" and rest.partition(".")[0] in LAYERS[level + 1 :]
            if own or (top in DISPLAY and level < LAYERS.index("charts")):
                upward.append(f"{path.name}: {name}")
    # Analysis.report draws charts, and loads them only when it is called.
    assert upward == ["state.py: verbclust_lab.charts.report.write_report"]


def test_a_script_that_clusters_loads_no_display_library():
    script = f"""
import sys, verbclust_lab as vc
vc.cluster, vc.read_verbs, vc.extract, vc.Ciaula, vc.score, vc.Analysis
sys.exit(len({DISPLAY} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("module", [vc, vc.charts, vc.experiments, vc.lessons])
def test_every_public_name_exists_and_is_in_the_manual(module):
    words = set(re.findall(r"\w+", (PACKAGE.parent / "docs/api.md").read_text("utf-8")))
    assert [name for name in module.__all__ if not getattr(module, name) or name not in words] == []
