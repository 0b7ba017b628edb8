"""Conway's Game of Life on an infinite board.

>>> import sparselife as sl
>>> sl.named("r-pentomino").advance(1103).population
116
"""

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
    "dumps",
    "from_board",
    "game_of_life",
    "load",
    "loads",
    "named",
    "names",
    "next_board",
    "next_rows",
    "to_board",
]
