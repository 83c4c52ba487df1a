"""Data sets with typed instances, kept on disk as they change and offered to the next browser."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from verbclust_lab.analysis.ciaula.browsing import Browsing, View
from verbclust_lab.analysis.storage.archive import refusing_damage
from verbclust_lab.analysis.storage.records import Folder
from verbclust_lab.ciaula.instances import Instances
from verbclust_lab.ciaula.tree import Ciaula


class Kept(NamedTuple):
    """A data set that can be restored, and how many of its instances were typed."""

    id: str
    table: str
    typed: int
    when: float


class Autosave:
    """Keeps a record for each data set that has typed instances. Files and corpora need none.

    No record stays locked, so a cell that is run again is offered the work of its last run.
    """

    def __init__(self, browsing: Browsing) -> None:
        self.error = ""
        self._browsing, self._folder = browsing, Folder("ciaula")
        self.id = self._folder.id
        self._recorded: dict[str, Instances] = {}

    def identify(self, secret: str, closed: Sequence[str] = ()) -> None:
        """Take the secret that tells one visitor to a Voila page from another."""
        if self._folder.identify(secret, closed):
            self._recorded = {}
            self.record()

    def record(self) -> None:
        """Bring the records in line with the browser's data sets."""
        view = self._browsing.view
        for name in self._recorded.keys() - view.typed.keys():
            self._folder.dismiss(self._id(name))
            del self._recorded[name]
        try:
            for name in view.typed:
                if self._recorded.get(name) is not view.own[name]:
                    self._folder.write(self._id(name), _record(view, name))
                    self._recorded[name], self.error = view.own[name], ""
        except (OSError, ValueError):
            self.error = self._folder.advice
        finally:
            self._folder.release()

    def earlier(self) -> list[Kept]:
        """List what other browsers have kept, the newest first. Damaged records are passed over."""
        found = []
        for id, record in self._folder.abandoned().items():
            with suppress(LookupError, TypeError, ValueError):
                found.append(
                    Kept(id, str(record["name"]), int(record["typed"]), record["time"] + 0)
                )
        others = (kept for kept in found if not kept.id.startswith(self.id))
        return sorted(others, key=lambda kept: -kept.when)

    def restore(self, id: str) -> None:
        with self._folder.claimed(id) as record, refusing_damage("That autosave"):
            arrays = {name: np.array(values, np.int32) for name, values in record["arrays"].items()}
            arrays["arguments"] = arrays["arguments"].reshape(-1, 3)
            tree = Ciaula.reopened(record["tree"], arrays)
        self._browsing.take_tree(tree, record["name"], typed=record["typed"])
        self.record()
        if not self.error:
            self.discard(id)

    def discard(self, id: str) -> None:
        with self._folder.claimed(id):
            self._folder.dismiss(id)

    def _id(self, name: str) -> str:
        return f"{self.id}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _record(view: View, name: str) -> dict[str, Any]:
    tree, arrays = view.whole(name).stored()
    return {
        "name": name,
        "typed": view.typed[name],
        "time": time.time(),
        "tree": tree,
        "arrays": {part: values.tolist() for part, values in arrays.items()},
    }
