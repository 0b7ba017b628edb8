"""The time that work takes, with the reports of progress and the time limits that rest on it.

The clock stands still during imports and compiling, so that those count as no work.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from math import inf

from sparselife.errors import ArgumentError, quoted

SECONDS_BETWEEN_REPORTS = 0.05


class WorkClock(threading.local):
    """Each thread has its own reading, since one thread's compiling pauses no other's work."""

    def __init__(self, source: Callable[[], float] = time.perf_counter) -> None:
        self.source = source
        self.seconds_paused = 0.0
        self.seconds_reporting = 0.0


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


def paced(
    on_progress: Callable[[int], object] | None,
) -> AbstractContextManager[Callable[[int], object]]:
    """Give the code inside a function that it may call as often as it likes with its progress.

    `on_progress` hears of that some twenty times a second at most, and of the last value at the
    end. A job that hands the function on to its steps keeps one pace for them all. The time
    that `on_progress` takes does not count against a `time_limit`.
    """
    if on_progress is None:
        return nullcontext(_ignore)
    return nullcontext(on_progress) if isinstance(on_progress, _Pacer) else _Pacer(on_progress)


def _ignore(done: int) -> None:
    """Stand in for an `on_progress` that was not given."""


class _Pacer(AbstractContextManager["_Pacer"]):
    def __init__(self, on_progress: Callable[[int], object]) -> None:
        self._on_progress = on_progress
        self._reported_at = now()
        self._unheard: int | None = None

    def __call__(self, done: int) -> None:
        self._unheard = done
        if now() - self._reported_at > SECONDS_BETWEEN_REPORTS:
            self._report(done)

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None and self._unheard is not None:
            self._report(self._unheard)

    def _report(self, done: int) -> None:
        began = now()
        self._on_progress(done)
        self._reported_at, self._unheard = now(), None
        CLOCK.seconds_reporting += self._reported_at - began


class OutOfTimeError(Exception):
    """The time of a `time_limit` has passed. Whoever set the limit catches this."""


# This is a context variable, like the precision of `decimal`, because the steps that check it lie
# deep inside functions and caches that also serve callers who have no limit.
_deadline = ContextVar("deadline", default=inf)


@contextmanager
def time_limit(timeout: float | None) -> Iterator[None]:
    """Let `check_time` fail in the code inside after so many seconds, or at an outer limit."""
    if timeout is not None and not isinstance(timeout, int | float):
        raise TypeError(f"the timeout must be a number of seconds, not {quoted(timeout)}")
    if timeout is not None and not timeout >= 0:
        raise ArgumentError(f"the timeout must be 0 seconds or more, not {timeout}")
    own = inf if timeout is None else now() - CLOCK.seconds_reporting + timeout
    token = _deadline.set(min(own, _deadline.get()))
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    if now() - CLOCK.seconds_reporting >= _deadline.get():
        raise OutOfTimeError
