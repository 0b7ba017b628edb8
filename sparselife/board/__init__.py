"""Fixed m×n boards of 0 and 1 (LeetCode 289), stepped in three ways that always agree.

`board[row][column]` is the cell (column, row).
"""

from sparselife.board.adapter import from_board, neighbour_counts, next_board, to_board
from sparselife.board.compare import Difference, diff
from sparselife.board.in_place import game_of_life, next_rows
from sparselife.board.random import random_board, random_soup

__all__ = [
    "Difference",
    "diff",
    "from_board",
    "game_of_life",
    "neighbour_counts",
    "next_board",
    "next_rows",
    "random_board",
    "random_soup",
    "to_board",
]
