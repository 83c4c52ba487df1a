import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path_factory, monkeypatch):
    """The autosave folder, which no two tests share."""
    path = tmp_path_factory.mktemp("sitting") / "autosave"
    monkeypatch.setenv("VERBCLUST_AUTOSAVE", str(path))
    return path
