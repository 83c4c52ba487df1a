"""What is particular to each language other than English."""

from __future__ import annotations

import re

UNKNOWN = "und"


def code(language: str | None) -> str | None:
    """Reduce "en-US", "eng" or "English" to "en"."""
    if not language:
        return None
    name = re.split(r"[-_]", language.strip().lower())[0]
    return "en" if name in ("eng", "english") else name
