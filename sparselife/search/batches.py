"""Cuts a long job into batches of a fraction of a second, and runs them in order on an Executor.

The command line offers two executors: local processes, and a Dask cluster.
"""

import logging
import multiprocessing
import os
import pickle
import platform
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, TypeVar

from sparselife import __version__
from sparselife.errors import ArgumentError, SparseLifeError, quoted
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
            under_way.append(executor.submit(pickle.loads, pickle.dumps(_Parcel(call))))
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


class _Parcel:
    """A call that is made when it is unpickled.

    A Dask worker that can't unpickle a task exits without a word, and its future waits for ever.
    So the task is `pickle.loads`, which every worker has, and a lack of sparselife is its error.
    """

    def __init__(self, call: Callable[[], object]) -> None:
        self._call = call

    def __reduce__(self) -> tuple[Any, ...]:
        return _open_parcel, (__version__, pickle.dumps(self._call))


def _open_parcel(version: str, call: bytes) -> tuple[Any, float]:
    # Every call compares the versions, because workers may join at any time.
    if version != __version__:
        raise ImportError(f"{platform.node()} has sparselife {__version__}")
    return _timed(pickle.loads(call))


def _result(future: Future[Result]) -> Result:
    # On Windows, Ctrl-C does not end a wait that has no timeout.
    while not future.done():
        wait([future], _WAIT_SECONDS)
    try:
        return future.result()
    except (ImportError, AttributeError) as error:  # Older releases lack `_open_parcel`.
        advice = f"install sparselife {__version__} for every worker"
        raise SparseLifeError(f"a worker can't do its part ({error}): {advice}") from error


# Local processes

MAX_WINDOWS_WORKERS = 61
"""ProcessPoolExecutor refuses more than this on Windows."""


class _Pool(ProcessPoolExecutor):
    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # Python 3.11 prints a traceback if a worker ends while a cancelled future is queued.
        future = super().submit(work, *args, **kwargs)
        future.cancel = lambda: False  # type: ignore[method-assign]
        return future


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    """Start workers that leave Ctrl-C to this process and never outlive it.

    Only the main thread may call this, because it changes a signal's handler for a moment.
    """
    if sys.platform == "win32":
        jobs = min(jobs, MAX_WINDOWS_WORKERS)
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    pool = _Pool(jobs, context, initializer=_set_up_worker)
    try:
        # A process inherits that a signal is ignored, so this covers the workers' start-up too.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(jobs):
                pool.submit(_import_search)
        finally:
            signal.signal(signal.SIGINT, handler)
        yield pool
    finally:
        workers = set(multiprocessing.active_children()) - others
        # Waiting would only finish batches that nobody will count.
        for worker in workers:
            worker.terminate()
        pool.shutdown()


def _import_search() -> None:
    import_module("sparselife.search.census")


def _set_up_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


# A Dask cluster

CONNECTION_SECONDS = 3
POLL_SECONDS = 1.0
SILENT_SECONDS = 30
"""A scheduler that leaves a question unanswered for this long counts as lost."""

_log = logging.getLogger("sparselife")


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise ArgumentError('a cluster needs Dask: pip install "dask[distributed]"') from None
    _check_scheduler(distributed, address)
    # These would log each batch that is lost or dropped with a traceback. The caller hears of it.
    for name in ("distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    client = distributed.Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    try:
        with _Cluster(client, address) as cluster:
            yield cluster
    except (distributed.KilledWorker, distributed.client.ClosedClientError) as error:
        raise BrokenExecutor from error


class _Cluster(Executor):
    """Dask's executor, with a thread that watches the cluster so that no wait is in silence."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._pending: set[Future[Any]] = set()
        self._has_ended = threading.Event()
        threading.Thread(target=self._watch, args=[address], daemon=True).start()

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = self._executor.submit(work, *args, **kwargs)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._has_ended.set()
        with suppress(TimeoutError):
            self._client.close(timeout=CONNECTION_SECONDS)

    def _watch(self, address: str) -> None:
        """Say when there are no workers, and cancel every call once the scheduler is lost."""
        had_workers = True
        with suppress(Exception):  # Dask has many errors for a scheduler that does not answer.
            while not self._has_ended.is_set():
                has_workers = bool(self._client.nthreads(callback_timeout=SILENT_SECONDS))
                if had_workers and not has_workers:
                    _log.info("the cluster has no workers; waiting for `dask worker %s`", address)
                had_workers = has_workers
                self._has_ended.wait(POLL_SECONDS)
        # Closing the client would not do: that leaves some futures waiting.
        while not self._has_ended.wait(POLL_SECONDS):
            for future in self._pending.copy():
                future.cancel()


def _check_scheduler(distributed: Any, address: str) -> None:
    """Connect once without a Client, because one that fails to start can hang when collected."""
    import asyncio

    async def connect_once() -> None:
        security = distributed.Security().get_connection_args("client")
        connection = await distributed.comm.connect(address, CONNECTION_SECONDS, **security)
        await connection.close()

    shown = quoted(address, 200)
    try:
        asyncio.run(connect_once())
    except OSError:
        message = f"no Dask scheduler answers at {shown}: start one with `dask scheduler`"
        raise ArgumentError(message) from None
    except (TypeError, ValueError, OverflowError):
        raise ArgumentError(f"{shown} is no scheduler address like tcp://127.0.0.1:8786") from None
