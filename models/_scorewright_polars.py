"""Gives Polars its fast build on processors that can run it.

Polars' usual build dies without AVX2, so we install its build for old processors too. Polars then
prefers that slower one everywhere, unless it cannot be imported. An environment variable could
choose too, but processes on other machines can inherit it.

Python imports this as it starts, through scorewright-polars.pth, since programs often import Polars
before Scorewright. So it lies outside the package, and does nothing until Polars loads.
"""

import os
import sys

_OWN_CHOICE = ("POLARS_FORCE_PKG", "POLARS_PREFER_PKG", "POLARS_SKIP_CPU_CHECK")


class _PreferFastBuild:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "_polars_runtime_compat" and not any(map(os.environ.get, _OWN_CHOICE)):
            # It asks the processor itself. Under emulation, /proc/cpuinfo describes the host's.
            from polars._cpu_check import _read_cpu_flags

            if all(map(_read_cpu_flags().get, ("avx2", "bmi2", "fma", "movbe"))):
                raise ModuleNotFoundError("this processor runs Polars' fast build", name=name)


sys.meta_path.insert(0, _PreferFastBuild())
