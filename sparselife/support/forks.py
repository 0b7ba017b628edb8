"""Locks that survive a fork. A forked child has one thread, so it must inherit no other's lock."""

import functools
import os
import sys
import threading
from contextlib import AbstractContextManager
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING or sys.version_info >= (3, 12):
    cached_property = functools.cached_property  # noqa: TID251
else:

    class cached_property(functools.cached_property):  # noqa: N801, TID251
        """Takes no lock, as in later Pythons. In 3.11 all instances share one while they compute.

        Two threads may both compute the value, and they then get the same one.
        """

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))


postponed = threading.RLock()
"""Hold this around short work that takes locks which we can't reset, such as an import.

A fork in another thread then waits until that work is done.
"""

awaited: list[AbstractContextManager[Any]] = [postponed]
"""A fork takes these locks first, in this order, and both processes then release them."""

_held: list[AbstractContextManager[Any]] = []


def _before_fork() -> None:
    # Most of our modules are imported on first use. Importing one again waits for that to finish.
    for name in list(sys.modules):
        if name.startswith("sparselife."):
            import_module(name)
    for lock in awaited:
        lock.__enter__()
        _held.append(lock)


def _after_fork() -> None:
    for _ in range(len(_held)):
        _held.pop().__exit__(None, None, None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )


class ProcessLock:
    """A lock for long work. A forked child finds it free, whoever held it in the parent."""

    def __init__(self) -> None:
        self._locks: dict[int, threading.Lock] = {}

    def __enter__(self) -> None:
        self._locks.setdefault(os.getpid(), threading.Lock()).acquire()

    def __exit__(self, *_error: object) -> None:
        self._locks[os.getpid()].release()
