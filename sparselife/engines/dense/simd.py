"""One generation of a band of rows, as vector code for one rule."""

from typing import Any

from sparselife.engines.dense.layout import STRIP_WORDS, WORD
from sparselife.jit.circuit import Circuit
from sparselife.jit.vectors import INTEGER, POINTER, Function, Value, vector_type

_STRIP = vector_type(STRIP_WORDS, WORD)
_WORD_BYTES = WORD // 8


def emit(circuit: Circuit) -> Any:
    """advance_band(above, target, columns, stride, strips, rows)

    `above` is the first strip of the row above the band, and `target` that of its first row.
    Each strip is walked downward, so that a row's planes stay in registers for three rows.
    """
    function = Function("advance_band", POINTER, POINTER, POINTER, INTEGER, INTEGER, INTEGER)
    above, target, columns, stride, strips, rows = function.arguments
    row_bytes = stride * _WORD_BYTES

    def planes(offset: Value) -> tuple[Value, ...]:
        before, cells, after = (
            function.load(_STRIP, above, offset + words * _WORD_BYTES) for words in (-1, 0, 1)
        )
        west, east = cells << 1 | before >> WORD - 1, cells >> 1 | after << WORD - 1
        return circuit.across(west, cells, east)

    with function.repeat(strips, []) as strip:
        top = strip * (STRIP_WORDS * _WORD_BYTES)
        inside = function.load(_STRIP, columns, top)
        window = [*planes(top), *planes(top + row_bytes)]
        count = len(window) // 2
        with function.repeat(rows, window) as row:
            offset = top + row * row_bytes
            upper, middle = tuple(window[:count]), tuple(window[count:])
            lower = planes(offset + row_bytes * 2)
            function.store(circuit.decide(upper, middle, lower) & inside, target, offset)
            window[:] = middle + lower
    return function.finish()
