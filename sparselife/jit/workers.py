"""Threads that share the rounds of a kernel without going back to Python between them.

A round takes a fraction of a millisecond, too short to hand out through a thread pool. So the
calling thread, the leader, offers each round as numbered tasks, and it and the workers claim them
atomically. The leader never waits for a worker to start, only for a claimed task to be finished.
The kernels for this are in `worker_kernels`.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Annotated

from sparselife.jit.structs import CACHE_LINE, U8, Array, Struct, struct

FAIR_SHARE = 0.75
"""If our threads get less than this share of a core each, other programs are using the cores."""
SAMPLE_SECONDS = 0.1
"""The share is measured over this long, because Windows counts CPU time in ticks of 15.6 ms."""
LONGEST_BACKOFF = 32
"""The leader works alone for at most this many times SAMPLE_SECONDS before it tries again."""


@struct
class Atomic(Struct):
    """An integer that threads share, with a cache line to itself."""

    value: int
    padding: Annotated[Array[U8], CACHE_LINE - 8]


@struct
class WorkQueue(Struct):
    """The tasks of the round that is under way."""

    size: int
    """The number of threads, the leader included."""
    padding: Annotated[Array[U8], CACHE_LINE - 8]
    unclaimed: Atomic
    unfinished: Atomic
    stopping: Atomic


@dataclass
class _Sample:
    """Totals over the latest calls that had workers."""

    seconds: float = 0.0
    thread_seconds: float = 0.0
    cpu_seconds: float = 0.0


class WorkerPool:
    """Decides how many threads a call gets, and starts and stops them.

    Waiting by spinning only pays while each thread has a core to itself. When other programs
    take the cores, the leader works alone for a while, and for longer each time.
    """

    def __init__(
        self, queue: WorkQueue, run_worker: Callable[[], object], most_threads: int
    ) -> None:
        self._queue, self._run_worker, self._most_threads = queue, run_worker, most_threads
        self._sample = _Sample()
        self._alone_until = 0.0
        self._backoff = 1

    def run(self, lead: Callable[[], int], wanted_threads: int) -> int:
        """Call `lead` and return its result. Meanwhile, workers may claim the tasks it offers."""
        threads = min(wanted_threads, self._most_threads)
        if threads <= 1 or time.perf_counter() < self._alone_until:
            self._queue.size = 1
            return lead()

        sample, began, cpu_began = self._sample, time.perf_counter(), time.process_time()
        with self._workers(threads):
            result = lead()
        seconds = time.perf_counter() - began
        sample.seconds += seconds
        sample.thread_seconds += threads * seconds
        sample.cpu_seconds += time.process_time() - cpu_began
        if sample.seconds >= SAMPLE_SECONDS:
            self._back_off_if_busy()
        return result

    def _back_off_if_busy(self) -> None:
        sample, self._sample = self._sample, _Sample()
        if sample.cpu_seconds < FAIR_SHARE * sample.thread_seconds:
            self._alone_until = time.perf_counter() + (self._backoff - 1) * SAMPLE_SECONDS
            self._backoff = min(2 * self._backoff, LONGEST_BACKOFF)
        else:
            self._backoff = 1

    @contextmanager
    def _workers(self, threads: int) -> Iterator[None]:
        self._queue.size, self._queue.stopping.value = threads, 0
        started = []
        try:
            # If the system has no more threads for us, those that we have claim all the tasks.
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
