"""Finds when a small grid starts to repeat, and with which period, in a few native calls.

One copy runs until the engine sees it repeat, and on to a multiple of the period. A second copy
then runs from the start beside it, so they are equal from the first generation that comes back.
"""

from collections.abc import Callable

from sparselife.cells import Cells
from sparselife.engines.dense.engine import FIRST_SAVE_INTERVAL, WORDS_PER_RUN, DenseEngine
from sparselife.rules import Rule
from sparselife.support.resources import Resources


def find_cycle(
    cells: Cells, rule: Rule, resources: Resources, limit: int, report: Callable[[int], object]
) -> tuple[int, int, Cells] | None:
    """Return the lifespan, the period and the cells at that lifespan, or None if over `limit`.

    Between slices, `report` is given the generations run, up to the limit.
    """
    ahead, behind = _Runner(cells, rule, resources), _Runner(cells, rule, resources)
    generation, latest = 0, 3 * limit + 2 * FIRST_SAVE_INTERVAL  # Brent's method is done by then.
    while not (period := ahead.period) or generation % period:
        report(min(generation, limit))
        if not period and generation >= latest:
            return None
        generation += ahead.advance_slice(-generation % period if period else latest - generation)
    lifespan = 0
    while gained := behind.run_until_equal(ahead):
        report(min(generation, limit))
        lifespan += gained
    return (lifespan, period, behind.cells()) if max(lifespan, period) <= limit else None


class _Runner(DenseEngine):
    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        super().__init__(cells, rule, resources)
        # Longer passes would show only a multiple of the period.
        self._bit_grid.longest_pass = self._bit_grid.queue.size = 1

    @property
    def period(self) -> int:
        return self._bit_grid.repetition.period

    def run_until_equal(self, other: "_Runner") -> int:
        generations = WORDS_PER_RUN // (2 * self._words_per_generation) + 1
        return self._kernels.run_until_equal(self._bit_grid, other._bit_grid, generations)
