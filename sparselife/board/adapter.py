"""The adapter: a board becomes a set of live cells, an engine steps it, and it becomes a board.

That is the definition of `next_board`. An array that runs for only a few generations takes the
short cut of `array_step`, which gives the same cells.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, overload

from sparselife import jit, limits
from sparselife.board import checks
from sparselife.cells import Bounds, Cells, PlainCells
from sparselife.cells.layered import cells_by_state
from sparselife.engines import EngineName, Simulation
from sparselife.errors import ArgumentError, quoted
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.pattern_data import PatternData, centred_on_grid, clipped, in_state_one
from sparselife.rules import Grid, Rule, parse_rule
from sparselife.rules.grid import PLANE, TORUS, Side
from sparselife.rules.states import parse_any_rule

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Board = Sequence[Sequence[float]]
Edges = Literal["dead", "wrap", "open"]
Item = TypeVar("Item", bound="np.generic")

EDGES = get_args(Edges)

LARGE_AREA = 40_000
"""From this many cells on, converting a list through NumPy repays importing it."""
SMALL_AREA = 100
"""Up to this many cells, a list goes through the set and the Counter even once NumPy is loaded."""
FEW_GENERATIONS = 24
"""Beyond this many, the `dense` engine's speed repays the hand-over."""


class _Unplaced(tuple[int, int]):
    """The default origin, which is (0, 0) unless the board would then not fit its grid."""


_UNPLACED = _Unplaced((0, 0))


@overload
def next_board(
    board: Board,
    generations: int = ...,
    *,
    edges: Edges | str = ...,
    rule: str = ...,
    engine: EngineName | str = ...,
) -> list[list[int]]: ...
@overload
def next_board(
    board: NDArray[Item],
    generations: int = ...,
    *,
    edges: Edges | str = ...,
    rule: str = ...,
    engine: EngineName | str = ...,
) -> NDArray[Item]: ...
@overload
def next_board(
    board: ArrayLike,
    generations: int = ...,
    *,
    edges: Edges | str = ...,
    rule: str = ...,
    engine: EngineName | str = ...,
) -> NDArray[Any] | list[list[int]]: ...
def next_board(
    board: Board | ArrayLike,
    generations: int = 1,
    *,
    edges: Edges | str = "dead",
    rule: str = "B3/S23",
    engine: EngineName | str = "auto",
) -> NDArray[Any] | list[list[int]]:
    """Return a new board, that many generations later.

    An array or a DataFrame gives an array of the same type, and any other rows give lists. Beyond
    the `edges`, cells are always "dead", or "wrap" around as on a torus, or live on unseen in the
    "open" plane.
    """
    if edges not in EDGES:
        raise ArgumentError(f"edges must be dead, wrap or open, not {quoted(edges)}")
    generations = limits.checked_count(generations, "the number of generations")
    rows = _checked_board(board)
    height, width = _shape(rows)
    on_board = _rule_on_board(rule, edges, width, height)

    # Cells that are born beyond an open edge need a second generation to be felt inside.
    most = 1 if edges == "open" else FEW_GENERATIONS
    is_matrix = checks.is_array(rows) or (width * height > SMALL_AREA and jit.is_loaded())
    if engine == "auto" and is_matrix and width * height and 0 < generations <= most:
        from sparselife.board import array_step

        after = array_step.advance(
            _matrix(rows), generations, on_board.table, wraps=edges == "wrap"
        )
    else:
        # On a grid, the engine clips after every generation.
        window = Bounds(-(width // 2), -(height // 2), width, height)
        simulation = Simulation(
            _live_cells(rows).shift(window.x, window.y), on_board, engine=engine
        )
        simulation.advance(generations)
        if not checks.is_array(rows):
            return _to_lists(simulation.cells(), window)
        after = _to_array(simulation.cells(), window).astype(rows.dtype)

    if checks.is_array(board):
        return after if after.shape == board.shape else after.reshape(board.shape)
    return list(after.astype("uint8").tolist()) if checks.has_rows(board) else after


def from_board(
    board: Board | ArrayLike, *, origin: tuple[int, int] = _UNPLACED, rule: str = "B3/S23"
) -> Pattern:
    """Return the live cells of a board whose top-left cell is `origin`.

    Without an origin, a board that would lose cells beyond the rule's grid is centred on it.
    """
    rows, parsed = _checked_board(board), parse_any_rule(rule)
    if origin is _UNPLACED:
        height, width = _shape(rows)
        cells = centred_on_grid(_live_cells(rows), Bounds(0, 0, width, height), parsed)
    else:
        cells = _live_cells(rows).shift(*_checked_origin(origin))
    return from_data(PatternData(in_state_one(clipped(cells, parsed), parsed), parsed))


def to_board(
    pattern: Pattern, rows: int, columns: int, *, origin: tuple[int, int] = (0, 0)
) -> list[list[int]]:
    """Return the `rows` × `columns` states from `origin` on. Whatever lies outside is left out."""
    rows, columns = limits.checked_count(rows, "rows"), limits.checked_count(columns, "columns")
    limits.check_board_size(columns, rows)
    return _to_lists(to_data(pattern).cells, Bounds(*_checked_origin(origin), columns, rows))


@lru_cache(maxsize=64)
def _rule_on_board(rule: str, edges: str, width: int, height: int) -> Rule:
    """Parse the rule once only, since that takes as long as stepping a small array does."""
    grid = Grid(TORUS if edges == "wrap" else PLANE, Side(width or 1), Side(height or 1))
    return parse_rule(rule, grid=grid).on(None if edges == "open" else grid)


def _checked_board(board: object) -> list[bytes] | NDArray[Any]:
    """Return a board as checked rows of bytes, or as an array with unchecked values."""
    if checks.is_array(board) or checks.is_array_like(board):
        return checks.as_array(board)
    rows = list(checks.checked_rows(board))
    height, width = _shape(rows)
    return rows if width * height < LARGE_AREA else _matrix(rows)


def _shape(rows: list[bytes] | NDArray[Any]) -> tuple[int, int]:
    if isinstance(rows, list):
        return len(rows), len(rows[0]) if rows else 0
    return rows.shape[0], rows.shape[1]


def _matrix(rows: list[bytes] | NDArray[Any]) -> NDArray[Any]:
    if not isinstance(rows, list):
        return rows
    import numpy as np

    return np.frombuffer(b"".join(rows), np.uint8).reshape(_shape(rows))


def _live_cells(rows: list[bytes] | NDArray[Any]) -> Cells:
    if isinstance(rows, list):
        return PlainCells((x, y) for y, row in enumerate(rows) for x, on in enumerate(row) if on)
    from sparselife.cells.arrays import from_matrix

    return from_matrix(checks.checked_cells_of(rows)) if rows.size else PlainCells()


def _to_lists(cells: Cells, window: Bounds) -> list[list[int]]:
    if window.width * window.height >= LARGE_AREA:
        return list(_to_array(cells, window).tolist())
    board = [[0] * window.width for _ in range(window.height)]
    for state, part in cells_by_state(cells.crop(window)).items():
        for x, y in part.to_set():
            board[y - window.y][x - window.x] = state
    return board


def _to_array(cells: Cells, window: Bounds) -> NDArray[Any]:
    from sparselife.cells.state_arrays import to_state_matrix

    return to_state_matrix(cells, window)


def _checked_origin(origin: tuple[int, int]) -> tuple[int, int]:
    x, y = origin
    return limits.checked_integer(x, "the origin"), limits.checked_integer(y, "the origin")
