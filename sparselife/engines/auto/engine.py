"""The policy behind `engine="auto"`.

A small job stays in `counter`, which needs no import. Once a job is too large for that, `plane` or
`grids` chooses for the rest of the run.
"""

from dataclasses import dataclass

from sparselife import jit
from sparselife.cells import Cells
from sparselife.engines.auto.grids import BoundedGridSelector
from sparselife.engines.auto.plane import PlaneSelector
from sparselife.engines.base import Choice, Policy, Run
from sparselife.engines.counter import workload
from sparselife.engines.simulation import engine_factory, run_small_job
from sparselife.errors import BudgetError
from sparselife.rules import Rule
from sparselife.support.resources import Resources

# Work is counted in cell-generations of the counter engine, which take about 2 µs each.
IMPORT_COST = 80_000
"""Loading NumPy and the kernels costs this much, once in a process."""
SETUP_COST = 200
"""Handing a small pattern to a fast engine and back costs this much."""
DIAGRAM_COST = 5
"""A cell of a rule with more states costs this much."""

LONGEST_SMALL_JOB = 1 << 13
"""A run of more generations than this would seldom fit in one native call, so none is tried."""
SMALL_JOB_BYTES = 1 << 19


@dataclass
class StartupBudget:
    """The work that `counter` may do in this process before loading the kernels is cheaper."""

    left: int = IMPORT_COST

    def covers(self, work: int) -> bool:
        return work <= self.left and not jit.is_loaded()

    def spend(self, work: int) -> None:
        self.left -= work


STARTUP_BUDGET = StartupBudget()
"""All runs share it, because many small jobs together repay the import too."""


def advance_at_once(
    cells: Cells, rule: Rule, generations: int, resources: Resources
) -> Cells | None:
    """Run a job in one native call if it is too large for `counter`, yet too small for an engine.

    Return None for any other job, which then takes a `Simulation`.
    """
    if rule.grid or generations > LONGEST_SMALL_JOB or not resources.fits(SMALL_JOB_BYTES):
        return None
    if not rule.has_two_states:
        return None
    is_for_counter = _suits_counter(workload(cells.population, rule) * generations)
    return None if is_for_counter else run_small_job(cells, rule, generations)


def _suits_counter(work: int) -> bool:
    return work <= SETUP_COST or STARTUP_BUDGET.covers(work)


class AutoPolicy(Policy):
    def __init__(self, rule: Rule, resources: Resources) -> None:
        self._rule, self._resources = rule, resources
        self._counter = engine_factory("counter", rule, resources)
        self._selector: Policy | None = None

    def choose(self, run: Run, limit: int) -> Choice:
        if not self._selector:
            work = workload(run.cells().population, self._rule)
            work *= 1 if self._rule.has_two_states else DIAGRAM_COST
            if _suits_counter(work * limit):
                STARTUP_BUDGET.spend(work)
                return Choice(self._counter, limit)
            self._selector = self._new_selector()
        return self._selector.choose(run, limit)

    def record(self, gained: int, seconds: float) -> None:
        if self._selector:
            self._selector.record(gained, seconds)

    def recover(self, error: BudgetError) -> None:
        if self._selector:
            self._selector.recover(error)
        else:  # The fast engines need less memory than `counter` does.
            self._selector = self._new_selector()

    def _new_selector(self) -> Policy:
        selector = BoundedGridSelector if self._rule.grid else PlaneSelector
        return selector(self._rule, self._resources)
