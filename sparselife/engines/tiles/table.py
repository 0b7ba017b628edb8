"""Kernels that find tiles by their place, make them, link them and move them."""

from sparselife.engines.tiles.layout import (
    COPIES,
    DIRECTIONS,
    SE,
    TILE_LANES,
    Copy,
    Field,
    Links,
    Tile,
    TileTable,
)
from sparselife.jit.compiler import kernel
from sparselife.jit.intrinsics import call, mix
from sparselife.jit.structs import U32, Array

NO_ROOM = 0


@kernel
def slot_of(table: TileTable, column: int, row: int) -> int:
    """Return the slot that holds this place, or else the free one where it belongs."""
    slot = mix(column, row) & table.mask
    while table.slots[slot]:
        place = table.places[table.slots[slot]]
        if place.column == column and place.row == row:
            break
        slot = (slot + 1) & table.mask
    return slot


@kernel
def find_or_insert(table: TileTable, column: int, row: int) -> int:
    """Return the number of a place, which is added if it is new, or NO_ROOM."""
    slot = slot_of(table, column, row)
    if not table.slots[slot] and table.count < table.capacity:
        place = table.places[table.count]
        place.column, place.row = column, row
        table.slots[slot] = table.count
        table.count += 1
    return table.slots[slot]


@kernel
def clear(words: Array[U32], count: int) -> None:
    for index in range(count):
        words[index] = 0


@kernel
def note_missing(field: Field, links: Links) -> None:
    """Work out `links.missing` afresh. Quarters overlap, so one can't just be taken out of it."""
    missing = 0
    for direction in range(DIRECTIONS):
        missing |= field.quarters[direction] * (links.neighbours[direction] == 0)
    links.missing = missing


@kernel
def tile_at(field: Field, column: int, row: int) -> int:
    """Return the tile in this place, or NO_ROOM. A missing tile is made, linked and woken."""
    copy, other = field.copies[column & 1], field.copies[~column & 1]
    first_new = copy.table.count
    tile = find_or_insert(copy.table, column, row)
    if tile == first_new:
        clear(copy.tiles[tile].lanes, TILE_LANES)
        copy.awake[tile] = 1
        for direction in range(DIRECTIONS):
            slot = slot_of(other.table, column + (direction & 1) * 2 - 1, row + (direction & 2) - 1)
            neighbour = other.table.slots[slot]
            copy.links[tile].neighbours[direction] = neighbour
            if neighbour:
                other.links[neighbour].neighbours[SE - direction] = tile
                note_missing(field, other.links[neighbour])
        note_missing(field, copy.links[tile])
    return tile


@kernel
def make_neighbours(field: Field, column: int, row: int, note: int) -> bool:
    """Make the neighbours of a place that read the lanes in a note. Say whether there was room."""
    for direction in range(DIRECTIONS):
        if note & field.quarters[direction]:
            tile = tile_at(field, column + (direction & 1) * 2 - 1, row + (direction & 2) - 1)
            if tile == NO_ROOM:
                return False
    return True


@kernel
def meet_requests(field: Field) -> bool:
    """Make the tiles that the last round asked for. Say whether there was room for all."""
    while field.request_count.value:
        request = field.requests[field.request_count.value - 1]
        if not make_neighbours(field, request.column, request.row, request.note):
            return False
        field.request_count.value -= 1
    return True


@kernel
def occupied_lanes(tile: Tile) -> int:
    """Return the note of the lanes that are not empty."""
    note = 0
    for lane in range(TILE_LANES):
        note |= (tile.lanes[lane] != 0) << lane
    return note


@kernel
def surround_cells(field: Field) -> bool:
    """Make every tile whose window holds a live cell now. Say whether there was room."""
    copy = field.copies[field.current]
    for tile in range(1, copy.table.count):
        if copy.links[tile].missing:
            note = occupied_lanes(copy.tiles[tile]) & copy.links[tile].missing
            place = copy.table.places[tile]
            if not make_neighbours(field, place.column, place.row, note):
                return False
    return meet_requests(field)


@kernel
def remove_all(field: Field) -> None:
    """Make the field as new."""
    call(field.code.write_quarters, field.quarters)
    for index in range(COPIES):
        copy = field.copies[index]
        awake = copy.awake
        for tile in range(copy.table.count):
            awake[tile] = 0
        clear(copy.table.slots, copy.table.mask + 1)
        copy.table.count = 1
    field.current = field.request_count.value = 0
    field.queue.size = field.last_visits = 1


@kernel
def move_tile(field: Field, source: Copy, target: Copy, tile: int, renumbered: Array[U32]) -> None:
    """Move a tile to its new number. `renumbered` has the new numbers of its neighbours."""
    number = source.new_numbers[tile]
    old_lanes, new_lanes = source.tiles[tile].lanes, target.tiles[number].lanes
    for lane in range(TILE_LANES):
        new_lanes[lane] = old_lanes[lane]
    for direction in range(DIRECTIONS):
        neighbour = source.links[tile].neighbours[direction]
        target.links[number].neighbours[direction] = renumbered[neighbour]
    note_missing(field, target.links[number])
    is_awake, source.awake[tile] = source.awake[tile], 0
    target.awake[number] = is_awake
    old, new = source.table.places[tile], target.table.places[number]
    new.column, new.row = old.column, old.row
    target.table.slots[slot_of(target.table, new.column, new.row)] = number
