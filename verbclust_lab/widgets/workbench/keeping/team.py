"""Other people's analyses: how far they agree with this one, and joining their work to it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from verbclust_lab.analysis import team
from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.analysis.edits.conflicts import IDENTITY
from verbclust_lab.analysis.storage.archive import Saved
from verbclust_lab.analysis.storage.records import shared_server
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.files.spreadsheet import csv_bytes
from verbclust_lab.widgets.base.part import records
from verbclust_lab.widgets.base.work import Work
from verbclust_lab.widgets.workbench.screen import Panel
from verbclust_lab.wording import plural

LISTED = 500


class Team(Panel):
    """Only a merge changes the analysis."""

    slow = True
    script = Path(__file__).with_name("team.js")

    def __init__(self) -> None:
        # A file that could not be opened is kept as it came, so that its row can say why.
        self._others: dict[str, Analysis | Saved] = {}
        self._by_gold = False
        self.on_choose("")

    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        # Clusters are compared only where there is no class, and only then must they have settled.
        judged = self._by_gold or any(each.kept for each in now.edits.classes) or now.settled
        choices = self._chosen, self._by_gold, self._merged, self._kept
        return judged, tuple(self._others.items()), now.source, now.edits, *choices

    def paint(self, *inputs: Any) -> dict[str, Any]:
        view: dict[str, Any] = {"on_disk": not shared_server()}
        if not (others := self._others):
            return view
        view |= {"gold": bool(self.now.source.classes), "by_gold": self._by_gold}
        view |= {"chosen": self._chosen, "files": len(others)}
        if not (inputs[0] or self._merged):
            return view | {"summary": "Waiting for the draws…", "disagreements": [], "total": 0}
        if self._chosen not in others:
            return view | {"marks": records(team.marked(others, self._key).reset_index())}
        other = others[self._chosen]
        if self._merged:
            conflicts = self._open_conflicts(other)
            return view | {"conflicts": records(conflicts[:LISTED]), "total": len(conflicts)}
        try:
            found = team.agreement(self._key, other)
        except ValueError as error:
            return view | {"summary": str(error), "disagreements": [], "total": 0}
        rows, total = records(found.disagreements[:LISTED]), len(found.disagreements)
        return view | {"summary": repr(found), "disagreements": rows, "total": total}

    def on_upload(self, files: list[File]) -> None:
        self._read({file.name: file for file in files})

    def on_open(self, name: str) -> None:
        if shared_server():
            raise ValueError("This server's folder is shared. Upload the analyses instead.")
        if not (name := name.strip()):
            raise ValueError("Type the name of a saved analysis, or of a folder of them.")
        if (path := Path(name).expanduser()).is_dir():
            return self._read(team.saved_in(path))
        path = path if name.endswith(team.SUFFIX) else path.with_name(path.name + team.SUFFIX)
        self._read({path.name: path})

    def on_choose(self, name: str) -> None:
        self._chosen, self._merged = name, False
        self._kept: tuple[tuple[str, ...], ...] = ()

    def on_key(self, by_gold: bool) -> None:
        self._by_gold = by_gold

    def on_lines(self, verb: str, use: int | None) -> None:
        if use is None:
            self.page.parts["concordance"].on_open({"verb": verb}, verb)
        else:
            self.lines(self.analysis.find_senses().select(use=use), f"{verb}: line {use}")

    def on_merge(self) -> None:
        analysis, name, other = self.analysis, self._chosen, self._others[self._chosen]

        def merge(_: Work) -> str:
            left = plural(len(analysis.merge_from(other)), "conflict")
            self._merged = True
            return f"Took all of {name} that fits, and left {left}. Undo takes the merge back."

        self.page.work(f"Merging {name}…", merge, cancellable=False)

    def on_decide(self, rows: list[list[str]] | None, theirs: bool) -> None:
        """Decide these conflicts, or with none all that are open."""
        other = self._others[self._chosen]
        rows = rows or self._open_conflicts(other)[IDENTITY].to_numpy().tolist()
        if theirs:
            self.analysis.merge_from(other, take=pd.DataFrame(rows, columns=IDENTITY))
        else:
            self._kept = (*self._kept, *map(tuple, rows))

    def on_download(self) -> None:
        others, key, name = self._others, self._key, self._chosen

        def write(_: Work) -> File:
            if name in others:
                rows = team.agreement(key, others[name]).disagreements
                return File("disagreements.csv", csv_bytes(rows))
            return File("agreement.csv", csv_bytes(team.marked(others, key).reset_index()))

        self.page.work("Preparing the table…", write)

    @property
    def _key(self) -> Any:
        return self.now.source if self._by_gold else self.analysis

    def _open_conflicts(self, other: Analysis | Saved) -> pd.DataFrame:
        conflicts = self.analysis.conflicts_with(other)
        return conflicts[~pd.MultiIndex.from_frame(conflicts[IDENTITY]).isin(self._kept)]

    def _read(self, files: Mapping[str, Saved]) -> None:
        def read(work: Work) -> None:
            others: dict[str, Analysis | Saved] = {}
            for at, (name, file) in enumerate(files.items()):
                work.progress(at / len(files), f"Opening {name}…")
                try:
                    others[name] = Analysis.open(file, quiet=True)
                except ValueError:
                    if len(files) == 1:
                        raise
                    others[name] = file
            now, several = self.now, len(others) > 1
            self._by_gold = several and bool(now.source.classes) and not now.edits.classes
            self.on_choose("" if several else next(iter(others)))
            self._others = others

        self.page.work("Opening…", read)
