"""The kernels' side of `crew`. A leader calls `offer`, claims parts itself, then `await_parts`."""

from sparselife.jit.compiler import kernel
from sparselife.jit.intrinsics import atomic_add, atomic_load, atomic_replace, relax
from sparselife.jit.workers import Crew


@kernel
def offer(crew: Crew, parts: int) -> None:
    crew.unfinished.value = parts
    atomic_add(crew.unclaimed, parts)


@kernel
def claim(crew: Crew) -> int:
    """The number of a part, from 1, that is now the caller's to do; 0 if none is left."""
    while True:
        part = atomic_load(crew.unclaimed)
        if part == 0 or atomic_replace(crew.unclaimed, part, part - 1):
            return part


@kernel
def await_claim(crew: Crew) -> int:
    """Like `claim`, but 0 only once the crew is dismissed."""
    while not atomic_load(crew.dismissed):
        part = claim(crew)
        if part:
            return part
        relax()
    return 0


@kernel
def finish_part(crew: Crew) -> None:
    atomic_add(crew.unfinished, -1)


@kernel
def await_parts(crew: Crew) -> None:
    while atomic_load(crew.unfinished):
        relax()
