"""The kernels that find escaping ships and take them out of their grids."""

from sparselife.jit.compiler import inline, kernel
from sparselife.jit.intrinsics import call, trailing_zeros
from sparselife.jit.staggered import MARGIN, TILE_SIDE, WINDOW_SIDE
from sparselife.search.fast import layout
from sparselife.search.fast.layout import (
    CENTRE,
    DIAGONALS,
    ESCAPE_GAP,
    ESCAPED,
    EVEN,
    LEAVING,
    MAX_SIGHTINGS,
    NEVER,
    ODD,
    SHIP_SIDE,
    SHIP_SLOTS,
    SHIP_STRIDE,
    STAYING,
    Field,
    Grid,
    Ship,
    Ships,
    Sighting,
    Survey,
)
from sparselife.search.fast.tile_kernels import (
    bit_length,
    left_of,
    toggle_cells,
    top_of,
    wake_box,
    window_of,
)

_OUTSKIRTS = 8 * TILE_SIDE
"""From this distance on, gliders that share a window with other cells are sought too."""
_GLIDER_CELLS, _GLIDER_SIDE = 5, 3
_MOST_CROWDED = 6 * _GLIDER_CELLS
_NO_SHIP = -1

along = inline(layout.along)


@inline
def is_in_outskirts(grid: Grid, tile: int) -> bool:
    x, y = left_of(grid, tile, ODD), top_of(grid, tile, ODD)
    return abs(x - CENTRE) + abs(y - CENTRE) >= _OUTSKIRTS


@inline
def may_hold_ship(field: Field, grid: Grid, tile: int, survey: Survey) -> bool:
    """Make a first guess from a survey. This has no branch, since none could be predicted."""
    is_narrow = bit_length(survey.columns) - trailing_zeros(survey.columns) <= SHIP_SIDE
    is_sparse = (survey.population >= _GLIDER_CELLS) & (survey.population <= _MOST_CROWDED)
    is_ship_sized = field.ships.populations >> (survey.population & 63) & 1 != 0
    return is_sparse & (is_narrow & is_ship_sized | is_in_outskirts(grid, tile))


@inline
def find_ship(ships: Ships, key: int) -> int:
    slot, step = 0, SHIP_SLOTS // 2
    while step:
        slot += step * (ships.keys[slot + step] <= key)
        step //= 2
    return slot if ships.keys[slot] == key else _NO_SHIP


@kernel
def toggle_ship(field: Field, grid: Grid, sighting: Sighting) -> None:
    key, y = field.ships.keys[sighting.ship], sighting.y
    while key:
        toggle_cells(field, grid, sighting.x, y, key & ((1 << SHIP_STRIDE) - 1))
        key >>= SHIP_STRIDE
        y += 1


@kernel
def lift_if_ship(field: Field, grid: Grid, tile: int, x: int, y: int, side: int) -> bool:
    """If a square of the window in `field.rows` looks like a ship, take it out for now."""
    key, mask = 0, (1 << side) - 1
    height = min(side, WINDOW_SIDE - y)
    for row in range(height):
        key |= (field.rows.bits[y + row] >> x & mask) << SHIP_STRIDE * row
    ship = find_ship(field.ships, key)
    if ship == _NO_SHIP or grid.sighted == MAX_SIGHTINGS:
        return False
    sighting = grid.sightings[grid.sighted]
    sighting.ship, sighting.state = ship, STAYING
    sighting.x = left_of(grid, tile, ODD) - MARGIN + x
    sighting.y = top_of(grid, tile, ODD) - MARGIN + y
    grid.sighted += 1
    toggle_ship(field, grid, sighting)
    for row in range(height):
        field.rows.bits[y + row] &= ~(mask << x)
    return True


@kernel
def lift_gliders(field: Field, grid: Grid, tile: int, occupied: int) -> None:
    """Try each 3×3 square of the window that has a cell in every row and column."""
    rows, tops = field.rows.bits, occupied & occupied >> 1 & occupied >> 2
    while tops:
        y = trailing_zeros(tops)
        tops &= tops - 1
        columns = rows[y] | rows[y + 1] | rows[y + 2]
        lefts = columns & columns >> 1 & columns >> 2
        while lefts:
            lift_if_ship(field, grid, tile, trailing_zeros(lefts), y, _GLIDER_SIDE)
            lefts &= lefts - 1


@kernel
def lift_ships(field: Field, grid: Grid, tile: int) -> None:
    """Take whatever looks like a ship out of the window of an odd tile."""
    occupied = call(field.code.read_window, window_of(field, tile, ODD), field.rows)
    if not occupied:
        return
    top, columns = trailing_zeros(occupied), 0
    for row in range(top, bit_length(occupied)):
        columns |= field.rows.bits[row]
    lifted = lift_if_ship(field, grid, tile, trailing_zeros(columns), top, SHIP_SIDE)
    if not lifted and is_in_outskirts(grid, tile):
        lift_gliders(field, grid, tile, occupied)


@inline
def tail_of(field: Field, sighting: Sighting, diagonal: int) -> int:
    return (
        along(diagonal, sighting.x, sighting.y) + field.ships.items[sighting.ship].tails[diagonal]
    )


@inline
def head_of(field: Field, sighting: Sighting, diagonal: int) -> int:
    return (
        along(diagonal, sighting.x, sighting.y) + field.ships.items[sighting.ship].heads[diagonal]
    )


@kernel
def find_front(field: Field, grid: Grid, diagonal: int, at_least: int, enough: int) -> int:
    """Return how far the grid's cells reach along a diagonal, or stop once that is `enough`."""
    front, visited = at_least, grid.visited.copies[EVEN]
    far = TILE_SIDE - 1
    furthest_corner = along(diagonal, 0 if diagonal & 1 else far, 0 if diagonal & 2 else far)
    for index in range(visited.count - 1, -1, -1):  # The newest tiles tend to be the outermost.
        tile = visited.tiles[index]
        x, y = left_of(grid, tile, EVEN), top_of(grid, tile, EVEN)
        if along(diagonal, x, y) + furthest_corner > front:
            occupied = call(field.code.read_tile, field.tiles[tile].copies[EVEN], field.rows)
            while occupied:
                row = trailing_zeros(occupied)
                occupied &= occupied - 1
                bits = field.rows.bits[row]
                column = trailing_zeros(bits) if diagonal & 1 else bit_length(bits) - 1
                front = max(front, along(diagonal, x + column, y + row))
            if front >= enough:
                break
    return front


@kernel
def are_in_contact(field: Field, one: Sighting, other: Sighting) -> bool:
    """Say whether a cell sees both of two ships in the next four generations."""
    dx, dy = other.x - one.x, other.y - one.y
    if max(abs(dx), abs(dy)) > 2 * SHIP_SIDE:
        return False
    ours, theirs = field.ships.items[one.ship], field.ships.items[other.ship]
    for our_index in range(ours.cell_count):
        for their_index in range(theirs.cell_count):
            a, b = ours.cells[our_index], theirs.cells[their_index]
            if a.phase == b.phase and max(abs(b.x + dx - a.x), abs(b.y + dy - a.y)) <= 2:
                return True
    return False


@kernel
def mark_leaving(field: Field, grid: Grid, leader: Ship) -> None:
    """Mark the ships that move like the leader and are in contact with no other."""
    for index in range(grid.escaped, grid.sighted):
        sighting = grid.sightings[index]
        ship = field.ships.items[sighting.ship]
        if sighting.state == STAYING and ship.dx == leader.dx and ship.dy == leader.dy:
            sighting.state = LEAVING
            for other in range(grid.escaped, grid.sighted):
                if other != index and are_in_contact(field, sighting, grid.sightings[other]):
                    sighting.state = STAYING


@kernel
def hold_back(field: Field, grid: Grid, diagonal: int, front: int) -> None:
    """Unmark the ships that are not well ahead of the front. One that stays adds to the front."""
    has_advanced = True
    while has_advanced:
        has_advanced = False
        for index in range(grid.escaped, grid.sighted):
            sighting = grid.sightings[index]
            if (
                sighting.state == LEAVING
                and tail_of(field, sighting, diagonal) < front + ESCAPE_GAP
            ):
                sighting.state = STAYING
            if sighting.state == STAYING and head_of(field, sighting, diagonal) > front:
                front, has_advanced = head_of(field, sighting, diagonal), True


@kernel
def escape_along(field: Field, grid: Grid, diagonal: int) -> None:
    """Let the ship that leads along a diagonal escape if it can, with others of its velocity."""
    last_tail, first_tail, leader = -NEVER, NEVER, 0
    for index in range(grid.escaped, grid.sighted):
        sighting = grid.sightings[index]
        ship = field.ships.items[sighting.ship]
        if sighting.state == STAYING and ship.tails[diagonal] != NEVER:
            tail = tail_of(field, sighting, diagonal)
            last_tail = min(last_tail, tail)
            if tail > first_tail:
                first_tail, leader = tail, sighting.ship
    if first_tail == NEVER:
        return
    too_close = first_tail - ESCAPE_GAP + 1
    front = find_front(field, grid, diagonal, last_tail - ESCAPE_GAP, too_close)
    if front >= too_close:
        return
    mark_leaving(field, grid, field.ships.items[leader])
    hold_back(field, grid, diagonal, front)
    for index in range(grid.escaped, grid.sighted):
        if grid.sightings[index].state == LEAVING:
            grid.sightings[index].state = ESCAPED


@kernel
def release_ships(field: Field, grid: Grid) -> None:
    """Decide on the ships that were lifted: record those that escape, and put back the rest."""
    for diagonal in range(DIAGONALS):
        escape_along(field, grid, diagonal)
    for index in range(grid.escaped, grid.sighted):
        sighting = grid.sightings[index]
        if sighting.state == ESCAPED:
            wake_box(field, grid, sighting.x, sighting.y, SHIP_SIDE, SHIP_SIDE)
            grid.sightings[grid.escaped].ship = sighting.ship
            grid.escaped += 1
        else:
            toggle_ship(field, grid, sighting)
    grid.sighted = grid.escaped
