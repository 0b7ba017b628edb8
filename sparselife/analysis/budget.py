"""The time and memory that one analysis may use, which every step of it shares.

The memory is a context variable, for the same reason as the time limit of `support.clock`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sparselife.cells import Cells
from sparselife.engines import Simulation
from sparselife.engines.auto.engine import advance_at_once
from sparselife.engines.base import Watch
from sparselife.errors import BudgetError
from sparselife.rules import Rule
from sparselife.support.clock import OutOfTimeError, check_time, time_limit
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


def resources() -> Resources:
    return Resources(1, _max_memory.get())


def reason_for(error: BudgetError | OutOfTimeError) -> str:
    if isinstance(error, OutOfTimeError):
        return "the time ran out: a longer timeout would go further"
    return "the memory ran out: a larger max_memory would go further"


class BudgetedSimulation(Simulation):
    """A simulation that keeps to the budget. Most are short, so it has one thread by default."""

    def __init__(
        self,
        cells: Cells,
        rule: Rule,
        *,
        engine: str = "auto",
        threads: int | None = 1,
        on_progress: Callable[[int], object] | None = None,
    ) -> None:
        """`on_progress` hears of every slice, so it should be one that `clock.paced` gives."""
        max_memory = _max_memory.get()
        super().__init__(cells, rule, engine=engine, threads=threads, max_memory=max_memory)
        self._on_progress = on_progress

    def advance_slice(self, limit: int, watch: Watch | None = None) -> int:
        check_time()
        gained = super().advance_slice(limit, watch)
        if self._on_progress:
            self._on_progress(self.generation)
        return gained

    def populations(self, generations: int) -> list[int]:
        """Run that many generations, and return the population of each."""
        watch = Watch([])
        while left := generations - len(watch.populations):
            self.advance_slice(left, watch)
        return watch.populations


def advanced(cells: Cells, rule: Rule, generations: int, *, engine: str = "auto") -> Cells:
    """Return the cells so many generations later. A small job needs no `engine`."""
    check_time()
    if (later := advance_at_once(cells, rule, generations, resources())) is not None:
        return later
    simulation = BudgetedSimulation(cells, rule, engine=engine)
    simulation.advance(generations)
    return simulation.cells()
