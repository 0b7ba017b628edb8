"""The test of whether a square of 32×32 cells drifts, as vector code for one rule."""

from functools import reduce
from operator import or_
from typing import Any

from sparselife.engines.hashlife.simd import SQUARE_VECTORS, advance_square, load_square
from sparselife.engines.hashlife.streamlife.layout import DIRECTIONS, PERIOD
from sparselife.engines.planes import Logic
from sparselife.jit.vectors import POINTER, Function, Value

_INNER = [0, *[0x0FFFFFF0] * 6, 0]  # in each vector, all but a rim of four cells


def emit(logic: Logic) -> Any:
    """compare_drift(nw, ne, sw, se) returns a byte for each direction, 0 if it drifts that way."""
    function = Function("compare_drift", *[POINTER] * 4)
    square = load_square(function, function.arguments)
    (after,) = advance_square(function, logic, [square], function.constant(PERIOD))
    result = function.constant(0)
    for place, (dx, dy) in enumerate(DIRECTIONS):
        both = zip(after, _moved(square, dx, dy), strict=True)
        difference = reduce(or_, (real ^ expected for real, expected in both))
        result |= (difference & _INNER).nonzero_lanes() << 8 * place
    return function.finish(result)


def _moved(square: list[Value], dx: int, dy: int) -> list[Value]:
    """Return the square moved by a few cells. What this puts into its rim is meaningless."""
    sources = (divmod(vector - dy, SQUARE_VECTORS) for vector in range(SQUARE_VECTORS))
    moved = [square[vector].roll(-lanes) for lanes, vector in sources]
    return [rows << dx if dx >= 0 else rows >> -dx for rows in moved]
