"""What every panel has in common."""

from __future__ import annotations

from typing import Any

from verbclust_lab.analysis.analysis import Analysis
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.workbench.screen import Screen


class Panel(Part):
    """A part that reads the analysis through its snapshot, so it never waits for the sampler."""

    page: Screen

    @property
    def analysis(self) -> Analysis:
        return self.page.analysis

    @property
    def now(self) -> Snapshot:
        return self.page.analysis.snapshot()

    def inputs(self) -> tuple[Any, ...]:
        return (self.now.current,)
