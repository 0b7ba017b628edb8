"""Moves cells with states into the rows of the dense engine, and out again."""

from sparselife.cells import Cells, arrays
from sparselife.cells.layered import LayeredCells
from sparselife.engines.dense.engine import DenseEngine
from sparselife.engines.state_planes import FIRST_BIT, LIVE, bit_planes, in_states, plane_count
from sparselife.jit import loader
from sparselife.jit.target import LoadedCode
from sparselife.pattern_data import within_grid
from sparselife.rules import Rule
from sparselife.rules.states import MultiStateRule
from sparselife.support.resources import Resources


class StatesDenseEngine(DenseEngine):
    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        assert isinstance(cells, LayeredCells)
        assert isinstance(rule, MultiStateRule)
        self._states = states = rule.states
        self._plane_count = plane_count(states)
        self._next_to_walls: Cells | None = None
        if states.wall is not None and (walls := within_grid(cells.in_state(states.wall), rule)):
            touched = DenseEngine(walls, rule.touch, resources)
            touched.advance_slice(1)
            self._next_to_walls = touched.cells()
            del touched  # Two engines never share the memory budget.
        super().__init__(cells, rule, resources)

    def _code_for(self, rule: Rule) -> LoadedCode:
        return loader.rule_code("sparselife.engines.dense.states.simd", rule.table, self._states)

    def _load(self, cells: Cells) -> None:
        assert isinstance(cells, LayeredCells)
        for plane, layer in enumerate([*cells.bits, self._next_to_walls], FIRST_BIT):
            if layer:
                self._bitmap(plane)[:] = arrays.to_bitmap(layer, self._window)
        bits = [self._bitmap(plane) for plane in bit_planes(self._states)]
        self._bitmap(LIVE)[:] = in_states(self._states.live, bits)
        if self._next_to_walls:  # No generation writes that plane, so both copies need it now.
            current, other, _ = self._copies
            other[:] = current

    def cells(self) -> Cells:
        left, top = self._window.x, self._window.y
        bits = [arrays.from_bitmap(self._bitmap(p), left, top) for p in bit_planes(self._states)]
        return LayeredCells(bits, self._states.live)
