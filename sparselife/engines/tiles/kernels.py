"""Kernels that run rounds, and that move cells between tiles and 64×64 blocks."""

from sparselife.engines.tiles.layout import (
    CHANGED,
    DIRECTIONS,
    GENERATIONS_PER_ROUND,
    INNER,
    LEAF_SIDE,
    MARGIN,
    SIDE,
    Field,
    Place,
    TileTable,
)
from sparselife.engines.tiles.table import NO_ROOM, find_or_insert, meet_requests, tile_at
from sparselife.jit.compiler import export, kernel
from sparselife.jit.intrinsics import atomic_add, bit_count, call, shift_right
from sparselife.jit.structs import Array
from sparselife.jit.worker_kernels import await_claim, await_tasks, claim, finish_task, offer

TASKS_PER_THREAD = 8
SMALLEST_TASK = 64
FLAGS_PER_WORD = 8
FLAGS_PER_VISIT = 512  # scanning this many flags takes about as long as one visit
INNER_BITS = (1 << INNER) - 1


@kernel
def request_missing(field: Field, tile: int, reach: int) -> None:
    directions = reach & field.missing[tile]
    if directions:
        request, place = (
            field.requests[atomic_add(field.request_count, 1)],
            field.table.places[tile],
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
def visit_task(field: Field, task: int) -> None:
    end = task * field.task_size
    visit_tiles(field, end - field.task_size, min(end, field.work_count))
    finish_task(field.queue)


@kernel
def visit_all(field: Field) -> None:
    queue = field.queue
    if queue.size == 1 or field.work_count < 4 * SMALLEST_TASK:
        visit_tiles(field, 0, field.work_count)
        return
    field.task_size = max(SMALLEST_TASK, field.work_count // (TASKS_PER_THREAD * queue.size) + 1)
    offer(queue, (field.work_count - 1) // field.task_size + 1)
    task = claim(queue)
    while task:
        visit_task(field, task)
        task = claim(queue)
    await_tasks(queue)


@kernel
def list_awake(field: Field) -> None:
    """Turn the flags into the work list, in the order of memory, and clear them."""
    awake, words, work, tiles = field.awake, field.awake_words, field.work, field.table.count
    if field.warmup_rounds:
        field.warmup_rounds -= 1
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
        visits -= field.work_count + field.table.count // FLAGS_PER_VISIT
        if not field.work_count:
            break
    return done


@export
def run_worker(field: Field) -> int:
    task = await_claim(field.queue)
    while task:
        visit_task(field, task)
        task = await_claim(field.queue)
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
def add_border_tiles(field: Field) -> int:
    """Make every tile that a live cell can reach in a round. Gives 0 if there is no room."""
    if not meet_requests(field):
        return 0
    for tile in range(1, field.table.count):
        if field.missing[tile]:
            request_missing(field, tile, peek(field, tile, 0))
    return meet_requests(field)


@export
def population(field: Field, generations: int) -> int:
    total = 0
    for tile in range(1, field.table.count):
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
def load_leaf(field: Field, left: int, top: int, leaf: Array[int]) -> bool:
    for row in range(top // INNER, (top + LEAF_SIDE - 1) // INNER + 1):
        for column in range(left // INNER, (left + LEAF_SIDE - 1) // INNER + 1):
            dx, dy = left - column * INNER, top - row * INNER
            tile = 0
            for y in range(max(dy, 0), min(dy + LEAF_SIDE, INNER)):
                bits = slide(leaf[y - dy], dx) & INNER_BITS
                if bits:
                    tile = tile or tile_at(field, column, row)
                    if tile == NO_ROOM:
                        return False
                    field.current[tile].rows[stored_row(y)] |= bits << MARGIN
    return True


@export
def load_leaves(
    field: Field, places: Array[Place], indices: Array[int], words: Array[int], count: int
) -> int:
    """Put the block `indices[i]` of `words` at `places[i]`. Gives how many there was room for."""
    for index in range(count):
        left, top = places[index].column * LEAF_SIDE, places[index].row * LEAF_SIDE
        if not load_leaf(field, left, top, words + indices[index] * LEAF_SIDE):
            return index
    return count


@kernel
def store_scratch(field: Field, left: int, top: int, leaves: TileTable, words: Array[int]) -> bool:
    for row in range(top // LEAF_SIDE, (top + INNER - 1) // LEAF_SIDE + 1):
        for column in range(left // LEAF_SIDE, (left + INNER - 1) // LEAF_SIDE + 1):
            dx, dy = left - column * LEAF_SIDE, top - row * LEAF_SIDE
            leaf = 0
            for y in range(max(-dy, 0), min(LEAF_SIDE - dy, INNER)):
                bits = slide(field.scratch.rows[stored_row(y)] >> MARGIN, dx)
                if bits:
                    leaf = leaf or find_or_insert(leaves, column, row)
                    if leaf == NO_ROOM:
                        return False
                    words[leaf * LEAF_SIDE + y + dy] |= bits
    return True


@export
def store_leaves(field: Field, generations: int, leaves: TileTable, words: Array[int]) -> int:
    """Write the cells, `generations` on, as blocks. Gives 0 if there is no room for them."""
    for tile in range(1, field.table.count):
        if peek(field, tile, generations):
            place = field.table.places[tile]
            if not store_scratch(field, place.column * INNER, place.row * INNER, leaves, words):
                return 0
    return 1
