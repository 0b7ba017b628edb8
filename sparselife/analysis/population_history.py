"""A pattern's population over time."""

from collections.abc import Callable, Iterator

from sparselife import limits
from sparselife.engines import Simulation
from sparselife.errors import LimitError
from sparselife.pattern import Pattern, simulate
from sparselife.pictures.chart import Sample
from sparselife.support import clock

_EVERY_GENERATION_UP_TO = 10_000
_MOST_STEPS = 512  # in a longer run


def population_history(
    pattern: Pattern,
    generations: int,
    *,
    step: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    max_memory: int | str | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> list[tuple[int, int]]:
    """Return (generation, population) at the start, after every `step` generations, and at the end.

    By default the step is 1 for up to 10,000 generations. Beyond that it is the power of two
    that gives at most 512 steps. The other keywords are those of `Pattern.advance`.
    """
    generations = limits.checked_count(generations, "the number of generations")
    if step is None:
        step = default_step(generations)
    step = limits.checked_count(step, "the step", least=1)
    simulation = simulate(pattern, engine=engine, threads=threads, max_memory=max_memory)
    last = limits.checked_integer(pattern.generation + generations, "the generation")
    return [(at, count) for at, count in samples(simulation, last, step, on_progress)]


def default_step(generations: int) -> int:
    """Choose a power of two, because HashLife takes that in one jump."""
    if generations <= _EVERY_GENERATION_UP_TO:
        return 1
    return 1 << ((generations - 1) // _MOST_STEPS).bit_length()


def samples(
    simulation: Simulation, last: int, step: int, on_progress: Callable[[int], object] | None
) -> Iterator[Sample]:
    """Count the cells now, every `step` generations, and at the generation `last`."""
    if (last - simulation.generation) // step > limits.MAX_SAMPLES:
        raise LimitError(
            f"a history has at most {limits.MAX_SAMPLES:,} counts: choose a larger step"
        )

    def counts() -> Iterator[Sample]:
        yield Sample(simulation.generation, simulation.population())
        with clock.paced(on_progress) as report:
            while simulation.generation < last:
                simulation.advance(min(step, last - simulation.generation), report)
                yield Sample(simulation.generation, simulation.population())

    return counts()
