"""A run of one pattern. Its engine stays alive between calls, so loading is paid for once."""

from collections.abc import Callable

from sparselife import limits
from sparselife.cells import Cells
from sparselife.engines import stopwatch
from sparselife.engines.base import Resources
from sparselife.engines.registry import engine_class
from sparselife.rules import Rule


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
        self._engine = engine_class(engine)(cells, rule, Resources(threads, max_memory))
        self._cells: Cells | None = cells
        self._stopping = False

    @property
    def engine_name(self) -> str:
        """The engine that holds the pattern now; under `auto`, the one that was chosen last."""
        return self._engine.name

    def advance(self, generations: int, on_progress: Callable[[int], object] | None = None) -> None:
        """Move on by `generations`, or less if `stop` is called.

        `on_progress` hears the generation reached at the end and, before that, whenever a
        twentieth of a second has passed, even if a long jump has gained nothing yet.
        """
        target = self.generation + limits.count(generations, "the number of generations")
        limits.integer(target, "the generation")
        reported = stopwatch.now()
        while self.generation < target and not self._stopping:
            if on_progress and stopwatch.now() - reported > 0.05:
                on_progress(self.generation)
                reported = stopwatch.now()
            self.step(target - self.generation)
        self._stopping = False
        if on_progress:
            on_progress(self.generation)

    def step(self, limit: int) -> int:
        """Work for a moment, and return the generations gained: from 0 to `limit`."""
        gained = self._engine.step(limit)
        if gained:
            self.generation += gained
            self._cells = None
        return gained

    def stop(self) -> None:
        """Make `advance` return early. For a signal handler, which runs in the same thread."""
        self._stopping = True
        self._engine.abandon_step()

    def cells(self) -> Cells:
        if self._cells is None:
            self._cells = self._engine.cells()
        return self._cells

    def population(self) -> int:
        """Cheaper than `cells().population`."""
        return self._engine.population() if self._cells is None else self._cells.population
