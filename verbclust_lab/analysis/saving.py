"""A whole analysis in one file. docs/saved-formats.md describes the format."""

from __future__ import annotations

import os
from collections.abc import Mapping
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from verbclust_lab.io import archive
from verbclust_lab.io.origin import ReadData
from verbclust_lab.verbdata import VerbData

if TYPE_CHECKING:
    from verbclust_lab.analysis.state import Analysis

Arrays = dict[str, np.ndarray]


def save(analysis: Analysis, path: str | os.PathLike[str]) -> Path:
    """Save data, settings, links, names, notes, draws and tree. The write is atomic."""
    return archive.write_archive(path, *_contents(analysis))


def saved_bytes(analysis: Analysis) -> bytes:
    """Return what ``save`` would write."""
    stream = BytesIO()
    archive.pack(stream, *_contents(analysis))
    return stream.getvalue()


def reopen(source: archive.Saved) -> Analysis:
    """Open a saved analysis, with the same clusters, ready to go on sampling."""
    from verbclust_lab.analysis.state import Analysis

    manifest, arrays = archive.read_archive(source)
    with archive.refusing_damage(archive.name_of(source)):
        tree = None
        if manifest["tree"] is not None:
            from verbclust_lab.ciaula.tree import Ciaula

            tree = Ciaula._restore(manifest["tree"], _under("tree", arrays))
        data = _data(manifest["data"], _under("data", arrays))
        return Analysis._restore(data, manifest["analysis"], _under("sampler", arrays), tree)


def _contents(analysis: Analysis) -> tuple[dict[str, Any], Arrays]:
    state, sampler = analysis._snapshot()
    tree, nodes = (None, {}) if analysis.tree is None else analysis.tree._snapshot()
    data = analysis.source
    counts = {
        "counts": data.counts.data,
        "columns": data.counts.indices,
        "starts": data.counts.indptr,
    }
    contents = {
        "written_by": version("verbclust-lab"),
        "data": {
            "name": data.name,
            "verbs": data.verbs,
            "features": data.features,
            "classes": data.classes,
            "examples": data.examples,
            "notes": data.notes,
            "origin": getattr(data, "_origin", None),
        },
        "analysis": state,
        "tree": tree,
    }
    groups = {"data": counts, "sampler": sampler, "tree": nodes}
    arrays = {f"{group}/{key}": held[key] for group, held in groups.items() for key in held}
    return contents, arrays


def _under(group: str, arrays: Arrays) -> Arrays:
    prefix = f"{group}/"
    return {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}


def _data(stored: Mapping[str, Any], arrays: Arrays) -> VerbData:
    shape = len(stored["verbs"]), len(stored["features"])
    counts = sparse.csr_array((arrays["counts"], arrays["columns"], arrays["starts"]), shape=shape)
    # SciPy's compiled loops trust the indices, so they are checked before any of them runs.
    counts.check_format(full_check=True)
    data = ReadData(
        counts,
        verbs=stored["verbs"],
        features=stored["features"],
        gold=stored["classes"],
        examples=stored["examples"],
        name=stored["name"],
        notes=stored["notes"],
    )
    data._origin = stored["origin"]
    return data
