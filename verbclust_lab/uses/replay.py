"""Repeat the two costly steps, ``encode`` and ``senses``, on uses that have been opened again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, cast

from verbclust_lab.steps.migrations import is_old_senses
from verbclust_lab.steps.places import recall
from verbclust_lab.steps.record import Step
from verbclust_lab.uses.encoder.encoding import encode
from verbclust_lab.uses.selected import Selected, unpacked
from verbclust_lab.uses.senses import migrations
from verbclust_lab.uses.senses.corrections import Correcting, corrected, with_senses
from verbclust_lab.uses.store import Vectors


class _Deferred:
    """Stands in for vectors until they are read. Lines and recorded senses need no encoder."""

    def __init__(self, make: Callable[[], Vectors | None]) -> None:
        self._made = cache(make)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._made(), name)


def encoded(uses: Selected, step: Step) -> Selected:
    model = recall(step.found.get("place")) or step.options.get("model")
    options = {name: step.options[name] for name in step.options.keys() & {"per_verb", "revision"}}
    vectors = _Deferred(lambda: encode(uses, model, **options).vectors)
    return replace(uses, vectors=cast(Vectors, vectors))


def sensed(uses: Selected, step: Step) -> Selected:
    old = is_old_senses(step)
    if "senses" in step.found:
        uses = with_senses(uses, unpacked(step.found, len(uses.store)))
    elif uses.senses is None or "corrections" not in step.options:
        uses = with_senses(uses, migrations.find_senses(uses) if old else None)
    corrections = step.found.get("tied", step.options.get("corrections", ()))
    return corrected(uses, corrections, migrations.OldCorrecting if old else Correcting)
