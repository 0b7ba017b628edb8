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
_LONGEST_BACKOFF = 32


@struct
class Atomic(Struct):
    """An integer that threads share, with a cache line to itself."""

    value: int
    padding: Annotated[Array[U8], CACHE_LINE - 8]


@struct
class WorkQueue(Struct):
    size: int
    padding: Annotated[Array[U8], CACHE_LINE - 8]
    unclaimed: Atomic
    unfinished: Atomic
    stopping: Atomic


class WorkerPool:
    """Decides how many threads a call gets, and starts and stops them.

    Waiting by spinning only pays while each thread has a core to itself. When other programs
    take the cores, the leader works alone for a while, and for longer each time.
    """

    def __init__(
        self, queue: WorkQueue, run_worker: Callable[[], object], resources: Resources
    ) -> None:
        self._queue, self._run_worker, self._resources = queue, run_worker, resources
        self._calls_alone = 0
        self._backoff = 1

    def run(self, lead: Callable[[], int], wanted_threads: int) -> int:
        threads = min(wanted_threads, self._resources.threads) if wanted_threads > 1 else 1
        if threads == 1 or self._calls_alone:
            self._calls_alone = max(0, self._calls_alone - 1)
            self._queue.size = 1
            return lead()

        began, cpu_began = time.perf_counter(), time.process_time()
        with self._workers(threads):
            result = lead()
        cores_used = (time.process_time() - cpu_began) / (time.perf_counter() - began)
        if cores_used < _FAIR_SHARE * threads:
            self._calls_alone = self._backoff - 1
            self._backoff = min(2 * self._backoff, _LONGEST_BACKOFF)
        else:
            self._backoff = 1
        return result

    @contextmanager
    def _workers(self, threads: int) -> Iterator[None]:
        self._queue.size, self._queue.stopping.value = threads, 0
        started = []
        try:
            # If the system has no more threads for us, those that we have claim all the parts.
            with suppress(RuntimeError):
                for _ in range(threads - 1):
                    worker = threading.Thread(target=self._run_worker, daemon=True)
                    worker.start()
                    started.append(worker)
            yield
        finally:
            self._queue.stopping.value = 1
            for worker in started:
                worker.join()
