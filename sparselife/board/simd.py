"""One generation of a board that has a byte for each cell, as vector code for one rule.

A circuit works on each bit by itself, so it steps bytes of 0 and 1 as well as it steps bits.
"""

from typing import Any

from sparselife.jit.circuit import Circuit
from sparselife.jit.vectors import INTEGER, POINTER, Function, Value, vector_type

VECTOR_BYTES = 64
_CELLS = vector_type(VECTOR_BYTES, 8)


def emit(circuit: Circuit) -> Any:
    """Write `advance_bytes(padded, target, rows, columns)`, which returns 0 if all is 0 or 1.

    `padded` is the board with a border of one cell, and `target` has no border. A row's last
    vector runs on into the next row, which is written later, so both need VECTOR_BYTES to spare.
    """
    function = Function("advance_bytes", POINTER, POINTER, INTEGER, INTEGER)
    padded, target, rows, columns = function.arguments
    stride, vectors = columns + 2, (columns + (VECTOR_BYTES - 1)) // VECTOR_BYTES

    def three_cells(offset: Value) -> list[Value]:
        return [function.load(_CELLS, padded, offset + dx) for dx in range(3)]

    bits_seen = [function.load(_CELLS, padded) & 0]
    with function.repeat(rows, bits_seen) as y, function.repeat(vectors, bits_seen) as vector:
        x = vector * VECTOR_BYTES
        above, row, below = (three_cells((y + dy) * stride + x) for dy in range(3))
        after = circuit.decide(*(circuit.across(*cells) for cells in (above, row, below)))
        function.store(after & 1, target, y * columns + x)
        bits_seen[0] |= row[1]
    return function.finish((bits_seen[0] >> 1).nonzero_lanes())
