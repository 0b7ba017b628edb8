"""Conway's Game of Life on an infinite board.

>>> import sparselife as sl
>>> sl.named("r-pentomino").advance(1103).population
116
"""

import re
from functools import cache
from importlib import import_module

__version__ = "0.3.0"


@cache
def _exports() -> dict[str, str]:
    """Return the module of each public name. `__init__.pyi` is the one list of them."""
    stub = __spec__.loader.get_data(__file__ + "i").decode()
    imports = re.findall(r"^from (\S+) import \W*(\w+) as", stub, re.MULTILINE)
    return {name: module for module, name in imports}


def __getattr__(name: str) -> object:
    """Load each name on first use, which keeps start-up quick."""
    if name == "__all__":
        return sorted(_exports())
    if name not in _exports():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_exports()[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_exports()})
