"""Threads that share the rounds of a kernel without going back to Python between them.

A round takes a fraction of a millisecond, too short to hand out through a thread pool. So the
leader offers each round as numbered parts, and it and its helpers claim them atomically. The
leader never waits for a helper to turn up, only for a claimed part to be finished. The kernels
for this are in `crew_kernels`.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

from sparselife.jit.structs import CACHE_LINE, U8, Array, Struct, struct
from sparselife.support.resources import Resources

_FAIR_SHARE = 0.75
_LONGEST_SETBACK = 32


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


class Foreman:
    """Decides how many threads a call gets, and starts and stops them.

    Waiting by spinning only pays while each thread has a core to itself. When other programs
    take the cores, the leader works alone for a while, and for longer each time.
    """

    def __init__(self, crew: Crew, assist: Callable[[], object], resources: Resources) -> None:
        self._crew, self._assist, self._resources = crew, assist, resources
        self._calls_alone = 0
        self._setback = 1

    def run(self, lead: Callable[[], int], wanted_threads: int) -> int:
        threads = min(wanted_threads, self._resources.threads) if wanted_threads > 1 else 1
        if threads == 1 or self._calls_alone:
            self._calls_alone = max(0, self._calls_alone - 1)
            self._crew.size = 1
            return lead()

        began, cpu_began = time.perf_counter(), time.process_time()
        with self._helpers(threads):
            result = lead()
        cores_used = (time.process_time() - cpu_began) / (time.perf_counter() - began)
        if cores_used < _FAIR_SHARE * threads:
            self._calls_alone = self._setback - 1
            self._setback = min(2 * self._setback, _LONGEST_SETBACK)
        else:
            self._setback = 1
        return result

    @contextmanager
    def _helpers(self, threads: int) -> Iterator[None]:
        self._crew.size, self._crew.dismissed.value = threads, 0
        started = []
        try:
            # If the system has no more threads for us, those that we have claim all the parts.
            with suppress(RuntimeError):
                for _ in range(threads - 1):
                    helper = threading.Thread(target=self._assist, daemon=True)
                    helper.start()
                    started.append(helper)
            yield
        finally:
            self._crew.dismissed.value = 1
            for helper in started:
                helper.join()
