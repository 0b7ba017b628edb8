"""The engines by name. Each is imported when first used, because the fast ones load NumPy."""

from functools import cache
from importlib import import_module

from sparselife.engines.base import Engine
from sparselife.errors import ArgumentError, quoted
from sparselife.support import resources
from sparselife.support.clock import paused

_ENGINES = {
    "auto": ("auto.engine", "AutoEngine"),
    "counter": ("counter", "CounterEngine"),
    "tiles": ("tiles.engine", "TilesEngine"),
    "hashlife": ("hashlife.engine", "HashLifeEngine"),
    "dense": ("dense.engine", "DenseEngine"),
}
ENGINE_NAMES = tuple(_ENGINES)
_ROOM_TO_IMPORT = 200 << 20


def engine_class(name: str) -> type[Engine]:
    if name not in ENGINE_NAMES:
        raise ArgumentError(f"there is no engine {quoted(name)}: choose {', '.join(ENGINE_NAMES)}")
    return _imported(*_ENGINES[name])


@cache
def _imported(module: str, attribute: str) -> type[Engine]:
    with paused():
        try:
            found: type[Engine] = getattr(import_module(f"sparselife.engines.{module}"), attribute)
        except (ImportError, OSError) as error:
            # NumPy and llvmlite report a lack of address space as a broken installation.
            if resources.default_memory_budget() < _ROOM_TO_IMPORT:
                raise MemoryError from error
            raise
    return found
