"""The examples in the package's docstrings run in an empty folder, with ``vc`` imported."""

import pytest

import verbclust_lab as vc


@pytest.fixture(autouse=True)
def example_setting(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("doctest_namespace")["vc"] = vc
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
