"""The dense engine. `layout` gives its data and invariants."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparselife.cells import Bounds, Cells, arrays
from sparselife.cells.leaves import Words
from sparselife.engines.base import Engine
from sparselife.engines.dense.layout import (
    DEAD,
    LINE_WORDS,
    STRAIGHT,
    TWISTED,
    WORD,
    BitGrid,
    Border,
    Repetition,
)
from sparselife.engines.planes import Logic, Walking, logic_for
from sparselife.errors import RuleError
from sparselife.jit import loader
from sparselife.jit.structs import allocate, pointer
from sparselife.jit.workers import WorkerPool
from sparselife.rules import Grid, Rule
from sparselife.rules.grid import PLANE, TORUS
from sparselife.support.resources import Resources

WORDS_PER_RUN = 1 << 25
"""A native call returns after about this many words, so that the run can report or stop."""
WORDS_PER_THREAD = 1 << 13
"""With less than this to do in a generation, one more thread costs more than it gains."""
WORDS_FOR_THREADS = 1 << 22
"""With less than this to do in a call, starting threads costs more than they gain."""
WALK_COST = 64
"""Looking its cells up one by one makes a word count as this many."""
FIRST_SAVE_INTERVAL = 64

LONGEST_PASS = 16
WORDS_PER_PASS = 1 << 28
"""A pass can't be interrupted, so on a huge grid it has fewer generations."""
BAND_WORDS = 1 << 10
"""Both copies of a band of this size stay in the first-level cache during a pass."""
FEWEST_BAND_ROWS = 32
"""A strip also reads the rows above and below it, which would be much of a lower band's work."""

_COPIES = 7  # Three are in the BitGrid, and the rest are for handing the cells over and back.


class DenseEngine(Engine):
    name = "dense"

    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        grid = rule.grid
        if not (grid and grid.is_finite):
            raise RuleError(
                f"the dense engine runs only finite grids, and {rule} is infinite: choose auto"
            )
        super().__init__(cells, rule, resources)
        self._logic = logic = logic_for(rule, cells)
        self._window = Bounds(*grid.overlap((0, 0, 0, 0)))
        self._bit_grid = bit_grid = _unallocated(grid, logic)
        # Two rows are the border, and a vector may reach into the row after those.
        words = bit_grid.stride * (bit_grid.height + 3) + LINE_WORDS
        border_bytes = 48 * (grid.x.size + grid.y.size) if bit_grid.edges == TWISTED else 0
        resources.require(8 * _COPIES * words + border_bytes, self.name)

        self._kernels = loader.kernels("sparselife.engines.dense.kernels")
        self.code = logic.code("sparselife.engines.dense.simd", rule)
        bit_grid.advance_band = self.code.address("advance_band")
        self._copies = [allocate(words, np.uint64) for _ in range(3)]
        bit_grid.current, bit_grid.other, bit_grid.repetition.saved = map(pointer, self._copies)
        self._masks = _masks(bit_grid)
        bit_grid.masks = pointer(self._masks)
        if bit_grid.edges == TWISTED:
            self._sources = _border_sources(grid, bit_grid)
            bit_grid.border = Border(*map(pointer, self._sources))
        run_worker = partial(self._kernels.run_worker, bit_grid)
        self._workers = WorkerPool(bit_grid.queue, run_worker, resources.threads)
        self._bitmap()[:] = logic.from_bits(arrays.to_bitmap(cells, self._window).swapaxes(0, 1))

    def advance_slice(self, limit: int) -> int:
        bit_grid, period = self._bit_grid, self._bit_grid.repetition.period
        if period and limit >= period:
            return limit - limit % period
        words = self._words_per_generation
        passes = WORDS_PER_RUN // (words * bit_grid.longest_pass) + 1
        generations = min(limit, passes * bit_grid.longest_pass)
        is_brief = words * generations < WORDS_FOR_THREADS
        lead = partial(self._kernels.run, bit_grid, generations)
        return self._workers.run(lead, 1 if is_brief else words // WORDS_PER_THREAD)

    @property
    def _words_per_generation(self) -> int:
        return self._bit_grid.stride * self._bit_grid.height * _cost_of_a_word(self._logic)

    def cells(self) -> Cells:
        bits = self._bitmap().swapaxes(0, 1)
        bits = bits if len(bits) == 1 else bits[list(self._logic.bits)]
        return arrays.from_bitmap(bits, self._window.x, self._window.y)

    def population(self) -> int:
        return self._logic.population(self._bitmap(), self._rule)

    def patch_count(self) -> int:
        """Count the patches of the whole grid, since any of them may hold cells."""
        return -(-self._window.width // WORD) * -(-self._window.height // WORD)

    def _bitmap(self) -> Words:
        """Return a view of the present cells, by row, plane and word. No border bit is set."""
        bit_grid = self._bit_grid
        current = next(copy for copy in self._copies if pointer(copy) == bit_grid.current)
        start = bit_grid.stride + bit_grid.indent
        rows = current[start : start + bit_grid.stride * bit_grid.height]
        planes = rows.reshape(bit_grid.height, -1, bit_grid.plane_words)
        return planes[:, :, : -(-bit_grid.width // WORD)]


def _cost_of_a_word(logic: Logic) -> int:
    return WALK_COST if isinstance(logic.step, Walking) else 1


def _unallocated(grid: Grid, logic: Logic) -> BitGrid:
    """Return a BitGrid that has its sizes and settings, but no memory yet."""
    width, height = grid.x.size, grid.y.size
    copies_border_rows = grid.topology == TORUS and not grid.x.shift
    is_straight = copies_border_rows and not grid.y.shift
    edges = DEAD if grid.topology == PLANE else STRAIGHT if is_straight else TWISTED
    words = -(-width // WORD)
    # A row has a spare word at each end. An odd number of lines spreads a strip over the cache.
    plane_words = (-(-(words + 2) // LINE_WORDS) | 1) * LINE_WORDS
    stride = plane_words * len(logic.planes)
    is_small = stride * height <= BAND_WORDS
    longest_pass = min(
        LONGEST_PASS, WORDS_PER_PASS // (stride * height * _cost_of_a_word(logic)) + 1
    )
    return BitGrid(
        width=width,
        height=height,
        stride=stride,
        # A short row lies in the middle of its line, so that no load has to read two lines.
        indent=LINE_WORDS // 4 if words <= LINE_WORDS // 2 else LINE_WORDS,
        plane_words=plane_words,
        seen_planes=logic.seen,
        edges=edges,
        copies_border_rows=copies_border_rows,
        repetition=Repetition(age=-FIRST_SAVE_INTERVAL, save_interval=FIRST_SAVE_INTERVAL),
        band_rows=max(FEWEST_BAND_ROWS, BAND_WORDS // stride),
        # A twisted border comes from far rows, which a longer pass has at other generations.
        longest_pass=1 if edges == TWISTED or is_small else longest_pass,
    )


def _masks(bit_grid: BitGrid) -> Words:
    """Return the rows INSIDE, FIRST_COLUMN and LAST_COLUMN."""
    wraps, last = bit_grid.edges == STRAIGHT, bit_grid.width - 1
    rows = (2 << last) - 1, int(wraps), wraps << last
    return np.frombuffer(
        b"".join(row.to_bytes(8 * bit_grid.stride, "little") for row in rows), "<u8"
    )


def _border_sources(grid: Grid, bit_grid: BitGrid) -> list[NDArray[np.int64]]:
    """Return the west, east, north and south of a Border."""
    width, height = grid.x.size, grid.y.size

    def bit_number(column: Any, row: Any) -> Any:
        return ((row + 1) * bit_grid.stride + bit_grid.indent) * WORD + column

    def side(direction: int, column: int) -> NDArray[np.int64]:
        above, below = (bit_number(*grid.beyond_corner(column, row)) for row in (-1, height))
        beside = bit_number(*grid.beyond_column(np.arange(height), direction))
        return np.concatenate([[above], beside, [below]])

    north, south = (bit_number(*grid.beyond_row(np.arange(width), way)) for way in (-1, 1))
    return [side(-1, -1), side(1, width), north, south]
