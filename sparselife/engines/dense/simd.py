"""One generation of a band of rows, as vector code for one rule and for this CPU's vector width."""

from collections.abc import Callable
from typing import Any

from sparselife.engines.dense.layout import FIRST_COLUMN, INSIDE, LAST_COLUMN, LINE_WORDS, WORD
from sparselife.jit import ternary, vectors
from sparselife.jit.circuit import Circuit, Planes
from sparselife.jit.vectors import INTEGER, POINTER, Function, Value, vector_type

_WORD_BYTES = WORD // 8


def emit(circuit: Circuit) -> Any:
    """advance_band(source, target, masks, stride, width, rows)

    `source` and `target` are the first cells of the band in the two copies.
    """
    return Band(circuit).finish()


class Band:
    """The function that is being written, and its arguments."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = ternary.fastest(circuit)
        self.function = Function("advance_band", *[POINTER] * 3, *[INTEGER] * 3)
        self.source, self.target, self.masks, stride, self.width, self.rows = (
            self.function.arguments
        )
        self.row_bytes = stride * _WORD_BYTES

    def finish(self) -> Any:
        lanes = vectors.vector_bits() // WORD
        if lanes < LINE_WORDS:
            self._advance(lanes)
            return self.function.finish()
        # Where half a vector holds a row, using no more is twice as fast on many CPUs.
        with self.function.when(self.width.compare("<=", lanes * WORD // 2), []):
            self._advance(lanes // 2)
        with self.function.when(self.width.compare(">", lanes * WORD // 2), []):
            self._advance(lanes)
        return self.function.finish()

    def _advance(self, lanes: int) -> None:
        """Write the loop over the strips. Only those at the grid's sides pay for its edges."""
        function, kind = self.function, vector_type(lanes, WORD)
        last_column = self.width - 1
        last_offset = last_column // WORD * _WORD_BYTES
        all_last_bits = (last_column & WORD - 1).broadcast(lanes)
        with function.repeat(last_column // (lanes * WORD) + 1, []) as strip:
            start = strip * (lanes * _WORD_BYTES)
            inside, first, last = (
                function.load(kind, self.masks, start + self.row_bytes * row)
                for row in (INSIDE, FIRST_COLUMN, LAST_COLUMN)
            )
            last_bit = all_last_bits
            if lanes > 2:
                # If all lanes had it, LLVM would shift before it broadcasts, which is slower.
                last_bit = (first | last).compare("!=", 0).select(last_bit, inside.like(0))
            wrapped, cut = (first | last).nonzero_lanes(), (~inside).nonzero_lanes()

            def plain(row: Value) -> Planes:
                return self._beside(kind, row + start)

            def wrapping(row: Value) -> Planes:
                west, cells, east = plain(row)
                first_word, last_word = (
                    function.load(INTEGER, self.source, row + offset).broadcast(lanes)
                    for offset in (0, last_offset)
                )
                west |= last_word >> last_bit & first
                return west, cells, east | first_word << last_bit & last

            with function.when((wrapped | cut).compare("==", 0), []):
                self._walk(start, plain, inside.like(-1))
            with function.when(wrapped.compare("==", 0) & cut.compare("!=", 0), []):
                self._walk(start, plain, inside)
            with function.when(wrapped.compare("!=", 0), []):
                self._walk(start, wrapping, inside)

    def _beside(self, kind: Any, offset: Value) -> Planes:
        """Load a vector of cells, and return their western neighbours, them and the eastern."""
        before, cells, after = (
            self.function.load(kind, self.source, offset + words * _WORD_BYTES)
            for words in (-1, 0, 1)
        )
        return cells << 1 | before >> WORD - 1, cells, cells >> 1 | after << WORD - 1

    def _walk(self, start: Value, read: Callable[[Value], Planes], inside: Value) -> None:
        """Go down one strip, so that a row's planes stay in registers for three rows."""
        function, circuit, top = self.function, self.circuit, self.function.constant(0)
        state = [top, *circuit.across(*read(top - self.row_bytes)), *circuit.across(*read(top))]
        count = len(state) // 2

        def held() -> tuple[Value, Planes, Planes]:
            return state[0], tuple(state[1 : 1 + count]), tuple(state[1 + count :])

        with function.repeat(self.rows >> 1, state):
            row, above, upper = held()
            next_row, end = row + self.row_bytes, row + self.row_bytes * 2
            lower, below = circuit.across(*read(next_row)), circuit.across(*read(end))
            pair = circuit.decide_pair(above, upper, lower, below)
            for offset, cells in zip((row, next_row), pair, strict=True):
                self._store(cells, inside, offset + start)
            state[:] = end, *lower, *below
        with function.when((self.rows & 1).compare("!=", 0), []):
            row, above, last = held()
            cells = circuit.decide(above, last, circuit.across(*read(row + self.row_bytes)))
            self._store(cells, inside, row + start)

    def _store(self, cells: Value, inside: Value, offset: Value) -> None:
        self.function.store(cells & inside, self.target, offset)
