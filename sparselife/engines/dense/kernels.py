"""Kernels that fill the border, run generations and notice when the grid repeats."""

from sparselife.engines.dense.layout import STRIP_WORDS, WORD, Sheet
from sparselife.jit.compiler import export, inline, kernel
from sparselife.jit.intrinsics import call
from sparselife.jit.structs import Array
from sparselife.jit.worker_kernels import await_claim, await_parts, claim, finish_part, offer

BAND_BYTES = 8192
"""A band of this size stays in the first-level cache while its strips are walked."""
FEWEST_BAND_ROWS = 16
PARTS_PER_THREAD = 4


@inline
def bit_at(words: Array[int], number: int) -> int:
    return words[number >> 6] >> (number & WORD - 1) & 1


@inline
def fill_border_row(sheet: Sheet, row: int, opposite: int, sources: Array[int]) -> None:
    cells = sheet.current
    target = cells + (row * sheet.stride + STRIP_WORDS)
    for word in range((sheet.width - 1) // WORD + 1):
        if sheet.border.is_straight:
            target[word] = cells[opposite * sheet.stride + STRIP_WORDS + word]
        else:
            bits = 0
            for bit in range(min(WORD, sheet.width - word * WORD)):
                bits |= bit_at(cells, sources[word * WORD + bit]) << bit
            target[word] = bits


@kernel
def fill_border(sheet: Sheet, top: int, bottom: int) -> None:
    """All of the border that the rows from `top` up to `bottom` read.

    Two threads may both fill the rows where their bands meet, but they write the same words.
    """
    if top == 1:
        fill_border_row(sheet, 0, sheet.height, sheet.border.north)
    if bottom == sheet.height + 1:
        fill_border_row(sheet, bottom, 1, sheet.border.south)
    cells, stride, west, east = sheet.current, sheet.stride, sheet.border.west, sheet.border.east
    east_word, east_bit = sheet.width >> 6, sheet.width & WORD - 1
    for row in range(top - 1, bottom + 1):
        words = cells + (row * stride + STRIP_WORDS)
        words[-1] = bit_at(cells, west[row]) << WORD - 1
        words[east_word] = (
            words[east_word] & ~(1 << east_bit) | bit_at(cells, east[row]) << east_bit
        )


@kernel
def advance_rows(sheet: Sheet, start: int, end: int) -> None:
    stride = sheet.stride
    band = max(FEWEST_BAND_ROWS, BAND_BYTES // (8 * stride))
    for top in range(start, end, band):
        rows, first = min(band, end - top), top * stride + STRIP_WORDS
        if sheet.border.exists:
            fill_border(sheet, top, top + rows)
        above, target = sheet.current + (first - stride), sheet.other + first
        call(sheet.advance_band, above, target, sheet.columns, stride, sheet.strips, rows)


@kernel
def advance_part(sheet: Sheet, part: int) -> None:
    end = 1 + part * sheet.part_rows
    advance_rows(sheet, end - sheet.part_rows, min(end, sheet.height + 1))
    finish_part(sheet.crew)


@kernel
def advance_all(sheet: Sheet) -> None:
    crew = sheet.crew
    parts = PARTS_PER_THREAD * crew.size if crew.size > 1 else 1
    sheet.part_rows = (sheet.height - 1) // parts + 1
    offer(crew, (sheet.height - 1) // sheet.part_rows + 1)
    part = claim(crew)
    while part:
        advance_part(sheet, part)
        part = claim(crew)
    await_parts(crew)


@kernel
def repeats(sheet: Sheet, words: int) -> bool:
    """Whether this is the remembered generation. The word that differed last time mostly does."""
    cells, remembered = sheet.current, sheet.remembered
    if cells[sheet.last_difference] != remembered[sheet.last_difference]:
        return False
    for word in range(words):
        if cells[word] != remembered[word]:
            sheet.last_difference = word
            return False
    return True


@kernel
def watch_for_period(sheet: Sheet) -> None:
    words = (sheet.height + 1) * sheet.stride
    sheet.age += 1
    if sheet.age > 0 and repeats(sheet, words):
        sheet.period = sheet.age
    elif sheet.age == 0 or sheet.age == sheet.patience:
        for word in range(words):
            sheet.remembered[word] = sheet.current[word]
        sheet.age, sheet.patience = 0, 2 * sheet.patience


@export
def run(sheet: Sheet, generations: int) -> int:
    """Gives the generations done, which are fewer only if the period has just been found."""
    for done in range(generations):
        advance_all(sheet)
        sheet.current, sheet.other = sheet.other, sheet.current
        if not sheet.period:
            watch_for_period(sheet)
            if sheet.period:
                return done + 1
    return generations


@export
def assist(sheet: Sheet) -> int:
    part = await_claim(sheet.crew)
    while part:
        advance_part(sheet, part)
        part = await_claim(sheet.crew)
    return 0
