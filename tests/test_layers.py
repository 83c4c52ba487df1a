"""The rules of docs/architecture.md, read from the source."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import verbclust_lab as vc

PACKAGE = Path(vc.__file__).parent
LAYERS = [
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
    "questions",
    "analysis",
    "charts",
    "widgets",
    "lessons",
    "launcher",
    "cli",
    "__main__",
]
DISPLAY = {"altair", "anywidget", "ipywidgets"}
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(PACKAGE.rglob("*.py"))
    if path != PACKAGE / "__init__.py"
}
FOLDERS = sorted({path.parent for path in MODULES.values()})


def layer(module):
    return module.partition(".")[0]


@cache
def nodes(module):
    return list(ast.walk(ast.parse(MODULES[module].read_text("utf-8"))))


def imported(module):
    """Give every dotted name imported, in a function or for a type checker too, or as a string."""
    for node in nodes(module):
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom():
                assert not node.level, f"{module} has a relative import."
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            case ast.Call(func=ast.Name("import_module"), args=[ast.Constant(name)]):
                yield name


def needs(module):
    own = (name.partition(".")[2] for name in imported(module) if layer(name) == vc.__name__)
    return {name if name in MODULES else name.rpartition(".")[0] for name in own} & set(MODULES)


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_imports_run_one_way():
    upward = {
        (layer(module), layer(needed))
        for module in MODULES
        for needed in needs(module)
        if LAYERS.index(layer(needed)) > LAYERS.index(layer(module))
    }
    # Analysis.report draws charts, and loads them only when it is called.
    assert upward == {("analysis", "charts")}


def test_no_modules_import_each_other_in_a_circle():
    order = TopologicalSorter({module: needs(module) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


def test_no_scripts_import_each_other_in_a_circle():
    imports = {
        path: {
            (path.parent / name).resolve()
            for name in re.findall(r'from "(\.[^"]+)"', path.read_text("utf-8"))
        }
        for path in PACKAGE.rglob("*.js")
    }
    assert any(imports.values())
    assert set(TopologicalSorter(imports).static_order()) == set(imports)


def test_no_module_imports_a_private_name():
    assert [
        f"{module}: {name}"
        for module in MODULES
        for name in imported(module)
        if any(map(is_private, name.split(".")))
    ] == []


def test_no_package_reads_the_private_members_of_another():
    defined, read = defaultdict(set), []
    for module in MODULES:
        for node in nodes(module):
            match node:
                case ast.FunctionDef(name) | ast.Name(name, ast.Store()):
                    defined[layer(module)].add(name)
                case ast.Attribute(ast.Name("self" | "cls"), name, ast.Store()):
                    defined[layer(module)].add(name)
                case ast.Attribute(_, name) if is_private(name):
                    read.append((module, name))
    ours = set().union(*defined.values())
    assert sorted({f"{m}: {name}" for m, name in read if name in ours - defined[layer(m)]}) == []


def test_only_the_last_layers_import_a_display_library():
    early = (module for module in MODULES if LAYERS.index(layer(module)) < LAYERS.index("charts"))
    assert [module for module in early if DISPLAY & set(map(layer, imported(module)))] == []


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: str(folder.relative_to(PACKAGE)))
def test_a_package_is_small_and_its_docstring_names_each_module(folder):
    modules = {path.stem for path in folder.glob("*.py")} - {"__init__", "__main__"}
    docstring = ast.get_docstring(ast.parse((folder / "__init__.py").read_text("utf-8")))
    assert docstring and len(modules) <= 16
    assert len(modules) < 3 or modules - set(re.findall(r"\w+", docstring)) == set()


def test_the_folders_of_the_tests_mirror_the_package():
    tests = Path(__file__).parent
    folders = {path.parent.relative_to(tests) for path in tests.rglob("test_*.py")}
    assert [folder for folder in folders if not (PACKAGE / folder).is_dir()] == [Path("browser")]


@pytest.mark.slow
def test_a_script_loads_no_display_library_and_a_page_no_altair():
    script = f"""
import sys, verbclust_lab as vc
vc.cluster, vc.read_verbs, vc.extract, vc.Ciaula, vc.score, vc.Analysis
assert not {DISPLAY} & set(sys.modules)
vc.Workbench, vc.CiaulaBrowser
assert "altair" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
