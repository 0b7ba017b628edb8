"""Kernels that run rounds, alone or with other threads."""

from sparselife.engines.tiles.layout import (
    COPIES,
    GENERATIONS_PER_ROUND,
    GROUP,
    MOST_TASKS,
    PHASES,
    Field,
    Tally,
)
from sparselife.engines.tiles.table import meet_requests, surround_cells
from sparselife.engines.tiles.transfer import read_rows
from sparselife.jit.compiler import kernel
from sparselife.jit.intrinsics import atomic_add, call
from sparselife.jit.worker_kernels import await_tasks, claim_first, finish_task, offer

VISITS_PER_TASK = 200
"""Claiming a task costs about as much as ten visits, so a task should have at least this many."""
TASKS_PER_THREAD = 12
FLAGS_PER_VISIT = 1024
"""Scanning this many flags takes about as long as one visit."""


@kernel
def run_task(field: Field, task: int) -> int:
    """Visit the awake tiles in one of `field.tasks` equal ranges, and return how many they were."""
    source, target = field.copies[field.current], field.copies[1 - field.current]
    groups = (target.table.count + GROUP - 1) // GROUP
    first, end = (task - 1) * groups // field.tasks, task * groups // field.tasks
    work, notes = field.work + (first + task) * GROUP, field.notes + (first + task) * GROUP
    spare = target.table.capacity + (1 + task) * GROUP

    count = call(field.code.list_awake, target.awake, first, end, work)
    old, new, links = source.tiles, target.tiles, target.links
    unmet = call(field.code.visit, old, new, links, work, count, source.awake, spare, notes)
    if unmet:
        requests = field.requests + atomic_add(field.request_count, unmet)
        for index in range(unmet):
            request, place = requests[index], target.table.places[work[index]]
            request.column, request.row, request.note = place.column, place.row, notes[index]
    return count


@kernel
def run_claimed_task(field: Field, task: int) -> None:
    atomic_add(field.visits, run_task(field, task))
    finish_task(field.queue)


@kernel
def run_round(field: Field) -> int:
    """Visit all tiles that are awake, and return how many they were."""
    queue = field.queue
    tasks = min(field.last_visits // VISITS_PER_TASK, TASKS_PER_THREAD * queue.size, MOST_TASKS)
    if queue.size == 1 or tasks < 2:
        field.tasks = 1
        return run_task(field, 1)
    field.tasks, field.visits.value = tasks, 0
    offer(queue, tasks)
    task = claim_first(queue)
    while task:
        run_claimed_task(field, task)
        task = claim_first(queue)
    await_tasks(queue)
    return field.visits.value


@kernel
def take_round(field: Field) -> int:
    """Run a round and swap the copies. Return what that cost, in visits."""
    field.last_visits = run_round(field)
    field.current = 1 - field.current
    return field.last_visits + field.copies[field.current].table.count // FLAGS_PER_VISIT


@kernel
def run_rounds(field: Field, rounds: int, visits: int) -> int:
    """Do up to `rounds` rounds and about `visits` visits, and return the rounds done.

    It also stops when there is no room for a request, and after a round with no work.
    """
    done = 0
    while done < rounds and visits > 0 and field.last_visits and meet_requests(field):
        visits -= take_round(field)
        done += 1
    return done


@kernel
def recount(field: Field, tally: Tally, awake: int, ahead: int) -> int:
    """Return the population `ahead` generations from now, by counting the tiles that are awake."""
    phase = field.current * GENERATIONS_PER_ROUND + ahead
    for index in range(awake):
        tile = tally.awake[index]
        count = read_rows(field, tile, ahead)
        tally.totals[phase] += count - tally.counts[tile * PHASES + phase]
        tally.counts[tile * PHASES + phase] = count
    return tally.totals[phase]


@kernel
def note(tally: Tally, population: int) -> bool:
    """Note a population, and say whether to go on."""
    tally.populations[tally.noted] = population
    tally.noted += 1
    return tally.noted < tally.limit and population != 0 and population != tally.mark


@kernel
def count_rounds(field: Field, tally: Tally, ahead: int, visits: int) -> int:
    """Note the population of each generation after the one `ahead`, and return how many they are.

    The first round of each copy counts all its tiles. It also makes those that are empty and asleep
    but near a cell, since they may have cells at odd generations.
    """
    done = 0
    while visits > 0 and (surround_cells(field) if done < COPIES else meet_requests(field)):
        target = field.copies[1 - field.current]
        for tile in range(1, target.table.count if done < COPIES else 0):
            target.awake[tile] = 1
        groups = (target.table.count + GROUP - 1) // GROUP
        awake = call(field.code.list_awake, target.awake, 0, groups, tally.awake)
        for index in range(awake):
            target.awake[tally.awake[index]] = 1  # Listing has cleared the flags.
        population = recount(field, tally, awake, 1)
        if (done or not ahead) and not note(tally, population):
            break
        visits -= take_round(field)
        done += 1
        if not note(tally, recount(field, tally, awake, 0)):
            break
    return tally.noted
