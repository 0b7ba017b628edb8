"""Conway's Game of Life on an infinite board.

>>> import sparselife as sl
>>> sl.named("r-pentomino").advance(1103).population
116
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sparselife.board import from_board, game_of_life, next_board, next_rows, to_board
from sparselife.catalog import named, names
from sparselife.cells import Bounds
from sparselife.errors import (
    BoardError,
    FormatError,
    LimitError,
    RuleError,
    SparseLifeError,
    SparseLifeWarning,
)
from sparselife.pattern import Pattern, dumps, load, loads

if TYPE_CHECKING:
    from sparselife.analysis.classify import analyze
    from sparselife.analysis.objects.names import object_name
    from sparselife.search.census import search_soups
else:
    # Loaded on first use, to keep start-up quick. Type checkers must not see a __getattr__.
    _LAZY = {
        "analyze": "analysis.classify",
        "object_name": "analysis.objects.names",
        "search_soups": "search.census",
    }

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"sparselife.{_LAZY[name]}"), name)

    def __dir__():
        return [*globals(), *_LAZY]


__version__ = "0.1.0"

__all__ = [
    "BoardError",
    "Bounds",
    "FormatError",
    "LimitError",
    "Pattern",
    "RuleError",
    "SparseLifeError",
    "SparseLifeWarning",
    "analyze",
    "dumps",
    "from_board",
    "game_of_life",
    "load",
    "loads",
    "named",
    "names",
    "next_board",
    "next_rows",
    "object_name",
    "search_soups",
    "to_board",
]
