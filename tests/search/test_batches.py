import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from sparselife.search import batches
from sparselife.search.batches import BatchSizer, run_in_order


@pytest.mark.parametrize(
    ("seconds_each", "sizes"),
    [(3.0, [1, 1, 1, 1, 1, 1, 1]), (1 / 16, [1, 1, 2, 4, 4, 4, 4]), (0.0, [1, 1, 2, 4, 8, 10, 10])],
)
def test_batches_grow_to_a_quarter_of_a_second(seconds_each, sizes):
    sizer = BatchSizer(largest=10)
    for size in sizes:
        assert sizer.next_size() == size
        sizer.record(size, size * seconds_each)


def test_an_endless_job_is_submitted_a_little_ahead(monkeypatch):
    monkeypatch.setattr(batches, "MOST_UNDER_WAY", 20)
    numbers = count()
    with ThreadPoolExecutor(2) as threads:
        results = run_in_order(threads, (partial(int, number) for number in numbers))
        assert [result for result, _ in islice(results, 100)] == list(range(100))
        results.close()
    assert next(numbers) == 100 + 19


def test_no_wait_is_without_a_timeout(monkeypatch):
    """On Windows, such a wait would ignore Ctrl-C."""
    future, timeouts = Future(), []

    class Slow(Executor):
        def submit(self, *_):
            return future

    def wait(_self, timeout=None):
        timeouts.append(timeout)
        if len(timeouts) == 3:
            future.set_result(("done", 0.0))

    monkeypatch.setattr(threading.Condition, "wait", wait)
    monkeypatch.setattr(threading.Event, "wait", wait)
    assert list(run_in_order(Slow(), [int])) == [("done", 0.0)]
    assert max(timeouts) < 1


@pytest.mark.parametrize(("platform", "workers"), [("win32", 61), ("linux", 128)])
def test_a_pool_has_no_more_workers_than_the_system_allows(monkeypatch, platform, workers):
    pool = Mock()
    monkeypatch.setattr(batches, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(batches, "_Pool", pool)
    with batches.process_pool(128):
        assert pool.call_args.args[0] == workers
