import os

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


def checked(lab):
    try:
        yield lab
        lab.assert_charts_drawn()
        assert lab.foreign == [], "The page asked another host for these."
    finally:
        lab.close()


@pytest.fixture
def lab(browser, jupyterlab):
    """A JupyterLab page. The test fails on a request to another host, or a blank chart."""
    try:
        yield from checked(Lab(browser, jupyterlab))
    finally:
        for session in jupyterlab.call("/api/sessions"):
            jupyterlab.call(f"/api/sessions/{session['id']}", "DELETE")


@pytest.fixture
def voila(browser, tmp_path):
    """A function that opens a notebook under Voila and returns its Lab, with the same checks."""
    with serve(tmp_path, voila=True) as server:
        for lab in checked(Lab(browser, server)):

            def render(notebook, lab=lab):
                (server.folder / notebook.name).write_bytes(notebook.read_bytes())
                lab.page.goto(f"{server.url}/voila/render/{notebook.name}?token={server.token}")
                return lab

            yield render
