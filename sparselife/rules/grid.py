"""Golly's bounded grids: their notation, their extent and how their edges are joined."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from sparselife import limits
from sparselife.errors import RuleError, quoted
from sparselife.support.forks import cached_property

PLANE, TORUS, KLEIN_BOTTLE, CROSS_SURFACE, SPHERE = "PTKCS"

_SIDE = r"(\d+)(\*?)([+-]\d+)?"
_SUFFIX = re.compile(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?", re.ASCII)


@dataclass(frozen=True)
class Side:
    """One dimension of a grid, and how the two edges of that length are joined."""

    size: int
    """The number of cells, or 0 if this dimension is unbounded."""
    twisted: bool = False
    shift: int = 0

    def __str__(self) -> str:
        return f"{self.size}{'*' * self.twisted}{f'{self.shift:+}' if self.shift else ''}"

    @cached_property
    def start(self) -> int:
        return -(self.size // 2)

    def holds(self, coordinate: int) -> bool:
        return not self.size or 0 <= coordinate - self.start < self.size

    def ends_at(self, coordinate: int) -> bool:
        return self.size > 0 and coordinate - self.start in (0, self.size - 1)

    def carry(self, along: Any, direction: int) -> Any:
        """Map a position along one edge to the opposite edge. Both count from `start`."""
        if self.twisted:
            return (self.size - 1 - self.shift - along) % self.size
        return (along + direction * self.shift) % self.size if self.size else along


@dataclass(frozen=True)
class Grid:
    """A grid centred on the origin."""

    topology: str
    x: Side
    y: Side

    def __str__(self) -> str:
        if self.topology == SPHERE:
            return f"{SPHERE}{self.x.size}"
        if self.topology == CROSS_SURFACE:
            return f"{CROSS_SURFACE}{self.x.size},{self.y.size}"
        return f"{self.topology}{self.x},{self.y}"

    def __contains__(self, cell: tuple[int, int]) -> bool:
        return self.x.holds(cell[0]) and self.y.holds(cell[1])

    @property
    def is_finite(self) -> bool:
        return self.area > 0

    @property
    def area(self) -> int:
        return self.x.size * self.y.size

    def cells(self) -> Iterator[tuple[int, int]]:
        """Yield every cell of a finite grid."""
        xs, ys = (range(side.start, side.start + side.size) for side in (self.x, self.y))
        return product(xs, ys)

    def on_edge(self, cell: tuple[int, int]) -> bool:
        return self.x.ends_at(cell[0]) or self.y.ends_at(cell[1])

    def overlap(self, box: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
        """Return the grid as (x, y, width, height), taking an unbounded dimension from `box`."""
        x, y, width, height = box
        if self.x.size:
            x, width = self.x.start, self.x.size
        if self.y.size:
            y, height = self.y.start, self.y.size
        return x, y, width, height

    def wrap(self, cell: tuple[int, int]) -> tuple[int, int] | None:
        """Return the cell that stands for one just outside the grid, or None if nothing does."""
        if self.topology == PLANE:
            return None
        column, row = cell[0] - self.x.start, cell[1] - self.y.start
        if self.x.holds(cell[0]):
            column, row = self.beyond_row(column, -1 if row < 0 else 1)
        elif self.y.holds(cell[1]):
            column, row = self.beyond_column(row, -1 if column < 0 else 1)
        else:
            column, row = self.beyond_corner(column, row)
        return column + self.x.start, row + self.y.start

    # The rest count from the grid's top-left corner. The first two also take arrays.

    def beyond_row(self, column: Any, direction: int) -> tuple[Any, Any]:
        """Return the (column, row) that lies above (-1) or below (1) the grid at `column`."""
        if self.topology == SPHERE:
            return (0 if direction < 0 else self.x.size - 1), column
        return self.x.carry(column, direction), (self.y.size - 1 if direction < 0 else 0)

    def beyond_column(self, row: Any, direction: int) -> tuple[Any, Any]:
        """Return the (column, row) that lies left (-1) or right (1) of the grid at `row`."""
        if self.topology == SPHERE:
            return row, (0 if direction < 0 else self.y.size - 1)
        return (self.x.size - 1 if direction < 0 else 0), self.y.carry(row, direction)

    def beyond_corner(self, column: int, row: int) -> tuple[int, int]:
        if self.topology in (CROSS_SURFACE, SPHERE):
            return (0 if column < 0 else column - 1), (0 if row < 0 else row - 1)
        if self.y.twisted or self.y.shift:
            return self.beyond_column(row, -1 if column < 0 else 1)
        return self.beyond_row(column, -1 if row < 0 else 1)


def parse_grid(suffix: str) -> Grid | None:
    """Parse what follows a rule's colon. Return None if the grid is unbounded both ways."""
    if suffix.upper() in ("", PLANE, TORUS):  # Golly takes a missing size as 0
        return None
    match = _SUFFIX.fullmatch(suffix.upper())
    if not match:
        raise _invalid(suffix, "write it like P30,20, T30,20, T30+5,20, K30*,20, C30,20 or S30")
    topology, *fields = match.groups()
    x = _parse_side(*fields[:3])
    y = _parse_side(*fields[3:]) if fields[3] else Side(x.size)

    if topology == SPHERE and fields[3]:
        raise _invalid(suffix, "a sphere has one size, as in S30")
    if topology not in (PLANE, TORUS) and not (x.size and y.size):
        raise _invalid(suffix, "only a plane or a torus can have the unbounded size 0")
    if topology != KLEIN_BOTTLE and (x.twisted or y.twisted):
        raise _invalid(suffix, "only a Klein bottle takes a *")
    if x.twisted and y.twisted:
        raise _invalid(suffix, "a Klein bottle has one *; twisting both ways is a cross-surface, C")
    if topology not in (TORUS, KLEIN_BOTTLE) and (x.shift or y.shift):
        raise _invalid(suffix, "only a torus or a Klein bottle takes a shift")
    if x.shift and y.shift:
        raise _invalid(suffix, "only one dimension can be shifted")
    if (x.shift or y.shift) and not (x.size and y.size):
        raise _invalid(suffix, "a grid with the unbounded size 0 takes no shift")

    if topology == TORUS:
        x, y = _reduced(x), _reduced(y)
    elif topology == KLEIN_BOTTLE:
        x, y = _klein_side(x, x.twisted, suffix), _klein_side(y, not x.twisted, suffix)
    elif topology == CROSS_SURFACE:
        x, y = Side(x.size, twisted=True), Side(y.size, twisted=True)
    return Grid(topology, x, y) if x.size or y.size else None


def _parse_side(size: str, star: str, shift: str | None) -> Side:
    return Side(
        limits.parse_integer(size, "the size of the grid"),
        bool(star),
        limits.parse_integer(shift or "0", "the shift of the grid"),
    )


def _reduced(side: Side) -> Side:
    """Return the same side of a torus, with its shift below its size and its sign kept."""
    amount = abs(side.shift) % (side.size or 1)
    return Side(side.size, shift=amount if side.shift > 0 else -amount)


def _klein_side(side: Side, twisted: bool, suffix: str) -> Side:
    """Return a side of a Klein bottle. As in Golly, a shift acts as +1, on an even size only."""
    if side.shift and not twisted:
        raise _invalid(suffix, "a Klein bottle can shift only the dimension with the *")
    return Side(side.size, twisted, shift=int(side.shift % side.size != 0 and side.size % 2 == 0))


def _invalid(suffix: str, advice: str) -> RuleError:
    return RuleError(f"invalid grid {quoted(suffix)}: {advice}")
