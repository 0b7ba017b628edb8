"""The time and memory that one analysis may use, which every step of it shares.

The budget is a context variable, like the precision of `decimal`, because the steps that spend it
lie deep inside functions and caches that also serve callers who have none.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from typing import NamedTuple

from sparselife.cells import Cells
from sparselife.engines import Simulation
from sparselife.engines.auto.engine import advance_at_once
from sparselife.errors import ArgumentError, quoted
from sparselife.rules import Rule
from sparselife.support import clock
from sparselife.support.resources import Resources


class OutOfTimeError(Exception):
    """The timeout has passed. `analyze` answers it with the kind "unknown"."""


class _Budget(NamedTuple):
    deadline: float
    max_memory: int | str | None


_UNLIMITED = _Budget(inf, None)
_budget = ContextVar("budget", default=_UNLIMITED)


@contextmanager
def limited(timeout: float | None, max_memory: int | str | None) -> Iterator[None]:
    """Give the code inside so many seconds, and each of its engines so many bytes."""
    if timeout is not None and not isinstance(timeout, int | float):
        raise TypeError(f"the timeout must be a number of seconds, not {quoted(timeout)}")
    if timeout is not None and not timeout >= 0:
        raise ArgumentError(f"the timeout must be 0 seconds or more, not {timeout}")
    token = _budget.set(_Budget(inf if timeout is None else clock.now() + timeout, max_memory))
    try:
        yield
    finally:
        _budget.reset(token)


def check_time() -> None:
    if clock.now() >= _budget.get().deadline:
        raise OutOfTimeError


class BudgetedSimulation(Simulation):
    """A simulation that keeps to the budget. Most are short, so it has one thread by default."""

    def __init__(
        self, cells: Cells, rule: Rule, *, engine: str = "auto", threads: int | None = 1
    ) -> None:
        max_memory = _budget.get().max_memory
        super().__init__(cells, rule, engine=engine, threads=threads, max_memory=max_memory)

    def advance_slice(self, limit: int) -> int:
        check_time()
        return super().advance_slice(limit)


def advanced(cells: Cells, rule: Rule, generations: int, *, engine: str = "auto") -> Cells:
    """Return the cells so many generations later. A small job needs no `engine`."""
    check_time()
    resources = Resources(1, _budget.get().max_memory)
    if (later := advance_at_once(cells, rule, generations, resources)) is not None:
        return later
    simulation = BudgetedSimulation(cells, rule, engine=engine)
    simulation.advance(generations)
    return simulation.cells()
