"""The kernels' side of `queue`. A leader calls `offer`, claims parts itself, then `await_tasks`."""

from sparselife.jit.compiler import kernel
from sparselife.jit.intrinsics import atomic_add, atomic_load, atomic_replace, spin_pause
from sparselife.jit.workers import WorkQueue


@kernel
def offer(queue: WorkQueue, tasks: int) -> None:
    queue.unfinished.value = tasks
    atomic_add(queue.unclaimed, tasks)


@kernel
def claim(queue: WorkQueue) -> int:
    """The number of a part, from 1, that is now the caller's to do; 0 if none is left."""
    while True:
        task = atomic_load(queue.unclaimed)
        if task == 0 or atomic_replace(queue.unclaimed, task, task - 1):
            return task


@kernel
def await_claim(queue: WorkQueue) -> int:
    """Like `claim`, but 0 only once the crew is dismissed."""
    while not atomic_load(queue.stopping):
        task = claim(queue)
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
