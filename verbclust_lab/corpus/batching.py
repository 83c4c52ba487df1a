"""A stream cut into lists of about one size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def in_batches(items: Iterable[T], *, size: int, size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """End each list with the item that brings its total to ``size``. The last may be smaller."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + size_of(item)) >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
