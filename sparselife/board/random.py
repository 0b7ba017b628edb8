"""Random boards that a seed fixes for good.

Row y is drawn from SHAKE-128 of the text "SEED:y", as little-endian numbers of 32 bits, and a cell
is alive if its number is below the density times 2^32. Unlike the generators of Python and NumPy,
that can't change with a version or a machine.
"""

import hashlib
import os
import struct
from numbers import Real

from sparselife import limits
from sparselife.board.adapter import LARGE_AREA, from_board
from sparselife.errors import ArgumentError, quoted
from sparselife.pattern import Pattern
from sparselife.rules import parse_rule

_DRAW_BYTES = 4


def random_board(
    rows: int, columns: int, *, density: float = 0.5, seed: str | int | None = None
) -> list[list[int]]:
    """Return a board with the cells of `random_soup(columns, rows)`."""
    rows, columns = limits.checked_count(rows, "rows"), limits.checked_count(columns, "columns")
    return list(map(list, _random_rows(columns, rows, density, _checked_seed(seed))))


def random_soup(
    width: int,
    height: int,
    *,
    density: float = 0.5,
    seed: str | int | None = None,
    rule: str = "B3/S23",
) -> Pattern:
    """Return a rectangle in which each cell is alive with the probability `density`.

    Its corner is (0, 0), or else it fills the middle of the rule's grid. A seed gives the same
    cells on every machine and in every release. The pattern's comment tells which seed it had.
    """
    width, height = limits.checked_count(width, "width"), limits.checked_count(height, "height")
    seed, grid = _checked_seed(seed), parse_rule(rule).grid
    if grid and (width > (grid.x.size or width) or height > (grid.y.size or height)):
        raise ArgumentError(f"a soup of {width} x {height} cells does not fit the grid {grid}")
    soup = from_board(_random_rows(width, height, density, seed), rule=rule)
    comment = f"A random soup of {width} x {height} cells, density {density}, seed {seed}"
    return soup.replace(name="random soup", comments=comment)


def _random_rows(width: int, height: int, density: float, seed: str) -> list[bytes]:
    limits.check_board_size(width, height)
    threshold = _checked_threshold(density)
    to_row = _large_row if width * height >= LARGE_AREA else _small_row
    return [to_row(_draws(seed, y, width), threshold) for y in range(height)]


def _draws(seed: str, y: int, width: int) -> bytes:
    text = f"{seed}:{y}".encode(errors="surrogatepass")
    return hashlib.shake_128(text).digest(_DRAW_BYTES * width)


def _small_row(draws: bytes, threshold: int) -> bytes:
    return bytes(draw < threshold for (draw,) in struct.iter_unpack("<I", draws))


def _large_row(draws: bytes, threshold: int) -> bytes:
    import numpy as np

    return (np.frombuffer(draws, "<u4") < np.int64(threshold)).tobytes()


def _checked_threshold(density: object) -> int:
    if not isinstance(density, Real):
        raise TypeError(f"the density must be a number, not {quoted(density)}")
    if not 0 <= float(density) <= 1:
        raise ArgumentError(f"the density must be from 0 to 1, not {quoted(density)}")
    return round(float(density) * (1 << 8 * _DRAW_BYTES))


def _checked_seed(seed: str | int | None) -> str:
    """Return the seed as text, so that 7 in a program and `--seed 7` give the same soup."""
    if seed is None:
        return os.urandom(6).hex()
    return (
        seed if isinstance(seed, str) else str(limits.checked_integer(seed, "a seed, if no text,"))
    )
