"""Kernels that run rounds, and that move cells between tiles and 64×64 blocks."""

from sparselife.engines.tiles.layout import (
    BLOCK,
    CHANGED,
    DIRECTIONS,
    GENERATIONS_PER_ROUND,
    INNER,
    MARGIN,
    SIDE,
    Directory,
    Field,
    Place,
)
from sparselife.engines.tiles.table import NO_ROOM, enter, meet_requests, tile_at
from sparselife.jit.compiler import export, kernel
from sparselife.jit.intrinsics import atomic_add, bit_count, call, shift_right
from sparselife.jit.structs import Array
from sparselife.jit.worker_kernels import await_claim, await_parts, claim, finish_part, offer

PARTS_PER_THREAD = 8
SMALLEST_PART = 64
FLAGS_PER_WORD = 8
FLAGS_PER_VISIT = 512  # scanning this many flags takes about as long as one visit
INNER_BITS = (1 << INNER) - 1


@kernel
def request_missing(field: Field, tile: int, reach: int) -> None:
    directions = reach & field.missing[tile]
    if directions:
        request, place = (
            field.requests[atomic_add(field.request_count, 1)],
            field.directory.places[tile],
        )
        request.column, request.row, request.directions = place.column, place.row, directions


@kernel
def visit_tiles(field: Field, start: int, end: int) -> None:
    visit, current, other, awake = field.visit, field.current, field.other, field.awake
    for position in range(start, end):
        tile = field.work[position]
        links = field.links[tile]
        reach = call(visit, current, tile, links, other[tile], GENERATIONS_PER_ROUND)
        if reach & CHANGED:
            awake[tile] = 1
            # Waking the tile itself once more is cheaper than a branch that can't be predicted.
            for direction in range(DIRECTIONS):
                neighbour = links.neighbours[direction]
                awake[neighbour if reach >> direction & 1 else tile] = 1
            request_missing(field, tile, reach)


@kernel
def visit_part(field: Field, part: int) -> None:
    end = part * field.part_size
    visit_tiles(field, end - field.part_size, min(end, field.work_count))
    finish_part(field.crew)


@kernel
def visit_all(field: Field) -> None:
    crew = field.crew
    if crew.size == 1 or field.work_count < 4 * SMALLEST_PART:
        visit_tiles(field, 0, field.work_count)
        return
    field.part_size = max(SMALLEST_PART, field.work_count // (PARTS_PER_THREAD * crew.size) + 1)
    offer(crew, (field.work_count - 1) // field.part_size + 1)
    part = claim(crew)
    while part:
        visit_part(field, part)
        part = claim(crew)
    await_parts(crew)


@kernel
def list_awake(field: Field) -> None:
    """Turn the flags into the work list, in the order of memory, and clear them."""
    awake, words, work, tiles = field.awake, field.awake_words, field.work, field.directory.count
    if field.restless_rounds:
        field.restless_rounds -= 1
        for tile in range(tiles):
            awake[tile] = 1
    awake[0] = 0
    count = 0
    for word in range((tiles - 1) // FLAGS_PER_WORD + 1):
        flags = words[word]
        if flags:
            words[word] = 0
            for flag in range(FLAGS_PER_WORD):
                work[count] = word * FLAGS_PER_WORD + flag
                count += flags >> 8 * flag & 1
    field.work_count = count


@export
def run(field: Field, rounds: int, visits: int) -> int:
    """Do up to `rounds` rounds and about `visits` visits. Gives the rounds done.

    It also stops when there is no room for a request, and after a round with no work.
    """
    done = 0
    while done < rounds and visits > 0 and meet_requests(field):
        list_awake(field)
        visit_all(field)
        field.current, field.other = field.other, field.current
        done += 1
        visits -= field.work_count + field.directory.count // FLAGS_PER_VISIT
        if not field.work_count:
            break
    return done


@export
def assist(field: Field) -> int:
    part = await_claim(field.crew)
    while part:
        visit_part(field, part)
        part = await_claim(field.crew)
    return 0


@export
def place_tiles(field: Field, places: Array[Place], count: int) -> int:
    """Number these places in order from 1, in an empty field that has room for them."""
    for index in range(count):
        tile_at(field, places[index].column, places[index].row)
    return 0


@kernel
def peek(field: Field, tile: int, generations: int) -> int:
    """Put a tile as it will be into the scratch square. Gives the directions that it reaches."""
    for row in range(SIDE):
        field.scratch.rows[row] = 0
    return call(field.visit, field.current, tile, field.links[tile], field.scratch, generations)


@export
def surround(field: Field) -> int:
    """Make every tile that a live cell can reach in a round. Gives 0 if there is no room."""
    if not meet_requests(field):
        return 0
    for tile in range(1, field.directory.count):
        if field.missing[tile]:
            request_missing(field, tile, peek(field, tile, 0))
    return meet_requests(field)


@export
def population(field: Field, generations: int) -> int:
    total = 0
    for tile in range(1, field.directory.count):
        peek(field, tile, generations)
        for row in range(SIDE):
            total += bit_count(field.scratch.rows[row])
    return total


@kernel
def stored_row(y: int) -> int:
    """Where a square keeps the row y of its inner part."""
    return ((y + MARGIN) & 3) * 8 + ((y + MARGIN) >> 2)


@kernel
def slide(bits: int, distance: int) -> int:
    """A row of cells moved east, or west if the distance is negative."""
    return bits << distance if distance >= 0 else shift_right(bits, -distance)


@kernel
def load_block(field: Field, left: int, top: int, block: Array[int]) -> bool:
    for row in range(top // INNER, (top + BLOCK - 1) // INNER + 1):
        for column in range(left // INNER, (left + BLOCK - 1) // INNER + 1):
            dx, dy = left - column * INNER, top - row * INNER
            tile = 0
            for y in range(max(dy, 0), min(dy + BLOCK, INNER)):
                bits = slide(block[y - dy], dx) & INNER_BITS
                if bits:
                    tile = tile or tile_at(field, column, row)
                    if tile == NO_ROOM:
                        return False
                    field.current[tile].rows[stored_row(y)] |= bits << MARGIN
    return True


@export
def load_blocks(
    field: Field, places: Array[Place], leaves: Array[int], words: Array[int], count: int
) -> int:
    """Put the block `leaves[i]` of `words` at `places[i]`. Gives how many there was room for."""
    for index in range(count):
        left, top = places[index].column * BLOCK, places[index].row * BLOCK
        if not load_block(field, left, top, words + leaves[index] * BLOCK):
            return index
    return count


@kernel
def store_scratch(field: Field, left: int, top: int, blocks: Directory, words: Array[int]) -> bool:
    for row in range(top // BLOCK, (top + INNER - 1) // BLOCK + 1):
        for column in range(left // BLOCK, (left + INNER - 1) // BLOCK + 1):
            dx, dy = left - column * BLOCK, top - row * BLOCK
            block = 0
            for y in range(max(-dy, 0), min(BLOCK - dy, INNER)):
                bits = slide(field.scratch.rows[stored_row(y)] >> MARGIN, dx)
                if bits:
                    block = block or enter(blocks, column, row)
                    if block == NO_ROOM:
                        return False
                    words[block * BLOCK + y + dy] |= bits
    return True


@export
def store_blocks(field: Field, generations: int, blocks: Directory, words: Array[int]) -> int:
    """Write the cells, `generations` on, as blocks. Gives 0 if there is no room for them."""
    for tile in range(1, field.directory.count):
        if peek(field, tile, generations):
            place = field.directory.places[tile]
            if not store_scratch(field, place.column * INNER, place.row * INNER, blocks, words):
                return 0
    return 1
