"""Data sets with typed instances, kept on disk as they change and offered to the next browser."""

import hashlib
import time
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from verbclust_lab.analysis.ciaula.browsing import Browsing, View
from verbclust_lab.analysis.storage.archive import refusing_damage
from verbclust_lab.analysis.storage.records import Recorder
from verbclust_lab.ciaula.tree import Ciaula


class Kept(NamedTuple):
    """A data set that can be restored, and how many of its instances were typed."""

    id: str
    table: str
    typed: int
    when: float


class Autosave(Recorder):
    """Keeps a record for each data set that has typed instances. Files and corpora need none.

    No record stays locked, so a cell that is run again is offered the work of its last run.
    """

    def __init__(self, browsing: Browsing) -> None:
        super().__init__("ciaula")
        self._browsing = browsing

    def record(self) -> None:
        view = self._browsing.view
        names = {self._id(name): name for name in view.typed}
        for id in self._recorded.keys() - names.keys():
            self.dismiss(id)
            del self._recorded[id]
        for id, name in names.items():
            if self._recorded.get(id) is not view.own[name]:
                self.write(id, partial(_stored, view, name))
                if self.error:
                    break
                self._recorded[id] = view.own[name]
        self.release()

    def earlier(self) -> list[Kept]:
        """List what other browsers have kept, the newest first."""
        others = (kept for kept in self.abandoned(_kept) if not kept.id.startswith(self.id))
        return sorted(others, key=lambda kept: -kept.when)

    def restore(self, id: str) -> None:
        with self.claimed(id) as record, refusing_damage("That autosave"):
            arrays = {name: np.array(values, np.int32) for name, values in record["arrays"].items()}
            arrays["arguments"] = arrays["arguments"].reshape(-1, 3)
            tree = Ciaula.reopened(record["tree"], arrays)
        self._browsing.take_tree(tree, record["name"], typed=record["typed"])
        self.record()
        if not self.error:
            self.discard(id)

    def discard(self, id: str) -> None:
        with self.claimed(id):
            self.dismiss(id)

    def _id(self, name: str) -> str:
        return f"{self.id}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _kept(id: str, record: Any) -> Kept:
    return Kept(id, str(record["name"]), int(record["typed"]), record["time"] + 0)


def _stored(view: View, name: str) -> dict[str, Any]:
    tree, arrays = view.whole(name).stored()
    return {
        "name": name,
        "typed": view.typed[name],
        "time": time.time(),
        "tree": tree,
        "arrays": {part: values.tolist() for part, values in arrays.items()},
    }
