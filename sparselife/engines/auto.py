"""Chooses the engine, and chooses again as the run goes on.

Small jobs stay in `counter`, which needs no import. Larger ones on the plane go to `race`.
"""

import sys
from contextlib import suppress

from sparselife.cells import Cells
from sparselife.engines.base import Resources
from sparselife.engines.counter import CounterEngine, workload
from sparselife.engines.race import Race
from sparselife.engines.relay import Relay
from sparselife.errors import BudgetError
from sparselife.rules import Grid, Rule

# Work is counted in cell-generations of the counter engine, which take about 2 µs each.
IMPORT_COST = 80_000
"""Loading NumPy and the kernels, once in a process."""
SETUP_COST = 200
"""Handing a small pattern to a fast engine and back."""
DENSE_CELLS_PER_UNIT = 100_000

SHORTEST_STAY = 64
"""The generations for which a choice on a grid holds."""


class AutoEngine(Relay):
    _counted = 0
    """The work that this process has given to `counter`: many small jobs repay the import."""

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        super().__init__(cells, rule, resources)
        self._stay = 0

    def step(self, limit: int) -> int:
        if self.name == "counter" and not isinstance(self._holder, Race):
            work = workload(self.population(), self._rule)
            if self._is_small(work * limit):
                AutoEngine._counted += work
                with suppress(BudgetError):
                    return self._use(CounterEngine).step(limit)
        if self._rule.grid:
            return self._step_on_grid(self._rule.grid, limit)
        return self._use(Race).step(limit)

    def _is_small(self, work: int) -> bool:
        is_loaded = "sparselife.engines.native.library" in sys.modules
        return work <= SETUP_COST or (not is_loaded and self._counted + work <= IMPORT_COST)

    def _step_on_grid(self, grid: Grid, limit: int) -> int:
        if not self._stay and self.name != "dense":
            self._choose_for_grid(grid)
        if self.name == "dense":
            return self._use("dense").step(limit)
        if isinstance(self._holder, Race):
            gained = self._holder.step(min(limit, self._stay))
        else:
            gained = self._use(CounterEngine).step(limit)
        self._stay = max(0, self._stay - gained)
        return gained

    def _choose_for_grid(self, grid: Grid) -> None:
        """`dense` pays for the area. A few cells on a huge grid are better off without it."""
        cells = self._release()
        work = workload(cells.population, self._rule)
        is_sparse = not grid.is_finite or grid.area > 1000 * max(work, 1000)
        if is_sparse and (clearance := _clearance(cells, grid)) >= SHORTEST_STAY:
            # Until light can reach an edge, the grid is as good as the plane.
            self._stay = clearance
            self._use(Race, self._rule.on(None))
            return
        self._stay = SHORTEST_STAY
        if grid.is_finite and grid.area <= DENSE_CELLS_PER_UNIT * max(work, 10):
            with suppress(BudgetError):
                self._use("dense")


def _clearance(cells: Cells, grid: Grid) -> int:
    """The fewest empty lines between a live cell and an edge."""
    if not cells.bounds:
        return 0
    x, y, width, height = cells.bounds
    spans = [(grid.x, x, width), (grid.y, y, height)]
    return min(
        min(start - side.start, side.start + side.size - start - length)
        for side, start, length in spans
        if side.size
    )
