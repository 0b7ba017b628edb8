"""The definition of correct for more than two states: the two-state step, and then a table."""

from collections.abc import Mapping, Set

from sparselife.cells import Cell, Cells
from sparselife.cells.layered import LayeredCells
from sparselife.engines.base import Engine
from sparselife.engines.counter import BYTES_PER_CELL, next_on_grid, next_on_plane
from sparselife.rules import Rule
from sparselife.rules.states import MultiStateRule
from sparselife.support.resources import Resources
from sparselife.support.signals import interruptible


def next_states(cells: Mapping[Cell, int], rule: MultiStateRule) -> dict[Cell, int]:
    """Return the state of each cell one generation later. Cells in state 0 are left out."""
    states = rule.states
    live = {cell for cell, state in cells.items() if state in states.live}
    lives = _next_live(live, rule.beneath)
    if walls := {cell for cell, state in cells.items() if state == states.wall}:
        lives -= live & _next_live(walls, rule.touch)
    after = {cell: states.after[cells.get(cell, 0)][cell in lives] for cell in lives | cells.keys()}
    return {cell: state for cell, state in after.items() if state}


def _next_live(live: Set[Cell], rule: Rule) -> set[Cell]:
    return next_on_grid(live, rule, rule.grid) if rule.grid else next_on_plane(live, rule)


class StatesCounterEngine(Engine):
    name = "counter"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        assert isinstance(cells, LayeredCells)
        assert isinstance(rule, MultiStateRule)
        self._rule, self._resources = rule, resources
        resources.require(BYTES_PER_CELL * cells.occupied.population, self.name)
        self._states = cells.to_states()

    def advance_slice(self, limit: int) -> int:
        self._resources.require(BYTES_PER_CELL * len(self._states), self.name)
        with interruptible():
            after = next_states(self._states, self._rule)
        before, self._states = self._states, after
        return limit if after == before else 1

    def cells(self) -> Cells:
        states = self._rule.states
        return LayeredCells.from_states(self._states, states.bit_count, states.live)

    def population(self) -> int:
        return sum(state in self._rule.states.live for state in self._states.values())
