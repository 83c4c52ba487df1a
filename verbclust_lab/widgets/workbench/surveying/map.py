"""The map. Its regions and labels are the cards', so a slider lays nothing out again."""

import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.constraints import Constraints
from verbclust_lab.widgets.workbench.screen import Panel

# Seconds between two maps of draws that are not yet complete.
PACE = 3
FRAMES_OFFERED = 40


class Map(Panel):
    script = Path(__file__).with_name("map.js")
    slow = True
    _frame = ""
    _mapped: Draws | None = None
    _since = 0.0

    def inputs(self) -> tuple[Any, ...]:
        now, mapped = self.now, self._mapped
        # After a link the map waits for all the draws, or verbs would move and then move back.
        waits = not now.settled and (now.before or time.monotonic() - self._since < PACE)
        if not (waits and now.draws and mapped and mapped.data is now.draws.data):
            self._mapped, self._since = now.draws, time.monotonic()
        return self._mapped, self._frame

    def paint(self, draws: Draws | None, frame: str) -> dict[str, Any] | None:
        if draws is None:
            return None
        data, places = draws.data, draws.posterior.map().round(2)
        columns = next(iter(data.families().values()), np.empty(0, int))
        counts = data.counts[:, columns]
        commonest = np.argsort(-counts.sum(axis=0), kind="stable")[:FRAMES_OFFERED]
        frames = {data.features[columns[at]]: at for at in commonest}
        shares = None
        if frame in frames:
            totals = np.maximum(counts.sum(axis=1), 1e-12)
            shares = (counts[:, [frames[frame]]].toarray().ravel() / totals).round(3).tolist()
        return {
            "verbs": data.verbs,
            "x": places["x"].tolist(),
            "y": places["y"].tolist(),
            "sure": draws.posterior.sureness().round(2).tolist(),
            "finished": draws.finished,
            "frames": list(frames),
            "frame": frame if shares else "",
            "shares": shares,
        }

    def on_shade(self, frame: str) -> None:
        self._frame = frame

    def on_link(self, verbs: list[str]) -> None:
        self.analysis.add_links(Constraints(must=list(pairwise(_several(verbs)))))

    def on_subset(self, verbs: list[str]) -> None:
        self.analysis.select(_several(verbs))


def _several(verbs: list[str]) -> list[str]:
    if len(verbs) < 2:
        raise ValueError("Select two verbs or more.")
    return verbs
