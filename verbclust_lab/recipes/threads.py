"""Arithmetic on one thread, which gives the same sums and ties on any number of cores."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

# The limit is the whole process's, so one thread at a time may set and restore it.
_LOCK = threading.RLock()
# It finds only the libraries that are loaded, so it is made at first use.
_controller = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS and OpenMP to one thread."""
    with _LOCK, _controller().limit(limits=1):
        yield
