"""Catagolue's soups: from a seed, a number and a symmetry to cells."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256
from itertools import compress, product
from typing import NamedTuple

from sparselife import limits
from sparselife.cells import Cell, ListedCells
from sparselife.errors import ArgumentError, RuleError, quoted
from sparselife.pattern import Pattern, dumps
from sparselife.rules import parse_rule

BITS = 256
_SIDE = 16
_LAST = _SIDE - 1

Square = Callable[[int, int], Cell]
"""Tells which cell of the hash, as a square of 16×16, is shown at (x, y) of another square."""


def _plain(x: int, y: int) -> Cell:
    return x, y


def _transposed(x: int, y: int) -> Cell:
    return y, x


def _upper_half(x: int, y: int) -> Cell:
    return max(x, y), min(x, y)


def _lower_half(x: int, y: int) -> Cell:
    return min(x, y), max(x, y)


class _Quadrants(NamedTuple):
    """The squares of a symmetric soup. Where they share a row or a column, any live cell counts."""

    dx: int
    dy: int
    """The corner of the south-east square. The north-west one has its corner at (0, 0)."""
    south_east: Square
    north_east: Square | None = None
    """This square is shown upside down."""
    has_half_turn: bool = True
    """Whether the western squares are the eastern ones, turned by 180 degrees."""


_SYMMETRIC = {
    "C1": _Quadrants(0, 0, _plain, has_half_turn=False),
    "C2_1": _Quadrants(15, 15, _plain),
    "C2_2": _Quadrants(16, 15, _transposed),
    "C2_4": _Quadrants(16, 16, _plain),
    "C4_1": _Quadrants(15, 15, _plain, _transposed),
    "C4_4": _Quadrants(16, 16, _plain, _transposed),
    "D2_+1": _Quadrants(0, 15, _plain, _plain, has_half_turn=False),
    "D2_+2": _Quadrants(0, 16, _plain, _plain, has_half_turn=False),
    "D2_x": _Quadrants(0, 0, _upper_half, has_half_turn=False),
    "D4_+1": _Quadrants(15, 15, _plain, _plain),
    "D4_+2": _Quadrants(16, 15, _plain, _plain),
    "D4_+4": _Quadrants(16, 16, _plain, _plain),
    "D4_x1": _Quadrants(15, 15, _upper_half, _lower_half),
    "D4_x4": _Quadrants(16, 16, _upper_half, _lower_half),
    "D8_1": _Quadrants(15, 15, _upper_half, _upper_half),
    "D8_4": _Quadrants(16, 16, _upper_half, _upper_half),
}
_WIDTHS = {"1x256": 256, "2x128": 128, "4x64": 64, "8x32": 32}

SYMMETRIES = (*_SYMMETRIC, *_WIDTHS)

CellsByBit = tuple[frozenset[Cell], ...]
"""For each bit of the hash, the cells that it brings to life."""


class SoupSeries(NamedTuple):
    """An endless series of soups, numbered from 0."""

    seed: str
    rule: str
    symmetry: str = "C1"

    @property
    def cells_by_bit(self) -> CellsByBit:
        # This exception is Catagolue's, which has both kinds of C2_2 soup in its census.
        is_untransposed = self.symmetry == "C2_2" and self.seed.startswith("l_")
        return _cells_by_bit(self.symmetry, is_untransposed)

    def hashes(self, indices: Iterable[int]) -> bytes:
        """Return the 256 bits of each soup. The top bit of a byte comes first."""
        seed = self.seed.encode()
        return b"".join([sha256(b"%b%d" % (seed, index)).digest() for index in indices])

    def cells(self, index: int) -> ListedCells:
        digits = f"{int.from_bytes(self.hashes([index])):0{BITS}b}"
        return ListedCells(frozenset().union(*compress(self.cells_by_bit, map("1".__eq__, digits))))

    def pattern(self, index: int) -> Pattern:
        return Pattern(self.cells(index), rule=self.rule, name=f"{self.seed}{index}")

    def rle(self, index: int) -> str:
        return dumps(self.pattern(index))


def soup(seed: str | int, index: int, *, symmetry: str = "C1", rule: str = "B3/S23") -> Pattern:
    """Return the soup that has this number in a search with this seed and symmetry."""
    index = limits.checked_count(index, "the number of a soup")
    return checked_series(seed, rule, symmetry).pattern(index)


def random_seed() -> str:
    return f"{os.urandom(6).hex()}-"


def checked_series(seed: str | int, rule: str, symmetry: str) -> SoupSeries:
    if isinstance(seed, bool) or not (isinstance(seed, str) or hasattr(seed, "__index__")):
        raise TypeError(f"a seed must be a string or an integer, not {quoted(seed)}")
    text = seed if isinstance(seed, str) else str(limits.checked_integer(seed, "the seed"))
    if text.encode(errors="replace").decode() != text:
        raise ArgumentError(f"the seed {quoted(text)} is not valid Unicode text")
    parsed = parse_rule(rule).for_live_cells("a soup search")
    if parsed.grid:
        raise RuleError(f"soups run on the infinite plane: leave the grid out of {parsed}")
    return SoupSeries(text, str(parsed), _checked_symmetry(symmetry))


def _checked_symmetry(symmetry: str) -> str:
    """Return Catagolue's spelling of a symmetry that is given in any case."""
    if not isinstance(symmetry, str):
        raise TypeError(f"a symmetry must be a string such as 'D8_1', not {quoted(symmetry)}")
    for name in SYMMETRIES:
        if name.lower() == symmetry.strip().lower():
            return name
    raise ArgumentError(f"unknown symmetry {quoted(symmetry)}: use one of {', '.join(SYMMETRIES)}")


@cache
def _cells_by_bit(symmetry: str, is_untransposed: bool) -> CellsByBit:
    if width := _WIDTHS.get(symmetry):
        return tuple(frozenset([(bit % width, bit // width)]) for bit in range(BITS))
    dx, dy, south_east, north_east, has_half_turn = _SYMMETRIC[symmetry]
    squares = [(_plain if is_untransposed else south_east, range(dy, dy + _SIDE))]
    if north_east:
        squares.append((north_east, range(_LAST, -1, -1)))
    cells_by_bit: list[set[Cell]] = [set() for _ in range(BITS)]
    for (square, rows), x, y in product(squares, range(_SIDE), range(_SIDE)):
        column, row = square(x, y)
        cells = cells_by_bit[row * _SIDE + column]
        cells.add((dx + x, rows[y]))
        if has_half_turn:
            cells.add((_LAST - x, dy + _LAST - rows[y]))
    return tuple(map(frozenset, cells_by_bit))
