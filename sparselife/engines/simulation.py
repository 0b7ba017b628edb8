"""A run of one pattern. Its engine stays alive between calls, so loading is paid for once."""

from collections.abc import Callable
from functools import partial

from sparselife import limits
from sparselife.cells import Cells
from sparselife.engines.base import Engine
from sparselife.engines.registry import engine_class
from sparselife.rules import Rule
from sparselife.support import clock
from sparselife.support.resources import Resources


class Simulation:
    def __init__(
        self,
        cells: Cells,
        rule: Rule,
        generation: int = 0,
        *,
        engine: str = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> None:
        self.generation = generation
        self._start_engine = partial(
            engine_class(engine), rule=rule, resources=Resources(threads, max_memory)
        )
        self._engine: Engine | None = self._start_engine(cells)
        self.engine_name = self._engine.name
        """Under `auto`, the engine that ran last."""
        self._cells: Cells | None = cells
        self._stopping = False

    def advance(self, generations: int, on_progress: Callable[[int], object] | None = None) -> None:
        """Move on by `generations`, or less if `stop` is called.

        `on_progress` hears the generation reached at the end and, before that, whenever a
        twentieth of a second has passed, even if a long jump has gained nothing yet.
        """
        target = self.generation + limits.checked_count(generations, "the number of generations")
        limits.checked_integer(target, "the generation")
        reported = clock.now()
        while self.generation < target and not self._stopping:
            if on_progress and clock.now() - reported > 0.05:
                on_progress(self.generation)
                reported = clock.now()
            self.advance_slice(target - self.generation)
        self._stopping = False
        if on_progress:
            on_progress(self.generation)

    def advance_slice(self, limit: int) -> int:
        """Work for a moment, and return the generations gained: from 0 to `limit`."""
        self._engine = self._engine or self._start_engine(self.cells())
        gained = self._engine.advance_slice(limit)
        if gained:
            self.engine_name = self._engine.name
            self.generation += gained
            self._cells = None
        return gained

    def stop(self) -> None:
        """Make `advance` return early. For a signal handler, which runs in the same thread."""
        self._stopping = True
        if self._engine:
            self._engine.abandon_slice()

    def release(self) -> None:
        """Free the engine's memory. A later step starts a new one."""
        self.cells()
        self._engine = None

    def cells(self) -> Cells:
        if self._cells is None:
            assert self._engine
            self._cells = self._engine.cells()
        return self._cells

    def population(self) -> int:
        """Cheaper than `cells().population`."""
        if self._engine and self._cells is None:
            return self._engine.population()
        return self.cells().population
