"""Chooses the engine, and chooses again as the run goes on.

Small jobs stay in `counter`, which needs no import. Larger ones go to `race` on the plane, and to
`voyage` on a bounded grid.
"""

import sys
from contextlib import suppress

from sparselife.engines.auto.bounded import BoundedGridSelector
from sparselife.engines.auto.plane import PlaneSelector
from sparselife.engines.auto.switching import SwitchingEngine
from sparselife.engines.counter import CounterEngine, workload
from sparselife.errors import BudgetError

# Work is counted in cell-generations of the counter engine, which take about 2 µs each.
IMPORT_COST = 80_000
"""Loading NumPy and the kernels, once in a process."""
SETUP_COST = 200
"""Handing a small pattern to a fast engine and back."""


class AutoEngine(SwitchingEngine):
    _counted = 0
    """The work that this process has given to `counter`: many small jobs repay the import."""

    def advance_slice(self, limit: int) -> int:
        if not isinstance(self._current, PlaneSelector | BoundedGridSelector):
            work = workload(self.population(), self._rule)
            if self._is_small(work * limit):
                AutoEngine._counted += work
                with suppress(BudgetError):  # the others need less memory
                    return self._switch_to(CounterEngine).advance_slice(limit)
        return self._switch_to(
            BoundedGridSelector if self._rule.grid else PlaneSelector
        ).advance_slice(limit)

    def _is_small(self, work: int) -> bool:
        is_loaded = "sparselife.jit.loader" in sys.modules
        return work <= SETUP_COST or (not is_loaded and self._counted + work <= IMPORT_COST)
