"""Finds a kernel's machine code: in this process, else in the cache, else by compiling it.

The cache holds object files, named by a hash of all the sources that went into them. Whatever goes
wrong there costs time, never the run.

Numba runs in a child process. There it can't see the settings with which users debug their own
Numba code, Ctrl-C can end it at once, and the memory that it takes is given back when it is done.
"""

import hashlib
import logging
import os
import re
import subprocess
import sys
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from functools import cache, lru_cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import llvmlite.binding as llvm
from platformdirs import user_cache_path

from sparselife.errors import SparseLifeError
from sparselife.jit import target
from sparselife.support import clock, forks
from sparselife.support.resources import default_memory_budget, usable_cores
from sparselife.support.signals import interruptible

COMPILE_SECONDS = 0.4
"""Compiling a rule takes about this long, so a rule runs as data for as long before it is."""

_WORTH_NOTING = 0.04  # seconds; most of the rules that a search tries leave no file
_COMPILER_BYTES = 400 << 20
_LIFE = bytes(3 in (n.bit_count(), (n & ~16).bit_count()) for n in range(512))

_log = logging.getLogger("sparselife")

compiled_here: list[str] = []
"""The modules of kernels that this process has had to wait for."""

_compiling = forks.ProcessLock()
"""Threads that need the same kernels wait here for the first one, and then find them cached."""

# llvmlite takes this lock for every call, also when the garbage collector frees old code.
forks.awaited.append(llvm.ffi.lib._lock)


@cache
def kernels(module: str) -> target.Kernels:
    """Return the exports of a module of Numba kernels."""
    with clock.paused(), _compiling:
        compiled = read_cached(cache_key(module)) or _compile([module])[0]
        with forks.postponed:
            return target.Kernels(compiled)


def compile_together(modules: list[str]) -> None:
    """If none of these is cached, compile them side by side, so that a first run waits once."""
    with clock.paused(), _compiling:
        if not any(map(is_cached, modules)) and _has_room_for(len(modules)):
            _compile(modules)


def _has_room_for(compilers: int) -> bool:
    has_memory = default_memory_budget() >= compilers * _COMPILER_BYTES
    # Without a cache the code would be lost, and then compiled once more.
    return has_memory and usable_cores() >= compilers and _is_cache_writable()


def _compile(modules: list[str]) -> list[bytes]:
    topics = " and ".join(module.split(".")[-2] for module in modules)
    _log.info("compiling the %s kernels for this CPU; later runs load them", topics)
    compiled = compile_kernels(modules)
    compiled_here.extend(modules)
    if not all(map(write_cached, map(cache_key, modules), compiled)):
        _log.info("can't write the kernel cache: set SPARSELIFE_CACHE_DIR to a folder")
    return compiled


def is_cached(module: str) -> bool:
    """Say whether `kernels(module)` would return without compiling."""
    return read_cached(cache_key(module)) is not None


@lru_cache(maxsize=64)
def rule_code(module: str, *details: Hashable, data: bytes = b"") -> target.LoadedCode:
    """Return what that module's `emit(*details)` makes. Keep it while it is in use.

    This takes a fraction of a second and needs no Numba, so it is compiled in this process.
    The `repr` of the details is part of the cache key, so it must show all that they hold.
    The `data` is no part of it: the code reads that as it runs.
    """
    with clock.paused(), forks.postponed:
        return target.LoadedCode(_object_file(module, details), data)


def table_code(
    module: str, table: bytes, describe: Callable[[bytes], Hashable] = bytes
) -> target.LoadedCode:
    """Return `rule_code(module, describe(table))`, or code that takes a new table as data.

    That is ready at once. Its user counts the time that it runs, and asks again once it
    `is_outgrown`. Life is always compiled, since later processes will want it too.
    """
    if table != _LIFE and COMPILE_SECONDS:
        code = _interpreter(module, table, describe(table), describe(b""))
        if code and not code.is_outgrown():
            return code
    return rule_code(module, describe(table))


@lru_cache(maxsize=64)
def _interpreter(
    module: str, table: bytes, own: Hashable, general: Hashable
) -> target.LoadedCode | None:
    """Load the code for any table with this one, unless an earlier run has compiled its own."""
    with clock.paused(), forks.postponed:
        if _has_compiled(module, (own,)):
            return None
        account = cache_key(module, f"seconds of {own!r}")
        return _Interpreter(_object_file(module, (general,)), table, account)


class _Interpreter(target.LoadedCode):
    """Keeps its time in the cache, so that many short commands in one rule earn its code too."""

    def __init__(self, code: bytes, table: bytes, account: str) -> None:
        from sparselife.jit.interpreter import data_for

        super().__init__(code, data_for(table))
        self._account = account
        self._spent = self._noted = float(read_cached(account) or 0)
        self.seconds_to_earn = COMPILE_SECONDS - self._spent

    def is_outgrown(self, seconds: float = 0) -> bool:
        self._spent += seconds
        if self._spent > self._noted + _WORTH_NOTING:
            self._noted = self._spent
            write_cached(self._account, repr(self._spent).encode())
        return super().is_outgrown(seconds)


def _has_compiled(module: str, details: tuple[Hashable, ...]) -> bool:
    return read_cached(cache_key(module, repr(details))) is not None


@lru_cache(maxsize=16)
def _object_file(module: str, details: tuple[Hashable, ...]) -> bytes:
    key = cache_key(module, repr(details))
    if (code := read_cached(key)) is None:
        emitted = import_module(module).emit(*details)
        code = target.object_code(llvm.parse_assembly(str(emitted)))
        write_cached(key, code)
    return code


def cache_key(module: str, details: str = "") -> str:
    """Return a name that changes with anything that the module's machine code depends on."""
    digest = hashlib.sha256(target.identity().encode() + _source_digest(module) + details.encode())
    return f"{module}-{digest.hexdigest()[:24]}"


# The sources of a kernel

# A warm start can't afford to parse the sources. The linter allows only these forms of import.
_IMPORT = re.compile(
    r"^ *(?:from (sparselife[\w.]*) import (\([^)]*\)|.*)|import (sparselife\.[\w.]+))",
    re.MULTILINE,
)


@cache
def _source_digest(module: str) -> bytes:
    return hashlib.sha256(
        repr(sorted(sources_of(module, target.__name__).items())).encode()
    ).digest()


def sources_of(*modules: str) -> dict[str, str]:
    """Return the source of each of these modules, and of each that they import, by module name."""
    if missing := [module for module in modules if _source(module) is None]:
        raise RuntimeError(
            f"the source of {missing[0]} is missing, so its cached machine code can't be checked: "
            "reinstall sparselife with its .py files"
        )
    found: dict[str, str] = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module not in found and (source := _source(module)) is not None:
            found[module] = source
            pending += _imported_names(source)
    return found


@cache
def _imported_names(source: str) -> list[str]:
    """List each name that may be a module: `from a import b` gives both `a` and `a.b`."""
    found = []
    for package, names, module in _IMPORT.findall(source):
        # The top package only lists the public API, and would bring in every module.
        if package != "sparselife":
            found.append(package or module)
        found += (f"{package}.{name}" for name in re.findall(r"\b[a-z]\w*", names))
    return found


@cache
def _source(module: str) -> str | None:
    """Return the text of a module or of a package's `__init__`, or None if there is neither."""
    *folders, name = module.split(".")[1:]
    parent = files("sparselife").joinpath(*folders) if folders else files("sparselife")
    candidates = parent / f"{name}.py", parent / name / "__init__.py"
    return next((file.read_text("utf-8") for file in candidates if file.is_file()), None)


# The cache on disk

_MOST_FILES = 1000  # Each rule adds a file of a few kilobytes.
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _cache_folder() -> Path:
    return Path(os.environ.get("SPARSELIFE_CACHE_DIR") or user_cache_path("sparselife"))


def read_cached(key: str) -> bytes | None:
    """Return the code under `key`, unless it is missing or damaged."""
    with suppress(OSError, RuntimeError):  # RuntimeError means that there is no home folder.
        data = (_cache_folder() / f"{key}.o").read_bytes()
        checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        if checksum == _checksum(key, code):
            return code
    return None


def write_cached(key: str, code: bytes) -> bool:
    """Store code, and say whether that worked. A reader that meets half a file compiles anew."""
    try:
        _cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (_cache_folder() / f"{key}.o").write_bytes(_checksum(key, code) + code)
    except (OSError, RuntimeError):
        return False
    with suppress(OSError):
        _drop_oldest()
    return True


def _is_cache_writable() -> bool:
    with suppress(OSError, RuntimeError):
        _cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return os.access(_cache_folder(), os.W_OK)
    return False


def _drop_oldest() -> None:
    files = list(_cache_folder().glob("sparselife.*.o"))
    if len(files) > _MOST_FILES:
        for path in sorted(files, key=lambda path: path.stat().st_atime)[: _MOST_FILES // 2]:
            path.unlink()


def _checksum(key: str, code: bytes) -> bytes:
    return hashlib.sha256(key.encode() + code).digest()


# The child process

# Collecting garbage, and freeing objects at the end, would add a quarter to the child's time.
_SCRIPT = """
import gc, os, sys
gc.disable()
from sparselife.jit import compiler
print("", compiler.compile_module(sys.argv[1]).hex(), flush=True)
os._exit(0)
"""
_OUT_OF_MEMORY = ("MemoryError", "bad_alloc", "out of memory", "failed to map", "allocate memory")


def compile_kernels(modules: list[str]) -> list[bytes]:
    """Compile modules of Numba kernels, a process each, to the form that `target.Kernels` loads."""
    with ExitStack() as stack:
        processes = []
        for module in modules:
            processes.append(stack.enter_context(_start(module)))
            stack.callback(processes[-1].kill)
        with interruptible():
            return list(map(_machine_code, modules, processes))


def _start(module: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _SCRIPT, module],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=_environment(),
        cwd=sys.prefix,  # Numba would read a .numba_config.yaml in the user's folder.
        start_new_session=True,  # Ctrl-C reaches only this process, which decides what it means.
    )


def _machine_code(module: str, process: "subprocess.Popen[bytes]") -> bytes:
    output, errors = _finish(process)
    if process.returncode:
        raise _failure(module, process.returncode, errors.decode(errors="replace"))
    # The code is the last word, since a start-up hook may have printed something before it.
    return bytes.fromhex(output.split()[-1].decode())


def _environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    cpu, features = target.target()
    # The child must import the same sources that the cache key was made from.
    search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    return kept | {
        "NUMBA_CPU_NAME": cpu,
        "NUMBA_CPU_FEATURES": features,
        "PYTHONPATH": search_path,
        "PYTHONWARNINGS": "ignore",
        "OPENBLAS_NUM_THREADS": "1",
    }


def _finish(process: "subprocess.Popen[bytes]") -> tuple[bytes, bytes]:
    """Wait in short spells, because on Windows Ctrl-C can't end a wait that has no timeout."""
    while True:
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.1)


def _failure(module: str, status: int, errors: str) -> Exception:
    if any(sign in errors for sign in _OUT_OF_MEMORY):
        return MemoryError()
    cause = errors.strip().rpartition("\n")[2] or f"the compiler ended with status {status}"
    error = SparseLifeError(f"could not compile {module}: {cause}")
    error.add_note(errors)
    return error
