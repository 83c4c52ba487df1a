"""The examples in the package's docstrings run in an empty folder, with ``vc`` imported."""

import doctest

import pytest

import verbclust_lab as vc


@pytest.fixture(autouse=True)
def example_setting(request):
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
