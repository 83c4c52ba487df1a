"""A table of verbs as plain values and arrays, and the key that tells it from any other."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.analysis.storage.archive import under
from verbclust_lab.analysis.storage.checks import checked, texts
from verbclust_lab.analysis.storage.migrations import old_origins
from verbclust_lab.steps.places import portable
from verbclust_lab.steps.record import from_json, shareable
from verbclust_lab.verbdata import PILES, VerbData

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
    return table_key(data.given)


def packed(data: VerbData) -> tuple[dict[str, Any], Arrays]:
    values = {
        "name": data.name,
        "verbs": data.verbs,
        "features": data.features,
        "classes": data.classes,
        "examples": data.examples,
        "notes": shareable(data.notes),
        "dimensions": None if data.vectors is None else list(data.vectors),
        "encoder": data.encoder,
        "relative": data.relative,
        "steps": data.steps,
    }
    own = _arrays(data)
    # A bundled sample is always at hand. Any other corpus may be gone when the file is opened.
    bundled = data.by == "verb" and data.has_uses and getattr(data.uses, "is_sample", False)
    if not bundled and (piled := data.by_document) is not None:
        own |= _sparse(piled, "by_document/")
    if data.base is None:
        return values, own
    given, arrays = packed(data.base)
    return values | {"base": given}, own | {f"base/{k}": v for k, v in arrays.items()}


def unpacked(stored: Mapping[str, Any], arrays: Arrays) -> VerbData:
    """Read a table and check it. ``Choices.rejoined`` then looks for its uses."""
    shape = len(stored["verbs"]), len(stored["features"])
    counts, piled = _read_sparse(arrays, shape), None
    if by_document := under("by_document", arrays):
        piled = _read_sparse(by_document, (shape[0], shape[1] * PILES))
        if piled.dtype.kind != "i" or np.any(piled.data < 0):
            raise ValueError("its counts by document are not counts")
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
        encoder=stored.get("encoder") and portable(checked(stored["encoder"], str)),
        relative=stored.get("relative"),
        by_document=piled,
    )
    if "base" in stored:
        data.base = unpacked(stored["base"], under("base", arrays))
    data.steps = from_json(stored.get("steps") or old_origins.steps_of(stored, data))
    if data.by not in ("verb", "sense"):
        raise ValueError("its rows are neither verbs nor senses")
    return data


def _sparse(table: sparse.csr_array, prefix: str = "") -> Arrays:
    parts = {"counts": table.data, "columns": table.indices, "starts": table.indptr}
    return {prefix + name: part for name, part in parts.items()}


def _read_sparse(arrays: Arrays, shape: tuple[int, int]) -> sparse.csr_array:
    table = sparse.csr_array((arrays["counts"], arrays["columns"], arrays["starts"]), shape=shape)
    # SciPy's compiled loops trust the indices, so they are checked before any of them runs.
    table.check_format(full_check=True)
    return table


def _arrays(data: VerbData) -> Arrays:
    arrays = _sparse(data.counts)
    return arrays if data.vectors is None else arrays | {"vectors": data.vectors.to_numpy()}
