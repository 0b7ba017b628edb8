"""Threads that share the rounds of a kernel without going back to Python between them.

A round takes a fraction of a millisecond, too short to hand out through a thread pool. So the
leader offers each round as numbered parts, and it and its helpers claim them atomically. The
leader never waits for a helper to turn up, only for a claimed part to be finished. The kernels
for this are in `crew_kernels`.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from sparselife.engines.native.structs import CACHE_LINE, U8, Array, Struct, struct


@struct
class Atomic(Struct):
    """An integer that threads share, with a cache line to itself."""

    value: int
    padding: Annotated[Array[U8], CACHE_LINE - 8]


@struct
class Crew(Struct):
    size: int
    padding: Annotated[Array[U8], CACHE_LINE - 8]
    unclaimed: Atomic
    unfinished: Atomic
    dismissed: Atomic


@contextmanager
def helpers(crew: Crew, threads: int, assist: Callable[[], object]) -> Iterator[None]:
    """Have `threads` - 1 threads run the kernel `assist` for as long as the block lasts."""
    crew.size, crew.dismissed.value = threads, 0
    started = []
    try:
        for _ in range(threads - 1):
            thread = threading.Thread(target=assist, name="sparselife helper", daemon=True)
            try:
                thread.start()
            except RuntimeError:  # no more threads are to be had; the rest of us claim its parts
                break
            started.append(thread)
        yield
    finally:
        crew.dismissed.value = 1
        for thread in started:
            thread.join()
