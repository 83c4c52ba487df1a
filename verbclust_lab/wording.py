"""Counts and lists of names as they stand in a message."""

from collections.abc import Iterable


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def some(names: Iterable[str], most: int = 3) -> str:
    """Quote the first few names, each cut to a length that fits a sentence."""
    listed = list(names)
    quoted = [repr(f"{name[:60]}…" if len(name) > 60 else str(name)) for name in listed[:most]]
    return ", ".join(quoted) + (" and others" if len(listed) > most else "")
