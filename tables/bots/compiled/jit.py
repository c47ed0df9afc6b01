"""How this package is compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Reals: TypeAlias = NDArray[np.float64]
Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:8]


def compiled(function: Function) -> Function:
    """Compile on first use. The function cannot allocate, which spares it numba's reference counting."""
    return _compile(function, inline=False)


def inlined(function: Function) -> Function:
    """For the inner loop, where passing arrays costs a third of the time. Inlining it all would slow compiling."""
    return _compile(function, inline=True)


def _compile(function: Function, *, inline: bool) -> Function:
    # numba notices a change to a function's own file, but not to the files of those it calls.
    function.__qualname__ += f"_{_VERSION}"
    options = {"_nrt": False, "nogil": True, "fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, njit(cache=True, forceinline=inline, **options)(function))
    except RuntimeError:  # no writable folder for the cache
        return cast(Function, njit(forceinline=inline, **options)(function))
