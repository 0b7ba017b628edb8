"""The loop that runs a batch of starts through the grids, and decides when each has settled."""

from sparselife.jit.compiler import export, kernel
from sparselife.jit.intrinsics import call, mix
from sparselife.jit.staggered import WINDOW_SIDE
from sparselife.search.fast.layout import (
    CYCLE,
    EVEN,
    FREE,
    GRIDS,
    HANDED_OVER,
    LOOK_INTERVAL,
    LOOKS_PER_COUNT,
    MAX_AGE,
    MAX_POPULATION,
    ODD,
    REMEMBERED_LOOKS,
    Batch,
    Field,
    Grid,
)
from sparselife.search.fast.piece_kernels import (
    erase,
    report,
    report_pieces,
    start_drawing,
    toggle_grid,
    trace_tiles,
)
from sparselife.search.fast.ship_kernels import lift_ships, may_hold_ship, release_ships
from sparselife.search.fast.tile_kernels import (
    bit_length,
    clear_grid,
    enter_visited,
    grid_of,
    move_tiles,
    run_even_round,
    run_odd_round,
    toggle_cells,
    wake_box,
    window_of,
)


@kernel
def load_start(field: Field, grid: Grid, batch: Batch, start: int) -> None:
    grid.start = start
    grid.age = grid.looks = grid.escaped = grid.sighted = grid.has_failed = 0
    for index in range(batch.first_strips[start], batch.first_strips[start + 1]):
        strip = batch.strips[index]
        if strip.bits:
            toggle_cells(field, grid, strip.x, strip.y, strip.bits)
            wake_box(field, grid, strip.x, strip.y, bit_length(strip.bits), 1)


@kernel
def survey_grids(field: Field) -> None:
    """Count and hash each grid's awake tiles, and list those that may hold a ship."""
    awake, suspects = field.awake.copies[ODD], field.suspects
    call(field.code.survey, window_of(field, 0, ODD), awake.tiles, awake.count, field.surveys)
    for number in range(GRIDS):
        field.grids[number].awake = field.grids[number].hash = 0
    suspects.count = 0
    for index in range(awake.count):
        tile, survey = awake.tiles[index], field.surveys[index]
        grid = grid_of(field, tile)
        grid.awake += 1
        grid.hash += mix(tile, survey.hash)
        suspects.tiles[suspects.count] = tile
        suspects.count += may_hold_ship(field, grid, tile, survey)


@kernel
def is_crowded(field: Field, grid: Grid) -> bool:
    """Say whether a grid may have too many cells. Windows overlap, so some are counted twice."""
    visited, population = grid.visited.copies[ODD], 0
    if visited.count * WINDOW_SIDE * WINDOW_SIDE > MAX_POPULATION:
        windows = window_of(field, 0, ODD)
        call(field.code.survey, windows, visited.tiles, visited.count, field.surveys)
        for index in range(visited.count):
            population += field.surveys[index].population
    return population > MAX_POPULATION


@kernel
def repeated_after(grid: Grid) -> int:
    """Record this look's hash. Return the generations since the same one was last seen, or 0."""
    lag = 0
    for looks_ago in range(min(grid.looks, REMEMBERED_LOOKS), 0, -1):
        if grid.earlier_hashes[(grid.looks - looks_ago) % REMEMBERED_LOOKS] == grid.hash:
            lag = looks_ago * LOOK_INTERVAL
    grid.earlier_hashes[grid.looks % REMEMBERED_LOOKS] = grid.hash
    grid.looks += 1
    return lag


@kernel
def trace_visited(field: Field, grid: Grid, copy: int) -> bool:
    visited = grid.visited.copies[copy]
    return trace_tiles(field, grid, visited.tiles, visited.count, copy)


@kernel
def draw_sleeping(field: Field, grid: Grid) -> None:
    """Draw the cells and the envelope of a grid in which no tile is awake."""
    start_drawing(field.bitmaps)
    toggle_grid(field, grid)
    has_period_two = trace_visited(field, grid, ODD)
    if not has_period_two:
        trace_visited(field, grid, EVEN)


@kernel
def draw_if_periodic(field: Field, grid: Grid, generations: int) -> bool:
    """Run a grid alone. If all its cells come back, leave them and their envelope drawn."""
    bitmaps, awake = field.bitmaps, field.awake_alone
    start_drawing(bitmaps)
    toggle_grid(field, grid)
    for cycle in range(generations // CYCLE):
        # A sleeping tile repeats what it did four generations ago, so it is traced only at first.
        trace_tiles(field, grid, awake.copies[ODD].tiles, run_odd_round(field, awake), ODD)
        if cycle == 0:
            trace_visited(field, grid, ODD)
            trace_visited(field, grid, EVEN)
        trace_tiles(field, grid, awake.copies[EVEN].tiles, run_even_round(field, awake), EVEN)
        enter_visited(field)
        grid.age += CYCLE
        if grid.has_failed:
            break
    toggle_grid(field, grid)
    if erase(bitmaps, bitmaps.cells) and not grid.has_failed:
        toggle_grid(field, grid)
        return True
    erase(bitmaps, bitmaps.envelope)
    return False


@kernel
def report_ash(field: Field, grid: Grid, batch: Batch) -> None:
    """Report the escaped ships and the drawn pieces of a start: all of them, or none."""
    finds_before = batch.find_count
    succeeded = not is_crowded(field, grid) and report_pieces(field, batch, grid.start)
    for index in range(grid.escaped):
        succeeded &= report(batch, grid.start, grid.sightings[index].ship)
    if not succeeded:
        erase(field.bitmaps, field.bitmaps.cells)
        erase(field.bitmaps, field.bitmaps.envelope)
        batch.find_count, grid.has_failed = finds_before, True


@kernel
def try_to_finish(field: Field, grid: Grid, batch: Batch) -> bool:
    """Return whether the grid's start is done: either reported, or failed."""
    if not grid.awake and not grid.has_failed:
        draw_sleeping(field, grid)
        report_ash(field, grid, batch)
        return True
    lag = repeated_after(grid)
    if not lag and not grid.has_failed:
        return False
    shared, alone = field.awake.copies[ODD], field.awake_alone.copies[ODD]
    move_tiles(grid, shared, alone)
    if not grid.has_failed and draw_if_periodic(field, grid, lag):
        report_ash(field, grid, batch)
        return True
    if grid.has_failed:
        return True
    move_tiles(grid, alone, shared)
    grid.looks = 0
    return False


@kernel
def look(field: Field, batch: Batch) -> int:
    """Free the grids that are done, remove escaping ships from the rest, and count the freed."""
    enter_visited(field)
    survey_grids(field)
    freed = 0
    for number in range(GRIDS):
        grid = field.grids[number]
        if grid.start != FREE:
            grid.age += LOOK_INTERVAL
            grid.has_failed |= grid.age > MAX_AGE
            if grid.age // LOOK_INTERVAL % LOOKS_PER_COUNT == 0:
                grid.has_failed |= is_crowded(field, grid)
            if try_to_finish(field, grid, batch):
                batch.ages[grid.start] = HANDED_OVER if grid.has_failed else grid.age
                clear_grid(field, grid)
                grid.start = FREE
                freed += 1
    # This comes last because it wakes even tiles, and finishing expects only odd ones to be awake.
    for index in range(field.suspects.count):
        tile = field.suspects.tiles[index]
        lift_ships(field, grid_of(field, tile), tile)
    for number in range(GRIDS):
        if field.grids[number].sighted > field.grids[number].escaped:
            release_ships(field, field.grids[number])
    return freed


@export
def run_batch(field: Field, batch: Batch) -> int:
    """Fill in the batch's ages and finds, and return the number of finds."""
    loaded = done = 0
    while done < batch.count:
        for number in range(GRIDS):
            if field.grids[number].start == FREE and loaded < batch.count:
                load_start(field, field.grids[number], batch, loaded)
                loaded += 1
        for _ in range(LOOK_INTERVAL // CYCLE):
            run_odd_round(field, field.awake)
            run_even_round(field, field.awake)
        done += look(field, batch)
    return batch.find_count
