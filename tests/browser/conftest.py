import os
import shutil
from contextlib import ExitStack, closing

import pytest

from tests.browser.lab import Lab, chromium, find_chromium, forked_kernels, serve


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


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
def kernel(browser, tmp_path_factory):
    with forked_kernels(tmp_path_factory.mktemp("kernels")) as specification:
        yield specification


@pytest.fixture(scope="session")
def jupyterlab(kernel, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("jupyterlab"), kernel=kernel) as server:
        yield server


@pytest.fixture(scope="session")
def voila_server(kernel, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("voila"), voila=True, kernel=kernel) as server:
        yield server


@pytest.fixture(scope="session")
def spare_labs():
    """The page that the last test left, since JupyterLab takes seconds to load."""
    return []


def check(lab):
    """Fail on a page error, a blank chart or a request to another host."""
    lab.assert_charts_drawn()
    assert lab.errors == [], "The page's scripts failed."
    assert lab.foreign == [], "The page asked another host for these."


@pytest.fixture
def lab(request, browser, jupyterlab, spare_labs):
    """A JupyterLab page with no notebook open, in an empty folder."""
    lab = spare_labs.pop() if spare_labs else Lab(browser, jupyterlab)
    failures = request.session.testsfailed
    try:
        yield lab
        # A failed test may have left its page hanging.
        if request.session.testsfailed == failures:
            check(lab)
            lab.clear()
            spare_labs.append(lab)
    finally:
        if not spare_labs:
            print("The page's errors:", lab.errors)
            lab.close()
        for session in jupyterlab.call("/api/sessions"):
            jupyterlab.call(f"/api/sessions/{session['id']}", "DELETE")
        for path in jupyterlab.folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.fixture
def voila(browser, voila_server):
    """A function that opens a notebook, or cells, under Voila as a new user. It returns a Lab."""
    with ExitStack() as users:

        def visit(*cells):
            lab = users.enter_context(closing(Lab(browser, voila_server)))
            users.callback(check, lab)
            return lab.render(*cells)

        yield visit
