"""The two executors that the command line offers: local processes, and a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from sparselife.errors import ArgumentError, quoted

CONNECTION_SECONDS = 3
MAX_WINDOWS_WORKERS = 61
"""ProcessPoolExecutor refuses more than this on Windows."""

_log = logging.getLogger("sparselife")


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
    import_module("sparselife.search.soup_census")


def _set_up_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise ArgumentError('a cluster needs Dask: pip install "dask[distributed]"') from None
    _check_scheduler(distributed, address)
    # It would log the loss of the scheduler with a traceback; the caller hears of it anyway.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with distributed.Client(address, timeout=CONNECTION_SECONDS, set_as_default=False) as client:
        if not client.nthreads():
            _log.info("the cluster has no workers yet; waiting for `dask worker %s`", address)
        try:
            yield client.get_executor(pure=False)
        except (distributed.KilledWorker, distributed.client.ClosedClientError) as error:
            raise BrokenExecutor from error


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
