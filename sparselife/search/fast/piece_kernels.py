"""The kernels that draw a settled grid into flat bitmaps, cut it into pieces and number those."""

from sparselife.jit.compiler import inline, kernel
from sparselife.jit.intrinsics import call, mix, shift_right, trailing_zeros
from sparselife.jit.staggered import TILE_SIDE, WINDOW_SIDE
from sparselife.jit.structs import U32, Array
from sparselife.search.fast.layout import (
    BITMAP_ROWS,
    BITMAP_WORDS,
    EVEN,
    MAX_PICTURE_ROWS,
    MAX_PICTURES,
    PICTURE_SLOTS,
    PIECE_ANCHOR,
    Batch,
    Bitmaps,
    Field,
    Grid,
    PictureRow,
    Pictures,
)
from sparselife.search.fast.tile_kernels import left_of, top_of, window_of

NO_PICTURE = 0

_REACH = 2
"""Cells that are at most this far apart have a neighbour in common."""
_BORDER = 0b11 | -(1 << 62)
"""A piece with a cell in these columns may go on beyond its 64."""


@inline
def start_drawing(bitmaps: Bitmaps) -> None:
    bitmaps.first_word, bitmaps.last_word = BITMAP_WORDS, 0
    bitmaps.first_row, bitmaps.last_row = BITMAP_ROWS, 0


@inline
def include_tile(bitmaps: Bitmaps, x: int, y: int) -> None:
    bitmaps.first_word = min(bitmaps.first_word, x // 64)
    bitmaps.last_word = max(bitmaps.last_word, (x + TILE_SIDE - 1) // 64)
    bitmaps.first_row = min(bitmaps.first_row, y)
    bitmaps.last_row = max(bitmaps.last_row, y + TILE_SIDE - 1)


@inline
def read_bits(bitmap: Array[int], x: int, y: int) -> int:
    """Return the 64 cells from (x, y) to the right."""
    words, shift = bitmap + (y * BITMAP_WORDS + (x >> 6)), x & 63
    return shift_right(words[0], shift) | words[1] << 1 << (63 - shift)


@inline
def toggle_bits(bitmap: Array[int], x: int, y: int, bits: int) -> None:
    words, shift = bitmap + (y * BITMAP_WORDS + (x >> 6)), x & 63
    words[0] ^= bits << shift
    words[1] ^= shift_right(shift_right(bits, 1), 63 - shift)


@kernel
def toggle_grid(field: Field, grid: Grid) -> None:
    """Invert the bitmap of cells wherever the grid has a cell."""
    visited = grid.visited.copies[EVEN]
    for index in range(visited.count):
        tile = visited.tiles[index]
        occupied = call(field.code.read_tile, field.tiles[tile].copies[EVEN], field.rows)
        if occupied:
            x, y = left_of(grid, tile, EVEN), top_of(grid, tile, EVEN)
            include_tile(field.bitmaps, x, y)
            while occupied:
                row = trailing_zeros(occupied)
                occupied &= occupied - 1
                toggle_bits(field.bitmaps.cells, x, y + row, field.rows.bits[row])


@kernel
def trace_tiles(field: Field, grid: Grid, tiles: Array[U32], count: int, copy: int) -> bool:
    """Add the two generations that lead to these tiles to the envelope.

    Return whether all of them are back after those two.
    """
    envelope, moved = field.bitmaps.envelope, 0
    for index in range(count):
        tile = tiles[index]
        masks = call(field.code.trace, window_of(field, tile, copy), field.rows)
        moved |= shift_right(masks, WINDOW_SIDE)
        occupied = masks & ((1 << WINDOW_SIDE) - 1)
        if occupied:
            x, y = left_of(grid, tile, copy), top_of(grid, tile, copy)
            include_tile(field.bitmaps, x, y)
            while occupied:
                row = trailing_zeros(occupied)
                occupied &= occupied - 1
                missing = field.rows.bits[row] & ~read_bits(envelope, x, y + row)
                toggle_bits(envelope, x, y + row, missing)
    return moved == 0


@kernel
def erase(bitmaps: Bitmaps, bitmap: Array[int]) -> bool:
    """Erase one of the two bitmaps, and return whether it was empty."""
    seen = 0
    for y in range(bitmaps.first_row, bitmaps.last_row + 1):
        words = bitmap + y * BITMAP_WORDS
        for word in range(bitmaps.first_word, bitmaps.last_word + 1):
            seen |= words[word]
            words[word] = 0
    return seen == 0


@inline
def widened(bits: int) -> int:
    """Add the two columns on each side of every cell."""
    bits |= bits << 1 | shift_right(bits, 1)
    return bits | bits << 1 | shift_right(bits, 1)


@kernel
def flood_piece(bitmaps: Bitmaps, x: int, y: int) -> int:
    """Fill `piece` from the cell at the anchor of its top row, and return its height."""
    piece = bitmaps.piece + _REACH
    piece[0], height, has_grown = 1 << PIECE_ANCHOR, 1, True
    while has_grown:
        has_grown, row = False, 0
        while row < height + _REACH:
            near = piece[row - 2] | piece[row - 1] | piece[row] | piece[row + 1] | piece[row + 2]
            envelope = read_bits(bitmaps.envelope, x, y + row)
            reached = envelope & widened(envelope & widened(near))
            has_grown |= reached != piece[row]
            piece[row] = reached
            row += 1
            height = max(height, row if reached else 0)
    return height


@inline
def are_equal(ours: Array[PictureRow], theirs: Array[PictureRow], height: int) -> bool:
    """Compare only the cells, since the envelope follows from them."""
    difference = 0
    for row in range(height):
        difference |= ours[row].cells ^ theirs[row].cells
    return difference == 0


@kernel
def number_picture(pictures: Pictures, height: int) -> int:
    """Return the number of the picture in the first free rows, and keep it if it is new."""
    rows, digest = pictures.rows + pictures.row_count, 0
    for row in range(height):
        digest = mix(digest, rows[row].cells)
    slot = digest % PICTURE_SLOTS
    while pictures.slots[slot] != NO_PICTURE:
        known = pictures.items[pictures.slots[slot]]
        if known.height == height and are_equal(rows, pictures.rows + known.first_row, height):
            return pictures.slots[slot]
        slot = (slot + 1) % PICTURE_SLOTS
    picture = pictures.items[pictures.count]
    picture.first_row, picture.height = pictures.row_count, height
    pictures.slots[slot] = pictures.count
    pictures.count += 1
    pictures.row_count += height
    return pictures.slots[slot]


@kernel
def cut_piece(field: Field, x: int, y: int) -> int:
    """Take the piece whose first cell is at (x, y) out of the bitmaps, and return its picture."""
    bitmaps, pictures, left = field.bitmaps, field.pictures, x - PIECE_ANCHOR
    if pictures.count == MAX_PICTURES or pictures.row_count + BITMAP_ROWS > MAX_PICTURE_ROWS:
        return NO_PICTURE
    height = flood_piece(bitmaps, left, y)
    piece, rows, columns = bitmaps.piece + _REACH, pictures.rows + pictures.row_count, 0
    for row in range(height):
        envelope, piece[row] = piece[row], 0
        cells = read_bits(bitmaps.cells, left, y + row) & envelope
        toggle_bits(bitmaps.cells, left, y + row, cells)
        toggle_bits(bitmaps.envelope, left, y + row, envelope)
        rows[row].cells, rows[row].envelope = cells, envelope
        columns |= envelope
    return NO_PICTURE if columns & _BORDER else number_picture(pictures, height)


@inline
def report(batch: Batch, start: int, picture: int) -> bool:
    """Add a find to the batch, and return whether there was room for it."""
    if batch.find_count == batch.max_finds:
        return False
    find = batch.finds[batch.find_count]
    find.start, find.picture = start, picture
    batch.find_count += 1
    return True


@kernel
def report_pieces(field: Field, batch: Batch, start: int) -> bool:
    """Cut up and report all that is in the bitmaps. Return False as soon as a piece fails."""
    bitmaps = field.bitmaps
    for y in range(bitmaps.first_row, bitmaps.last_row + 1):
        words = bitmaps.envelope + y * BITMAP_WORDS
        for word in range(bitmaps.first_word, bitmaps.last_word + 1):
            while words[word]:
                picture = cut_piece(field, 64 * word + trailing_zeros(words[word]), y)
                if picture == NO_PICTURE or not report(batch, start, picture):
                    return False
    return True
