"""The one way that we compile Python to machine code."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from scorewright import kernel_linking
from scorewright.kernel_cache import KernelCache

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Records: TypeAlias = NDArray[Any]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with IEEE arithmetic in source order, so that no result depends on its batch."""
    # Said outright, or Numba would pass on the settings of whichever caller compiles it first.
    return _compile(function, fastmath=False, _nrt=True)


def inlined(function: Function) -> Function:
    """A kernel that is called in a loop, where a call would cost too much.

    It counts no references, which takes atomic instructions, so it may not make or return an array.
    """
    return _compile(function, fastmath=False, forceinline=True, _nrt=False)


def fitting_kernel(function: Function) -> Function:
    """A kernel for training alone: sums may be reordered, which lets them vectorise."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz", "arcp"}, _nrt=True)


def _compile(function: Function, **options: Any) -> Function:
    # Numba's cache misses edits to kernels called from other files, and would run stale code.
    # It names its files after the function, so we put those files' digests in the name.
    callees = {getattr(value, "source_digest", "") for value in function.__globals__.values()}
    files = function.__code__.co_filename, __file__, kernel_linking.__file__
    sources = "".join(map(_digest_of, files))
    digest = function.__globals__.setdefault(
        "_kernel_digest",
        hashlib.sha256((sources + "".join(sorted(callees))).encode()).hexdigest()[:12],
    )
    function.__qualname__ += f"_{digest}"
    options |= {"nogil": True, "error_model": "numpy"}
    compiled = kernel_linking.Kernel(function, {}, options)
    compiled._cache = KernelCache(function)  # in place of `cache=True`
    compiled.source_digest = digest
    return cast(Function, compiled)


@cache
def _digest_of(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
