"""Chooses the engine on a bounded grid.

`dense` pays for the whole area, so a few cells on a huge grid are better off without it, and an
unbounded tube does not fit in it. Such a run goes in segments, each in the best engine of
`segments`. Until a change can reach an edge, at one cell a generation, the run is the same as on
the plane. Between segments, the cells are compared with earlier ones (Brent's method), and once
they have come back, whole periods are skipped.
"""

from functools import partial

from sparselife.cells import Cells, Motion
from sparselife.engines.auto import segments
from sparselife.engines.auto.plane import PlaneSelector
from sparselife.engines.base import Choice, EngineFactory, FixedPolicy, Policy, Run
from sparselife.engines.counter import workload
from sparselife.engines.registry import engine_factory
from sparselife.errors import BudgetError
from sparselife.rules import Rule
from sparselife.support.repeats import Repeats
from sparselife.support.resources import Resources

MIN_SEGMENT = 64
"""A pattern runs as on the plane only if that is safe for at least this many generations."""
SMALL_AREA = 1 << 20
"""`dense` takes a grid of this size whatever is on it."""

# These are the areas that `dense` steps in the time that one live cell takes elsewhere.
AREA_PER_CELL_ON_PLANE = 1000
AREA_PER_CELL_IN_COUNTER = 100_000


class BoundedGridSelector(Policy):
    def __init__(self, rule: Rule, resources: Resources) -> None:
        assert rule.grid
        self._rule, self._grid, self._resources = rule, rule.grid, resources
        self._segment: Policy | None = None
        self._segment_left: int | None = 0
        """The generations for which the segment's engine stays exact; None means for ever."""
        self._is_dense, self._dense_fits = False, True
        self._repeats: Repeats[Cells] | None = None
        self._generation = 0
        self._cycle: Motion | None = None

    def choose(self, run: Run, limit: int) -> Choice:
        if self._segment_left == 0:
            self._watch_for_cycle(run.cells())
        if self._cycle and limit >= self._cycle.period:
            self._segment_left, self._segment = 0, None
            return Choice(partial(segments.CycleEngine, self._cycle, run.engine_name), limit)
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
        distance = 0 if rule.fills_empty_space else segments.edge_distance(cells, self._grid)
        self._is_dense = self._dense_fits and self._dense_pays(cells, distance)
        if self._is_dense and self._grid.is_finite:
            return FixedPolicy(engine_factory("dense", rule, resources)), None
        if self._is_dense:
            return self._fixed(segments.TubeEngine), segments.TUBE_SEGMENT
        if distance >= MIN_SEGMENT:
            # Until then, nothing can have crossed an edge.
            return PlaneSelector(rule.on(None), resources), distance
        interior = segments.interior(cells, self._grid, segments.BAND_DEPTH)
        if interior and not rule.fills_empty_space:
            return self._fixed(segments.BandEngine), segments.edge_distance(interior, self._grid)
        return FixedPolicy(engine_factory("counter", rule, resources)), MIN_SEGMENT

    def _fixed(self, engine: type[segments.TubeEngine | segments.BandEngine]) -> Policy:
        factory: EngineFactory = partial(engine, rule=self._rule, resources=self._resources)
        return FixedPolicy(factory)

    def _dense_pays(self, cells: Cells, edge_distance: int) -> bool:
        area = segments.tube_window(cells, self._grid).grid.area
        work = workload(cells.population, self._rule)
        if edge_distance >= MIN_SEGMENT:
            return self._grid.is_finite and area <= max(SMALL_AREA, AREA_PER_CELL_ON_PLANE * work)
        if area <= max(SMALL_AREA, AREA_PER_CELL_ON_PLANE * work):
            return True
        in_counter = work - segments.interior(cells, self._grid, segments.BAND_DEPTH).population
        return area <= AREA_PER_CELL_IN_COUNTER * in_counter

    def _watch_for_cycle(self, cells: Cells) -> None:
        """Note the period and the shift, once the cells have come back."""
        repeats = self._repeats = self._repeats or Repeats(cells)
        if self._cycle or self._generation == repeats.saved_at:
            return
        old, new = repeats.saved.bounds, cells.bounds
        dx = new.x - old.x if old and new and not self._grid.x.size else 0
        dy = new.y - old.y if old and new and not self._grid.y.size else 0
        if cells.shift(-dx, -dy) == repeats.saved:
            self._cycle = Motion(self._generation - repeats.saved_at, dx, dy)
        else:
            repeats.renew(self._generation, lambda: cells)
