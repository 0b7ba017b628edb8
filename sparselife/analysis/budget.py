"""The time and memory that one analysis may use, which every step of it shares.

The memory is a context variable, for the same reason as the time limit of `support.clock`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sparselife.cells import Cells
from sparselife.engines import Simulation
from sparselife.engines.auto.engine import advance_at_once
from sparselife.rules import Rule
from sparselife.support.clock import check_time, time_limit
from sparselife.support.resources import Resources

_max_memory = ContextVar[int | str | None]("max_memory", default=None)


@contextmanager
def limited(timeout: float | None, max_memory: int | str | None) -> Iterator[None]:
    """Give the code inside so many seconds, and each of its engines so many bytes."""
    token = _max_memory.set(max_memory)
    try:
        with time_limit(timeout):
            yield
    finally:
        _max_memory.reset(token)


class BudgetedSimulation(Simulation):
    """A simulation that keeps to the budget. Most are short, so it has one thread by default."""

    def __init__(
        self, cells: Cells, rule: Rule, *, engine: str = "auto", threads: int | None = 1
    ) -> None:
        max_memory = _max_memory.get()
        super().__init__(cells, rule, engine=engine, threads=threads, max_memory=max_memory)

    def advance_slice(self, limit: int) -> int:
        check_time()
        return super().advance_slice(limit)


def advanced(cells: Cells, rule: Rule, generations: int, *, engine: str = "auto") -> Cells:
    """Return the cells so many generations later. A small job needs no `engine`."""
    check_time()
    resources = Resources(1, _max_memory.get())
    if (later := advance_at_once(cells, rule, generations, resources)) is not None:
        return later
    simulation = BudgetedSimulation(cells, rule, engine=engine)
    simulation.advance(generations)
    return simulation.cells()
