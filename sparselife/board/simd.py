"""Steps boards that have a byte for each cell, as vector code for one rule.

A circuit works on each bit by itself, so it steps bytes of 0 and 1 as well as it steps bits, and
eight boards at once if each has one bit of the bytes.

Each board comes *padded*, with a border of one cell, and its result goes to a *target* that has no
border. A row is handled in whole vectors, so its last one runs on into the next row, which is
written later. For the first and the last row, there are spare bytes around each padded board and
behind the last target.
"""

from typing import Any, NamedTuple

from sparselife.jit.circuit import Circuit, circuit_for
from sparselife.jit.vectors import INTEGER, POINTER, Function, Value, vector_type

VECTOR_BYTES = 64
_CELLS = vector_type(VECTOR_BYTES, 8)
_CELL = _CELLS.element


class _Board(NamedTuple):
    padded: Value
    target: Value
    rows: Value
    columns: Value
    mask: Value
    """The bits that hold cells, in every lane."""

    @property
    def stride(self) -> Value:
        return self.columns + 2


def emit(table: bytes) -> Any:
    """Write `advance_bytes(padded, spacing, targets, boards, rows, columns, count, wraps, bits)`.

    The padded boards lie `spacing` bytes apart, and run for `count` generations, at least one.
    `bits` are those of a byte that hold cells. The result is 0 if no other bit was set.
    """
    function = Function("advance_bytes", POINTER, INTEGER, POINTER, *[INTEGER] * 6)
    padded, spacing, targets, boards, rows, columns, count, wraps, bits = function.arguments
    mask = bits.resize(8).broadcast(VECTOR_BYTES)
    bits_seen = [mask & 0]
    with function.repeat(boards, bits_seen) as index:
        target = function.at(targets, index * rows * columns)
        board = _Board(function.at(padded, index * spacing), target, rows, columns, mask)
        with function.repeat(count, bits_seen) as generation:
            with function.when(generation.compare(">", 0), []):
                _copy_back(function, board)
            with function.when(wraps.compare("!=", 0), []):
                _wrap_border(function, board)
            _step(function, circuit_for(table), board, bits_seen)
    return function.finish((bits_seen[0] & ~mask).nonzero_lanes())


def _vectors_in(length: Value) -> Value:
    return (length + (VECTOR_BYTES - 1)) // VECTOR_BYTES


def _step(function: Function, circuit: Circuit, board: _Board, bits_seen: list[Value]) -> None:
    def three_cells(offset: Value) -> list[Value]:
        return [function.load(_CELLS, board.padded, offset + dx) for dx in range(3)]

    with (
        function.repeat(board.rows, bits_seen) as y,
        function.repeat(_vectors_in(board.columns), bits_seen) as vector,
    ):
        x = vector * VECTOR_BYTES
        above, row, below = (three_cells((y + dy) * board.stride + x) for dy in range(3))
        after = circuit.decide(*(circuit.across(*cells) for cells in (above, row, below)))
        function.store(after & board.mask, board.target, y * board.columns + x)
        bits_seen[0] |= row[1]


def _copy_back(function: Function, board: _Board) -> None:
    """Make the target the next padded board, and clear the border that the copy runs over."""
    dead_cell, dead_cells = function.constant(0).resize(8), board.mask & 0
    with function.repeat(board.rows, []) as y:
        row = function.at(board.padded, (y + 1) * board.stride)
        with function.repeat(_vectors_in(board.columns), []) as vector:
            x = vector * VECTOR_BYTES
            function.store(function.load(_CELLS, board.target, y * board.columns + x), row, x + 1)
        function.store(dead_cell, row)
        function.store(dead_cell, row, board.columns + 1)
    function.store(dead_cells, board.padded, (board.rows + 1) * board.stride)


def _wrap_border(function: Function, board: _Board) -> None:
    """Fill the border from the opposite edges: the sides first, so that the corners follow."""
    padded, _, rows, columns, _ = board
    with function.repeat(rows, []) as y:
        row = function.at(padded, (y + 1) * board.stride)
        function.store(function.load(_CELL, row, columns).resize(8), row)
        function.store(function.load(_CELL, row, 1).resize(8), row, columns + 1)
    with function.repeat(_vectors_in(board.stride), []) as vector:
        x = vector * VECTOR_BYTES
        first_row = function.load(_CELLS, padded, board.stride + x)
        function.store(first_row, padded, (rows + 1) * board.stride + x)
        # The top is copied from its end backwards, or it would run on into the first row.
        from_end = board.stride - x - VECTOR_BYTES
        last_row = function.load(_CELLS, padded, rows * board.stride + from_end)
        function.store(last_row, padded, from_end)
