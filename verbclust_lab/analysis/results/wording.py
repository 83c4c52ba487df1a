"""Figures and features as a linguist reads them."""

from __future__ import annotations

import math
import re

from verbclust_lab.dpmm.summaries.diagnostics import R_HAT_CEILING

_SLOTS = {"subj": "subject", "obj": "object", "iobj": "indirect object", "conj": "conjoined with"}


def r_hat(value: float) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:.2f}" if value < R_HAT_CEILING else f"{R_HAT_CEILING:.0f} or more"


def feature_label(feature: str) -> str:
    """Read "type:obj=GOODS" as "object: goods", and "head:obj=door" as "object “door”"."""
    if not (parts := re.fullmatch(r"(type|head):(.*)=([^=]*)", feature, re.DOTALL)):
        return feature
    family, slot, filler = parts.groups()
    slot = _SLOTS.get(slot, slot)
    return (
        f"{slot} “{filler}”" if family == "head" else f"{slot}: {filler.lower().replace('_', ' ')}"
    )
