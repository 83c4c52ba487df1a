import os
import shutil
from contextlib import ExitStack, contextmanager

import pytest

from tests.browser.lab import Lab, chromium, find_chromium, serve


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        reason = "The browser tests need Chromium on PATH (Debian: apt-get install chromium)."
        if os.environ.get("VERBCLUST_REQUIRE_BROWSER") == "1":
            pytest.fail(reason)
        pytest.skip(reason)
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def jupyterlab(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("jupyterlab")) as server:
        yield server


@pytest.fixture(scope="session")
def voila_server(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("voila"), voila=True) as server:
        yield server


@contextmanager
def checked(browser, server):
    """Give a Lab that fails its test on a page error, a blank chart or a foreign request."""
    lab = Lab(browser, server)
    try:
        yield lab
        lab.assert_charts_drawn()
        assert lab.errors == [], "The page's scripts failed."
        assert lab.foreign == [], "The page asked another host for these."
    finally:
        lab.close()


@pytest.fixture
def lab(browser, jupyterlab):
    """A JupyterLab page, in a folder that holds no other test's autosaves."""
    try:
        with checked(browser, jupyterlab) as lab:
            yield lab
    finally:
        for session in jupyterlab.call("/api/sessions"):
            jupyterlab.call(f"/api/sessions/{session['id']}", "DELETE")
        shutil.rmtree(jupyterlab.folder / ".verbclust-autosave", ignore_errors=True)


@pytest.fixture
def voila(browser, voila_server):
    """A function that opens a notebook, or cells, under Voila as a new user. It returns a Lab."""
    with ExitStack() as users:
        yield lambda *cells: users.enter_context(checked(browser, voila_server)).render(*cells)
