"""A clock that stands still during imports and compiling, so that those count as no work."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class WorkClock(threading.local):
    """Each thread has its own reading, since one thread's compiling pauses no other's work."""

    def __init__(self, source: Callable[[], float] = time.perf_counter) -> None:
        self.source = source
        self.seconds_paused = 0.0


CLOCK = WorkClock()
"""The process's one clock for decisions that rest on time. A test may replace it."""


def now() -> float:
    """Return seconds from an arbitrary start, without those that this thread spent `paused`."""
    return CLOCK.source() - CLOCK.seconds_paused


@contextmanager
def paused() -> Iterator[None]:
    began = now()
    try:
        yield
    finally:
        CLOCK.seconds_paused += now() - began
