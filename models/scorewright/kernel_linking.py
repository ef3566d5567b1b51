# mypy: allow-subclassing-any
"""Compiling a kernel that other kernels call only as a part of them.

Numba would wrap it for Python and make machine code for it alone, and then again inside each
caller. That is a quarter of the first run's wait.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler, registry, types
from numba.core.types.misc import unliteral


class Kernel(registry.CPUDispatcher):
    """Python calls this one, and kernels call its `_callee`."""

    def __init__(self, py_func: Callable[..., Any], locals: Any, targetoptions: Any) -> None:
        options = targetoptions | {"nopython": True, "no_cfunc_wrapper": True}
        super().__init__(py_func, locals, options)
        self._callee = _Callee(py_func, {}, options | {"no_cpython_wrapper": True}, _CalleeCompiler)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._callee)


class _Callee(registry.CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile it again for each constant that it is called with."""
        return super().get_call_template(tuple(map(unliteral, args)), kws)


class _CalleeCompiler(compiler.Compiler):
    def compile_extra(self, func: Callable[..., Any]) -> Any:
        library = _InlinedLibrary if self.state.flags.forceinline else _CalleeLibrary
        self.state.library = library(self.state.targetctx.codegen(), func.__name__)
        return super().compile_extra(func)


class _CalleeLibrary(codegen.JITCodeLibrary):
    """It is only ever linked into another, so it has no code of its own to run."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _InlinedLibrary(_CalleeLibrary):
    def _optimize_final_module(self) -> None:
        pass
