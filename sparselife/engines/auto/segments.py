"""Engines for one segment of a run on a grid that is too large or too empty for `dense`.

Each rests on the speed of light: in n generations, a cell affects only those within n cells of it.
A cell's depth is the number of lines between it and the nearest edge of the grid.
"""

import operator
from collections.abc import Iterator
from typing import NamedTuple

from sparselife.cells import Bounds, Cells, Motion
from sparselife.cells.base import difference
from sparselife.engines.base import Engine
from sparselife.engines.counter import CounterEngine
from sparselife.engines.registry import engine_factory
from sparselife.engines.simulation import Simulation
from sparselife.rules import Grid, Rule
from sparselife.rules.grid import Side
from sparselife.support.repeats import Repeats
from sparselife.support.resources import Resources

TUBE_SEGMENT = 256
"""The generations for which one window on a tube serves."""
BAND_DEPTH = 64
"""The cells at less than this depth make up the band along the edges."""
BAND_WORK = 20_000
"""After this many cell-generations the band is cut anew, since it may have grown inwards."""


class CycleEngine(Engine):
    """Skips whole periods of a pattern that is known to repeat."""

    def __init__(self, cycle: Motion, previous: str, cells: Cells) -> None:
        self.name, self._cycle, self._cells = previous, cycle, cells

    def advance_slice(self, limit: int) -> int:
        periods = limit // self._cycle.period
        self._cells = self._cells.shift(periods * self._cycle.dx, periods * self._cycle.dy)
        return periods * self._cycle.period

    def cells(self) -> Cells:
        return self._cells


class TubeEngine(Engine):
    """Runs `dense` on as much of a tube or strip as light can reach in TUBE_SEGMENT generations."""

    name = "dense"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        assert rule.grid
        grid, self._x, self._y = tube_window(cells, rule.grid)
        start = engine_factory("dense", rule.on(grid), resources)
        self._dense = start(cells.shift(-self._x, -self._y))

    def advance_slice(self, limit: int) -> int:
        return self._dense.advance_slice(limit)

    def cells(self) -> Cells:
        return self._dense.cells().shift(self._x, self._y)

    def population(self) -> int:
        return self._dense.population()


class BandEngine(Engine):
    """Runs only the band along the edges in `counter`, and the rest as on the plane.

    After n generations, the cells at depth n or more have felt no edge, so a run on the plane has
    them right. The others depend only on cells at a depth less than 2n, so a run of those alone on
    the grid has them right. Joined edges don't change that, since they join cells of depth 0.
    """

    name = "counter"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        assert rule.grid
        self._cells, self._rule, self._grid, self._resources = cells, rule, rule.grid, resources
        self._slices: Iterator[int] = iter(())
        self._limit = 0

    def advance_slice(self, limit: int) -> int:
        # Work in hand is dropped if it aims too far, and also if an error has ended it.
        gained = next(self._slices, None) if limit >= self._limit else None
        if gained is None:
            self._slices, self._limit = self._advance(limit), limit
        return gained or 0

    def _advance(self, limit: int) -> Iterator[int]:
        """Yield 0 after each slice of work, and at last the generations gained."""
        inner = interior(self._cells, self._grid, BAND_DEPTH)
        most = min(limit, edge_distance(inner, self._grid) // 2) if inner else limit
        band, generations = self._advance_band(self._cells.combine(difference, inner), most)
        if inner:
            budget = self._resources
            plane = Simulation(
                self._cells,
                self._rule.on(None),
                threads=budget.threads,
                max_memory=budget.max_memory,
            )
            while plane.generation < generations:
                plane.advance_slice(generations - plane.generation)
                yield 0
            near_edges = band.combine(difference, interior(band, self._grid, generations))
            band = near_edges.combine(
                operator.or_, interior(plane.cells(), self._grid, generations)
            )
            self.name = plane.engine_name
        self._cells = band
        yield generations

    def _advance_band(self, band: Cells, limit: int) -> tuple[Cells, int]:
        """Return the band's cells up to `limit` generations later, and how many that is."""
        counter = CounterEngine(band, self._rule, self._resources)
        generation = work = 0
        repeats = Repeats(band.to_set())
        while generation < limit and (work < BAND_WORK or generation < BAND_DEPTH // 2):
            generation += counter.advance_slice(limit - generation)
            work += counter.population()
            if period := repeats.period(generation, counter.cells().to_set()):
                generation = limit - (limit - generation) % period
        return counter.cells(), generation

    def cells(self) -> Cells:
        return self._cells


class Window(NamedTuple):
    """A finite grid, whose centre lies at (x, y) on a larger one."""

    grid: Grid
    x: int
    y: int


def tube_window(cells: Cells, grid: Grid) -> Window:
    """Return the part of a grid that the cells can reach in TUBE_SEGMENT generations."""

    def finite(side: Side, start: int, length: int) -> tuple[Side, int]:
        if side.size:
            return side, 0
        return Side(length + 2 * TUBE_SEGMENT + 2), start + length // 2

    x, y, width, height = cells.bounds or (0, 0, 0, 0)
    (across, x), (down, y) = finite(grid.x, x, width), finite(grid.y, y, height)
    return Window(Grid(grid.topology, across, down), x, y)


def edge_distance(cells: Cells, grid: Grid) -> int:
    """Return the least depth of any live cell, or 0 if there is none."""
    if not cells.bounds:
        return 0
    x, y, width, height = cells.bounds
    return min(
        min(start - side.start, side.start + side.size - start - length)
        for side, start, length in [(grid.x, x, width), (grid.y, y, height)]
        if side.size
    )


def interior(cells: Cells, grid: Grid, depth: int) -> Cells:
    """Return the cells that lie at that depth or deeper."""
    x, y, width, height = grid.overlap(cells.bounds or (0, 0, 0, 0))
    dx, dy = (depth if side.size else 0 for side in (grid.x, grid.y))
    return cells.crop(Bounds(x + dx, y + dy, max(width - 2 * dx, 0), max(height - 2 * dy, 0)))
