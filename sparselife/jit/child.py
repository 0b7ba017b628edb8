"""Runs the compiler in a child process.

There it can't see the settings with which users debug their own Numba code, Ctrl-C can end it at
once, and the memory that Numba takes is given back when it is done.
"""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from sparselife.errors import SparseLifeError
from sparselife.support.interrupts import interruptible

_TARGET_SETTINGS = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")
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
    """Compile modules of Numba kernels, a process each, to the form that `calls.Kernels` loads."""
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
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("NUMBA_") or name in _TARGET_SETTINGS
    }
    # The child must import the same sources that the cache key was made from.
    search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    return kept | {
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
