"""Chooses the engine on a bounded grid.

`dense` pays for the whole area, so a few cells on a huge grid are better off without it, and an
unbounded tube does not fit in it. Such a run goes in legs. Until light can reach an edge, the grid
is as good as the plane. Near an edge, `counter` takes over, or `dense` on a piece of the tube.
Between legs, the cells are compared with earlier ones (Brent's method), and once they have come
back, whole periods are skipped.
"""

from contextlib import suppress

from sparselife.cells import Cells, Motion
from sparselife.engines.auto.plane import PlaneSelector
from sparselife.engines.auto.switching import SwitchingEngine
from sparselife.engines.base import Engine
from sparselife.engines.counter import CounterEngine, workload
from sparselife.engines.registry import engine_class
from sparselife.errors import BudgetError
from sparselife.rules import Grid, Rule
from sparselife.rules.grid import Side
from sparselife.support.resources import Resources

MIN_SEGMENT = 64
TUBE_SEGMENT = 256
SMALL_AREA = 1 << 20
"""`dense` takes a grid of this size whatever is on it."""

# The area that `dense` steps in the time that one live cell takes elsewhere.
AREA_PER_CELL_ON_PLANE = 1000
AREA_PER_CELL_IN_COUNTER = 100_000


class BoundedGridSelector(SwitchingEngine):
    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        super().__init__(cells, rule, resources)
        assert rule.grid
        self._grid = rule.grid
        self._segment_left = 0  # the generations that are left of it
        self._saved, self._age, self._save_interval = cells, 0, 1
        self._cycle: Motion | None = None

    def advance_slice(self, limit: int) -> int:
        if self.name == "dense" and self._grid.is_finite:
            return self._switch_to("dense").advance_slice(limit)
        if self._cycle and limit >= self._cycle.period:
            return self._skip(self._cycle, limit // self._cycle.period)
        if not (self._segment_left and isinstance(self._current, Engine)):
            self._watch_for_cycle(self._release())
            self._begin_segment(self.cells())
            return 0
        gained = self._current.advance_slice(min(limit, self._segment_left))
        self._segment_left -= gained
        self._age += gained
        return gained

    def _begin_segment(self, cells: Cells) -> None:
        grid, edge_distance = self._grid, _edge_distance(cells, self._grid)
        is_far_from_edges = edge_distance >= MIN_SEGMENT
        area_per_cell = AREA_PER_CELL_ON_PLANE if is_far_from_edges else AREA_PER_CELL_IN_COUNTER
        worthwhile = max(SMALL_AREA, area_per_cell * workload(cells.population, self._rule))
        if _window(cells, grid)[0].area <= worthwhile and (grid.is_finite or not is_far_from_edges):
            with suppress(BudgetError):
                self._switch_to("dense" if grid.is_finite else _TubeWindow)
                self._segment_left = TUBE_SEGMENT
                return
        if is_far_from_edges and not self._rule.fills_empty_space:
            self._switch_to(PlaneSelector, self._rule.on(None))
            self._segment_left = edge_distance
        else:
            self._switch_to(CounterEngine)
            self._segment_left = MIN_SEGMENT

    def _watch_for_cycle(self, cells: Cells) -> None:
        if self._cycle or not self._age:
            return
        old, new = self._saved.bounds, cells.bounds
        dx = new.x - old.x if old and new and not self._grid.x.size else 0
        dy = new.y - old.y if old and new and not self._grid.y.size else 0
        if cells.shift(-dx, -dy) == self._saved:
            self._cycle = Motion(self._age, dx, dy)
        elif self._age >= self._save_interval:
            self._saved, self._age, self._save_interval = cells, 0, 2 * self._age

    def _skip(self, cycle: Motion, laps: int) -> int:
        self._current = self.cells().shift(laps * cycle.dx, laps * cycle.dy)
        return laps * cycle.period


class _TubeWindow(Engine):
    """`dense` on as much of a tube or strip as light can reach in TUBE_SEGMENT generations."""

    name = "dense"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        assert rule.grid
        window, self._x, self._y = _window(cells, rule.grid)
        self._dense = engine_class("dense")(
            cells.shift(-self._x, -self._y), rule.on(window), resources
        )

    def advance_slice(self, limit: int) -> int:
        return self._dense.advance_slice(limit)

    def cells(self) -> Cells:
        return self._dense.cells().shift(self._x, self._y)

    def population(self) -> int:
        return self._dense.population()


def _window(cells: Cells, grid: Grid) -> tuple[Grid, int, int]:
    """A finite grid that serves for one leg, and the x and y of its centre."""

    def finite(side: Side, start: int, length: int) -> tuple[Side, int]:
        return (
            (side, 0) if side.size else (Side(length + 2 * TUBE_SEGMENT + 2), start + length // 2)
        )

    x, y, width, height = cells.bounds or (0, 0, 0, 0)
    (across, x), (down, y) = finite(grid.x, x, width), finite(grid.y, y, height)
    return Grid(grid.topology, across, down), x, y


def _edge_distance(cells: Cells, grid: Grid) -> int:
    """The fewest empty lines between a live cell and an edge."""
    if not cells.bounds:
        return 0
    x, y, width, height = cells.bounds
    return min(
        min(start - side.start, side.start + side.size - start - length)
        for side, start, length in [(grid.x, x, width), (grid.y, y, height)]
        if side.size
    )
