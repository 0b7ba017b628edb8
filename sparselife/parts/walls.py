"""What decides the future of a pattern with marks: its live cells, and the walls that they meet.

A job that runs such a pattern drops the other marks, since a trail makes every spaceship grow.
Cells *meet* a wall when it makes a difference, so a spark that dies beside one does not meet it.
"""

from collections.abc import Callable
from dataclasses import replace

from sparselife.cells import Cells
from sparselife.engines import Simulation
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule
from sparselife.rules.families import Walled

Simulate = Callable[[Cells, Rule], Simulation]

_FIRST_LOOK = 32  # generations


def without_marks(data: PatternData, simulate: Simulate = Simulation) -> PatternData:
    """Return a pattern whose live cells run the same: they alone, or they and the walls."""
    if not data.rule.states.are_marks:
        return data
    if not data.walls:
        return without_walls(data)
    cells = data.live | data.walls.painted(Walled.wall)
    walled = replace(data, cells=cells, rule=replace(data.rule, states=Walled()))
    if data.rule.states.after:
        return walled
    # A wall wipes some marks beside it in the first generation, and so nothing is born on them.
    struck = later(walled, 1, simulate).live - later(data, 1, simulate).live
    return replace(walled, cells=cells | struck.painted(Walled.struck))


def without_walls(data: PatternData) -> PatternData:
    return replace(data, cells=data.live, rule=data.rule.beneath)


def for_run(data: PatternData, generations: int, simulate: Simulate = Simulation) -> PatternData:
    """Drop the marks, and the walls too unless the live cells meet one in so many generations."""
    data = without_marks(data, simulate)
    if data.walls and not time_to_meet(data, generations, simulate):
        return without_walls(data)
    return data


def time_to_meet(walled: PatternData, generations: int, simulate: Simulate) -> int | None:
    """Return a number of generations in which the cells meet a wall, or None if so many won't do.

    The pattern is one that `without_marks` gave. The number is up to twice the least.
    """
    simulation = simulate(walled.cells, replace(walled.rule, states=Walled(keeps_record=True)))
    while (done := simulation.generation) < generations:
        simulation.advance(min(max(done, _FIRST_LOOK), generations - done))
        if simulation.cells().where([Walled.struck]):
            return simulation.generation
    return None


def later(data: PatternData, generations: int, simulate: Simulate) -> PatternData:
    simulation = simulate(data.cells, data.rule)
    simulation.advance(generations)
    return replace(data, cells=simulation.cells(), generation=data.generation + generations)
