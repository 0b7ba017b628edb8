"""When a pattern repeats, in the same place or in another, and the cells that it ever covers."""

import operator
from collections.abc import Callable

from sparselife.cells import Cell, Cells, Motion, PackedCells
from sparselife.engines import Simulation
from sparselife.errors import LimitError
from sparselife.rules import Rule
from sparselife.support.repeats import Repeats

MAX_GENERATIONS = 1_000_000
"""Every generation has to be looked at, unless the pattern repeats."""

GENERATIONS_TO_REPEAT = 4096
"""A longer envelope is refused if the pattern has not been seen to repeat by then."""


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
    when a later generation repeats instead.
    """
    cells = simulation.cells()
    repeats = Repeats(cells)
    for generation in range(step, max_period + 1, step):
        work -= step * simulation.population()
        if work < 0:
            break
        simulation.advance(step)
        if offset := displacement(cells, simulation, rule):
            return Motion(generation, *offset)
        if not simulation.population() and not rule.fills_empty_space:
            break
        if repeats.saved_at and displacement(repeats.saved, simulation, rule):
            break
        repeats.renew(generation, simulation.cells)
    return None


def envelope(
    simulation: Simulation,
    rule: Rule,
    generations: int,
    on_progress: Callable[[int], object] | None = None,
) -> Cells:
    """Return the union of the simulation's cells now and in each of the next `generations`.

    Once the cells repeat, the whole periods that are left are copies of the last one.
    """
    total = recent = simulation.cells()  # `recent` is the union since the cells that are saved
    repeats, done = Repeats(total), 0
    while done < generations:
        if done == GENERATIONS_TO_REPEAT and generations > MAX_GENERATIONS:
            raise LimitError(
                f"an envelope covers at most {MAX_GENERATIONS:,} generations, unless the pattern "
                "soon repeats"
            )
        simulation.advance(1, on_progress)
        done += 1
        recent = _union(recent, simulation.cells())
        if shift := displacement(repeats.saved, simulation, rule):
            motion = Motion(done - repeats.saved_at, *shift)
            laps, rest = divmod(generations - repeats.saved_at, motion.period)
            total = _union(total, _repeated(recent, motion, laps))
            for _ in range(rest):
                simulation.advance(1)
                total = _union(total, _moved(simulation.cells(), motion, laps - 1))
            return total
        if repeats.renew(done, simulation.cells):
            total, recent = _union(total, recent), repeats.saved
    return _union(total, recent)


def _repeated(cells: Cells, motion: Motion, laps: int) -> Cells:
    """Return the union of `laps` copies, each a period on from the last, by doubling."""
    copies = 1
    total: Cells = PackedCells(*cells.placed_tree)
    while copies < laps and motion.moves:
        step = min(copies, laps - copies)
        total = _union(total, _moved(total, motion, step))
        copies += step
    return total


def _moved(cells: Cells, motion: Motion, laps: int) -> Cells:
    return cells.shift(laps * motion.dx, laps * motion.dy)


def _union(one: Cells, other: Cells) -> Cells:
    return one.combine(operator.or_, other)
