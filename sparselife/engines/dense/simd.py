"""One generation of a band of rows, as vector code for one rule and for this CPU's vector width."""

from collections.abc import Callable
from typing import Any

from sparselife.engines.dense.layout import FIRST_COLUMN, INSIDE, LAST_COLUMN, LINE_WORDS, WORD
from sparselife.engines.gates import gates_for
from sparselife.engines.planes import Logic
from sparselife.jit import vectors
from sparselife.jit.circuit import Planes
from sparselife.jit.vectors import INTEGER, POINTER, Function, Value, vector_type

_WORD_BYTES = WORD // 8


def emit(logic: Logic) -> Any:
    """advance_band(source, target, masks, stride, width, rows)

    `source` and `target` are the first cells of the band in the two copies.
    """
    return _Band(logic).finish()


class _Band:
    """The function that is being written, and its arguments."""

    def __init__(self, logic: Logic) -> None:
        self.function = Function("advance_band", *[POINTER] * 3, *[INTEGER] * 3)
        self.source, self.target, self.masks, stride, self.width, self.rows = (
            self.function.arguments
        )
        self.row_bytes = stride * _WORD_BYTES
        self.gates, count = gates_for(logic, self.function), len(logic.planes)
        self.planes = [self.row_bytes // count * plane for plane in range(count)]
        """The offset of each plane within a row."""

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
                self._go_down(start, plain, inside.like(-1))
            with function.when(wrapped.compare("==", 0) & cut.compare("!=", 0), []):
                self._go_down(start, plain, inside)
            with function.when(wrapped.compare("!=", 0), []):
                self._go_down(start, wrapping, inside)

    def _beside(self, kind: Any, offset: Value) -> Planes:
        """Load a vector of cells, and return their western neighbours, them and the eastern."""
        before, cells, after = (
            self.function.load(kind, self.source, offset + words * _WORD_BYTES)
            for words in (-1, 0, 1)
        )
        return cells << 1 | before >> WORD - 1, cells, cells >> 1 | after << WORD - 1

    def _go_down(self, start: Value, read: Callable[[Value], Planes], inside: Value) -> None:
        """Go down one strip, so that the work on a row stays in registers for three rows."""
        function, gates, top = self.function, self.gates, self.function.constant(0)

        def across(row: Value) -> Planes:
            seen = (read(row + plane) for plane in self.planes[: gates.logic.seen])
            return gates.across(*zip(*seen, strict=True))

        def advance(rows: list[Value], around: list[Planes]) -> None:
            offsets = [[row + start + plane for plane in self.planes] for row in rows]
            own = [
                tuple(function.load(inside.raw.type, self.source, at) for at in row)
                for row in offsets
            ]
            for row, after in zip(offsets, gates.decide(around, own), strict=True):
                for offset, cells in zip(row, after, strict=True):
                    function.store(cells & inside, self.target, offset)

        state = [top, *across(top - self.row_bytes), *across(top)]
        count = len(state) // 2

        def held() -> tuple[Value, Planes, Planes]:
            return state[0], tuple(state[1 : 1 + count]), tuple(state[1 + count :])

        with function.repeat(self.rows >> 1, state):
            row, above, upper = held()
            next_row, end = row + self.row_bytes, row + self.row_bytes * 2
            lower, below = across(next_row), across(end)
            advance([row, next_row], [above, upper, lower, below])
            state[:] = end, *lower, *below
        with function.when((self.rows & 1).compare("!=", 0), []):
            row, above, last = held()
            advance([row], [above, last, across(row + self.row_bytes)])
