import re
import stat
import tomllib
from pathlib import Path

import pytest

from verbclust_lab import launcher

ROOT = Path(__file__).parent.parent


@pytest.fixture
def installed(tmp_path, monkeypatch):
    shipped = tmp_path / "site-packages/verbclust_lab/notebooks"
    (shipped / "__pycache__").mkdir(parents=True)
    for name in (
        "02_data.ipynb",
        "01_tour.ipynb",
        "workbench.ipynb",
        "refresh.py",
        "__pycache__/x",
    ):
        (shipped / name).write_text("as shipped")
        (shipped / name).chmod(0o444)
    monkeypatch.setattr(launcher, "files", lambda package: shipped)
    monkeypatch.chdir(tmp_path)


def test_an_installed_package_copies_its_notebooks_but_never_over_edits(installed, tmp_path):
    home = launcher.notebook_folder()
    assert home == tmp_path / "verbclust-notebooks"
    assert {p.name for p in home.iterdir()} == {"01_tour.ipynb", "02_data.ipynb", "workbench.ipynb"}
    assert (home / "01_tour.ipynb").stat().st_mode & stat.S_IWUSR
    (home / "01_tour.ipynb").write_text("edited")
    (home / "02_data.ipynb").unlink()
    assert launcher.notebook_folder() == home
    assert (home / "01_tour.ipynb").read_text() == "edited"
    assert (home / "02_data.ipynb").read_text() == "as shipped"


def test_the_lessons_sample_files_are_copied_with_them(tmp_path):
    copied = launcher.notebook_folder(tmp_path) / "samples"
    for sample in (ROOT / "notebooks/samples").iterdir():
        assert (copied / sample.name).read_bytes() == sample.read_bytes()


def test_starting_inside_the_working_folder_makes_no_second_one(installed, monkeypatch):
    home = launcher.notebook_folder()
    monkeypatch.chdir(home)
    assert launcher.notebook_folder() == home


def test_a_folder_that_cannot_be_made_is_named(installed, tmp_path):
    (tmp_path / "taken").write_text("")
    with pytest.raises(ValueError, match="Cannot copy the notebooks to .*taken"):
        launcher.notebook_folder(tmp_path / "taken/below")


def test_a_checkout_opens_its_own_notebooks():
    assert launcher.notebook_folder().samefile(ROOT / "notebooks")


def test_jupyter_opens_the_first_lesson_and_the_users_arguments_win(installed):
    home = launcher.notebook_folder()
    arguments = launcher.lab_arguments(home, ["--port", "9000"])
    assert "--LabApp.default_url=/lab/tree/01_tour.ipynb" in arguments
    assert arguments[-2:] == ["--port", "9000"]
    assert not any("token" in argument for argument in arguments if str(home) not in argument)
    assert not any("root_dir" in a for a in launcher.lab_arguments(home, ["--notebook-dir=x"]))


def test_the_conda_environment_lists_every_dependency():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    listed = re.findall(r"^ +- (\S+)$", (ROOT / "environment.yml").read_text(), re.MULTILINE)
    assert set(needed) <= set(listed)
