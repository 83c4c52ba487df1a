"""Open JupyterLab on the first notebook."""

import json
import os
import sys
import tempfile
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from verbclust_lab.io.files.writer import write_atomically

WORKING_FOLDER = "verbclust-notebooks"
# JupyterLab otherwise asks the network for news, updates and extensions.
_OFFLINE = {
    "--LabApp.news_url": "None",
    "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager": "readonly",
}
# Its question about news would cover a corner of the workbench, and has no option.
_NO_NEWS = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}


def launch(
    jupyter_arguments: Sequence[str] = (), *, folder: str | os.PathLike[str] | None = None
) -> int:
    """Run JupyterLab until it is shut down, and return the exit code."""
    from jupyterlab.labapp import LabApp

    try:
        home = notebook_folder(folder)
    except ValueError as error:
        print(error, file=sys.stderr)
        return 1
    print(f"The notebooks are in {home}", flush=True)
    with tempfile.TemporaryDirectory() as config:
        defaults = Path(config, "labconfig", "default_setting_overrides.json")
        defaults.parent.mkdir()
        defaults.write_text(json.dumps(_NO_NEWS))
        paths = [os.environ.get("JUPYTER_CONFIG_PATH"), config]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
        LabApp.launch_instance(lab_arguments(home, jupyter_arguments))
    return 0


def notebook_folder(folder: str | os.PathLike[str] | None = None) -> Path:
    """Return the folder to work in, after copying into it the notebooks that it lacks.

    With no folder named, a checkout's own notebooks are used where they lie.
    """
    shipped = Path(str(files("verbclust_lab.notebooks")))
    if folder is None and (shipped.parent / "pyproject.toml").exists():
        return shipped
    here = Path.cwd()
    default = here if here.name == WORKING_FOLDER else here / WORKING_FOLDER
    home = default if folder is None else Path(folder).expanduser().absolute()
    for original in shipped.rglob("*"):
        name = original.relative_to(shipped)
        private = original.suffix == ".py" or any(
            part.startswith(("_", ".")) for part in name.parts
        )
        if original.is_file() and not private and not os.path.lexists(home / name):
            try:
                (home / name).parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise ValueError(
                    f"Cannot copy the notebooks to {home}: {error.strerror}. "
                    "Start from a folder that you can write to."
                ) from None
            # Only the bytes are copied: the package's own files may be read-only.
            write_atomically(home / name, original.read_bytes())
    return home


def lab_arguments(home: Path, given: Sequence[str]) -> list[str]:
    """Add our defaults to the user's arguments, except those that the user has set."""
    lessons = sorted(home.glob("[0-9][0-9]_*.ipynb")) or sorted(home.glob("workbench.ipynb"))
    named = {argument.partition("=")[0] for argument in given}
    defaults = dict(_OFFLINE)
    if not named & {"--notebook-dir", "--ServerApp.root_dir"}:
        defaults["--ServerApp.root_dir"] = str(home)
        if lessons:
            defaults["--LabApp.default_url"] = f"/lab/tree/{lessons[0].name}"
    arguments = [f"{name}={value}" for name, value in defaults.items() if name not in named]
    # In a container the only user is often root, whom Jupyter would turn away.
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in named:
        arguments.append("--allow-root")
    return [*arguments, *given]
