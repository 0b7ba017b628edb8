"""One run of one pattern: the only object that holds either an engine or the cells between two."""

from collections.abc import Callable

from sparselife import limits
from sparselife.cells import Cells
from sparselife.engines.base import Engine, EngineFactory, FixedPolicy
from sparselife.engines.registry import policy_for
from sparselife.errors import BudgetError
from sparselife.rules import Rule
from sparselife.support import clock
from sparselife.support.resources import Resources
from sparselife.support.signals import AbandonedError, StopRequest


class Simulation:
    """Runs a pattern in slices, and asks a policy before each which engine is to run it.

    The engine stays alive between calls, so the cells are handed over only if the choice changes.
    """

    def __init__(
        self,
        cells: Cells,
        rule: Rule,
        generation: int = 0,
        *,
        engine: str = "auto",
        threads: int | None = None,
        max_memory: int | str | None = None,
    ) -> None:
        self.generation = generation
        self.engine: Engine | None = None
        self.engine_name = "counter"
        """The engine that ran last."""
        self.is_within_slice = False
        """This stays true if an exception cut a slice short, and the cells may then be wrong."""
        self._cells: Cells | None = cells
        """The present generation, unless only the engine has it."""
        self._factory: EngineFactory | None = None
        self._policy = policy_for(engine, rule, Resources(threads, max_memory, cells.memory))
        if isinstance(self._policy, FixedPolicy):  # A named engine refuses a job at once.
            self.engine_name = self._switch_to(self._policy.factory).name

    def advance(
        self,
        generations: int,
        on_progress: Callable[[int], object] | None = None,
        stop: StopRequest | None = None,
    ) -> None:
        """Run that many generations, or fewer if a `stop` is requested meanwhile.

        `on_progress` is given the generation reached, at the pace of `clock.paced`, even while a
        long jump has gained nothing yet.
        """
        target = self.generation + limits.checked_count(generations, "the number of generations")
        limits.checked_integer(target, "the generation")
        with clock.paced(on_progress) as report:
            while self.generation < target and not stop:
                report(self.generation)
                self.advance_slice(target - self.generation)
            report(self.generation)

    def advance_slice(self, limit: int) -> int:
        """Work for a moment, and return the generations gained: from 0 to `limit`."""
        choice = self._policy.choose(self, limit)
        try:
            engine = self._switch_to(choice.factory)
            began = clock.now()
            self.is_within_slice = True
            gained = engine.advance_slice(choice.limit)
        except (BudgetError, MemoryError, AbandonedError) as error:
            self.is_within_slice = False  # An engine promises to be whole after these.
            if not isinstance(error, BudgetError):
                raise
            self._policy.recover(error)
            return 0
        if gained:
            self.engine_name, self._cells = engine.name, None
            self.generation += gained
        self.is_within_slice = False
        self._policy.record(gained, clock.now() - began)
        return gained

    def _switch_to(self, factory: EngineFactory) -> Engine:
        if self.engine is None or factory is not self._factory:
            self.release()  # Two engines never share the memory budget.
            self.engine, self._factory = factory(self.cells()), factory
        return self.engine

    def release(self) -> None:
        """Keep the cells and free the engine's memory. A later slice starts a new engine."""
        self.cells()
        self.engine = None

    def cells(self) -> Cells:
        if self._cells is None:
            assert self.engine
            self._cells = self.engine.cells()
        return self._cells

    def population(self) -> int:
        """Count the live cells, without exporting them from the engine."""
        if self.engine and self._cells is None:
            return self.engine.population()
        return self.cells().population

    def leaf_count(self) -> int:
        """Estimate how many 64×64 leaves hold cells, without exporting them from the engine."""
        if self.engine and self._cells is None:
            return self.engine.leaf_count()
        return self.cells().placed_tree.tree.leaf_count
