"""Compiles a module of Numba kernels to LLVM code that stands alone.

A kernel's annotations are its one signature, and it is compiled as its module is imported.
So a kernel comes after those that it calls, and it must not raise or allocate.
Numba can't type the operator `:=` around a call.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast, get_type_hints

import llvmlite.binding as llvm
import numba
from numba.core.ccallback import CFunc

from sparselife.jit.numba_types import numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy"}  # division never raises
_NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A function for other kernels to call."""
    return cast(Function, numba.njit(_signature(function), **_OPTIONS, **_NO_WRAPPERS)(function))


def inline(function: Function) -> Function:
    """A kernel that LLVM copies into its callers, where constant arguments fold away."""
    options = {**_OPTIONS, **_NO_WRAPPERS, "forceinline": True}
    return cast(Function, numba.njit(_signature(function), **options)(function))


def export(function: Function) -> Function:
    """A function for Python to call, through `library.kernels`."""
    return cast(Function, numba.cfunc(_signature(function), **_OPTIONS)(function))


def _signature(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function, include_extras=True)
    return numba_type(hints.pop("return"))(*map(numba_type, hints.values()))


def linked(module: ModuleType) -> Any:
    """One LLVM module in which only the exports are visible, under their Python names.

    With all else hidden, LLVM can prove that no kernel raises, and drops Numba's error handling.
    """
    exports = {name: value for name, value in vars(module).items() if isinstance(value, CFunc)}
    whole = llvm.parse_assembly("")
    for name, function in exports.items():
        part = llvm.parse_assembly(function.inspect_llvm())
        part.get_function(function.native_name).name = name
        whole.link_in(part)
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name not in exports:
            value.linkage = "internal"
    return whole
