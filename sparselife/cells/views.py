"""The read-only set and mapping that users get as `Pattern.cells` and `Pattern.states`."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import Any, TypeVar

from sparselife.cells.base import Cells
from sparselife.cells.geometry import Cell

Item = TypeVar("Item")

_LONGEST_LISTING = 100


class CellSet(Set[Cell]):
    """A view of some cells that equals the Python set of the same cells.

    It has no hash, since a frozenset's hash needs every cell listed. A Pattern has one.
    """

    __slots__ = ("_cells",)

    def __init__(self, cells: Cells) -> None:
        self._cells = cells

    @classmethod
    def _from_iterable(cls, items: Iterable[Item]) -> frozenset[Item]:
        return frozenset(items)

    def __contains__(self, cell: Any) -> bool:
        try:
            x, y = cell
            return (operator.index(x), operator.index(y)) in self._cells
        except (TypeError, ValueError):
            return False

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._cells)

    def __len__(self) -> int:
        return self._cells.population

    def __bool__(self) -> bool:
        return bool(self._cells)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, CellSet):
            return self._cells == other._cells
        if isinstance(other, Set):
            return self._cells.population == len(other) and self._cells.to_set() == other
        return NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return CellSet, (self._cells,)

    # The inherited operators list the cells, which two of our own sets have no need of.

    def __and__(self, other: Set[Any]) -> Set[Any]:
        return self._combined(operator.and_, other, super().__and__)

    def __or__(self, other: Set[Any]) -> Set[Any]:
        return self._combined(operator.or_, other, super().__or__)

    def __sub__(self, other: Set[Any]) -> Set[Any]:
        return self._combined(operator.sub, other, super().__sub__)

    def __xor__(self, other: Set[Any]) -> Set[Any]:
        return self._combined(operator.xor, other, super().__xor__)

    def isdisjoint(self, other: Iterable[Any]) -> bool:
        return not self & other if isinstance(other, CellSet) else super().isdisjoint(other)

    def _combined(
        self,
        operation: Callable[[Cells, Cells], Cells],
        other: Set[Any],
        by_listing: Callable[[Set[Any]], Set[Any]],
    ) -> Set[Any]:
        if isinstance(other, CellSet):
            return CellSet(operation(self._cells, other._cells))
        return by_listing(other)

    # The inherited comparisons call len(), which overflows.

    def __le__(self, other: Set[Any]) -> bool:
        if isinstance(other, CellSet):
            return not self._cells - other._cells
        return all(cell in other for cell in self) if isinstance(other, Set) else NotImplemented

    def __ge__(self, other: Set[Any]) -> bool:
        if isinstance(other, CellSet):
            return other <= self
        return all(cell in self for cell in other) if isinstance(other, Set) else NotImplemented

    def __lt__(self, other: Set[Any]) -> bool:
        return self <= other and self != other

    def __gt__(self, other: Set[Any]) -> bool:
        return self >= other and self != other

    def __repr__(self) -> str:
        if self._cells.population > _LONGEST_LISTING:
            return f"<set of {self._cells.population} cells>"
        return "{" + ", ".join(map(str, self)) + "}" if self else "set()"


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
        if state := self._cells.state_of((x, y)):
            return state
        raise KeyError(key)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._cells)

    def __len__(self) -> int:
        return self._cells.population

    def __bool__(self) -> bool:
        return bool(self._cells)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, StateMap):
            return self._cells == other._cells
        return super().__eq__(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return StateMap, (self._cells,)

    def __repr__(self) -> str:
        count = self._cells.population
        return f"<states of {count} cells>" if count > _LONGEST_LISTING else repr(dict(self))
