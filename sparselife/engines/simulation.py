"""One run of one pattern, and the engines by name.

An engine is imported when it is first used, because the fast ones load NumPy.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any, Literal, get_args

from sparselife import limits
from sparselife.cells import Cells
from sparselife.engines.base import Engine, EngineFactory, FixedPolicy, Policy, Watch
from sparselife.errors import ArgumentError, BudgetError, quoted
from sparselife.rules import Rule
from sparselife.support import clock, forks
from sparselife.support.resources import Resources, default_memory_budget
from sparselife.support.signals import AbandonedError, StopRequest

EngineName = Literal["auto", "counter", "tiles", "hashlife", "dense", "layers"]
ENGINE_NAMES: tuple[str, ...] = get_args(EngineName)

_ENTRY_POINTS = {
    "auto": ("auto.engine", "AutoPolicy"),
    "counter": ("counter", "CounterEngine"),
    "tiles": ("tiles.engine", "TilesEngine"),
    "hashlife": ("hashlife.engine", "HashLifeEngine"),
    "dense": ("dense.engine", "DenseEngine"),
    "layers": ("layers.engine", "LayersEngine"),
    "small job": ("tiles.small", "advance"),
    "cycle": ("dense.cycle", "find_cycle"),
}
_ROOM_TO_IMPORT = 200 << 20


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
        self.generation, self._live = generation, rule.states.live
        self.engine: Engine | None = None
        self.engine_name = "counter"
        """The engine that ran last."""
        self.is_within_slice = False
        """This stays true if an exception cut a slice short, and the cells may then be wrong."""
        self.is_watched = False
        """Whether the present slice has to visit every generation."""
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

    def advance_slice(self, limit: int, watch: Watch | None = None) -> int:
        """Work for a moment, and return the generations gained: from 0 to `limit`."""
        self.is_watched = watch is not None
        factory, limit = self._policy.choose(self, limit)
        try:
            engine = self._switch_to(factory)
            began = clock.now()
            self.is_within_slice = True
            gained = engine.watch_slice(limit, watch) if watch else engine.advance_slice(limit)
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
        seconds = clock.now() - began
        self._policy.record(gained, seconds)
        if engine.code and engine.code.is_outgrown(seconds):
            self.release()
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
        return self.cells().where(self._live).population

    def patch_count(self) -> int:
        """Estimate how many 64×64 patches hold cells, without exporting them from the engine."""
        if self.engine and self._cells is None:
            return self.engine.patch_count()
        return self.cells().tree.patch_count


def checked_engine_name(name: str) -> str:
    if name not in ENGINE_NAMES:
        raise ArgumentError(f"there is no engine {quoted(name)}: choose {', '.join(ENGINE_NAMES)}")
    return name


def policy_for(name: str, rule: Rule, resources: Resources) -> Policy:
    """Return the policy that a user's `engine=` stands for."""
    if checked_engine_name(name) != "auto":
        return FixedPolicy(engine_factory(name, rule, resources))
    policy: Policy = _imported(name)(rule, resources)
    return policy


def engine_factory(name: str, rule: Rule, resources: Resources) -> EngineFactory:
    """Return a function that starts the named engine. Nothing is imported until it is called."""

    def start(cells: Cells) -> Engine:
        engine: Engine = _imported(name)(cells, rule, resources)
        return engine

    return start


@cache
def compile_together(*names: str) -> None:
    """On a first use, compile these engines at once."""
    _imported(names[0])  # This reports a lack of memory, which the next import would not.
    from sparselife.jit import loader

    loader.compile_together([f"sparselife.engines.{name}.kernels" for name in names])


def run_small_job(cells: Cells, rule: Rule, generations: int) -> Cells | None:
    """Return the later cells from one native call, or None if the job is too large for that."""
    later: Cells | None = _imported("small job")(cells, rule, generations)
    return later


def find_cycle(
    cells: Cells, rule: Rule, resources: Resources, limit: int, report: Callable[[int], object]
) -> tuple[int, int, Cells] | None:
    """Return a finite grid's lifespan, period and cells at that lifespan. See `dense.cycle`."""
    found: tuple[int, int, Cells] | None = _imported("cycle")(cells, rule, resources, limit, report)
    return found


@cache
def _imported(name: str) -> Any:
    module, attribute = _ENTRY_POINTS[name]
    with importing():
        return getattr(import_module(f"sparselife.engines.{module}"), attribute)


@contextmanager
def importing() -> Iterator[None]:
    """Surround an import that may load NumPy or llvmlite, which is no work on the pattern."""
    with clock.paused(), forks.postponed:
        try:
            yield
        except (ImportError, OSError) as error:
            # NumPy and llvmlite report a lack of address space as a broken installation.
            if default_memory_budget() < _ROOM_TO_IMPORT:
                raise MemoryError from error
            raise
