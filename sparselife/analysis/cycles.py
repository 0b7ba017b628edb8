"""The least period of a pattern that is known or thought to repeat, and when it begins to.

Each of these takes a few long runs, which are far quicker than a look at every generation.
"""

from collections.abc import Iterator
from math import gcd, lcm

from sparselife.analysis.ash import Ash
from sparselife.analysis.budget import BudgetedSimulation, advanced
from sparselife.cells import Cells, Motion
from sparselife.errors import LimitError
from sparselife.parts.periods import displacement
from sparselife.rules import Rule
from sparselife.rules.grid import PLANE, TORUS

_GENERATIONS_PER_CELL = 4
"""This is a glider's pace, and a multiple of that of the other common ships."""
_LARGEST_TRIAL_FACTOR = 10**6
_NEAR_GUESS = 16


def least_motion(simulation: BudgetedSimulation, rule: Rule, period: int) -> Motion | None:
    """Run a supposed period. If the cells are back, find the least period, which divides it."""
    cells = simulation.cells()
    simulation.advance(period)
    if not (shift := displacement(cells, simulation, rule)):
        return None
    simulation.release()
    motion = Motion(period, *shift)
    for factor in _factors(gcd(*motion)):  # A shorter period has its share of the shift.
        shorter = Motion(*(part // factor for part in motion))
        if advanced(cells, rule, shorter.period) == cells.shift(shorter.dx, shorter.dy):
            motion = shorter
        elif factor > _LARGEST_TRIAL_FACTOR**2:
            raise LimitError("the pattern is back by then, but the period is too hard to factor")
    return motion


def _factors(number: int) -> Iterator[int]:
    """Yield each prime as often as it divides the number. A huge last factor may be no prime."""
    factor = 2
    while factor * factor <= number and factor <= _LARGEST_TRIAL_FACTOR:
        if number % factor:
            factor += 1
        else:
            yield factor
            number //= factor
    if number > 1:
        yield number


def find_lap_period(cells: Cells, rule: Rule, step: int, max_period: int) -> Motion | None:
    """Find the least period, if the cells repeat when the common ships have all done whole laps.

    `step` is the period of the population.
    """
    grid = rule.grid
    if not grid or not grid.is_finite or grid.topology == PLANE:
        return None
    laps = 1 if grid.topology == TORUS else 2  # A twisted edge reflects what crosses it.
    period = lcm(laps * _GENERATIONS_PER_CELL * lcm(grid.x.size, grid.y.size), step)
    if period > 2 * max_period:
        return None
    motion = least_motion(BudgetedSimulation(cells, rule), rule, period)
    return motion if motion and motion.period <= max_period else None


def find_lifespan(
    start: Cells,
    rule: Rule,
    proof: Ash | Motion,
    proved_at: int,
    *,
    guess: int = 0,
    engine: str = "auto",
) -> tuple[int, Cells]:
    """Return the lifespan of `start` and its cells then, given a proof that holds at `proved_at`.

    This is a bisection. Each run starts from the last generation that was found unsettled, so
    together they are no longer than one run from the start. A good `guess` spares most of them.
    """

    def later(cells: Cells, generations: int) -> Cells:
        return advanced(cells, rule, generations, engine=engine)

    def is_settled(generation: int, cells: Cells) -> bool:
        if isinstance(proof, Ash):
            return proof.holds_from(generation - proved_at, cells)
        simulation = BudgetedSimulation(cells, rule, engine=engine)
        simulation.advance(proof.period)
        return displacement(cells, simulation, rule) is not None

    low, high, cells = 0, proved_at, start
    if is_settled(low, cells):
        return low, cells
    while high - low > 1:
        likely = (at for at in (guess - 1, guess, guess + _NEAR_GUESS) if low < at < high)
        middle = next(likely, (low + high) // 2)
        candidate = later(cells, middle - low)
        if is_settled(middle, candidate):
            high = middle
        else:
            low, cells = middle, candidate
    return high, later(cells, 1)
