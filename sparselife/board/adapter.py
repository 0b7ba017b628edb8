"""The adapter: a board becomes a set of live cells, an engine steps it, and it becomes a board.

That is the definition of `next_board`. An array that runs for only a few generations takes the
short cut of `arrays`, which gives the same cells.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast, get_args, overload

from sparselife import jit, limits
from sparselife.board import checks
from sparselife.cells import Bounds, Cell, Cells, ListedCells
from sparselife.engines import EngineName, Simulation
from sparselife.engines.simulation import checked_engine_name
from sparselife.errors import ArgumentError, RuleError, quoted
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.pattern_data import PatternData, array_window, corner_on_grid, placed_on_grid
from sparselife.rules import Grid, Rule, parse_rule
from sparselife.rules.grid import PLANE, TORUS, Side

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    Rows = list[bytes] | NDArray[Any]
    """A board as checked rows of bytes, or as an array whose values are still unchecked."""

Board = Sequence[Sequence[float]]
Edges = Literal["dead", "wrap", "open"]
Item = TypeVar("Item", bound="np.generic")

EDGES = get_args(Edges)
_EDGES_BY_TOPOLOGY = {PLANE: "dead", TORUS: "wrap"}

LARGE_AREA = 40_000
"""From this many cells on, converting a list through NumPy repays importing it."""
SMALL_AREA = 100
"""Up to this many cells, a list goes through the set and the Counter even once NumPy is loaded."""
FEW_GENERATIONS = 24
"""Beyond this many, the `dense` engine's speed repays the hand-over of a large board."""
CELLS_PER_HANDOVER = 3_000_000
"""Stepping this many cells takes about as long as handing the smallest board to an engine."""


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
    generations: int | ArrayLike = ...,
    *,
    edges: Edges | str = ...,
    rule: str = ...,
    engine: EngineName | str = ...,
) -> NDArray[Item]: ...
@overload
def next_board(
    board: ArrayLike,
    generations: int | ArrayLike = ...,
    *,
    edges: Edges | str = ...,
    rule: str = ...,
    engine: EngineName | str = ...,
) -> NDArray[Any] | list[list[int]]: ...
def next_board(
    board: Board | ArrayLike,
    generations: int | ArrayLike = 1,
    *,
    edges: Edges | str = "dead",
    rule: str = "B3/S23",
    engine: EngineName | str = "auto",
) -> NDArray[Any] | list[list[int]]:
    """Return a new board, that many generations later.

    An array or a DataFrame gives an array of the same type, and any other rows give lists. Beyond
    the `edges`, cells are always "dead", or "wrap" around as on a torus, or live on unseen in the
    "open" plane. An array (n, rows, columns) is a stack of boards, which takes one count of
    generations or a count for each board.
    """
    rows = checked_board(board, may_be_stack=True)
    height, width = _shape(rows)
    on_board = rule_on_board(rule, edges, width, height)
    check_engine(engine, on_board)
    if checks.is_array(rows) and rows.ndim == 3:
        return _next_stack(rows, generations, on_board, edges, engine)
    count = limits.checked_count(cast(int, generations), "the number of generations")
    after = advance_rows(rows, count, on_board, engine)
    if isinstance(after, list):
        return after
    if checks.is_array(board):
        return after if after.shape == board.shape else after.reshape(board.shape)
    return list(after.astype("uint8").tolist()) if checks.has_rows(board) else after


def advance_rows(
    rows: Rows,
    generations: int,
    rule: Rule,
    engine: str,
    on_progress: Callable[[int], object] | None = None,
) -> NDArray[Any] | list[list[int]]:
    """Step a board that fills the grid of its rule, or with no grid is a window on the plane."""
    height, width = _shape(rows)
    edges = _edges_of(rule)
    is_matrix = checks.is_array(rows) or (width * height > SMALL_AREA and jit.is_loaded())
    if is_matrix and edges and 0 < generations <= _most_as_bytes(width, height, edges, engine):
        from sparselife.board import arrays

        return arrays.advance_board(_matrix(rows), generations, rule.table, edges)
    window = Bounds(*_usual_origin(rule, width, height), width, height)
    simulation = Simulation(_live_cells(rows).shift(window.x, window.y), rule, engine=engine)
    simulation.advance(generations, on_progress)
    if checks.is_array(rows):
        return _to_array(simulation.cells(), window).astype(rows.dtype)
    return _to_lists(simulation.cells(), window)


def _edges_of(rule: Rule) -> str | None:
    """Name the edges of a rule's grid, or return None if they are twisted or shifted."""
    if not (grid := rule.grid):
        return "open"
    return None if grid.x.shift or grid.y.shift else _EDGES_BY_TOPOLOGY.get(grid.topology)


def _most_as_bytes(width: int, height: int, edges: str, engine: str) -> int:
    """Return the most generations for which an array is stepped as it is, and not by an engine."""
    if engine != "auto" or not width * height:
        return 0
    if edges == "open":  # These need a margin, which grows with the count.
        return FEW_GENERATIONS
    # A narrow row costs as much as a whole vector of cells.
    return max(FEW_GENERATIONS, CELLS_PER_HANDOVER // (height * max(width, 64)))


def _next_stack(
    stack: NDArray[Any], generations: object, rule: Rule, edges: str, engine: str
) -> NDArray[Any]:
    """Step the boards that run briefly all together, and hand each of the others to an engine."""
    import numpy as np

    from sparselife.board import arrays

    counts = checks.checked_counts(generations, len(stack))
    if not stack.size:
        return stack.copy()
    height, width = _shape(stack)
    is_long = counts > _most_as_bytes(width, height, edges, engine)
    brief_counts = np.where(is_long, 0, counts).astype(np.int64)
    after = arrays.advance_stack(stack, brief_counts, rule.table, edges)
    for index in is_long.nonzero()[0]:
        after[index] = advance_rows(stack[index], int(counts[index]), rule, engine)
    return after


@overload
def neighbour_counts(board: Board, *, edges: Edges | str = ...) -> list[list[int]]: ...
@overload
def neighbour_counts(board: NDArray[Any], *, edges: Edges | str = ...) -> NDArray[np.uint8]: ...
def neighbour_counts(
    board: Board | ArrayLike, *, edges: Edges | str = "dead"
) -> NDArray[np.uint8] | list[list[int]]:
    """Return how many of each cell's eight neighbours are alive.

    Lists give lists, and an array, which may be a stack, gives an array of uint8.
    """
    from sparselife.board import arrays

    _check_edges(edges)
    rows = _matrix(checked_board(board, may_be_stack=True))
    counts = arrays.neighbour_counts(rows, wraps=edges == "wrap")
    gives_lists = checks.has_rows(board) and not checks.is_array(board) and rows.ndim == 2
    return list(counts.tolist()) if gives_lists else counts


def from_board(
    board: Board | ArrayLike, *, origin: tuple[int, int] | None = None, rule: str = "B3/S23"
) -> Pattern:
    """Return the live cells of a board whose top-left cell is `origin`.

    By default that is (0, 0) on the plane. On a rule's grid, the board is centred by its size.
    """
    rows, parsed = checked_board(board), parse_rule(rule)
    height, width = _shape(rows)
    x, y = _usual_origin(parsed, width, height) if origin is None else _checked_origin(origin)
    cells = placed_on_grid(_live_cells(rows).shift(x, y), parsed)
    return from_data(PatternData(cells, parsed, board=Bounds(x, y, width, height)))


def to_board(
    pattern: Pattern,
    rows: int | None = None,
    columns: int | None = None,
    *,
    origin: tuple[int, int] | None = None,
) -> list[list[int]]:
    """Return the states of `rows` × `columns` cells, and leave out whatever lies beyond them.

    The `origin` is as in `from_board`, of which this is the inverse. With no size, the board is the
    whole of a finite grid, or else the pattern's bounds.
    """
    data = to_data(pattern)
    if rows is None and columns is None and origin is None:
        window = array_window(data)
    elif rows is None or columns is None:
        raise ArgumentError("to_board takes both rows and columns, or no size and no origin")
    else:
        size = limits.checked_count(columns, "columns"), limits.checked_count(rows, "rows")
        corner = _usual_origin(data.rule, *size) if origin is None else _checked_origin(origin)
        window = Bounds(*corner, *size)
    limits.check_board_size(window.width, window.height)
    return _to_lists(data.cells, window)


def _usual_origin(rule: Rule, width: int, height: int) -> Cell:
    return corner_on_grid(width, height, rule.grid) if rule.grid else (0, 0)


def rule_on_board(rule: str, edges: str, width: int, height: int) -> Rule:
    """Return the rule with the grid that gives a board of this size these edges.

    It is cached, since parsing takes as long as stepping a small array does. A rule from a file is
    not, because its name may stand for another table by now.
    """
    known = _rule_on_board(rule, edges, width, height)
    is_from_file = known.states.are_numbers
    return _rule_on_board.__wrapped__(rule, edges, width, height) if is_from_file else known


@lru_cache(maxsize=64, typed=True)
def _rule_on_board(rule: str, edges: str, width: int, height: int) -> Rule:
    _check_edges(edges)
    grid = Grid(TORUS if edges == "wrap" else PLANE, Side(width or 1), Side(height or 1))
    on_grid = parse_rule(rule, grid=grid).for_two_states("a board")
    if edges == "open" and on_grid.fills_empty_space:
        raise RuleError(f"rule {quoted(rule)} has B0, which needs edges that are dead or wrap")
    return on_grid.on(None) if edges == "open" else on_grid


def check_engine(engine: str, rule: Rule) -> None:
    """Refuse an engine in a board's terms. It would itself name a grid that the user never gave."""
    able = ("counter", "dense") if rule.grid else ("counter", "tiles", "hashlife")
    if checked_engine_name(engine) not in ("auto", *able):
        kind = "edges that are dead or wrap" if rule.grid else "open edges"
        raise ArgumentError(
            f"the {engine} engine can't step a board with {kind}: choose auto, {', '.join(able)}"
        )


def _check_edges(edges: str) -> None:
    if edges not in EDGES:
        raise ArgumentError(f"edges must be dead, wrap or open, not {quoted(edges)}")


def checked_board(board: object, *, may_be_stack: bool = False) -> Rows:
    if checks.is_array(board) or checks.is_array_like(board):
        return checks.as_array(board, may_be_stack=may_be_stack)
    rows = list(checks.checked_rows(board))
    height, width = _shape(rows)
    return rows if width * height < LARGE_AREA else _matrix(rows)


def _shape(rows: Rows) -> tuple[int, int]:
    if isinstance(rows, list):
        return len(rows), len(rows[0]) if rows else 0
    return rows.shape[-2], rows.shape[-1]


def _matrix(rows: Rows) -> NDArray[Any]:
    if not isinstance(rows, list):
        return rows
    import numpy as np

    return np.frombuffer(b"".join(rows), np.uint8).reshape(_shape(rows))


def _live_cells(rows: Rows) -> Cells:
    if isinstance(rows, list):
        return ListedCells((x, y) for y, row in enumerate(rows) for x, on in enumerate(row) if on)
    from sparselife.cells.arrays import from_matrix

    return from_matrix(checks.checked_cells_of(rows)) if rows.size else ListedCells()


def _to_lists(cells: Cells, window: Bounds) -> list[list[int]]:
    if window.width * window.height >= LARGE_AREA:
        return list(_to_array(cells, window).tolist())
    board = [[0] * window.width for _ in range(window.height)]
    for (x, y), state in cells.crop(window).to_states().items():
        board[y - window.y][x - window.x] = state
    return board


def _to_array(cells: Cells, window: Bounds) -> NDArray[Any]:
    from sparselife.cells.arrays import to_matrix

    return to_matrix(cells, window)


def _checked_origin(origin: tuple[int, int]) -> tuple[int, int]:
    x, y = origin
    return limits.checked_integer(x, "the origin"), limits.checked_integer(y, "the origin")
