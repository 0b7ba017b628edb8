"""Cells that have states: one ordinary set of cells for each bit of the state.

As a form of `Cells`, this passes through transforms, simulations and comparisons unchanged. What
would lose the states in silence raises instead, so a caller has to choose `live` or `occupied`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import reduce
from typing import Any, NoReturn

from sparselife.cells.base import FINGERPRINT_PRIME, Cells, difference
from sparselife.cells.geometry import Bounds, Cell
from sparselife.cells.plain import PlainCells
from sparselife.cells.quadtree import Operation
from sparselife.support.forks import cached_property


class LayeredCells(Cells):
    """Population, membership and iteration cover the live cells. All else covers every state."""

    def __init__(self, bits: Sequence[Cells], live_states: Set[int]) -> None:
        self.bits = tuple(bits)
        """`bits[k]` holds the cells whose state has bit k."""
        self.live_states = frozenset(live_states)

    def __reduce__(self) -> tuple[Any, ...]:
        return LayeredCells, (self.bits, self.live_states)

    @classmethod
    def from_states(
        cls, states: Mapping[Cell, int], bit_count: int, live_states: Set[int]
    ) -> LayeredCells:
        bits = [
            PlainCells(cell for cell, state in states.items() if state >> bit & 1)
            for bit in range(bit_count)
        ]
        return cls(bits, live_states)

    @cached_property
    def occupied(self) -> Cells:
        """The cells that are in any state but 0."""
        return _union(self.bits)

    @cached_property
    def live(self) -> Cells:
        """The cells that count as neighbours."""
        return _union([self.in_state(state) for state in sorted(self.live_states)])

    @cached_property
    def by_state(self) -> dict[int, Cells]:
        """The cells in each state that occurs, except 0, from the lowest state up."""
        groups = {0: self.occupied}
        for bit, layer in enumerate(self.bits):
            groups = {
                state | is_set << bit: part
                for state, cells in groups.items()
                for is_set, operation in enumerate([difference, operator.and_])
                if (part := cells.combine(operation, layer))
            }
        return dict(sorted(groups.items()))

    def in_state(self, state: int) -> Cells:
        """Return the cells that are in one state, which is not 0."""
        with_bit = [layer for bit, layer in enumerate(self.bits) if state >> bit & 1]
        others = [layer for bit, layer in enumerate(self.bits) if not state >> bit & 1]
        cells = reduce(lambda ours, theirs: ours.combine(operator.and_, theirs), with_bit)
        return cells.combine(difference, _union(others)) if any(others) else cells

    def state_of(self, cell: Cell) -> int:
        return sum((cell in layer) << bit for bit, layer in enumerate(self.bits))

    def to_states(self) -> dict[Cell, int]:
        """List every cell that is not in state 0. The caller knows that there are few enough."""
        states: dict[Cell, int] = {}
        for bit, layer in enumerate(self.bits):
            for cell in layer.to_set():
                states[cell] = states.get(cell, 0) | 1 << bit
        return states

    def mapped(self, change: Callable[[Cells], Cells]) -> LayeredCells:
        """Apply one change, such as a shift or a crop, to every layer."""
        return LayeredCells([change(layer) for layer in self.bits], self.live_states)

    def overlaid(self, other: LayeredCells) -> LayeredCells:
        """Unite two patterns. A live cell wins over one that is not, and otherwise `other` wins."""
        theirs = other.occupied.combine(difference, self.live.combine(difference, other.live))
        bits = [
            _union([ours.combine(difference, theirs), layer.combine(operator.and_, theirs)])
            for ours, layer in zip(self.bits, other.bits, strict=True)
        ]
        return LayeredCells(bits, self.live_states)

    @property
    def population(self) -> int:
        return self.live.population

    @cached_property
    def bounds(self) -> Bounds | None:
        boxes = [layer.bounds for layer in self.bits if layer.bounds]
        if not boxes:
            return None
        left, top = min(box.x for box in boxes), min(box.y for box in boxes)
        right, bottom = max(b.x + b.width for b in boxes), max(b.y + b.height for b in boxes)
        return Bounds(left, top, right - left, bottom - top)

    @property
    def fingerprint(self) -> int:
        # A factor of 2 would make a higher bit look like a cell further to the right.
        weighted = (layer.fingerprint * 3**bit for bit, layer in enumerate(self.bits))
        return sum(weighted) % FINGERPRINT_PRIME

    @property
    def memory(self) -> int:
        return sum(layer.memory for layer in self.bits)

    def __bool__(self) -> bool:
        return any(self.bits)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LayeredCells) and self.bits == other.bits

    def __hash__(self) -> int:
        return self.fingerprint

    def __contains__(self, cell: Cell) -> bool:
        return self.state_of(cell) in self.live_states

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.live)

    def shift(self, dx: int, dy: int) -> LayeredCells:
        return self.mapped(lambda layer: layer.shift(dx, dy))

    def crop(self, window: Bounds) -> LayeredCells:
        return self.mapped(lambda layer: layer.crop(window))

    def flip_x(self) -> LayeredCells:
        return self.mapped(lambda layer: layer.flip_x())

    def flip_y(self) -> LayeredCells:
        return self.mapped(lambda layer: layer.flip_y())

    def transpose(self) -> LayeredCells:
        return self.mapped(lambda layer: layer.transpose())

    def absorbs(self, other: Cells) -> bool:
        return True  # So combining raises from either side.

    @property
    def placed_tree(self) -> NoReturn:
        raise _would_lose_states()

    def to_set(self) -> NoReturn:
        raise _would_lose_states()

    def combine(self, operation: Operation, other: Cells) -> NoReturn:
        raise _would_lose_states()


def live_cells(cells: Cells) -> Cells:
    """Return the live cells of any form, as a form without states."""
    return cells.live if isinstance(cells, LayeredCells) else cells


def occupied_cells(cells: Cells) -> Cells:
    """Return the cells of any form that are not in state 0, as a form without states."""
    return cells.occupied if isinstance(cells, LayeredCells) else cells


def cells_by_state(cells: Cells) -> dict[int, Cells]:
    """Return the cells in each state that occurs, except 0. With two states, all are in state 1."""
    if isinstance(cells, LayeredCells):
        return cells.by_state
    return {1: cells} if cells else {}


def _union(sets: Sequence[Cells]) -> Cells:
    first, *rest = [cells for cells in sets if cells] or [PlainCells()]
    return reduce(lambda ours, theirs: ours.combine(operator.or_, theirs), rest, first)


def _would_lose_states() -> TypeError:
    return TypeError("these cells have states, which this would lose: choose `live` or `occupied`")
