"""Finds a kernel's machine code: in this process, else in the cache, else by compiling it."""

import ctypes
import hashlib
import logging
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

import llvmlite.binding as llvm

from sparselife.jit import cache as disk
from sparselife.jit import sources, target
from sparselife.support.clock import paused

_log = logging.getLogger("sparselife")
_compiling = threading.Lock()


class Kernels:
    """A module's exports as attributes. They take integers and structs, and release the GIL."""

    def __init__(self, code: target.LoadedCode) -> None:
        self._code = code

    def __getattr__(self, name: str) -> Callable[..., int]:
        address = self._code.address(name)

        @cache
        def function(arity: int) -> Any:
            return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arity)(address)

        def call(*arguments: Any) -> int:
            words = [a if isinstance(a, int) else ctypes.addressof(a) for a in arguments]
            return int(function(len(words))(*words))

        setattr(self, name, call)
        return call


@cache
def kernels(module: str) -> Kernels:
    """The exports of a module of Numba kernels."""

    def build() -> Any:
        _log.info("compiling the %s kernels for this CPU; later runs load them", _topic(module))
        from sparselife.jit import compiler

        return compiler.linked(import_module(module))

    return Kernels(_load(module, b"", build))


@lru_cache(maxsize=64)
def rule_code(module: str, table: bytes) -> target.LoadedCode:
    """What `emit(circuit)` in that module makes of a rule. Keep it for as long as it is in use."""

    def build() -> Any:
        from sparselife.jit.circuit import circuit_for

        return llvm.parse_assembly(str(import_module(module).emit(circuit_for(table))))

    return _load(module, table, build)


def _load(module: str, variant: bytes, build: Callable[[], Any]) -> target.LoadedCode:
    with paused(), _compiling:
        source = sources.digest(module, __name__)
        digest = hashlib.sha256(target.identity().encode() + source + variant)
        key = f"{module}-{digest.hexdigest()[:24]}"
        code = disk.read(key)
        if code is None:
            code = target.object_code(build())
            if not disk.write(key, code) and not variant:
                _log.info("can't write the kernel cache: set SPARSELIFE_CACHE_DIR to a folder")
        return target.LoadedCode(code)


def _topic(module: str) -> str:
    return module.split(".")[-2]
