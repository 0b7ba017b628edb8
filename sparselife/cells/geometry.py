"""Cells, rectangles and motions on the plane, with x to the right and y down."""

from math import gcd
from typing import NamedTuple

Cell = tuple[int, int]


class Bounds(NamedTuple):
    """A rectangle of cells whose top-left cell is (x, y)."""

    x: int
    y: int
    width: int
    height: int


class Motion(NamedTuple):
    """Every `period` generations the cells are the same, moved by (dx, dy)."""

    period: int
    dx: int
    dy: int

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def velocity(self) -> "Motion":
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
