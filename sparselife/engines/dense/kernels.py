"""Kernels that fill the border, run passes and notice when the grid repeats."""

from sparselife.engines.dense.layout import DEAD, TWISTED, WORD, BitGrid
from sparselife.jit.compiler import export, inline, kernel
from sparselife.jit.intrinsics import call
from sparselife.jit.structs import Array
from sparselife.jit.worker_kernels import (
    await_claim,
    await_tasks,
    claim_first,
    finish_task,
    offer,
)

TASKS_PER_THREAD = 4


@inline
def bit_at(words: Array[int], number: int) -> int:
    return words[number >> 6] >> (number & WORD - 1) & 1


@kernel
def copy_words(source: Array[int], target: Array[int], count: int) -> None:
    for word in range(count):
        target[word] = source[word]


@kernel
def fill_border_row(grid: BitGrid, cells: Array[int], row: int, sources: Array[int]) -> None:
    target, words = cells + (row * grid.stride + grid.indent), (grid.width - 1) // WORD + 1
    if grid.copies_border_rows:
        copy_words(target + (-1 if row else 1) * grid.height * grid.stride, target, words)
        return
    for word in range(words):
        bits = 0
        for bit in range(min(WORD, grid.width - word * WORD)):
            bits |= bit_at(cells, sources[word * WORD + bit]) << bit
        target[word] = bits


@kernel
def fill_border(grid: BitGrid, cells: Array[int], top: int, bottom: int) -> None:
    """Fill all of the border that the rows from `top` up to `bottom` read.

    Two threads may both fill the rows where their bands meet, but they write the same words.
    """
    if top == 1:
        fill_border_row(grid, cells, 0, grid.border.north)
    if bottom == grid.height + 1:
        fill_border_row(grid, cells, bottom, grid.border.south)
    if grid.edges == TWISTED:
        west, east, stride, indent = grid.border.west, grid.border.east, grid.stride, grid.indent
        word, bit = grid.width >> 6, grid.width & WORD - 1
        for row in range(top - 1, bottom + 1):
            words = cells + (row * stride + indent)
            words[-1] = bit_at(cells, west[row]) << WORD - 1
            words[word] = words[word] & ~(1 << bit) | bit_at(cells, east[row]) << bit


@kernel
def advance_rows(grid: BitGrid, generation: int, top: int, bottom: int) -> None:
    """Take the rows from `top` up to `bottom` from this generation of the pass to the next."""
    if top < bottom:
        source, target = grid.current, grid.other
        if generation & 1:
            source, target = target, source
        if grid.edges != DEAD:
            for plane in range(grid.seen_planes):
                fill_border(grid, source + plane * grid.plane_words, top, bottom)
        first = top * grid.stride + grid.indent
        source, target, rows = source + first, target + first, bottom - top
        call(grid.advance_band, source, target, grid.masks, grid.stride, grid.width, rows)


@kernel
def advance_task(grid: BitGrid, task: int) -> None:
    """Run the pass on one task's rows or, in the second phase, on the seam below them."""
    start = 1 + (task - 1) * grid.height // grid.tasks
    end = 1 + task * grid.height // grid.tasks
    if grid.is_at_seams:
        below = 1 if task == grid.tasks else end
        for generation in range(1, grid.pass_length):
            advance_rows(grid, generation, end - generation, end)
            advance_rows(grid, generation, below, below + generation)
        return
    top = start
    while top < end:
        bottom = min(end, top + grid.band_rows)
        for generation in range(grid.pass_length):
            first = max(start + generation, top - generation)
            advance_rows(grid, generation, first, bottom - generation)
        top = bottom


@kernel
def advance_tasks(grid: BitGrid) -> None:
    if grid.tasks == 1:
        advance_task(grid, 1)
        return
    offer(grid.queue, grid.tasks)
    task = claim_first(grid.queue)
    while task:
        advance_task(grid, task)
        finish_task(grid.queue)
        task = claim_first(grid.queue)
    await_tasks(grid.queue)


@kernel
def run_pass(grid: BitGrid, limit: int) -> int:
    """Run one pass of at most `limit` generations, and return how many it had."""
    threads = grid.queue.size
    grid.tasks = min(grid.height, TASKS_PER_THREAD * threads) if threads > 1 else 1
    # The seams at the two ends of a task must not touch each other.
    grid.pass_length = max(1, min(limit, grid.longest_pass, grid.height // grid.tasks // 2))
    for phase in range(min(2, grid.pass_length)):
        grid.is_at_seams = phase
        advance_tasks(grid)
    if grid.pass_length & 1:
        grid.current, grid.other = grid.other, grid.current
    return grid.pass_length


@kernel
def watch_for_period(grid: BitGrid, generations: int) -> None:
    """Compare the grid with the saved one, after a pass of this many generations."""
    cells, words = grid.current + (grid.stride + grid.indent), grid.height * grid.stride
    watch = grid.repetition
    saved, has_saved = watch.saved, watch.age >= 0
    watch.age += generations
    # The word that differed last time mostly does again, which spares reading the others.
    if has_saved and cells[watch.last_difference] == saved[watch.last_difference]:
        word = 0
        while word < words and cells[word] == saved[word]:
            word += 1
        if word == words:
            watch.period = watch.age
            return
        watch.last_difference = word
    if watch.age >= (watch.save_interval if has_saved else 0):
        copy_words(cells, saved, words)
        watch.age, watch.save_interval = 0, 2 * watch.save_interval


@export
def run(grid: BitGrid, generations: int) -> int:
    """Return the generations done, which are fewer only if the period has just been found."""
    done = 0
    while done < generations:
        gained = run_pass(grid, generations - done)
        done += gained
        if not grid.repetition.period:
            watch_for_period(grid, gained)
            if grid.repetition.period:
                break
    return done


@kernel
def are_equal(one: BitGrid, other: BitGrid) -> bool:
    """Compare only the words that hold cells, since the borders may be out of date."""
    for plane_row in range(one.height * one.stride // one.plane_words):
        start = one.stride + one.indent + plane_row * one.plane_words
        for word in range(start, start + (one.width - 1) // WORD + 1):
            if one.current[word] != other.current[word]:
                return False
    return True


@export
def run_until_equal(one: BitGrid, other: BitGrid, generations: int) -> int:
    """Run two grids side by side, and return the generations done: fewer only if they are equal."""
    done = 0
    while done < generations and not are_equal(one, other):
        run_pass(other, 1)
        done += run_pass(one, 1)
    return done


@export
def run_worker(grid: BitGrid) -> int:
    task = await_claim(grid.queue)
    while task:
        advance_task(grid, task)
        finish_task(grid.queue)
        task = await_claim(grid.queue)
    return 0
