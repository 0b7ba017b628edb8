"""Chooses the engine for a rule with more than two states.

The plane has only `layers`. A bounded grid goes in segments and skips whole periods, as it does
with two states. No engine runs just the band along the edges, so a few cells near an edge of a huge
grid stay in `counter`.
"""

from sparselife.cells import Cells
from sparselife.cells.layered import occupied_cells
from sparselife.engines.auto import bounded, segments
from sparselife.engines.base import FixedPolicy, Policy
from sparselife.engines.registry import engine_factory
from sparselife.rules import Rule
from sparselife.support.resources import Resources


def workload(cells: Cells) -> int:
    """Return how many cells one generation of `counter` visits: all that are not in state 0."""
    return occupied_cells(cells).population


def selector_for(rule: Rule, resources: Resources) -> Policy:
    if rule.grid:
        return _GridSelector(rule, resources)
    return FixedPolicy(engine_factory("layers", rule, resources))


class _GridSelector(bounded.BoundedGridSelector):
    def _next_segment(self, cells: Cells) -> tuple[Policy, int | None]:
        rule, resources = self._rule, self._resources
        distance = segments.edge_distance(cells, self._grid)
        is_far_from_edges = distance >= bounded.MIN_SEGMENT
        area_per_cell = (
            bounded.AREA_PER_CELL_ON_PLANE
            if is_far_from_edges
            else bounded.AREA_PER_CELL_IN_COUNTER
        )
        area = segments.tube_window(cells, self._grid).grid.area
        dense_pays = area <= max(bounded.SMALL_AREA, area_per_cell * workload(cells))
        self._is_dense = self._dense_fits and dense_pays
        if self._is_dense and self._grid.is_finite:
            return FixedPolicy(engine_factory("dense", rule, resources)), None
        if self._is_dense:
            return self._fixed(segments.TubeEngine), segments.TUBE_SEGMENT
        if is_far_from_edges:
            return selector_for(rule.on(None), resources), distance
        return FixedPolicy(engine_factory("counter", rule, resources)), bounded.MIN_SEGMENT
