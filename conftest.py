"""How tests are collected and shared out, and the setting of the docstrings' examples."""

import doctest

import pytest
from xdist.scheduler import LoadFileScheduling

import verbclust_lab as vc

BROWSER = "tests/browser/"
# The browser tests are the longest piece of work. While their kernels compile the samplers, the
# other worker has tests that need none, so that it finds them in the cache.
FIRST = (BROWSER, "tests/io/", "tests/corpus/", "tests/uses/")


def pytest_ignore_collect(collection_path):
    """A module with no example need not be imported, which for some takes seconds."""
    in_package = collection_path.is_relative_to(vc.__path__[0]) and collection_path.suffix == ".py"
    return True if in_package and b">>>" not in collection_path.read_bytes() else None


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(folder) for folder in FIRST])


class ByFile(LoadFileScheduling):
    """A file stays with one worker. So do all the browser tests, which share one JupyterLab."""

    def _split_scope(self, nodeid):
        return BROWSER if nodeid.startswith(BROWSER) else super()._split_scope(nodeid)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    return ByFile(config, log)


@pytest.fixture(autouse=True)
def example_setting(request):
    """An example runs in an empty folder, with ``vc`` imported."""
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("doctest_namespace")["vc"] = vc
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        for owner in (vc.Analysis, vc.Uses):
            if request.node.name.startswith(f"{owner.__module__}.{owner.__name__}."):
                _run_examples(owner, request.getfixturevalue("doctest_namespace"))


def _run_examples(owner, namespace):
    """The example of a method begins where that of its class ends."""
    for example in doctest.DocTestParser().get_examples(owner.__doc__):
        exec(example.source, namespace)
