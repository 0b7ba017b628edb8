"""The dense engine. `layout` gives its data and invariants."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import Bounds, Cells, arrays
from sparselife.engines.base import Engine
from sparselife.engines.dense.layout import STRIP_WORDS, WORD, BitGrid, Border
from sparselife.errors import RuleError
from sparselife.jit import loader
from sparselife.jit.structs import allocate, pointer
from sparselife.jit.workers import WorkerPool
from sparselife.rules import Grid, Rule
from sparselife.rules.grid import PLANE, TORUS
from sparselife.support.resources import Resources

WORDS_PER_RUN = 1 << 24
WORDS_PER_THREAD = 1 << 13
"""With less than this to do in a generation, one more thread costs more than it gains."""
FIRST_SAVE_INTERVAL = 64

_COPIES = 7  # three in the sheet, and the rest for handing the cells over and back


class DenseEngine(Engine):
    name = "dense"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        grid = rule.grid
        if not (grid and grid.is_finite):
            raise RuleError(
                f"the dense engine runs only finite grids, and {rule} is infinite: choose auto"
            )
        self._window = _, _, width, height = Bounds(*grid.overlap((0, 0, 0, 0)))
        strips = -(-width // (STRIP_WORDS * WORD))
        stride = STRIP_WORDS * (strips + 1)
        border_bytes = 0 if grid.topology == PLANE else 48 * (width + height)
        resources.require(8 * _COPIES * stride * (height + 3) + border_bytes, self.name)

        self._kernels = loader.kernels("sparselife.engines.dense.kernels")
        self._rule_code = loader.rule_code("sparselife.engines.dense.simd", rule.table)
        # One more row holds the padding that follows the lower border row.
        self._copies = [allocate(stride * (height + 3), np.uint64) for _ in range(3)]
        self._columns = _column_mask(width, strips)
        self._bit_grid = bit_grid = BitGrid(
            advance_band=self._rule_code.address("advance_band"),
            width=width,
            height=height,
            stride=stride,
            strips=strips,
            columns=pointer(self._columns),
            age=-FIRST_SAVE_INTERVAL,
            save_interval=FIRST_SAVE_INTERVAL,
        )
        bit_grid.current, bit_grid.other, bit_grid.saved = map(pointer, self._copies)
        if grid.topology != PLANE:
            self._sources = _border_sources(grid, stride)
            straight = grid.topology == TORUS and not grid.x.shift
            bit_grid.border = Border(*map(pointer, self._sources), exists=1, is_straight=straight)
        self._workers = WorkerPool(
            bit_grid.queue, partial(self._kernels.run_worker, bit_grid), resources
        )
        self._bitmap()[:] = arrays.to_bitmap(cells, self._window)

    def advance_slice(self, limit: int) -> int:
        bit_grid = self._bit_grid
        if bit_grid.period and limit >= bit_grid.period:
            return limit - limit % bit_grid.period
        words = bit_grid.stride * bit_grid.height
        generations = min(limit, WORDS_PER_RUN // words + 1)
        is_brief = words * generations < WORDS_PER_RUN // 16
        lead = partial(self._kernels.run, bit_grid, generations)
        return self._workers.run(lead, 1 if is_brief else words // WORDS_PER_THREAD)

    def cells(self) -> Cells:
        return arrays.from_bitmap(self._live_bits(), self._window.x, self._window.y)

    def population(self) -> int:
        return int(np.bitwise_count(self._live_bits()).sum())

    def _live_bits(self) -> arrays.Words:
        bitmap = self._bitmap()
        return bitmap & self._columns[: bitmap.shape[1]]

    def _bitmap(self) -> arrays.Words:
        """A view of the words that hold the grid's cells now."""
        bit_grid = self._bit_grid
        current = next(copy for copy in self._copies if pointer(copy) == bit_grid.current)
        words = slice(STRIP_WORDS, STRIP_WORDS + -(-bit_grid.width // WORD))
        return current.reshape(-1, bit_grid.stride)[1 : bit_grid.height + 1, words]


def _column_mask(width: int, strips: int) -> arrays.Words:
    return np.frombuffer(((1 << width) - 1).to_bytes(strips * STRIP_WORDS * 8, "little"), "<u8")


def _border_sources(grid: Grid, stride: int) -> list[NDArray[np.int64]]:
    """The west, east, north and south of a Border."""
    width, height = grid.x.size, grid.y.size

    def bit_number(column: Any, row: Any) -> Any:
        return ((row + 1) * stride + STRIP_WORDS) * WORD + column

    def side(direction: int, column: int) -> NDArray[np.int64]:
        above, below = (bit_number(*grid.beyond_corner(column, row)) for row in (-1, height))
        beside = bit_number(*grid.beyond_column(np.arange(height), direction))
        return np.concatenate([[above], beside, [below]])

    north, south = (bit_number(*grid.beyond_row(np.arange(width), way)) for way in (-1, 1))
    return [side(-1, -1), side(1, width), north, south]
