"""Kernels that find tiles by their place, make them and link them."""

from sparselife.engines.tiles.layout import DIRECTIONS, SE, E, Field, TileTable
from sparselife.jit.compiler import kernel
from sparselife.jit.intrinsics import mix

NO_ROOM = 0


@kernel
def slot_of(table: TileTable, column: int, row: int) -> int:
    """The slot that holds this place, or else the free one where it belongs."""
    slot = mix(column, row) & table.mask
    while table.slots[slot]:
        place = table.places[table.slots[slot]]
        if place.column == column and place.row == row:
            break
        slot = (slot + 1) & table.mask
    return slot


@kernel
def find_or_insert(table: TileTable, column: int, row: int) -> int:
    """The number of a place, which is added if it is new; or NO_ROOM."""
    slot = slot_of(table, column, row)
    if not table.slots[slot] and table.count < table.capacity:
        place = table.places[table.count]
        place.column, place.row = column, row
        table.slots[slot] = table.count
        table.count += 1
    return table.slots[slot]


@kernel
def offset(direction: int) -> int:
    """A direction's position in the 3×3 square, in reading order."""
    return direction + (direction >= E)


@kernel
def tile_at(field: Field, column: int, row: int) -> int:
    """The tile in this place, which is made and linked if it is missing; or NO_ROOM."""
    table = field.table
    first_new = table.count
    tile = find_or_insert(table, column, row)
    if tile == first_new:
        field.missing[tile] = 0
        for direction in range(DIRECTIONS):
            dx, dy = offset(direction) % 3 - 1, offset(direction) // 3 - 1
            neighbour = table.slots[slot_of(table, column + dx, row + dy)]
            field.links[tile].neighbours[direction] = neighbour
            if neighbour:
                field.links[neighbour].neighbours[SE - direction] = tile
                field.missing[neighbour] &= ~(1 << (SE - direction))
            else:
                field.missing[tile] |= 1 << direction
    return tile


@kernel
def meet_requests(field: Field) -> bool:
    """Make and wake the tiles that were asked for. False if there is no room for all of them."""
    while field.request_count.value:
        request = field.requests[field.request_count.value - 1]
        for direction in range(DIRECTIONS):
            if request.directions >> direction & 1:
                dx, dy = offset(direction) % 3 - 1, offset(direction) // 3 - 1
                tile = tile_at(field, request.column + dx, request.row + dy)
                if tile == NO_ROOM:
                    return False
                field.awake[tile] = 1
        field.request_count.value -= 1
    return True
