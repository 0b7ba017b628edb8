"""A clock that stands still during start-up, so that imports and compiling count as no work."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class _Stopped(threading.local):
    seconds = 0.0


_stopped = _Stopped()


def now() -> float:
    return time.perf_counter() - _stopped.seconds


@contextmanager
def paused() -> Iterator[None]:
    began = now()
    try:
        yield
    finally:
        _stopped.seconds += now() - began
