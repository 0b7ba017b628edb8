"""Fixed m×n boards of 0 and 1 (LeetCode 289), stepped in three ways that always agree.

`board[row][column]` is the cell (column, row).
"""

from sparselife.board.adapter import from_board, next_board, to_board
from sparselife.board.in_place import game_of_life
from sparselife.board.random import random_soup
from sparselife.board.stream import next_rows

__all__ = ["from_board", "game_of_life", "next_board", "next_rows", "random_soup", "to_board"]
