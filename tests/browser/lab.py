"""Real Jupyter servers on loopback, and a Chromium page that must stay on them."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
from playwright.sync_api import TimeoutError as Overdue
from playwright.sync_api import expect, sync_playwright

PATIENCE = int(os.environ.get("VERBCLUST_PATIENCE", 90)) * 1000
VIEWPORT = {"width": 1366, "height": 768}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "codemirror-extension/plugin": {"defaultConfig": {"cursorBlinkRate": 0}},
}
# JupyterLab loads and redraws these all the time, and none of them touches a cell's output or keys.
UNNEEDED = """application-extension:faviconbusy apputils-extension:kernel-status
apputils-extension:running-sessions-status apputils-extension:announcements completer-extension
console-extension csvviewer-extension debugger-extension docmanager-extension:recents
extensionmanager-extension fileeditor-extension help-extension inspector-extension
logconsole-extension lsp-extension mermaid-extension notebook-extension:execution-indicator
notebook-extension:kernel-status pluginmanager-extension running-extension settingeditor-extension
terminal-extension toc-extension tooltip-extension workspaces-extension"""
# jsonschema can do without this package, which takes seconds to import.
RUN_MODULE = """import runpy, sys
sys.modules["rfc3987_syntax"] = None
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)"""
CUT_OFF = """root => [root, ...root.querySelectorAll('*')]
    .filter(each => each.querySelector('button, input, select') && !each.matches('.vc-clip'))
    .filter(each => each.scrollWidth > each.clientWidth + 5).map(each => each.className)"""
DRAWN = """chart => [...chart.querySelectorAll('svg .role-mark > *')].some(mark => {
    const box = mark.getBoundingClientRect();
    return box.width + box.height > 2;
})"""


def find_chromium():
    # The headless shell is the same engine without a browser's own windows, so it costs less.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=quiet)
        yield browser
        browser.close()


@dataclass
class Server:
    url: str
    token: str
    folder: Path

    def call(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        request = Request(self.url + path, method=method, headers=headers)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.loads(response.read() or "null")


@contextmanager
def running(*command, log, **options):
    """Run a Python module, with its output in a file."""
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-c", RUN_MODULE, *command], stdout=output, stderr=output, **options
        )
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def forked_kernels(home):
    """Run the parent of ``kernels.py``, and give the kernel specification that uses it."""
    script = Path(__file__).with_name("kernels.py")
    # A socket's path must be short, and OpenMP's threads do not survive a fork.
    folders = os.pathsep.join(map(str, (script.parent, script.parents[2])))
    environment = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPATH": folders}
    with tempfile.TemporaryDirectory() as short:
        address = f"{short}/kernels"
        log = home / "kernels.log"
        with running("kernels", "serve", address, log=log, cwd=home, env=environment) as parent:
            # It may have to compile the samplers first, which must not use up a test's patience.
            while not os.path.exists(address):
                assert parent.poll() is None, log.read_text()
                time.sleep(0.1)
            start = [sys.executable, "-S", str(script), "start", address]
            yield {
                "argv": [*start, "-f", "{connection_file}"],
                "display_name": "Python 3 (ipykernel)",
                "language": "python",
                "interrupt_mode": "message",
            }


@contextmanager
def serve(home, *, voila=False, kernel=None):
    """Run JupyterLab, or Voila, on home/notebooks, with all its own files under home.

    ``kernel`` is a specification to use in place of ipykernel's own. It is for the tests, which
    also do without the ``UNNEEDED`` extensions.
    """
    folder = home / "notebooks"
    folder.mkdir(parents=True, exist_ok=True)
    for name, values in SETTINGS.items():
        file = home / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    # JupyterLab otherwise runs Node to check its build, and answers nothing meanwhile.
    (home / "config/labconfig").mkdir(exist_ok=True)
    unneeded = {f"@jupyterlab/{name}": True for name in UNNEEDED.split() if kernel}
    page_config = {"buildCheck": False, "disabledExtensions": unneeded}
    (home / "config/labconfig/page_config.json").write_text(json.dumps(page_config))
    if kernel:
        (home / "data/kernels/python3").mkdir(parents=True)
        (home / "data/kernels/python3/kernel.json").write_text(json.dumps(kernel))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = Server(f"http://127.0.0.1:{port}", secrets.token_hex(16), folder)
    if voila:
        shutil.copy(Path(__file__).parents[2] / "notebooks/voila.json", folder)
        command = ["voila", "--Voila.ip=127.0.0.1", f"--token={server.token}"]
    else:
        command = [
            "jupyterlab",
            "--ip=127.0.0.1",
            "--allow-root",
            "--expose-app-in-browser",
            f"--IdentityProvider.token={server.token}",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            "--LanguageServerManager.autodetect=False",
        ]
    own = {
        f"JUPYTER_{name.upper()}_DIR": str(home / name) for name in ("config", "data", "runtime")
    }
    own |= {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_PREFER_ENV_PATH": "0",
    }
    command += ["--no-browser", f"--port={port}"]
    with running(*command, log=home / "server.log", cwd=folder, env=os.environ | own) as process:
        _await_port(port, process, home / "server.log")
        yield server


def _await_port(port, process, log):
    deadline = time.monotonic() + PATIENCE / 1000
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def open_tab(scope, task, name):
    """Open a tab of the workbench, under "Check", "Explore" or "Build"."""
    strip = scope.locator(".vc-dock > .vc-tabs")
    button(strip, task).click()
    strip.get_by_role("tab", name=name).click()


def type_in(box, text):
    """Replace what a box holds by real key presses; "\\n" is Enter. ``fill`` presses no key."""
    box.click()
    box.page.keyboard.press("ControlOrMeta+a")
    box.page.keyboard.press("Backspace")
    box.page.keyboard.type(text)


class Lab:
    """One user's 1366x768 page.

    Requests to other hosts are stopped, and kept in ``foreign``. Uncaught errors are kept in
    ``errors``.
    """

    def __init__(self, browser, server):
        self.server = server
        self.foreign = []
        self.errors = []
        self.context = browser.new_context(
            viewport=VIEWPORT,
            reduced_motion="reduce",
            permissions=["clipboard-read", "clipboard-write"],
        )
        self.context.route(re.compile(f"^(?!blob:|data:|{re.escape(server.url)}/)"), self._refuse)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.page.on("websocket", lambda s: self._is_foreign(s.url) and self.foreign.append(s.url))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        # anywidget catches what a widget's script throws while it is first drawn, and logs it.
        self.page.on("console", self._note_failure)
        expect.set_options(timeout=PATIENCE)

    def _note_failure(self, message):
        if message.type == "error" and re.search(r"blob:http|verbclust-lab/\w+\.js", message.text):
            self.errors.append(message.text)

    def _is_foreign(self, url):
        parts = urlsplit(url)
        own = urlsplit(self.server.url).netloc
        return parts.scheme not in ("blob", "data") and parts.netloc != own

    def _refuse(self, route):
        self.foreign.append(route.request.url)
        route.abort()

    def open(self, *cells):
        """Open a new notebook of these cells, or a copy of the notebook at a Path, and run it.

        A second one opens in a tab beside the first, with a kernel of its own.
        """
        name = self._write(*cells)
        if self.page.url.startswith(self.server.url):
            self.command("docmanager:open", path=name)
            self.page.wait_for_function(
                "name => jupyterapp.shell.currentWidget?.context?.path === name", arg=name
            )
        else:
            self.page.goto(f"{self.server.url}/lab/tree/{name}?reset&token={self.server.token}")
        self.run_all()
        return self.page

    def render(self, *cells):
        """As ``open``, under Voila."""
        name = self._write(*cells)
        self.page.goto(f"{self.server.url}/voila/render/{name}?token={self.server.token}")
        return self

    def _write(self, *cells):
        name = f"{secrets.token_hex(3)}.ipynb"
        if isinstance(cells[0], Path):
            name = Path(shutil.copy(cells[0], self.server.folder)).name
        else:
            notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, self.server.folder / name)
        return name

    def paste(self, text):
        """Put text on the clipboard, and press Ctrl+V."""
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("ControlOrMeta+v")

    def kill_kernel(self):
        """End the notebook's kernel as a crash would, and wait for Jupyter to start another."""
        self.page.evaluate(
            """() => new Promise((resolve) => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                kernel.statusChanged.connect((_, now) => now.endsWith('restarting') && resolve());
                kernel.requestExecute({code: 'import os; os._exit(1)'}).done.catch(() => {});
            })"""
        )
        self.page.locator(".jp-Dialog button").click()
        try:
            self._await_idle(PATIENCE / 6)
        except Overdue:
            # Now and then JupyterLab never hears from that kernel, which has run nothing yet.
            self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def _await_idle(self, patience):
        self.page.wait_for_function(
            """() => {
                const notebook = window.jupyterapp?.shell.currentWidget;
                const kernel = notebook?.sessionContext?.session?.kernel;
                if (kernel?.connectionStatus !== 'connected') return false;
                // JupyterLab may miss a restarted kernel's first "idle". A request brings another.
                if (kernel.status !== 'idle') kernel.requestKernelInfo().catch(() => {});
                return kernel.status === 'idle';
            }""",
            polling=100,
            timeout=patience,
        )

    def run_all(self):
        self._await_idle(PATIENCE)
        self.command("notebook:run-all-cells")
        failures = self.page.locator(".jp-OutputArea-output:has-text('Traceback')")
        assert not (shown := failures.all_inner_texts()), shown[0]

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }",
            [name, arguments],
        )

    def python(self, code):
        """Run code in the notebook's kernel, and return what it prints."""
        return self.page.evaluate(
            """async code => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                const future = kernel.requestExecute({code});
                let printed = '';
                future.onIOPub = ({content}) => { printed += content.text ?? ''; };
                const {content} = await future.done;
                if (content.status !== 'ok') throw Error(`${content.ename}: ${content.evalue}`);
                return printed.trim();
            }""",
            code,
        )

    def theme(self, name):
        """Switch to "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        expect(self.page.locator("body")).to_have_attribute(
            "data-jp-theme-name", f"JupyterLab {name}"
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def assert_fits(self, element):
        """Fail unless all of an element is in the window, with no control cut off at its side."""
        expect(element).to_be_in_viewport(ratio=1)
        assert element.evaluate(CUT_OFF) == []

    def assert_charts_drawn(self, timeout=30_000):
        """Fail unless every visible chart holds a mark."""
        self.page.wait_for_function(
            f"""() => [...document.querySelectorAll('.vc-chart')]
                .filter(chart => chart.checkVisibility()).every({DRAWN})""",
            timeout=timeout,
            polling=50,
        )

    def clear(self):
        """Close every notebook, and leave the page as a new user would find it."""
        if self.page.url.startswith(self.server.url):
            self.page.evaluate(
                """async () => {
                    for (const widget of [...jupyterapp.shell.widgets('main')]) widget.dispose();
                    await jupyterapp.serviceManager.sessions.shutdownAll();
                    localStorage.clear();
                    jupyterapp.shell.expandLeft();
                }"""
            )
            if self.page.locator("body").get_attribute("data-jp-theme-light") == "false":
                self.theme("Light")
        self.page.set_viewport_size(VIEWPORT)
        self.errors.clear()

    def close(self):
        self.context.close()
