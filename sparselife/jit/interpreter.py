"""A circuit that takes its rule as data, so that trying a new rule needs no compiling.

Adders count the neighbours, and the count selects the state that is *usual* for it. A loop then
inverts the cells whose neighbourhood is on a list of *exceptions*. That takes two to four times
as long as compiled code, and half as long as walking a decision diagram would.
"""

import struct
from itertools import product

from llvmlite import ir

from sparselife.jit.circuit import Circuit, Planes, cells_and_count, row_sums
from sparselife.jit.vectors import INTEGER, Function, Value

_BYTE, _CENTRE = ir.IntType(8), 16
_ALIKE = [
    [n for n in range(512) if n & _CENTRE == centre and (n - centre).bit_count() % 8 == count]
    for centre, count in product((0, _CENTRE), range(8))
]
"""These are the neighbourhoods that have one usual state. Eight neighbours count as none."""
_COUNT_AT = 8 * len(_ALIKE)
_EXCEPTIONS_AT = _COUNT_AT + 8


def data_for(table: bytes) -> bytes:
    """Return a word for each usual state, the number of exceptions, and the three rows of each."""
    usual = [2 * sum(map(table.__getitem__, alike)) > len(alike) for alike in _ALIKE]
    exceptions = [n for alike, u in zip(_ALIKE, usual, strict=True) for n in alike if table[n] != u]
    words = struct.pack(f"{len(usual) + 1}q", *(-state for state in usual), len(exceptions))
    return words + bytes(n >> shift & 7 for n in exceptions for shift in (6, 3, 0))


def _decide(*rows: Planes) -> Planes:
    """Return the next states of all rows but the first and the last."""
    function, kind = Function.around(rows[0][0]), rows[0][0].raw.type
    data, size = function.data(), kind.count * kind.element.width // 8

    # For each of the eight states of three cells side by side, note where each row has it.
    matches = function.scratch(8 * len(rows) * size)
    for row, planes in enumerate(rows):
        literals = product(*((~cells, cells) for cells in planes[-3:]))
        for state, (west, cell, east) in enumerate(literals):
            function.store(west & cell & east, matches, (state * len(rows) + row) * size)

    results = [_usual(function, data, rows[top : top + 3]) for top in range(len(rows) - 2)]
    with function.repeat(function.load(INTEGER, data, _COUNT_AT), results) as index:
        states = (function.load(_BYTE, data, index * 3 + _EXCEPTIONS_AT + y) for y in range(3))
        places = [state * (len(rows) * size) + y * size for y, state in enumerate(states)]
        for top in range(len(results)):
            above, own, below = (function.load(kind, matches, at + top * size) for at in places)
            results[top] ^= above & own & below
    return tuple(results)


def _usual(function: Function, data: Value, rows: tuple[Planes, ...]) -> Value:
    _, _, _, _, centre, *_, ones, twos, _, _, fours = cells_and_count(*rows)
    lane = centre.raw.type.element
    states = [
        function.load(lane, data, 8 * index).resize(lane.width).broadcast(centre.lanes)
        for index in range(len(_ALIKE))
    ]
    for bit in ones, twos, fours, centre:
        states = [a ^ (a ^ b) & bit for a, b in zip(states[::2], states[1::2], strict=True)]
    return states[0]


CIRCUIT = Circuit(row_sums, _decide, ("signal", 0), _decide)
