"""Cuts a long job into batches of a fraction of a second, and runs them in order on an Executor."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, wait
from typing import TypeVar

from sparselife.support import clock

BATCH_SECONDS = 0.25
FIRST_UNDER_WAY, MOST_UNDER_WAY = 8, 512
"""How many batches are submitted ahead, at first and at most. An Executor does not tell how many
workers it has, so the number grows by one with each result."""

_WAIT_SECONDS = 0.1

Result = TypeVar("Result")


class BatchSizer:
    """Sizes batches by the time that an item has taken so far, which can vary 10,000-fold."""

    def __init__(self, largest: int) -> None:
        self._largest = largest
        self._items = 0
        self._seconds = 0.0

    def record(self, items: int, seconds: float) -> None:
        self._items += items
        self._seconds += seconds

    def next_size(self) -> int:
        """Return no more items than have been timed, since a few quick ones prove little."""
        share = BATCH_SECONDS / max(self._seconds, BATCH_SECONDS)
        return max(1, min(int(share * self._items), self._largest))


def run_in_order(
    executor: Executor | None, calls: Iterable[Callable[[], Result]]
) -> Generator[tuple[Result, float], None, None]:
    """Yield each call's result and the seconds that it took.

    Unlike `Executor.map`, this takes a call from `calls` only shortly before it is needed, so the
    call may depend on earlier results, and a long job is never in memory as a whole.
    """
    if executor is None:
        yield from map(_timed, calls)
        return
    under_way: deque[Future[tuple[Result, float]]] = deque()
    limit = FIRST_UNDER_WAY
    try:
        for call in calls:
            under_way.append(executor.submit(_timed, call))
            if len(under_way) >= min(limit, MOST_UNDER_WAY):
                yield _result(under_way.popleft())
                limit += 1
        while under_way:
            yield _result(under_way.popleft())
    finally:
        for future in under_way:
            future.cancel()


def _timed(call: Callable[[], Result]) -> tuple[Result, float]:
    began = clock.now()
    return call(), clock.now() - began


def _result(future: Future[Result]) -> Result:
    # On Windows, Ctrl-C does not end a wait that has no timeout.
    while not future.done():
        wait([future], _WAIT_SECONDS)
    return future.result()
