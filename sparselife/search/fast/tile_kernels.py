"""The kernels that find, change, wake and step the tiles of the grids."""

from sparselife.jit import staggered
from sparselife.jit.compiler import inline, kernel
from sparselife.jit.intrinsics import call, leading_zeros
from sparselife.jit.staggered import TILE_SIDE
from sparselife.search.fast.layout import (
    AWAKE,
    COPIES,
    EMPTY_TILE,
    EVEN,
    GRID_SIDE,
    GRID_TILES,
    GUARD,
    MAX_VISITED,
    ODD,
    VISITED,
    Field,
    Grid,
    Stored,
    TileList,
    TileLists,
)

STAGGER = TILE_SIDE // 2

_NW_MASK, _NE_MASK, _SW_MASK, _SE_MASK = staggered.quarter_masks()


@inline
def bit_length(bits: int) -> int:
    return 64 - leading_zeros(bits)


@inline
def grid_of(field: Field, tile: int) -> Grid:
    return field.grids[tile // GRID_TILES]


@inline
def tile_at(grid: Grid, x: int, y: int) -> int:
    """Return the tile whose even copy holds a cell."""
    return grid.first_tile + y // TILE_SIDE * GRID_SIDE + x // TILE_SIDE


@inline
def left_of(grid: Grid, tile: int, copy: int) -> int:
    return (tile - grid.first_tile) % GRID_SIDE * TILE_SIDE + copy * STAGGER


@inline
def top_of(grid: Grid, tile: int, copy: int) -> int:
    return (tile - grid.first_tile) // GRID_SIDE * TILE_SIDE + copy * STAGGER


@inline
def first_neighbour(tile: int, copy: int) -> int:
    """Return the north-west one of the four tiles of the other copy that this one overlaps."""
    return tile if copy == ODD else tile - GRID_SIDE - 1


@inline
def window_of(field: Field, tile: int, copy: int) -> Stored:
    return field.tiles[first_neighbour(tile, copy)].copies[1 - copy]


@inline
def append(tiles: TileList, tile: int) -> None:
    tiles.tiles[tiles.count] = tile
    tiles.count += 1


@kernel
def toggle_cells(field: Field, grid: Grid, x: int, y: int, bits: int) -> None:
    """Invert up to 32 cells of the even copy, from (x, y) to the right. This wakes nothing."""
    tile = tile_at(grid, x, y)
    bits <<= x % TILE_SIDE
    while bits:
        stored = field.tiles[tile].copies[EVEN]
        call(field.code.toggle_row, stored, y % TILE_SIDE, bits & ((1 << TILE_SIDE) - 1))
        bits >>= TILE_SIDE
        tile += 1


@inline
def wake_if(field: Field, awake: TileList, count: int, tile: int, copy: int, wanted: int) -> int:
    """Wake a tile if `wanted` is 1, and return the new count of the list. This has no branch."""
    flags = field.flags[tile].copies[copy]
    field.flags[tile].copies[copy] = flags | wanted * AWAKE
    awake.tiles[count] = tile
    return count + (wanted & ~flags)


@inline
def wake_neighbours(
    field: Field, awake: TileList, count: int, tile: int, copy: int, note: int
) -> int:
    """Wake the tiles of the other copy whose windows hold a change, and return the new count."""
    first, other = first_neighbour(tile, copy), 1 - copy
    count = wake_if(field, awake, count, first, other, note & _NW_MASK != 0)
    count = wake_if(field, awake, count, first + 1, other, note & _NE_MASK != 0)
    count = wake_if(field, awake, count, first + GRID_SIDE, other, note & _SW_MASK != 0)
    return wake_if(field, awake, count, first + GRID_SIDE + 1, other, note & _SE_MASK != 0)


@kernel
def wake_box(field: Field, grid: Grid, x: int, y: int, width: int, height: int) -> None:
    """Restore the invariant after cells were toggled: wake their tiles, and all that read those."""
    even, odd = field.awake.copies[EVEN], field.awake.copies[ODD]
    for row in range(y // TILE_SIDE, (y + height - 1) // TILE_SIDE + 1):
        for column in range(x // TILE_SIDE, (x + width - 1) // TILE_SIDE + 1):
            tile = grid.first_tile + row * GRID_SIDE + column
            even.count = wake_if(field, even, even.count, tile, EVEN, 1)
            odd.count = wake_neighbours(field, odd, odd.count, tile, EVEN, -1)


@inline
def run_round(field: Field, awake: TileLists, copy: int) -> int:
    """Step the awake tiles of one copy. Return their number; they stay in the emptied list.

    The vector code has a loop of its own, because stores to addresses that depend on its results
    would hold up its loads.
    """
    now, following = awake.copies[copy], awake.copies[1 - copy]
    new, count = field.newly_visited.copies[copy], now.count
    now.tiles[count] = EMPTY_TILE
    targets = field.tiles[0].copies[copy]
    call(field.code.step, window_of(field, 0, copy), targets, now.tiles, count, field.changes)

    woken, new_count = following.count, new.count
    for index in range(count):
        tile, note = now.tiles[index], field.changes[index]
        new.tiles[new_count] = tile
        new_count += field.flags[tile].copies[copy] & VISITED == 0
        field.flags[tile].copies[copy] = VISITED
        woken = wake_neighbours(field, following, woken, tile, copy, note)
    now.count, following.count, new.count = 0, woken, new_count
    return count


@kernel
def run_odd_round(field: Field, awake: TileLists) -> int:
    return run_round(field, awake, ODD)


@kernel
def run_even_round(field: Field, awake: TileLists) -> int:
    return run_round(field, awake, EVEN)


@kernel
def enter_visited(field: Field) -> None:
    """Enter the newly visited tiles in their grids' lists, and fail a grid that is outgrown."""
    for copy in range(COPIES):
        new = field.newly_visited.copies[copy]
        for index in range(new.count):
            tile = new.tiles[index]
            grid = grid_of(field, tile)
            append(grid.visited.copies[copy], tile)
            row, column = divmod(tile - grid.first_tile, GRID_SIDE)
            is_near_edge = min(row, column) < GUARD or max(row, column) >= GRID_SIDE - GUARD
            if is_near_edge or grid.visited.copies[copy].count > MAX_VISITED:
                grid.has_failed = True
        new.count = 0


@kernel
def move_tiles(grid: Grid, source: TileList, target: TileList) -> None:
    """Move one grid's tiles from one list to the end of another."""
    kept = 0
    for index in range(source.count):
        tile = source.tiles[index]
        if grid.first_tile <= tile < grid.first_tile + GRID_TILES:
            append(target, tile)
        else:
            source.tiles[kept] = tile
            kept += 1
    source.count = kept


@kernel
def clear_grid(field: Field, grid: Grid) -> None:
    """Empty a grid, whose awake tiles must be in `awake_alone`."""
    awake = field.awake_alone.copies[ODD]
    for index in range(awake.count):
        field.flags[awake.tiles[index]].copies[ODD] = 0
    awake.count = 0
    for copy in range(COPIES):
        visited = grid.visited.copies[copy]
        for index in range(visited.count):
            field.flags[visited.tiles[index]].copies[copy] = 0
            bits = field.tiles[visited.tiles[index]].copies[copy].bits
            for byte in range(staggered.TILE_BYTES):
                bits[byte] = 0
        visited.count = 0
