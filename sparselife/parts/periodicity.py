"""Finding when a pattern repeats, in the same place or in another."""

from sparselife.cells import Cell, Cells, Motion
from sparselife.engines import Simulation
from sparselife.rules import Rule

_FIRST_SAVE = 8


def displacement(before: Cells, simulation: Simulation, rule: Rule) -> Cell | None:
    """Return how far the cells have moved, if the simulation now holds the same ones again."""
    if simulation.population() != before.population:
        return None
    after = simulation.cells()
    old, new = before.bounds, after.bounds
    if not old or not new:
        return (0, 0) if old == new else None  # With states, cells outlast the population.
    if (old.width, old.height) != (new.width, new.height):
        return None
    dx, dy = new.x - old.x, new.y - old.y
    if rule.grid and ((dx and rule.grid.x.size) or (dy and rule.grid.y.size)):
        return None  # a pattern that moves towards an edge will reach it
    return (dx, dy) if before.shift(dx, dy) == after else None


def find_motion(
    simulation: Simulation, rule: Rule, max_period: int, work: int, step: int = 1
) -> Motion | None:
    """Find the first multiple of `step`, up to `max_period`, at which the simulation repeats.

    The search also ends once the populations that it has seen add up to more than `work`, or
    when a later generation repeats instead, which Brent's method notices.
    """
    cells = saved = simulation.cells()
    saved_at = _FIRST_SAVE // 2
    for generation in range(step, max_period + 1, step):
        work -= step * simulation.population()
        if work < 0:
            break
        simulation.advance(step)
        if offset := displacement(cells, simulation, rule):
            return Motion(generation, *offset)
        if not simulation.population() and not rule.fills_empty_space:
            break
        if saved is not cells and displacement(saved, simulation, rule):
            break
        if generation >= 2 * saved_at:
            saved, saved_at = simulation.cells(), generation
    return None
