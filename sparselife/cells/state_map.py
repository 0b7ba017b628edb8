"""The read-only mapping that users get as `Pattern.states`."""

import operator
from collections.abc import Iterator, Mapping
from typing import Any

from sparselife.cells.base import Cells
from sparselife.cells.geometry import Cell
from sparselife.cells.layered import LayeredCells, cells_by_state, occupied_cells

_LONGEST_LISTING = 100


class StateMap(Mapping[Cell, int]):
    """Maps each cell that is not in state 0 to its state. It lists nothing until it is iterated."""

    __slots__ = ("_cells",)

    def __init__(self, cells: Cells) -> None:
        self._cells = cells

    def __getitem__(self, key: Any) -> int:
        try:
            x, y = map(operator.index, key)
        except (TypeError, ValueError):
            raise KeyError(key) from None
        cells = self._cells
        if state := cells.state_of((x, y)) if isinstance(cells, LayeredCells) else (x, y) in cells:
            return int(state)
        raise KeyError(key)

    def __iter__(self) -> Iterator[Cell]:
        return iter(occupied_cells(self._cells))

    def __len__(self) -> int:
        return occupied_cells(self._cells).population

    def __bool__(self) -> bool:
        return bool(self._cells)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, StateMap):
            return cells_by_state(self._cells) == cells_by_state(other._cells)
        return super().__eq__(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return StateMap, (self._cells,)

    def __repr__(self) -> str:
        count = occupied_cells(self._cells).population
        return f"<states of {count} cells>" if count > _LONGEST_LISTING else repr(dict(self))
