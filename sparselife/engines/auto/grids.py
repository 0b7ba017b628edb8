"""Chooses the engine on a bounded grid.

`dense` pays for the whole area, so a few cells on a huge grid are better off without it, and an
unbounded tube does not fit in it. Such a run goes in segments, each in the engine that suits it.
All of these rest on the speed of light: in n generations, a cell affects only those within n cells
of it. A cell's *depth* is the number of lines between it and the nearest edge of the grid.

Between segments, the cells are compared with earlier ones, and once they have come back, whole
periods are skipped.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from sparselife.cells import Bounds, Cells, Motion
from sparselife.engines.auto.plane import PlaneSelector
from sparselife.engines.base import Choice, Engine, EngineFactory, FixedPolicy, Policy, Run
from sparselife.engines.counter import CounterEngine, workload
from sparselife.engines.simulation import Simulation, engine_factory
from sparselife.errors import BudgetError
from sparselife.rules import Grid, Rule
from sparselife.rules.grid import Side
from sparselife.support.repeats import Repeats
from sparselife.support.resources import Resources

MIN_SEGMENT = 64
"""A pattern runs as on the plane only if that is safe for at least this many generations."""
SMALL_AREA = 1 << 20
"""`dense` takes a grid of this size whatever is on it."""

# These are the areas that `dense` steps in the time that one live cell takes elsewhere.
AREA_PER_CELL_ON_PLANE = 1000
AREA_PER_CELL_IN_COUNTER = 100_000

TUBE_SEGMENT = 256
"""The generations for which one window on a tube serves."""
BAND_DEPTH = 64
"""The cells at less than this depth make up the band along the edges."""
BAND_WORK = 20_000
"""After this many cell-generations the band is cut anew, since it may have grown inwards."""


class BoundedGridSelector(Policy):
    def __init__(self, rule: Rule, resources: Resources) -> None:
        assert rule.grid
        self._rule, self._grid, self._resources = rule, rule.grid, resources
        self._segment: Policy | None = None
        self._segment_left: int | None = 0
        """The generations for which the segment's engine stays exact; None means for ever."""
        self._is_dense, self._dense_fits = False, True
        self._repeats: Repeats[tuple[int, Cells]] | None = None
        self._generation = self._segments = 0
        self._cycle: Motion | None = None

    def choose(self, run: Run, limit: int) -> Choice:
        if self._segment_left == 0:
            self._watch_for_cycle(run.cells())
        if self._cycle and limit >= self._cycle.period and not run.is_watched:
            self._segment_left, self._segment = 0, None
            return Choice(partial(CycleEngine, self._rule, self._cycle, run.engine_name), limit)
        if not self._segment or self._segment_left == 0:
            self._segment, self._segment_left = self._next_segment(run.cells())
        return self._segment.choose(run, min(limit, self._segment_left or limit))

    def record(self, gained: int, seconds: float) -> None:
        if self._segment:
            self._segment.record(gained, seconds)
        if self._segment_left:
            self._segment_left -= gained
            self._generation += gained

    def recover(self, error: BudgetError) -> None:
        assert self._segment
        if self._is_dense:
            self._dense_fits, self._segment, self._segment_left = False, None, 0
        else:
            self._segment.recover(error)

    def _next_segment(self, cells: Cells) -> tuple[Policy, int | None]:
        """Return the policy for the next segment, and how many generations that may last."""
        rule, resources = self._rule, self._resources
        distance = 0 if rule.fills_empty_space else edge_distance(cells, self._grid)
        self._is_dense = self._dense_fits and self._dense_pays(cells, distance)
        if self._is_dense and self._grid.is_finite:
            return FixedPolicy(engine_factory("dense", rule, resources)), None
        if self._is_dense:
            return self._fixed(TubeEngine), TUBE_SEGMENT
        if distance >= MIN_SEGMENT:
            # Until then, nothing can have crossed an edge.
            return PlaneSelector(rule.on(None), resources), distance
        inner = interior(cells, self._grid, BAND_DEPTH)
        if inner and not rule.fills_empty_space:
            return self._fixed(BandEngine), edge_distance(inner, self._grid)
        return FixedPolicy(engine_factory("counter", rule, resources)), MIN_SEGMENT

    def _fixed(self, engine: type[TubeEngine | BandEngine]) -> Policy:
        factory: EngineFactory = partial(engine, rule=self._rule, resources=self._resources)
        return FixedPolicy(factory)

    def _dense_pays(self, cells: Cells, distance: int) -> bool:
        area = tube_window(cells, self._grid).grid.area
        work = workload(cells.population, self._rule)
        if distance >= MIN_SEGMENT:
            return self._grid.is_finite and area <= max(SMALL_AREA, AREA_PER_CELL_ON_PLANE * work)
        if area <= max(SMALL_AREA, AREA_PER_CELL_ON_PLANE * work):
            return True
        in_counter = work - interior(cells, self._grid, BAND_DEPTH).population
        return area <= AREA_PER_CELL_IN_COUNTER * in_counter

    def _watch_for_cycle(self, cells: Cells) -> None:
        """Note the period and the shift, once the cells have come back.

        Time is counted in segments. By generations, a long quick start would put off the next
        saving of the cells for as long again, through short and slow segments.
        """
        repeats = self._repeats = self._repeats or Repeats((self._generation, cells))
        then, saved = repeats.saved
        if self._cycle or self._generation == then:
            return
        self._segments += 1
        old, new = saved.bounds, cells.bounds
        dx = new.x - old.x if old and new and not self._grid.x.size else 0
        dy = new.y - old.y if old and new and not self._grid.y.size else 0
        if cells.shift(-dx, -dy) == saved:
            self._cycle = Motion(self._generation - then, dx, dy)
        else:
            repeats.renew(self._segments, lambda: (self._generation, cells))


class CycleEngine(Engine):
    """Skips whole periods of a pattern that is known to repeat."""

    def __init__(self, rule: Rule, cycle: Motion, previous: str, cells: Cells) -> None:
        self.name, self._rule, self._cycle, self._cells = previous, rule, cycle, cells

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
        self.code = self._dense.code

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
        band, generations = self._advance_band(self._cells - inner, most)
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
            near_edges = band - interior(band, self._grid, generations)
            band = near_edges | interior(plane.cells(), self._grid, generations)
            self.name = plane.engine_name
        self._cells = band
        yield generations

    def _advance_band(self, band: Cells, limit: int) -> tuple[Cells, int]:
        """Return the band's cells up to `limit` generations later, and how many that is."""
        counter = CounterEngine(band, self._rule, self._resources)
        generation = work = 0
        repeats = Repeats(counter.cells())
        while generation < limit and (work < BAND_WORK or generation < BAND_DEPTH // 2):
            generation += counter.advance_slice(limit - generation)
            work += counter.cells().population
            if period := repeats.period(generation, counter.cells()):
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
    """Return the least depth of any cell, or 0 if there is none."""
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
