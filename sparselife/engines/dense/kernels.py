"""Kernels that fill the border, run generations and notice when the grid repeats."""

from sparselife.engines.dense.layout import STRIP_WORDS, WORD, BitGrid
from sparselife.jit.compiler import export, inline, kernel
from sparselife.jit.intrinsics import call
from sparselife.jit.structs import Array
from sparselife.jit.worker_kernels import await_claim, await_tasks, claim_first, finish_task, offer

BAND_BYTES = 8192
"""A band of this size stays in the first-level cache while its strips are walked."""
FEWEST_BAND_ROWS = 16
TASKS_PER_THREAD = 4


@inline
def bit_at(words: Array[int], number: int) -> int:
    return words[number >> 6] >> (number & WORD - 1) & 1


@inline
def fill_border_row(bit_grid: BitGrid, row: int, opposite: int, sources: Array[int]) -> None:
    cells = bit_grid.current
    target = cells + (row * bit_grid.stride + STRIP_WORDS)
    for word in range((bit_grid.width - 1) // WORD + 1):
        if bit_grid.border.is_straight:
            target[word] = cells[opposite * bit_grid.stride + STRIP_WORDS + word]
        else:
            bits = 0
            for bit in range(min(WORD, bit_grid.width - word * WORD)):
                bits |= bit_at(cells, sources[word * WORD + bit]) << bit
            target[word] = bits


@kernel
def fill_border(bit_grid: BitGrid, top: int, bottom: int) -> None:
    """All of the border that the rows from `top` up to `bottom` read.

    Two threads may both fill the rows where their bands meet, but they write the same words.
    """
    if top == 1:
        fill_border_row(bit_grid, 0, bit_grid.height, bit_grid.border.north)
    if bottom == bit_grid.height + 1:
        fill_border_row(bit_grid, bottom, 1, bit_grid.border.south)
    cells, stride, west, east = (
        bit_grid.current,
        bit_grid.stride,
        bit_grid.border.west,
        bit_grid.border.east,
    )
    east_word, east_bit = bit_grid.width >> 6, bit_grid.width & WORD - 1
    for row in range(top - 1, bottom + 1):
        words = cells + (row * stride + STRIP_WORDS)
        words[-1] = bit_at(cells, west[row]) << WORD - 1
        words[east_word] = (
            words[east_word] & ~(1 << east_bit) | bit_at(cells, east[row]) << east_bit
        )


@kernel
def advance_rows(bit_grid: BitGrid, start: int, end: int) -> None:
    stride = bit_grid.stride
    band = max(FEWEST_BAND_ROWS, BAND_BYTES // (8 * stride))
    for top in range(start, end, band):
        rows, first = min(band, end - top), top * stride + STRIP_WORDS
        if bit_grid.border.exists:
            fill_border(bit_grid, top, top + rows)
        above, target = bit_grid.current + (first - stride), bit_grid.other + first
        call(bit_grid.advance_band, above, target, bit_grid.columns, stride, bit_grid.strips, rows)


@kernel
def advance_task(bit_grid: BitGrid, task: int) -> None:
    end = 1 + task * bit_grid.task_rows
    advance_rows(bit_grid, end - bit_grid.task_rows, min(end, bit_grid.height + 1))
    finish_task(bit_grid.queue)


@kernel
def advance_all(bit_grid: BitGrid) -> None:
    queue = bit_grid.queue
    tasks = TASKS_PER_THREAD * queue.size if queue.size > 1 else 1
    bit_grid.task_rows = (bit_grid.height - 1) // tasks + 1
    offer(queue, (bit_grid.height - 1) // bit_grid.task_rows + 1)
    task = claim_first(queue)
    while task:
        advance_task(bit_grid, task)
        task = claim_first(queue)
    await_tasks(queue)


@kernel
def repeats(bit_grid: BitGrid, words: int) -> bool:
    """Whether this is the remembered generation. The word that differed last time mostly does."""
    cells, saved = bit_grid.current, bit_grid.saved
    if cells[bit_grid.last_difference] != saved[bit_grid.last_difference]:
        return False
    for word in range(words):
        if cells[word] != saved[word]:
            bit_grid.last_difference = word
            return False
    return True


@kernel
def watch_for_period(bit_grid: BitGrid) -> None:
    words = (bit_grid.height + 1) * bit_grid.stride
    bit_grid.age += 1
    if bit_grid.age > 0 and repeats(bit_grid, words):
        bit_grid.period = bit_grid.age
    elif bit_grid.age == 0 or bit_grid.age == bit_grid.save_interval:
        for word in range(words):
            bit_grid.saved[word] = bit_grid.current[word]
        bit_grid.age, bit_grid.save_interval = 0, 2 * bit_grid.save_interval


@export
def run(bit_grid: BitGrid, generations: int) -> int:
    """Gives the generations done, which are fewer only if the period has just been found."""
    for done in range(generations):
        advance_all(bit_grid)
        bit_grid.current, bit_grid.other = bit_grid.other, bit_grid.current
        if not bit_grid.period:
            watch_for_period(bit_grid)
            if bit_grid.period:
                return done + 1
    return generations


@export
def run_worker(bit_grid: BitGrid) -> int:
    task = await_claim(bit_grid.queue)
    while task:
        advance_task(bit_grid, task)
        task = await_claim(bit_grid.queue)
    return 0
