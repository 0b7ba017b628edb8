"""A leaf: 64×64 cells in one integer, where bit 64 * y + x is the cell (x, y).

As little-endian bytes it is 64 rows of one uint64 each, which is how NumPy code sees it.
"""

import struct
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_

LEVEL = 6
SIDE = 1 << LEVEL
AREA = SIDE * SIDE
BYTES = AREA // 8

_FULL_ROW = (1 << SIDE) - 1
_FIRST_COLUMN = ((1 << AREA) - 1) // _FULL_ROW
_ROWS = struct.Struct(f"<{SIDE}Q")


def bit(x: int, y: int) -> int:
    return 1 << (SIDE * y + x)


def rows(bits: int) -> tuple[int, ...]:
    return _ROWS.unpack(bits.to_bytes(BYTES, "little"))


def from_rows(rows: Iterable[int]) -> int:
    return int.from_bytes(_ROWS.pack(*rows), "little")


def row(bits: int, y: int) -> int:
    return bits >> (SIDE * y) & _FULL_ROW


def set_bits(mask: int) -> Iterator[int]:
    """Yield the positions of the ones in `mask`, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def cells(bits: int) -> Iterator[tuple[int, int]]:
    return ((x, y) for y, mask in enumerate(rows(bits)) if mask for x in set_bits(mask))


def occupied_columns(bits: int) -> int:
    """Return a mask with bit x set if column x has a cell."""
    return reduce(or_, rows(bits))


def occupied_rows(bits: int) -> int:
    """Return a mask with bit y set if row y has a cell."""
    return sum(1 << y for y, mask in enumerate(rows(bits)) if mask)


def rectangle(left: int, top: int, right: int, bottom: int) -> int:
    """Return the leaf of all cells with left <= x < right and top <= y < bottom."""
    in_rows = (1 << SIDE * bottom) - (1 << SIDE * top)
    return _FIRST_COLUMN * ((1 << right) - (1 << left)) & in_rows


class Window:
    """Cuts the leaf whose corner is at (dx, dy) out of a square of four leaves."""

    def __init__(self, dx: int, dy: int) -> None:
        self._dx, self._dy = dx, dy
        self._from_west = rectangle(0, 0, SIDE - dx, SIDE)
        self._from_east = rectangle(SIDE - dx, 0, SIDE, SIDE)

    def cut(self, nw: int, ne: int, sw: int, se: int) -> int:
        west = (nw | sw << AREA) >> SIDE * self._dy
        east = (ne | se << AREA) >> SIDE * self._dy
        return west >> self._dx & self._from_west | east << (SIDE - self._dx) & self._from_east


def flip_y(bits: int) -> int:
    return from_rows(reversed(rows(bits)))


def flip_x(bits: int) -> int:
    half_turn = int(_digits(bits)[::-1], 2)
    return flip_y(half_turn)


def transpose(bits: int) -> int:
    digits = _digits(bits)
    return int("".join(digits[column::SIDE] for column in range(SIDE)), 2)


def _digits(bits: int) -> str:
    return f"{bits:0{AREA}b}"
