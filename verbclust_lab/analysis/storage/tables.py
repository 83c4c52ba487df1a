"""A table of verbs as plain values and arrays, and the key that tells it from any other."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.analysis.edits.senses import row_kind
from verbclust_lab.analysis.storage.archive import under
from verbclust_lab.analysis.storage.checks import checked, texts
from verbclust_lab.analysis.storage.provenance import TracedTable, base_of, lost_uses, way_to_uses
from verbclust_lab.uses.origin import python_for
from verbclust_lab.verbdata import VerbData

Arrays = dict[str, np.ndarray]

_keys: WeakKeyDictionary[VerbData, str] = WeakKeyDictionary()


def table_key(data: VerbData) -> str:
    """Fingerprint the verbs and their evidence. A table's name and gold classes do not count."""
    if data not in _keys:
        digest = hashlib.sha256(json.dumps([data.verbs, data.features]).encode())
        for array in _arrays(data).values():
            digest.update(np.ascontiguousarray(array, "<f8").tobytes())
        _keys[data] = digest.hexdigest()[:24]
    return _keys[data]


def study_key(data: VerbData) -> str:
    """Tell which table a piece of work is on. A table and the table of its senses are one."""
    return table_key(base_of(data))


def packed(data: VerbData) -> tuple[dict[str, Any], Arrays]:
    values = {
        "name": data.name,
        "verbs": data.verbs,
        "features": data.features,
        "classes": data.classes,
        "examples": data.examples,
        "notes": [note for note in data.notes if note != lost_uses(data)],
        "origin": getattr(data, "_origin", None),
        "dimensions": None if data.vectors is None else list(data.vectors),
        "encoder": data.encoder,
        "relative": data.relative,
        "rows": row_kind(data),
    }
    if (base := base_of(data)) is data:
        return values | {"uses": way_to_uses(data)}, _arrays(data)
    given, arrays = packed(base)
    return values | {"base": given}, _arrays(data) | {f"base/{k}": v for k, v in arrays.items()}


def unpacked(stored: Mapping[str, Any], arrays: Arrays) -> VerbData:
    """Read a table and check it. ``Choices.rejoin`` then looks for its uses."""
    shape = len(stored["verbs"]), len(stored["features"])
    counts = sparse.csr_array((arrays["counts"], arrays["columns"], arrays["starts"]), shape=shape)
    # SciPy's compiled loops trust the indices, so they are checked before any of them runs.
    counts.check_format(full_check=True)
    verbs, vectors = list(texts(stored["verbs"])), None
    if stored.get("dimensions") is not None:
        vectors = pd.DataFrame(arrays["vectors"], verbs, list(texts(stored["dimensions"])))
    data = TracedTable(
        counts if shape[1] else None,
        verbs=verbs,
        features=texts(stored["features"]),
        gold={verb: texts(classes) for verb, classes in stored["classes"].items()},
        examples={verb: texts(lines) for verb, lines in stored["examples"].items()},
        name=checked(stored["name"], str),
        notes=texts(stored["notes"]),
        vectors=vectors,
        encoder=stored.get("encoder") and checked(stored["encoder"], str),
        relative=stored.get("relative"),
    )
    data._origin = origin = stored["origin"]
    for call in (
        [] if origin is None else [origin, *filter(None, map(origin.get, ("gold", "vectors")))]
    ):
        checked(call["path"], str)
        checked(call["options"], dict)
    data._by, data._way_to_uses = stored.get("rows"), stored.get("uses")
    if data._by not in (None, "verb", "sense"):
        raise ValueError("its rows are neither verbs nor senses")
    if data._way_to_uses is not None and "table" not in data._way_to_uses:
        python_for(data._way_to_uses)
    if "base" in stored:
        data._base = unpacked(stored["base"], under("base", arrays))
    return data


def _arrays(data: VerbData) -> Arrays:
    counts = data.counts
    arrays = {"counts": counts.data, "columns": counts.indices, "starts": counts.indptr}
    return arrays if data.vectors is None else arrays | {"vectors": data.vectors.to_numpy()}
