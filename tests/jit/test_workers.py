"""When a pool uses its workers, on a simulated machine with a simulated clock."""

import random
from types import SimpleNamespace

import pytest

from sparselife.jit import workers

WINDOWS_TICK = 1 / 64


def share_of_calls_with_workers(monkeypatch, *, threads, free_cores, tick, call_seconds):
    clock = SimpleNamespace(now=0.0, cpu=0.0)
    fake_time = SimpleNamespace(perf_counter=lambda: clock.now, process_time=lambda: clock.cpu)
    monkeypatch.setattr(workers, "time", fake_time)
    queue, jitter = workers.WorkQueue(), random.Random(1)
    pool = workers.WorkerPool(queue, lambda: None, threads)

    def lead():
        cores = min(queue.size, free_cores)
        end = clock.now + call_seconds / cores * jitter.uniform(0.9, 1.1)
        clock.cpu += cores * tick * (end // tick - clock.now // tick)
        clock.now = end
        return queue.size > 1

    calls = round(10 / call_seconds)
    return sum(pool.run(lead, threads) for _ in range(calls)) / calls


@pytest.mark.parametrize("tick", [1e-9, WINDOWS_TICK])
@pytest.mark.parametrize(("threads", "call_seconds"), [(2, 0.01), (4, 0.02)])
class TestWorkerPool:
    def test_workers_stay_on_an_idle_machine(self, monkeypatch, tick, threads, call_seconds):
        share = share_of_calls_with_workers(
            monkeypatch, threads=threads, free_cores=threads, tick=tick, call_seconds=call_seconds
        )
        assert share == 1

    def test_workers_give_way_on_a_busy_one(self, monkeypatch, tick, threads, call_seconds):
        share = share_of_calls_with_workers(
            monkeypatch, threads=threads, free_cores=1, tick=tick, call_seconds=call_seconds
        )
        assert 0 < share < 0.15
