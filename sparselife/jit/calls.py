"""Calls from Python into compiled kernels, checked against the kernels' annotations.

Machine code takes any word for an address, so a wrong argument would corrupt memory in silence.
A compiled module therefore starts with a line of JSON that gives the kind of each parameter of
each export. The object file follows that line.
"""

import ctypes
import json
import operator
from collections.abc import Callable
from typing import Any, get_origin

from sparselife.errors import quoted
from sparselife.jit import target
from sparselife.jit.structs import Array, Pointer

_INTEGER, _POINTER = "an integer", "a pointer"


class Kernels:
    """A module's exports as attributes. Each returns an integer, and releases the GIL."""

    def __init__(self, compiled: bytes) -> None:
        header, _, object_code = compiled.partition(b"\n")
        self._parameters: dict[str, dict[str, str]] = json.loads(header)
        self._code = target.LoadedCode(object_code)

    def __getattr__(self, name: str) -> Callable[..., int]:
        address, parameters = self._code.address(name), self._parameters[name]
        native = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(parameters))(address)
        native.code = self._code  # type: ignore[attr-defined]  # This keeps the code loaded.
        converters = [_converter(name, *parameter) for parameter in parameters.items()]

        def call(*arguments: Any) -> int:
            if len(arguments) != len(converters):
                raise TypeError(f"{name} takes {len(converters)} arguments, not {len(arguments)}")
            result: int = native(*map(operator.call, converters, arguments))
            return result

        setattr(self, name, call)
        return call


def with_signatures(exports: dict[str, dict[str, Any]], object_code: bytes) -> bytes:
    """Return what `Kernels` loads, given the annotations of each export's parameters."""
    kinds = {
        name: {parameter: _kind(hint) for parameter, hint in hints.items()}
        for name, hints in exports.items()
    }
    return json.dumps(kinds).encode() + b"\n" + object_code


def _kind(hint: Any) -> str:
    if hint is int:
        return _INTEGER
    return _POINTER if get_origin(hint) is Array else f"a {hint.__name__}"


def _converter(kernel: str, parameter: str, kind: str) -> Callable[[Any], int]:
    """Return the function that checks an argument and gives the machine word for it."""

    def refusal(value: object) -> TypeError:
        return TypeError(f"{kernel} takes {kind} as {parameter}, not {quoted(value)}")

    def integer(value: Any) -> int:
        if type(value) is Pointer or not hasattr(value, "__index__"):
            raise refusal(value)
        if (number := operator.index(value)).bit_length() > 64:
            raise refusal(value)
        return number

    def pointer(value: Any) -> int:
        if type(value) is not Pointer:
            raise refusal(value)
        return value

    def struct(value: Any) -> int:
        if type(value).__name__ != struct_name:
            raise refusal(value)
        return ctypes.addressof(value)

    struct_name = kind.removeprefix("a ")
    return {_INTEGER: integer, _POINTER: pointer}.get(kind, struct)
