"""Cells, rectangles, turns and motions on the plane, with x to the right and y down."""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd
from typing import NamedTuple

Cell = tuple[int, int]


class Bounds(NamedTuple):
    """A rectangle of cells whose top-left cell is (x, y)."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def from_edges(cls, left: int, top: int, right: int, bottom: int) -> Bounds:
        """Return the rectangle of the cells with left <= x < right and top <= y < bottom."""
        return cls(left, top, right - left, bottom - top)

    @property
    def right(self) -> int:
        """The x just beyond the last column."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The y just below the last row."""
        return self.y + self.height

    def holds(self, cell: Cell) -> bool:
        return self.x <= cell[0] < self.right and self.y <= cell[1] < self.bottom

    def shifted(self, dx: int, dy: int) -> Bounds:
        return Bounds(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> Bounds:
        """Return the rectangle with that many more cells on every side."""
        x, y, width, height = self
        return Bounds(x - margin, y - margin, width + 2 * margin, height + 2 * margin)

    def union(self, *others: Bounds | None) -> Bounds:
        """Return the smallest rectangle that holds all of these. None stands for no cells."""
        boxes = [self, *filter(None, others)]
        left, top = min(box.x for box in boxes), min(box.y for box in boxes)
        right, bottom = max(box.right for box in boxes), max(box.bottom for box in boxes)
        return Bounds.from_edges(left, top, right, bottom)

    def intersection(self, other: Bounds) -> Bounds | None:
        """Return the cells that lie in both rectangles, or None if there are none."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        if left >= right or top >= bottom:
            return None
        return Bounds.from_edges(left, top, right, bottom)


class Transform(NamedTuple):
    """A turn or reflection that takes (x, y) to (ax + by, cx + dy)."""

    a: int
    b: int
    c: int
    d: int

    def apply(self, cells: Iterable[Cell]) -> list[Cell]:
        a, b, c, d = self
        return [(a * x + b * y, c * x + d * y) for x, y in cells]

    @property
    def shears(self) -> bool:
        """Whether squares lose their shape, as in a sixth of a turn on a hexagonal grid."""
        return self.count(0) < 2


IDENTITY = Transform(1, 0, 0, 1)
FLIP_X, FLIP_Y = Transform(-1, 0, 0, 1), Transform(1, 0, 0, -1)
QUARTER_TURNS = IDENTITY, Transform(0, -1, 1, 0), Transform(-1, 0, 0, -1), Transform(0, 1, -1, 0)
"""These turn clockwise as drawn, by 0 to 3 quarters."""


class Motion(NamedTuple):
    """Every `period` generations the cells are the same, moved by (dx, dy)."""

    period: int
    dx: int
    dy: int

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def velocity(self) -> Motion:
        """The motion in lowest terms, so that equal velocities compare equal."""
        common = gcd(*self)
        return Motion(self.period // common, self.dx // common, self.dy // common)

    @property
    def speed(self) -> str | None:
        """The speed in the usual notation: c/4 diagonal, 2c/7 orthogonal, (2,1)c/6."""
        if not self.moves:
            return None
        period, dx, dy = self.velocity
        minor, major = sorted((abs(dx), abs(dy)))
        unit = f"c/{period}" if period > 1 else "c"
        if 0 < minor < major:
            return f"({major},{minor}){unit}"
        return f"{major if major > 1 else ''}{unit} {'diagonal' if minor else 'orthogonal'}"

    def drift(self, generations: int) -> Cell:
        """Return the distance covered in that time, rounded down."""
        return self.dx * generations // self.period, self.dy * generations // self.period
