import inspect
import re
from pathlib import Path

import pytest

import verbclust_lab as vc
from verbclust_lab.ciaula.hierarchy import Level
from verbclust_lab.clustering.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(page):
    return page.read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(read(p))], ids=lambda p: p.name)
def test_the_python_on_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, namespace = read(page), {"__name__": "__main__"}
    try:
        for block in BLOCK.finditer(text):
            # Blank lines in front make a traceback point at the page's own line.
            code = "\n" * text.count("\n", 0, block.start(1)) + block[1]
            exec(compile(code, str(page), "exec"), namespace)
    finally:
        for value in namespace.values():
            if hasattr(value, "model_id") and not isinstance(value, type):
                value.close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", read(page), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("module", ["", "charts", "experiments", "lessons"])
def test_every_public_name_is_in_the_manual_and_has_an_example(module):
    home = getattr(vc, module) if module else vc
    words = set(re.findall(r"\w+", read(ROOT / "docs/api.md")))
    assert [name for name in home.__all__ if name not in words] == []
    named = {name: getattr(home, name) for name in home.__all__}
    assert [name for name, it in named.items() if callable(it) and ">>>" not in it.__doc__] == []


def defaults(function):
    return {name: each.default for name, each in inspect.signature(function).parameters.items()}


@pytest.mark.slow
def test_the_help_lists_the_keywords_that_are_passed_on_with_their_defaults():
    tree, charts = vc.Ciaula, vc.charts
    for function in (tree.basic_level, tree.stability, tree.to_json, tree.to_csv):
        assert defaults(function).items() >= defaults(Level).items()
    for function in (charts.icicle, charts.omega_typicality):
        assert defaults(function).items() >= defaults(Level).items()
    assert [n for n in defaults(Settings) if f"``{n}``" not in vc.Analysis.configure.__doc__] == []
