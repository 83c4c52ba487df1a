"""Install the package outside the checkout, make it read-only, and use it as a newcomer would.

With no argument this builds and checks the wheel. An argument is any other thing that uv can
install, such as git+file:///path/to/checkout.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

CHECKOUT = Path(__file__).resolve().parent.parent
UV = [sys.executable, "-m", "uv"]
# Root may write anywhere. Without this capability it is bound by file modes like any user.
AS_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] * (os.geteuid() == 0)
USE = """
import os, sys, verbclust_lab as vc
folder = os.path.dirname(vc.__file__)
assert folder.startswith(sys.prefix), folder
assert not os.access(folder, os.W_OK), "the package's folder can be written"
analysis = vc.Analysis(vc.load_verbs("levin17"), tree=vc.Ciaula().fit(vc.load_instances("legal")))
assert analysis.scores()["ami"] > 0.3, analysis.scores()
assert analysis.tree.basic_level()
analysis.save("levin17.vclab")
assert vc.Analysis.open("levin17.vclab").clusters().equals(analysis.clusters())
analysis.report("levin17.html")
for name in vc.__all__:
    getattr(vc, name)
print("The bundled data clusters:", analysis)
"""


def build_wheel(folder: Path) -> str:
    command = [*UV, "build", "--quiet", "--out-dir", str(folder), str(CHECKOUT)]
    subprocess.run(command, check=True, cwd=folder)
    return str(next(folder.glob("*.whl")))


def check_complete(package: Path) -> None:
    listing = ["git", "ls-files", "verbclust_lab", "data", "notebooks"]
    tracked = subprocess.check_output(listing, cwd=CHECKOUT, text=True).splitlines()
    absent = [n for n in tracked if not (package / n.removeprefix("verbclust_lab/")).exists()]
    assert not absent, f"The installed package lacks {absent}."


def check_launcher(program: Path, home: Path, environment: dict[str, str]) -> None:
    command = [*AS_USER, str(program), "--no-browser", "--ip=127.0.0.1", "--log-level=WARN"]
    server = subprocess.Popen(command, cwd=home, env=environment)
    try:
        deadline = time.monotonic() + 120
        while not (found := [p for p in home.rglob("jpserver-*.json") if p.stat().st_size]):
            assert server.poll() is None and time.monotonic() < deadline, (
                "JupyterLab did not start."
            )
            time.sleep(0.5)
        running = json.loads(found[0].read_text())
        url, token, get = running["url"], running["token"], build_opener(ProxyHandler({})).open
        first = min(CHECKOUT.glob("notebooks/[0-9]*.ipynb"), default=Path("workbench.ipynb")).name
        landing = get(f"{url}?token={token}", timeout=60)
        assert f"/lab/tree/{first}" in landing.url, f"JupyterLab opens on {landing.url}."
        notebook = json.load(get(f"{url}api/contents/{first}?token={token}", timeout=60))
        assert notebook["writable"] and notebook["content"]["cells"]
        assert (home / "verbclust-notebooks" / first).is_file()
        news = f"{url}lab/api/settings/@jupyterlab/apputils-extension:notification?token={token}"
        setting = json.load(get(news, timeout=60))["schema"]["properties"]["fetchNews"]
        assert setting["default"] == "false", "JupyterLab would ask about news."
        try:
            get(f"{url}api/contents", timeout=60)
        except HTTPError as refusal:
            assert refusal.code == 403
        else:
            raise AssertionError("JupyterLab answers without its token.")
        print(f"The launcher opens {first}.")
    finally:
        server.terminate()
        server.wait(60)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        prefix, home = Path(scratch, "environment"), Path(scratch, "home")
        home.mkdir()
        requirement = sys.argv[1] if len(sys.argv) > 1 else build_wheel(Path(scratch))
        venv.create(prefix, symlinks=True)
        python = str(prefix / "bin/python")
        # Copies, because making links read-only would do the same to uv's cache.
        install = [*UV, "pip", "install", "--quiet", "--link-mode=copy", "--python", python]
        subprocess.run([*install, requirement], check=True, cwd=home)
        check_complete(next(prefix.glob("lib/*/site-packages/verbclust_lab")))
        subprocess.run(["chmod", "-R", "a-w", str(prefix)], check=True)
        own = ("PYTHON", "JUPYTER", "IPYTHON", "NUMBA", "XDG_", "VERBCLUST")
        environment = {name: v for name, v in os.environ.items() if not name.startswith(own)}
        environment["HOME"] = str(home)
        subprocess.run([*AS_USER, python, "-c", USE], check=True, cwd=home, env=environment)
        check_launcher(prefix / "bin/verbclust-lab", home, environment)


if __name__ == "__main__":
    main()
