"""The vector code of the fast path, for one rule.

A *window address* is that of the north-west tile of the four that hold the window. Functions that
write `Rows` return a mask with a bit for each row that is not empty.
"""

import ctypes
from typing import Any

from llvmlite import ir

from sparselife.jit import staggered, ternary
from sparselife.jit.circuit import Circuit
from sparselife.jit.staggered import MARGIN, TILE_SIDE, WINDOW_SIDE
from sparselife.jit.vectors import INTEGER, POINTER, Function, Value, concatenate
from sparselife.search.fast.layout import GRID_SIDE, Survey, Tile

SIDE_BY_SIDE = 2
"""Stepping two tiles at once hides the latency of each. More would not pay with lists so short."""

_WORD, _WORD_BYTES = ir.IntType(32), 4
_TILE_BYTES = ctypes.sizeof(Tile)


def emit(table: bytes) -> Any:
    module, circuit = ir.Module(), ternary.fastest(table)
    _step(module, circuit)
    _trace(module, circuit)
    for emit_function in _survey, _read_window, _read_tile, _toggle_row:
        emit_function(module)
    return module


def _step(module: Any, circuit: Circuit) -> None:
    """step(windows, targets, tiles, count, changes) runs the listed tiles for two generations.

    `windows` and `targets` are the addresses for tile 0. The list must be padded to an even length.
    """
    function = Function("step", POINTER, POINTER, POINTER, INTEGER, POINTER, module=module)
    windows, targets, tiles, count, changes = function.arguments
    with function.repeat((count + (SIDE_BY_SIDE - 1)) // SIDE_BY_SIDE, []) as turn:
        entries = [(turn * SIDE_BY_SIDE + offset) * _WORD_BYTES for offset in range(SIDE_BY_SIDE)]
        offsets = [function.load(_WORD, tiles, entry) * _TILE_BYTES for entry in entries]
        squares = [_window(function, function.at(windows, offset)) for offset in offsets]
        for _ in range(MARGIN):
            squares = [staggered.step(circuit, rows) for rows in squares]
        for entry, offset, rows in zip(entries, offsets, squares, strict=True):
            target, tile = function.at(targets, offset), staggered.sides(rows)
            note = staggered.changes(staggered.load(function, target), tile)
            staggered.store(function, tile, target)
            function.store(note.resize(32), changes, entry)
    function.finish()


def _survey(module: Any) -> None:
    """survey(windows, tiles, count, surveys) sums up the window of each listed tile."""
    function = Function("survey", POINTER, POINTER, INTEGER, POINTER, module=module)
    windows, tiles, count, surveys = function.arguments
    multipliers = [(0x1E3779B1 * (row + 1) ** 3 | 1) % 2**31 for row in range(WINDOW_SIDE)]
    with function.repeat(count, []) as index:
        tile = function.load(_WORD, tiles, index * _WORD_BYTES)
        rows = concatenate(_window(function, function.at(windows, tile * _TILE_BYTES)))
        mixed = (rows ^ rows >> 16) * multipliers
        fields = {
            "population": rows.total_bit_count(),
            "hash": (mixed ^ mixed >> 15).reduce("add"),
            "columns": rows.reduce("or"),
        }
        for name, value in fields.items():
            offset = index * ctypes.sizeof(Survey) + getattr(Survey, name).offset
            function.store(value, surveys, offset)
    function.finish()


def _read_window(module: Any) -> None:
    """read_window(window, rows) copies out all 32×32 cells of a window."""
    function = Function("read_window", POINTER, POINTER, module=module)
    window, out = function.arguments
    _return_rows(function, _in_order(_window(function, window)), out)


def _read_tile(module: Any) -> None:
    """read_tile(stored, rows) copies out the 28×28 cells of a tile."""
    function = Function("read_tile", POINTER, POINTER, module=module)
    stored, out = function.arguments
    _return_rows(function, staggered.to_rows(staggered.load(function, stored)), out)


def _trace(module: Any, circuit: Circuit) -> None:
    """trace(window, rows) gives the tile's cells that are alive now or in the next generation.

    Above the mask of rows, it returns a mask of those that are not back after two generations.
    """
    function = Function("trace", POINTER, POINTER, module=module)
    window, out = function.arguments
    now = _window(function, window)
    following = staggered.step(circuit, now)
    last = staggered.step(circuit, following)
    # Each step has moved the cells up by one bit.
    envelope = _own_cells([a | b >> 1 for a, b in zip(now, following, strict=True)])
    moved = _own_cells([a ^ b >> MARGIN for a, b in zip(now, last, strict=True)])
    function.store(envelope, out)
    function.finish(envelope.nonzero_lanes() | moved.nonzero_lanes() << WINDOW_SIDE)


def _toggle_row(module: Any) -> None:
    """toggle_row(stored, row, bits) inverts some of the 28 cells in one row of a tile."""
    function = Function("toggle_row", POINTER, INTEGER, INTEGER, module=module)
    stored, row, bits = function.arguments
    everywhere = bits.resize(32).broadcast(WINDOW_SIDE)
    is_row = row.resize(32).broadcast(WINDOW_SIDE).compare("==", list(range(WINDOW_SIDE)))
    toggled = staggered.from_rows(is_row.select(everywhere, everywhere.like(0)))
    pairs = zip(staggered.load(function, stored), toggled, strict=True)
    staggered.store(function, [old ^ change for old, change in pairs], stored)
    function.finish()


def _window(function: Function, north_west: Value) -> list[Value]:
    steps = 0, 1, GRID_SIDE, GRID_SIDE + 1
    return staggered.window(function, *(function.at(north_west, n * _TILE_BYTES) for n in steps))


def _in_order(window: list[Value]) -> Value:
    """Return one vector with the 32 rows of a window, from the top down."""
    places = (divmod(row, len(window)) for row in range(WINDOW_SIDE))
    return concatenate(window).shuffle(vector * staggered.lanes() + lane for lane, vector in places)


def _own_cells(window: list[Value]) -> Value:
    """Return the rows of a window without its margin, and then empty ones."""
    rows = _in_order(window).roll(-MARGIN) >> MARGIN
    return rows & [(1 << TILE_SIDE) - 1 if row < TILE_SIDE else 0 for row in range(WINDOW_SIDE)]


def _return_rows(function: Function, rows: Value, out: Value) -> None:
    function.store(rows, out)
    function.finish(rows.nonzero_lanes())
