"""Keeping compiled kernels between runs.

Numba's own cache fails where it cannot write, and loads from a folder whoever can write it.
"""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching, config
from numba.core.runtime import rtsys

from scorewright import caches


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """Loads from any trusted folder, and saves in the first that takes it, if there is one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._folders = _folders_for(Path(function.__code__.co_filename).parent)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba's `load_overload` first imports its whole compiler and SciPy. Loading needs neither.
        rtsys.initialize(target_context)
        for folder in filter(caches.is_trusted, self._folders):
            with suppress(OSError):
                if found := self._files_in(folder)._load_overload(sig, target_context):
                    return found
        _explain_the_wait()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        for folder in self._folders:
            if caches.is_trusted(folder, create=True):
                with suppress(OSError):  # read-only, or full
                    self._files_in(folder).save_overload(sig, data)
                    return

    def _files_in(self, folder: Path) -> Any:
        class Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
            def get_cache_path(self) -> str:
                return str(folder)

            @classmethod
            def from_function(cls, py_func: Any, py_file: str) -> "Locator":
                return cls(py_func, py_file)  # without Numba's trial of writing

        class Serializer(caching.CompileResultCacheImpl):  # type: ignore[misc]
            _locator_classes = [Locator]

            def reduce(self, result: Any) -> Any:
                """Without the empty environments of callees, whose modules loading would import."""
                *parts, environments = super().reduce(result)
                return *parts, tuple(each for each in environments if each.consts)

        class Files(caching.FunctionCache):  # type: ignore[misc]
            _impl_class = Serializer

        return Files(self._function)


@cache
def _explain_the_wait() -> None:
    logging.getLogger("scorewright").warning(
        "Compiling the numeric code for this processor. It is cached, so later runs start sooner."
    )


@cache
def _folders_for(sources: Path) -> list[Path]:
    sources = sources.resolve()
    name = f"{sources.name}-{hashlib.sha256(bytes(sources)).hexdigest()[:16]}"
    beside = sources / "__pycache__" / "kernels"
    first = Path(config.CACHE_DIR).resolve() / name if config.CACHE_DIR else beside
    return [first, *caches.home_folder(name), *caches.temporary_folders(name)]
