"""Find again the uses that a saved file's steps describe."""

import glob
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from verbclust_lab.bundled.tables import load_uses
from verbclust_lab.steps.places import recall
from verbclust_lab.steps.record import Step, Steps
from verbclust_lab.uses.folder import MANIFEST, read_uses, versions
from verbclust_lab.uses.table import Uses


class SavedUses:
    """Call it for the uses. If they cannot be had it gives None, and ``lost`` says why."""

    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        self.lost = ""
        self._first: Uses | None = None
        self._uses: Uses | None = None

    def look(self, near: Path | None = None) -> None:
        """Open the corpus now, to know at once if it is gone. The later steps can wait.

        ``near`` is the folder of the file that held the steps: the two may have moved together.
        """
        try:
            if self._first is None and self.steps[0].call == "extract":
                self._first = _extracted(self.steps[0], near)
        except ValueError as error:
            self.lost = str(error)

    def __call__(self) -> Uses | None:
        if self._uses is None and not self.lost:
            try:
                first = self._first if self._first is not None else _opened(self.steps[0])
                self._uses = first.replay(self.steps[1:])
            except (ValueError, LookupError, TypeError) as error:
                self.lost = str(error)
        return self._uses


def _opened(step: Step) -> Uses:
    if step.call == "extract":
        return _extracted(step, None)
    uses = load_uses(step.options["name"])
    if step.found and step.found["fingerprint"] != uses.steps[0].found["fingerprint"]:
        raise ValueError(f"The sample of {uses.name} has changed since this was saved.")
    return uses


def _extracted(step: Step, near: Path | None) -> Uses:
    name = step.found.get("name")
    if "folder" not in step.found:
        raise ValueError(
            f"The uses of {name} were never written to a folder, so there is nowhere to look for "
            "them. Give extract a folder as out to keep them."
        )
    looked: dict[Path, str] = {}
    for folder in (version for place in _places(step, near) for version in versions(place)):
        if folder in looked:
            continue
        try:
            uses = read_uses(folder)
        except ValueError:
            looked[folder] = " (unreadable)" * folder.exists()
            continue
        if uses.steps[0].found["fingerprint"] == step.found.get("fingerprint"):
            return uses
        looked[folder] = " (holds another extraction)"
    places = "; ".join(f"{folder}{why}" for folder, why in looked.items())
    raise ValueError(f"The uses of {name} were not found. Looked in {places}.")


def _places(step: Step, near: Path | None) -> Iterator[Path]:
    """Yield where the folder was on this machine, and then any of its name close at hand.

    The page gives each person's reading of a corpus another name, so its folders come last.
    """
    if known := recall(step.found.get("place")):
        yield known
    folder = PureWindowsPath(str(step.found["folder"]))
    name = glob.escape(folder.name) or "*"
    for base in [*([] if near is None else [near.resolve()]), Path.cwd()]:
        yield base.joinpath(*folder.parts)
        for pattern in ("", f"{name}/", f"../{name}/", f"*/{name}/", f"*/*/{name}/", "corpora/*/"):
            yield from sorted(file.parent.resolve() for file in base.glob(pattern + MANIFEST))
