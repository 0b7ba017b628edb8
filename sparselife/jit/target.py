"""Turns LLVM code into an object file for this CPU, and loads an object file into memory."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

_C_LIBRARY = {"memcpy", "memmove", "memset"}


@cache
def target() -> tuple[str, str]:
    """Return the CPU's name and features. As in Numba, NUMBA_CPU_NAME=generic turns all off."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    if name := os.environ.get("NUMBA_CPU_NAME"):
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

    def __init__(self, code: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address(self, name: str) -> int:
        if found := self._engine.get_function_address(name):
            return int(found)
        raise AttributeError(f"no kernel named {name} is exported")
