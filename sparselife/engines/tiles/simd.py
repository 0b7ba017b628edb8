"""The visit of one tile, as vector code for one rule."""

from functools import reduce
from operator import or_
from typing import Any

from llvmlite import ir

from sparselife.engines.tiles.layout import (
    DIRECTIONS,
    INNER,
    MARGIN,
    NE,
    NW,
    SE,
    SIDE,
    SW,
    E,
    N,
    S,
    W,
)
from sparselife.jit.circuit import Circuit
from sparselife.jit.vectors import (
    INTEGER,
    POINTER,
    ROWS,
    SQUARE_LANES,
    SQUARE_VECTORS,
    Function,
    Value,
    advance_square,
)

_VECTOR_BYTES = 4 * SQUARE_LANES
_SQUARE_BYTES = _VECTOR_BYTES * SQUARE_VECTORS
_FIRST, _LAST = 0, SQUARE_LANES - 1

_INNER_COLUMNS = ((1 << INNER) - 1) << MARGIN
_WEST_COLUMNS = ((1 << MARGIN) - 1) << MARGIN
_EAST_COLUMNS = ((1 << MARGIN) - 1) << INNER


def emit(circuit: Circuit) -> Any:
    """visit(squares, tile, links, target, generations) -> what changed in `target`"""
    function = Function("visit", POINTER, INTEGER, POINTER, POINTER, INTEGER)
    squares, tile, links, target, generations = function.arguments
    square = _with_margin(function, squares, tile, links)
    square = advance_square(function, circuit, square, generations)
    changes = []
    for vector, rows in enumerate(square):
        rows &= [_owned(SQUARE_VECTORS * lane + vector) for lane in range(SQUARE_LANES)]
        changes.append(rows ^ function.load(ROWS, target, vector * _VECTOR_BYTES))
        function.store(rows, target, vector * _VECTOR_BYTES)
    return function.finish(_reach(changes))


def _owned(row: int) -> int:
    return _INNER_COLUMNS if MARGIN <= row < SIDE - MARGIN else 0


def _with_margin(function: Function, squares: Value, tile: Value, links: Value) -> list[Value]:
    around = [function.load(ir.IntType(32), links, 4 * way) for way in range(DIRECTIONS)]

    def band(west: Value, middle: Value, east: Value, vector: int) -> Value:
        left, centre, right = (
            function.load(ROWS, squares, index * _SQUARE_BYTES + vector * _VECTOR_BYTES)
            for index in (west, middle, east)
        )
        return left >> INNER | centre | right << INNER

    square = []
    for vector in range(SQUARE_VECTORS):
        # Each vector has one row of margin: 28 rows away is the other end of the same vector.
        lanes = list(range(SQUARE_LANES))
        if vector < MARGIN:
            beyond = band(around[NW], around[N], around[NE], vector)
            lanes[_FIRST] = SQUARE_LANES + _LAST
        else:
            beyond = band(around[SW], around[S], around[SE], vector)
            lanes[_LAST] = SQUARE_LANES + _FIRST
        square.append(band(around[W], tile, around[E], vector).shuffle(lanes, beyond))
    return square


def _reach(changes: list[Value]) -> Value:
    """A bit for each neighbour whose margin holds a change, and CHANGED if there is any."""
    with_south, with_north = reduce(or_, changes[:MARGIN]), reduce(or_, changes[MARGIN:])
    anywhere = with_south | with_north
    for distance in (4, 2, 1):
        anywhere |= anywhere.shuffle(lane ^ distance for lane in range(SQUARE_LANES))

    # One lane a direction: the rows that face that way, cut to the columns that do.
    north, south, middle = _FIRST, SQUARE_LANES + _LAST, SQUARE_LANES
    rows = with_north.shuffle([north, north, north, 0, 0, south, south, south], with_south)
    rows = rows.shuffle([NW, N, NE, middle + W, middle + E, SW, S, SE], anywhere)
    west, full, east = _WEST_COLUMNS, _INNER_COLUMNS, _EAST_COLUMNS
    facing = rows & [west, full, east, west, east, west, full, east]
    return facing.nonzero_lanes() | (anywhere.nonzero_lanes() & 1) << DIRECTIONS
