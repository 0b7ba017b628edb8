"""Kernels that run rounds, alone or with other threads."""

from sparselife.engines.tiles.layout import GROUP, MOST_TASKS, Field
from sparselife.engines.tiles.table import meet_requests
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
def run_rounds(field: Field, rounds: int, visits: int) -> int:
    """Do up to `rounds` rounds and about `visits` visits, and return the rounds done.

    It also stops when there is no room for a request, and after a round with no work.
    """
    done = 0
    while done < rounds and visits > 0 and field.last_visits and meet_requests(field):
        field.last_visits = run_round(field)
        field.current = 1 - field.current
        done += 1
        visits -= field.last_visits + field.copies[field.current].table.count // FLAGS_PER_VISIT
    return done
