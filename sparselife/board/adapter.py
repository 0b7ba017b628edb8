"""The adapter: a board becomes a set of live cells, an engine steps it, and it becomes a board."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

from sparselife import limits
from sparselife.board.checks import checked_array, checked_rows, is_array
from sparselife.cells import Bounds, Cells, PlainCells
from sparselife.engines import Simulation
from sparselife.errors import ArgumentError, LimitError, quoted
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.pattern_data import PatternData, clipped
from sparselife.rules import Grid, parse_rule
from sparselife.rules.grid import PLANE, TORUS, Side

if TYPE_CHECKING:
    from numpy.typing import NDArray

Board = Sequence[Sequence[int]]

EDGES = ("dead", "wrap", "open")

_LARGE_AREA = 40_000  # from here on, converting through NumPy repays importing it


@overload
def next_board(
    board: Board, generations: int = ..., *, edges: str = ..., rule: str = ..., engine: str = ...
) -> list[list[int]]: ...
@overload
def next_board(
    board: NDArray[Any],
    generations: int = ...,
    *,
    edges: str = ...,
    rule: str = ...,
    engine: str = ...,
) -> NDArray[Any]: ...
def next_board(
    board: Any,
    generations: int = 1,
    *,
    edges: str = "dead",
    rule: str = "B3/S23",
    engine: str = "auto",
) -> Any:
    """A new board, that many generations later. Lists give lists, and an array gives an array.

    Beyond the `edges`, cells are always "dead", or "wrap" around as on a torus, or live on
    unseen in the "open" plane.
    """
    if edges not in EDGES:
        raise ArgumentError(f"edges must be dead, wrap or open, not {quoted(edges)}")
    cells, columns, rows = _read(board)
    grid = Grid(TORUS if edges == "wrap" else PLANE, Side(columns or 1), Side(rows or 1))
    window = Bounds(grid.x.start, grid.y.start, columns, rows)

    # On a grid, the engine clips after every generation.
    on_board = parse_rule(rule, grid=grid).on(None if edges == "open" else grid)
    simulation = Simulation(cells.shift(window.x, window.y), on_board, engine=engine)
    simulation.advance(generations)

    if is_array(board):
        return _to_array(simulation.cells(), window).astype(board.dtype).reshape(board.shape)
    return _to_lists(simulation.cells(), window)


def from_board(
    board: Board | NDArray[Any], *, origin: tuple[int, int] = (0, 0), rule: str = "B3/S23"
) -> Pattern:
    """The live cells of a board whose top-left cell is `origin`."""
    cells, parsed = _read(board)[0].shift(*_checked_origin(origin)), parse_rule(rule)
    return from_data(PatternData(clipped(cells, parsed), parsed))


def to_board(
    pattern: Pattern, rows: int, columns: int, *, origin: tuple[int, int] = (0, 0)
) -> list[list[int]]:
    """The `rows` × `columns` cells from `origin` on. Whatever lies outside is left out."""
    rows, columns = limits.checked_count(rows, "rows"), limits.checked_count(columns, "columns")
    if max(rows, 1) * max(columns, 1) > limits.MAX_FLAT_CELLS:
        raise LimitError(f"a board holds at most {limits.MAX_FLAT_CELLS:,} cells")
    return _to_lists(to_data(pattern).cells, Bounds(*_checked_origin(origin), columns, rows))


def _read(board: Any) -> tuple[Cells, int, int]:
    """The live cells, the number of columns and the number of rows."""
    if is_array(board):
        matrix = checked_array(board)
    else:
        rows = list(checked_rows(board))
        width = len(rows[0]) if rows else 0
        if width * len(rows) < _LARGE_AREA:
            live = ((x, y) for y, row in enumerate(rows) for x, alive in enumerate(row) if alive)
            return PlainCells(live), width, len(rows)
        import numpy as np

        matrix = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), width)
    from sparselife.cells.arrays import from_matrix

    return from_matrix(matrix), matrix.shape[1], matrix.shape[0]


def _to_lists(cells: Cells, window: Bounds) -> list[list[int]]:
    if window.width * window.height >= _LARGE_AREA:
        return list(_to_array(cells, window).tolist())
    board = [[0] * window.width for _ in range(window.height)]
    for x, y in cells.crop(window).to_set():
        board[y - window.y][x - window.x] = 1
    return board


def _to_array(cells: Cells, window: Bounds) -> NDArray[Any]:
    from sparselife.cells.arrays import to_matrix

    return to_matrix(cells, window)


def _checked_origin(origin: tuple[int, int]) -> tuple[int, int]:
    x, y = origin
    return limits.checked_integer(x, "the origin"), limits.checked_integer(y, "the origin")
