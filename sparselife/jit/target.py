"""Turns LLVM code into an object file for this CPU, loads that file, and calls what is in it."""

import ctypes
import json
import math
import operator
import os
import reprlib
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_origin

import llvmlite
import llvmlite.binding as llvm

from sparselife.jit.structs import Array, Pointer

_C_LIBRARY = {"memcpy", "memmove", "memset"}
_INTEGER, _POINTER = "an integer", "a pointer"


@cache
def target() -> tuple[str, str]:
    """Return the CPU's name and features. As in Numba, NUMBA_CPU_NAME=generic turns all off."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name = os.environ.get("NUMBA_CPU_NAME")
    # Compilers take these two words for this CPU, but LLVM itself knows neither.
    if name and name not in ("native", "host"):
        return name, os.environ.get("NUMBA_CPU_FEATURES", "")
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # Some systems don't tell.
        return "generic", ""


@cache
def identity() -> str:
    """Return everything outside our own source that an object file depends on."""
    return " ".join([numba_version(), llvmlite.__version__, llvm.get_process_triple(), *target()])


def numba_version() -> str:
    """Return the text of Numba's version file. Importing Numba would take longer than most jobs."""
    package = find_spec("numba")
    if not (package and package.origin):
        raise ModuleNotFoundError("No module named 'numba'", name="numba")
    return Path(package.origin).with_name("_version.py").read_text("utf-8")


def _machine() -> Any:
    cpu, features = target()
    architecture = llvm.Target.from_triple(llvm.get_process_triple())
    return architecture.create_target_machine(cpu=cpu, features=features, opt=3, jit=True)


def object_code(module: Any) -> bytes:
    machine = _machine()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)

    # Loading code with an unknown symbol would abort the process, and only on a warm start.
    needed = {v.name for v in (*module.functions, *module.global_variables) if v.is_declaration}
    if foreign := {name for name in needed - _C_LIBRARY if not name.startswith("llvm.")}:
        raise RuntimeError(f"a kernel may raise or allocate: it needs {sorted(foreign)}")
    return bytes(machine.emit_object(module))


class LoadedCode:
    """Holds an object file in executable memory, for as long as it lives."""

    seconds_to_earn = math.inf
    """Code that takes its rule as data may run this much longer, before compiling would be due."""

    def __init__(self, code: bytes, data: bytes = b"") -> None:
        llvm.check_jit_execution()  # Where that is forbidden, a call would crash with no message.
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self._data = data
        if data:
            ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)(self.address("set_data"))(data)

    def is_outgrown(self, seconds: float = 0) -> bool:
        """Count some more seconds of running, and say whether to ask for compiled code now."""
        self.seconds_to_earn -= seconds
        return self.seconds_to_earn <= 0

    def address(self, name: str) -> int:
        if found := self._engine.get_function_address(name):
            return int(found)
        raise AttributeError(f"no kernel named {name} is exported")


class Kernels:
    """A module's exports as attributes. Each returns an integer, and releases the GIL.

    Machine code takes any word for an address, so a wrong argument would corrupt memory in silence.
    A compiled module therefore starts with a line of JSON that gives the kind of each parameter of
    each export, and calls are checked against it. The object file follows that line.
    """

    def __init__(self, compiled: bytes) -> None:
        header, _, object_code = compiled.partition(b"\n")
        self._parameters: dict[str, dict[str, str]] = json.loads(header)
        self._code = LoadedCode(object_code)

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
        return TypeError(f"{kernel} takes {kind} as {parameter}, not {reprlib.repr(value)}")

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
