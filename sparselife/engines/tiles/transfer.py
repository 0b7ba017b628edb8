"""Kernels that move cells into tiles and out again, as 64×64 patches or one by one."""

from sparselife.engines.tiles.layout import (
    PATCH_SIDE,
    STAGGER,
    TILE_LANES,
    TILE_SIDE,
    Field,
    Point,
    SmallJob,
    TileTable,
)
from sparselife.engines.tiles.table import NO_ROOM, clear, find_or_insert, tile_at
from sparselife.jit.compiler import kernel
from sparselife.jit.intrinsics import call, shift_right, trailing_zeros
from sparselife.jit.structs import Array

ROW_BITS = (1 << TILE_SIDE) - 1
LARGEST = (1 << 63) - 1


@kernel
def add_rows(field: Field, column: int, row: int) -> bool:
    """Add `field.rows` to the first copy, at a place counted in tiles. Say if there was room."""
    tile = tile_at(field, 2 * column, 2 * row)
    if tile != NO_ROOM:
        call(field.code.add_rows, field.copies[0].tiles[tile], field.rows)
    return tile != NO_ROOM


@kernel
def read_rows(field: Field, tile: int, ahead: int) -> int:
    """Put a tile into `field.rows`, and return its population.

    If `ahead` is 1, this is a tile of the other copy, one generation from now.
    """
    tiles = field.copies[field.current].tiles
    if ahead:
        links = field.copies[1 - field.current].links[tile]
        return call(field.code.read_next_rows, tiles, links, field.rows)
    return call(field.code.read_rows, tiles[tile], field.rows)


@kernel
def slide(bits: int, distance: int) -> int:
    """Move a row of cells east, or west if the distance is negative."""
    return shift_right(bits << max(distance, 0), max(-distance, 0))


@kernel
def load_patch(field: Field, left: int, top: int, patch: Array[int]) -> bool:
    """Add the patch whose top-left cell is (left, top). Say whether there was room."""
    rows = field.rows
    for row in range(top // TILE_SIDE, (top + PATCH_SIDE - 1) // TILE_SIDE + 1):
        for column in range(left // TILE_SIDE, (left + PATCH_SIDE - 1) // TILE_SIDE + 1):
            dx, dy = left - column * TILE_SIDE, top - row * TILE_SIDE
            clear(rows, TILE_LANES)
            any_cells = 0
            for y in range(max(dy, 0), min(dy + PATCH_SIDE, TILE_SIDE)):
                rows[y] = bits = slide(patch[y - dy], dx) & ROW_BITS
                any_cells |= bits
            if any_cells and not add_rows(field, column, row):
                return False
    return True


@kernel
def store_rows(field: Field, left: int, top: int, patches: TileTable, words: Array[int]) -> bool:
    """Add `field.rows`, which start at (left, top), to the patches. Say whether there was room."""
    for row in range(top // PATCH_SIDE, (top + TILE_SIDE - 1) // PATCH_SIDE + 1):
        for column in range(left // PATCH_SIDE, (left + TILE_SIDE - 1) // PATCH_SIDE + 1):
            dx, dy = left - column * PATCH_SIDE, top - row * PATCH_SIDE
            first, end = max(-dy, 0), min(PATCH_SIDE - dy, TILE_SIDE)
            any_cells = 0
            for y in range(first, end):
                any_cells |= field.rows[y]
            if slide(any_cells, dx):
                patch = find_or_insert(patches, column, row)
                if patch == NO_ROOM:
                    return False
                for y in range(first, end):
                    words[patch * PATCH_SIDE + dy + y] |= slide(field.rows[y], dx)
    return True


@kernel
def add_cells(field: Field, cells: Array[Point], count: int) -> int:
    """Add cells to the first copy, and return how many there was room for."""
    clear(field.rows, TILE_LANES)
    for index in range(count):
        x, y = cells[index].x, cells[index].y
        field.rows[y % TILE_SIDE] = 1 << x % TILE_SIDE
        if not add_rows(field, x // TILE_SIDE, y // TILE_SIDE):
            return index
        field.rows[y % TILE_SIDE] = 0
    return count


@kernel
def append_cell(job: SmallJob, x: int, y: int) -> None:
    cell, least, greatest = job.cells[job.count], job.least, job.greatest
    cell.x, cell.y = x, y
    least.x, least.y = min(least.x, x), min(least.y, y)
    greatest.x, greatest.y = max(greatest.x, x), max(greatest.y, y)
    job.count += 1


@kernel
def store_cells(field: Field, ahead: int, job: SmallJob) -> bool:
    """Replace the cells of a job with those of the field. Say whether there was room."""
    job.count = 0
    job.least.x = job.least.y = LARGEST
    job.greatest.x = job.greatest.y = -LARGEST
    table = field.copies[field.current ^ ahead].table
    for tile in range(1, table.count):
        left, top = table.places[tile].column * STAGGER, table.places[tile].row * STAGGER
        for y in range(TILE_SIDE if read_rows(field, tile, ahead) else 0):
            bits = field.rows[y]
            while bits:
                if job.count == job.capacity:
                    return False
                append_cell(job, left + trailing_zeros(bits), top + y)
                bits &= bits - 1
    return True
