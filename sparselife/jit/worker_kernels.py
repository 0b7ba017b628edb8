"""The kernels' side of a `WorkQueue`.

The leader calls `offer`, does the tasks that it gets from `claim_first`, and calls `await_tasks`.
The workers claim from the other end. So from round to round a thread tends to get the same tasks,
whose data is still in its core's cache.
"""

from sparselife.jit.compiler import kernel
from sparselife.jit.intrinsics import atomic_add, atomic_load, atomic_replace, spin_pause
from sparselife.jit.workers import WorkQueue

HALF = 32
"""`unclaimed` has the number of the last unclaimed task in its low half, and in its high half the
number of tasks that the leader has claimed."""
LOW_HALF = (1 << HALF) - 1


@kernel
def offer(queue: WorkQueue, tasks: int) -> None:
    """Offer the tasks numbered from 1 to `tasks`. All earlier ones must have been finished."""
    queue.unfinished.value = tasks
    atomic_add(queue.unclaimed, tasks - queue.unclaimed.value)


@kernel
def claim(queue: WorkQueue, from_start: bool) -> int:
    """Return the number of a task that is now the caller's to do, or 0 if none is left."""
    while True:
        ends = atomic_load(queue.unclaimed)
        first, last = (ends >> HALF) + 1, ends & LOW_HALF
        if first > last:
            return 0
        if atomic_replace(queue.unclaimed, ends, ends + (1 << HALF if from_start else -1)):
            return first if from_start else last


@kernel
def claim_first(queue: WorkQueue) -> int:
    return claim(queue, True)


@kernel
def await_claim(queue: WorkQueue) -> int:
    """Wait for a task and claim it, or return 0 once the workers are told to stop."""
    while not atomic_load(queue.stopping):
        task = claim(queue, False)
        if task:
            return task
        spin_pause()
    return 0


@kernel
def finish_task(queue: WorkQueue) -> None:
    atomic_add(queue.unfinished, -1)


@kernel
def await_tasks(queue: WorkQueue) -> None:
    while atomic_load(queue.unfinished):
        spin_pause()
