"""Locks that survive a fork. A forked child has one thread, so it must inherit no other's lock."""

import os
import threading

postponed = threading.RLock()
"""Hold this around short work that takes locks which we can't reset, such as an import.

A fork in another thread then waits until that work is done.
"""

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=postponed.acquire,
        after_in_parent=postponed.release,
        after_in_child=postponed.release,
    )


class ProcessLock:
    """A lock for long work. A forked child finds it free, whoever held it in the parent."""

    def __init__(self) -> None:
        self._locks: dict[int, threading.Lock] = {}

    def __enter__(self) -> None:
        self._locks.setdefault(os.getpid(), threading.Lock()).acquire()

    def __exit__(self, *_error: object) -> None:
        self._locks[os.getpid()].release()
