"""The one way in which kernels are compiled."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.extending import register_jitable


@cache
def _fingerprint(folder: Path) -> str:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    compiled = b"".join(text for text in sources if __name__.encode() in text)
    return hashlib.sha256(compiled).hexdigest()[:8]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, release the GIL, and cache the result where a folder is writable."""
    # numba notices a change to a kernel's own file only, and would go on running an old copy of a
    # kernel that it calls from another. Its cache is filed by this name.
    function.__qualname__ += "_" + _fingerprint(Path(function.__code__.co_filename).parent)
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:
        # numba raises when neither the package's folder nor the user's cache can be written.
        return numba.njit(**options)(function)


def routine(function: Callable[..., Any]) -> Any:
    """Mark a part of a kernel that allocates nothing. Called from Python, it runs as Python.

    It gets no Python wrapper, which for tuples of arrays is most of the time to compile, and keeps
    no reference counts, for which threads would contend.
    """
    return register_jitable(_nrt=False, error_model="numpy", forceinline=True)(function)
