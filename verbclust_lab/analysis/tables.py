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

from verbclust_lab.analysis.plain import checked, texts
from verbclust_lab.verbdata import VerbData

Arrays = dict[str, np.ndarray]

_keys: WeakKeyDictionary[VerbData, str] = WeakKeyDictionary()


def table_key(data: VerbData) -> str:
    """Fingerprint the verbs and their evidence. A table's name and gold classes do not count."""
    if data not in _keys:
        digest = hashlib.sha256(json.dumps([data.verbs, data.features]).encode())
        for array in _arrays(data).values():
            digest.update(np.ascontiguousarray(array, "<f8"))
        _keys[data] = digest.hexdigest()[:24]
    return _keys[data]


def packed(data: VerbData) -> tuple[dict[str, Any], Arrays]:
    values = {
        "name": data.name,
        "verbs": data.verbs,
        "features": data.features,
        "classes": data.classes,
        "examples": data.examples,
        "notes": data.notes,
        "origin": getattr(data, "_origin", None),
        "dimensions": None if data.vectors is None else list(data.vectors),
        "encoder": data.encoder,
        "relative": data.relative,
    }
    return values, _arrays(data)


def unpacked(stored: Mapping[str, Any], arrays: Arrays) -> VerbData:
    shape = len(stored["verbs"]), len(stored["features"])
    counts = sparse.csr_array((arrays["counts"], arrays["columns"], arrays["starts"]), shape=shape)
    # SciPy's compiled loops trust the indices, so they are checked before any of them runs.
    counts.check_format(full_check=True)
    verbs, vectors = list(texts(stored["verbs"])), None
    if stored.get("dimensions") is not None:
        vectors = pd.DataFrame(arrays["vectors"], verbs, list(texts(stored["dimensions"])))
    data = VerbData(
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
    return data


def _arrays(data: VerbData) -> Arrays:
    counts = data.counts
    arrays = {"counts": counts.data, "columns": counts.indices, "starts": counts.indptr}
    return arrays if data.vectors is None else arrays | {"vectors": data.vectors.to_numpy()}
