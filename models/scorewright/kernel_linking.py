# mypy: allow-subclassing-any
"""Sparing the first run the compiling that makes no kernel faster.

Numba would wrap a kernel that others call for Python, and make machine code for it alone, and then
again inside each caller. It would also optimise each function twice, and unroll its loops.
"""

from collections.abc import Callable
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from llvmlite import binding, ir
from numba.core import codegen, compiler, registry, types
from numba.core.types.misc import unliteral


class Kernel(registry.CPUDispatcher):
    """Python calls this one, and kernels call its `_callee`."""

    def __init__(self, py_func: Callable[..., Any], locals: Any, targetoptions: Any) -> None:
        options = targetoptions | {"nopython": True, "no_cfunc_wrapper": True}
        super().__init__(py_func, locals, options, _Compiler)

    @cached_property
    def _callee(self) -> Any:
        options = self.targetoptions | {"no_cpython_wrapper": True}
        return _Callee(self.py_func, {}, options, _Compiler)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._callee)


class _Callee(registry.CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile it again for each constant that it is called with."""
        return super().get_call_template(tuple(map(unliteral, args)), kws)


class _Compiler(compiler.Compiler):
    def compile_extra(self, func: Callable[..., Any]) -> Any:
        flags = self.state.flags
        kind: type[_Library] = _Library
        if flags.no_cpython_wrapper:
            kind = _InlinedLibrary if flags.forceinline else _CalleeLibrary
        library = self.state.library = kind(self.state.targetctx.codegen(), func.__name__)
        library.is_thorough = bool(flags.fastmath)  # Only a sum that may be reordered gains.
        library.enable_object_caching()
        return super().compile_extra(func)


class _Library(codegen.JITCodeLibrary):
    is_thorough: bool

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout
        if self.is_thorough:
            super()._optimize_functions(ll_module)

    def _optimize_final_module(self) -> None:
        if self.is_thorough:
            super()._optimize_final_module()
            return
        tuning = binding.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = True
        tuning.loop_interleaving = tuning.loop_unrolling = False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)

    def serialize_using_object_code(self) -> Any:
        """Numba would cache the code to link too, and read it at each start. Its names will do."""
        names = ir.Module()
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.external and not function.is_declaration:
                stub = ir.Function(names, ir.FunctionType(ir.VoidType(), ()), function.name)
                ir.IRBuilder(stub.append_basic_block()).ret_void()
        bitcode = binding.parse_assembly(str(names)).as_bitcode()
        return self.name, "object", (self._get_compiled_object(), bitcode)


class _CalleeLibrary(_Library):
    """It is only ever linked into another, so it has no code of its own to run."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _InlinedLibrary(_CalleeLibrary):
    def _optimize_final_module(self) -> None:
        pass
