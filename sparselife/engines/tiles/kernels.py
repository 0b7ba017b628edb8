"""The kernels that Python calls. Those that need room return 0 if there is not enough."""

from sparselife.engines.tiles.layout import (
    COPIES,
    GENERATIONS_PER_ROUND,
    PATCH_SIDE,
    STAGGER,
    Copy,
    Field,
    Place,
    Point,
    SmallJob,
    Tally,
    TileTable,
)
from sparselife.engines.tiles.rounds import count_rounds, run_claimed_task, run_rounds
from sparselife.engines.tiles.table import clear, move_tile, remove_all, surround_cells
from sparselife.engines.tiles.transfer import (
    add_cells,
    load_patch,
    read_rows,
    store_cells,
    store_rows,
)
from sparselife.jit.compiler import export
from sparselife.jit.intrinsics import call
from sparselife.jit.structs import Array
from sparselife.jit.worker_kernels import await_claim


@export
def reset(field: Field) -> int:
    remove_all(field)
    return 0


@export
def load_patches(field: Field, places: Array[Place], words: Array[int], count: int) -> int:
    """Put each patch of `words` at its place. Return how many there was room for."""
    for index in range(count):
        left, top = places[index].column * PATCH_SIDE, places[index].row * PATCH_SIDE
        if not load_patch(field, left, top, words + index * PATCH_SIDE):
            return index
    return count


@export
def load_cells(field: Field, cells: Array[Point], count: int) -> int:
    return add_cells(field, cells, count)


@export
def surround(field: Field) -> int:
    return surround_cells(field)


@export
def run(field: Field, rounds: int, visits: int) -> int:
    return run_rounds(field, rounds, visits)


@export
def run_counting(field: Field, tally: Tally, ahead: int, visits: int) -> int:
    return count_rounds(field, tally, ahead, visits)


@export
def run_worker(field: Field) -> int:
    task = await_claim(field.queue)
    while task:
        run_claimed_task(field, task)
        task = await_claim(field.queue)
    return 0


@export
def population(field: Field, ahead: int) -> int:
    """Count the cells, `ahead` generations (0 or 1) from now."""
    total = 0
    for tile in range(1, field.copies[field.current ^ ahead].table.count):
        total += read_rows(field, tile, ahead)
    return total


@export
def store_patches(field: Field, ahead: int, patches: TileTable, words: Array[int]) -> int:
    """Write the cells, `ahead` generations (0 or 1) from now, as patches."""
    table = field.copies[field.current ^ ahead].table
    for tile in range(1, table.count):
        left, top = table.places[tile].column * STAGGER, table.places[tile].row * STAGGER
        if read_rows(field, tile, ahead) and not store_rows(field, left, top, patches, words):
            return 0
    return 1


@export
def number_needed_tiles(field: Field, copy: Copy) -> int:
    """Number anew, in the same order, the tiles that are awake or have cells, and count them."""
    count = 0
    for tile in range(1, copy.table.count):
        is_needed = copy.awake[tile] or call(field.code.read_rows, copy.tiles[tile], field.rows)
        count += is_needed != 0
        copy.new_numbers[tile] = count if is_needed else 0
    return count


@export
def move_tiles(field: Field, old_copies: Array[Copy]) -> int:
    """Fill the field with the old copies' tiles, under their new numbers.

    Both may have the same arrays if no tile's number rises, for then none is overwritten unread.
    """
    for index in range(COPIES):
        source, target = old_copies[index], field.copies[index]
        clear(target.table.slots, target.table.mask + 1)
        count = 1
        for tile in range(1, source.table.count):
            if source.new_numbers[tile]:
                move_tile(field, source, target, tile, old_copies[1 - index].new_numbers)
                count += 1
        target.table.count = count
    return 0


@export
def run_small_job(field: Field, job: SmallJob, generations: int) -> int:
    """Empty the field, run the job's cells in it, and put the result in their place."""
    remove_all(field)
    if add_cells(field, job.cells, job.count) < job.count or not surround_cells(field):
        return 0
    rounds, ahead = generations // GENERATIONS_PER_ROUND, generations % GENERATIONS_PER_ROUND
    rounds_left = rounds - run_rounds(field, rounds, job.most_visits)
    if rounds_left and field.last_visits:
        return 0
    field.current ^= rounds_left & 1  # All is asleep, so a round only swaps the copies.
    return (not ahead or surround_cells(field)) and store_cells(field, ahead, job)
