"""Compiles a module of Numba kernels to LLVM code that stands alone.

A kernel's annotations are its one signature, and it is compiled as its module is imported.
So a kernel comes after those that it calls, and it must not raise or allocate.
Numba can't type the operator `:=` around a call.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, cast, get_type_hints

import llvmlite.binding as llvm
import numba
from numba.core.ccallback import CFunc

from sparselife.jit import calls, target
from sparselife.jit.numba_types import numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy"}  # division never raises
_NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Mark a function for other kernels to call."""
    return cast(Function, numba.njit(_signature(function), **_OPTIONS, **_NO_WRAPPERS)(function))


def inline(function: Function) -> Function:
    """Mark a kernel that LLVM copies into its callers, where constant arguments fold away."""
    options = {**_OPTIONS, **_NO_WRAPPERS, "forceinline": True}
    return cast(Function, numba.njit(_signature(function), **options)(function))


def export(function: Function) -> Function:
    """Mark a function for Python to call, through `loader.kernels`."""
    return cast(Function, numba.cfunc(_signature(function), **_OPTIONS)(function))


def _signature(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function, include_extras=True)
    return numba_type(hints.pop("return"))(*map(numba_type, hints.values()))


def main(module_name: str) -> None:
    """Compile a module and print the result in hexadecimal. `child` runs this in a new process."""
    members = vars(import_module(module_name))
    exports = {name: value for name, value in members.items() if isinstance(value, CFunc)}
    parameters = {name: get_type_hints(export.__wrapped__) for name, export in exports.items()}
    for hints in parameters.values():
        del hints["return"]
    print("", calls.with_signatures(parameters, target.object_code(_linked(exports))).hex())


def _linked(exports: dict[str, Any]) -> Any:
    """Return one LLVM module in which only the exports are visible, under their Python names.

    With all else hidden, LLVM can prove that no kernel raises, and drops Numba's error handling.
    """
    whole = llvm.parse_assembly("")
    for name, function in exports.items():
        part = llvm.parse_assembly(function.inspect_llvm())
        part.get_function(function.native_name).name = name
        whole.link_in(part)
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name not in exports:
            value.linkage = "internal"
    return whole
