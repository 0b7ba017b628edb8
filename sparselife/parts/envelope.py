"""Every cell that is ever alive in a run."""

import operator
from collections.abc import Callable

from sparselife.cells import Cells, Motion, PackedCells
from sparselife.engines import Simulation
from sparselife.errors import LimitError
from sparselife.parts.periodicity import displacement
from sparselife.rules import Rule

MAX_GENERATIONS = 1_000_000
"""Every generation has to be looked at, unless the pattern repeats."""

GENERATIONS_TO_REPEAT = 4096
"""A longer envelope is refused if the pattern has not been seen to repeat by then."""


def envelope(
    simulation: Simulation,
    rule: Rule,
    generations: int,
    on_progress: Callable[[int], object] | None = None,
) -> Cells:
    """Return the union of the simulation's cells now and in each of the next `generations`.

    Each generation is compared with one that is saved at ever longer intervals (Brent's method).
    Once the cells repeat, the whole periods that are left are copies of the last one.
    """
    total = saved = recent = simulation.cells()  # `recent` is the union since `saved`
    done = saved_at = 0
    while done < generations:
        if done == GENERATIONS_TO_REPEAT and generations > MAX_GENERATIONS:
            raise LimitError(
                f"an envelope covers at most {MAX_GENERATIONS:,} generations, unless the pattern "
                "soon repeats"
            )
        simulation.advance(1, on_progress)
        done += 1
        recent = _union(recent, simulation.cells())
        if shift := displacement(saved, simulation, rule):
            motion = Motion(done - saved_at, *shift)
            laps, rest = divmod(generations - saved_at, motion.period)
            total = _union(total, _repeated(recent, motion, laps))
            for _ in range(rest):
                simulation.advance(1)
                total = _union(total, _moved(simulation.cells(), motion, laps - 1))
            return total
        if done > 2 * saved_at:
            total = _union(total, recent)
            saved = recent = simulation.cells()
            saved_at = done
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
