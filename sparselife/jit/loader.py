"""Finds a kernel's machine code: in this process, else in the cache, else by compiling it."""

import hashlib
import logging
from collections.abc import Hashable
from functools import cache, lru_cache
from importlib import import_module

import llvmlite.binding as llvm

from sparselife.jit import cache as disk
from sparselife.jit import child, sources, target
from sparselife.jit.calls import Kernels
from sparselife.support import clock, forks
from sparselife.support.resources import default_memory_budget, usable_cores

_COMPILER_BYTES = 400 << 20

_log = logging.getLogger("sparselife")

_compiling = forks.ProcessLock()
"""Threads that need the same kernels wait here for the first one, and then find them cached."""


@cache
def kernels(module: str) -> Kernels:
    """Return the exports of a module of Numba kernels."""
    with clock.paused(), _compiling:
        compiled = disk.read(cache_key(module)) or _compile([module])[0]
        with forks.postponed:
            return Kernels(compiled)


def compile_together(modules: list[str]) -> None:
    """If none of these is cached, compile them side by side, so that a first run waits once."""
    with clock.paused(), _compiling:
        if not any(map(is_cached, modules)) and _has_room_for(len(modules)):
            _compile(modules)


def _has_room_for(compilers: int) -> bool:
    has_memory = default_memory_budget() >= compilers * _COMPILER_BYTES
    # Without a cache the code would be lost, and then compiled once more.
    return has_memory and usable_cores() >= compilers and disk.is_writable()


def _compile(modules: list[str]) -> list[bytes]:
    topics = " and ".join(module.split(".")[-2] for module in modules)
    _log.info("compiling the %s kernels for this CPU; later runs load them", topics)
    compiled = child.compile_kernels(modules)
    if not all(map(disk.write, map(cache_key, modules), compiled)):
        _log.info("can't write the kernel cache: set SPARSELIFE_CACHE_DIR to a folder")
    return compiled


def is_cached(module: str) -> bool:
    """Say whether `kernels(module)` would return without compiling."""
    return disk.read(cache_key(module)) is not None


@lru_cache(maxsize=64)
def rule_code(module: str, table: bytes, *details: Hashable) -> target.LoadedCode:
    """Return what that module's `emit(circuit, *details)` makes. Keep it while it is in use.

    This takes a fraction of a second and needs no Numba, so it is compiled in this process.
    The `repr` of the details is part of the cache key, so it must show all that they hold.
    """
    with clock.paused(), forks.postponed:
        key = cache_key(module, table + "".join(map(repr, details)).encode())
        code = disk.read(key)
        if code is None:
            from sparselife.jit.circuit import circuit_for

            emitted = import_module(module).emit(circuit_for(table), *details)
            code = target.object_code(llvm.parse_assembly(str(emitted)))
            disk.write(key, code)
        return target.LoadedCode(code)


def cache_key(module: str, table: bytes = b"") -> str:
    """Return a name that changes with anything that the module's machine code depends on."""
    compiler = "sparselife.jit.circuit" if table else "sparselife.jit.compiler"
    source = sources.digest(module, compiler, target.__name__)
    digest = hashlib.sha256(target.identity().encode() + source + table)
    return f"{module}-{digest.hexdigest()[:24]}"
