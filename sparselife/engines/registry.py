"""The engines by name. Each is imported when first used, because the fast ones load NumPy."""

from functools import cache
from importlib import import_module
from typing import Any, Literal, get_args

from sparselife.cells import Cells
from sparselife.engines.base import Engine, EngineFactory, FixedPolicy, Policy
from sparselife.errors import ArgumentError, RuleError, quoted
from sparselife.rules import Rule
from sparselife.rules.states import MultiStateRule
from sparselife.support import clock, forks
from sparselife.support.resources import Resources, default_memory_budget

EngineName = Literal["auto", "counter", "tiles", "hashlife", "dense", "layers"]
ENGINE_NAMES: tuple[str, ...] = get_args(EngineName)

_ENTRY_POINTS = {
    "auto": ("auto.engine", "AutoPolicy"),
    "counter": ("counter", "CounterEngine"),
    "counter with states": ("states", "StatesCounterEngine"),
    "tiles": ("tiles.engine", "TilesEngine"),
    "hashlife": ("hashlife.engine", "HashLifeEngine"),
    "dense": ("dense.engine", "DenseEngine"),
    "dense with states": ("dense.states.engine", "StatesDenseEngine"),
    "layers with states": ("layers.engine", "LayersEngine"),
    "small job": ("tiles.small", "advance"),
}
_ROOM_TO_IMPORT = 200 << 20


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
    if isinstance(rule, MultiStateRule):
        if f"{name} with states" not in _ENTRY_POINTS:
            raise RuleError(f"the {name} engine runs only two-state rules, not {rule}: choose auto")
        name = f"{name} with states"
    elif name not in _ENTRY_POINTS:
        raise RuleError(f"the {name} engine runs only multi-state rules, not {rule}: choose auto")

    def start(cells: Cells) -> Engine:
        engine: Engine = _imported(name)(cells, rule, resources)
        return engine

    return start


@cache
def compile_together(*names: str) -> None:
    """On a first use, compile these engines at once. The one that is to run first comes first."""
    _imported(names[0])  # This reports a lack of memory, which the next import would not.
    from sparselife.jit import loader

    loader.compile_together([f"sparselife.engines.{name}.kernels" for name in names])


def run_small_job(cells: Cells, rule: Rule, generations: int) -> Cells | None:
    """Return the later cells from one native call, or None if the job is too large for that."""
    later: Cells | None = _imported("small job")(cells, rule, generations)
    return later


@cache
def _imported(name: str) -> Any:
    module, attribute = _ENTRY_POINTS[name]
    with clock.paused(), forks.postponed:
        try:
            return getattr(import_module(f"sparselife.engines.{module}"), attribute)
        except (ImportError, OSError) as error:
            # NumPy and llvmlite report a lack of address space as a broken installation.
            if default_memory_budget() < _ROOM_TO_IMPORT:
                raise MemoryError from error
            raise
