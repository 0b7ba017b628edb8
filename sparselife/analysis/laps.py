"""Long periods on a grid with joined edges, where spaceships come back after whole laps."""

from collections.abc import Iterator
from math import lcm

from sparselife.analysis.budget import advanced
from sparselife.cells import Cells, Motion
from sparselife.rules import Rule
from sparselife.rules.grid import PLANE, TORUS

_GENERATIONS_PER_CELL = 4
"""This is a glider's pace, and a multiple of that of the other common ships."""


def find_lap_period(cells: Cells, rule: Rule, step: int, max_period: int) -> Motion | None:
    """Find the least period, if the cells repeat when the common ships have all done whole laps.

    That takes a few long runs, which are far quicker than a look at every generation. `step` is
    the period of the population.
    """
    grid = rule.grid
    if not grid or not grid.is_finite or grid.topology == PLANE:
        return None
    laps = 1 if grid.topology == TORUS else 2  # A twisted edge reflects what crosses it.
    period = lcm(laps * _GENERATIONS_PER_CELL * lcm(grid.x.size, grid.y.size), step)
    if period > 2 * max_period or advanced(cells, rule, period) != cells:
        return None
    for prime in _prime_factors(period):
        if advanced(cells, rule, period // prime) == cells:
            period //= prime
    return Motion(period, 0, 0) if period <= max_period else None


def _prime_factors(number: int) -> Iterator[int]:
    """Yield each prime as often as it divides the number."""
    factor = 2
    while factor * factor <= number:
        if number % factor:
            factor += 1
        else:
            yield factor
            number //= factor
    yield number
