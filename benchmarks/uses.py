"""The memory of an extraction, and the concordance on what it finds.

python -m benchmarks.uses extract CORPUS OUT --cache PARSES   peak memory, and the CPU time
python -m benchmarks.uses click OUT                           reopening, and a click's lines
"""

from __future__ import annotations

import argparse
import json
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import verbclust_lab as vc


class Usage:
    """Samples this process and its workers: their summed resident memory, and their CPU time."""

    def __enter__(self) -> Usage:
        self.peak, self._cpu, self._over = 0, {}, threading.Event()
        self._sample()
        self._before, self._start = sum(self._cpu.values()), time.perf_counter()
        self._thread = threading.Thread(target=self._watch)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._thread.join()
        self._sample()
        self.cpu = sum(self._cpu.values()) - self._before
        self.wall = time.perf_counter() - self._start

    def _watch(self) -> None:
        while not self._over.wait(0.25):
            self._sample()

    def _sample(self) -> None:
        memory = 0
        for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                memory += process.memory_info().rss
                self._cpu[process.pid] = sum(process.cpu_times()[:2])
        self.peak = max(self.peak, memory)

    def __str__(self) -> str:
        return f"{self.cpu:.1f} s of CPU, {self.wall:.1f} s in all, peak {self.peak / 1e6:,.0f} MB"


def extract(options: argparse.Namespace) -> None:
    read = vc.extract
    chosen = {name: getattr(options, name) for name in ("model", "cache", "jobs")}
    with Usage() as usage:
        found = read(options.corpus, options.out, progress=False, **chosen)
    print(found.uses.notes[0], usage)


def click(options: argparse.Namespace) -> None:
    """Time requests as the page makes them, up to the JSON of the first lines."""
    from verbclust_lab.widgets.base.page import Page
    from verbclust_lab.widgets.concordance.part import Lines

    read_uses = vc.read_uses
    with Usage() as usage:
        uses = read_uses(options.out)
    print(f"Reopened: {usage}")
    with Usage() as usage:
        size = len(uses)
    print(f"Counted its {size:,} uses: {usage}")
    page = Page({"concordance": Lines()})
    page.take_uses(uses)
    sent: list[Any] = []
    page.emit = lambda _, value: sent.append(json.loads(json.dumps(value)))  # type: ignore[method-assign, assignment, misc]

    def timed(label: str, *request: Any) -> None:
        wall, cpu = time.perf_counter(), time.process_time()
        assert page.request("concordance", *request), page.error
        page.wait()
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        lines = sent[-1]["matching"]
        print(f"{label}: {lines:,} lines, {cpu * 1e3:.0f} ms of CPU, {wall * 1e3:.0f} ms")

    ranked = uses.column("verb").value_counts().index.tolist()
    clicks = {
        "the first click, a head word on a card of 30": {
            "verb": ranked[50:80],
            "feature": "head:obj=hand",
        },
        "a rare verb": {"verb": ranked[1000]},
        "a verb": {"verb": ranked[200]},
        "a common verb": {"verb": ranked[30]},
        "the commonest verb": {"verb": ranked[0]},
        "a verb and a frame": {"verb": ranked[100], "feature": "NP"},
        "the commonest verb and a form": {"verb": ranked[0], "feature": "form:past"},
        "a type on a card of the 30 commonest": {"verb": ranked[:30], "feature": "type:subj=NAME"},
        "the typical lines of that card": {"verb": ranked[:30], "typical": ["NP", "S"]},
        "a class of 5,000 instances": {"use": np.arange(1, len(uses), len(uses) // 5000).tolist()},
        "the commonest frame, of all verbs": {"feature": "NP"},
    }
    views = {f"by {sort}": {"sort": sort} for sort in ("left", "right", "frame", "typical")}
    views |= {
        "with a word": {"contains": "letter"},
        "1,000 by left": {"sample": 1000, "sort": "left"},
    }
    for label, query in clicks.items():
        timed(label, "open", query, label)
        key, usual = sent[-1]["key"], sent[-1]["options"]
        timed("  its middle page", "view", key, usual, sent[-1]["pages"] // 2, 0)
        for view, choices in views.items() if list(query) == ["verb"] else ():
            timed(f"  {view}", "view", key, usual | choices, 1, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run, places in ((extract, ("corpus", "out")), (click, ("out",))):
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        for place in places:
            command.add_argument(place, type=Path)
        if "corpus" in places:
            command.add_argument("--cache", type=Path, help="the folder of parses")
            command.add_argument("--model", default="en_core_web_sm")
            command.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
