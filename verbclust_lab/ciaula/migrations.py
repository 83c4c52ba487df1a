"""Put a tree that an earlier release stored into the present form."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from verbclust_lab.steps.migrations import of_uses

VERSION = 3


def upgraded(meta: Mapping[str, Any]) -> Mapping[str, Any]:
    version = meta["version"]
    if version not in range(1, VERSION + 1):
        raise ValueError(
            f"The tree is stored in version {version!r} of its format, and this release reads "
            f"versions up to {VERSION}. Upgrade verbclust-lab."
        )
    if version == VERSION:
        return meta
    if corpus := meta.get("corpus"):
        meta = {**meta, "corpus": corpus | {"steps": of_uses(corpus["origin"])}}
    # Version 2 was written for trees whose verbs are split, and version 1 for all others.
    return {**meta, "split_verbs": version == 2}
