"""`predecessor` and `is_orphan`: what came before a pattern or a board, if anything can have."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, overload

from sparselife import limits
from sparselife.board import from_board, next_board
from sparselife.board.adapter import rule_on_board
from sparselife.cells import Bounds
from sparselife.errors import ArgumentError, RuleError
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.pattern_data import PatternData
from sparselife.rules import LIFE
from sparselife.solve.spacetime import (
    ALIVE,
    area,
    cells_in,
    check_answer,
    check_size,
    inputs,
    reach,
    spacetime,
    two_state_rule,
)

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from sparselife.board.adapter import Board

OnProgress = Callable[[int], object] | None

DEFAULT_MARGIN = 2


@overload
def predecessor(
    target: Pattern,
    generations: int = ...,
    *,
    margin: int = ...,
    rule: str | None = ...,
    timeout: float | None = ...,
    on_progress: OnProgress = ...,
) -> Pattern | None: ...
@overload
def predecessor(
    target: Board,
    generations: int = ...,
    *,
    edges: str = ...,
    rule: str | None = ...,
    timeout: float | None = ...,
    on_progress: OnProgress = ...,
) -> list[list[int]] | None: ...
@overload
def predecessor(
    target: ArrayLike,
    generations: int = ...,
    *,
    edges: str = ...,
    rule: str | None = ...,
    timeout: float | None = ...,
    on_progress: OnProgress = ...,
) -> NDArray[Any] | list[list[int]] | None: ...
def predecessor(
    target: Pattern | Board | ArrayLike,
    generations: int = 1,
    *,
    margin: int = DEFAULT_MARGIN,
    edges: str = "dead",
    rule: str | None = None,
    timeout: float | None = None,
    on_progress: OnProgress = None,
) -> Pattern | NDArray[Any] | list[list[int]] | None:
    """Return a pattern or board that becomes exactly `target` in so many generations.

    A pattern's predecessor lies within `margin` of its bounds, or anywhere on its finite grid. A
    board's has its size and type, with `edges` and `rule` as in `next_board`. None is a proof that
    there is none within those bounds, and a `timeout`, in seconds, raises LimitError instead.
    `on_progress` is called now and then with the number of dead ends that the search has met.
    """
    generations = limits.checked_count(generations, "the number of generations")
    margin = limits.checked_count(margin, "the margin")
    if isinstance(target, Pattern):
        if edges != "dead":
            raise ArgumentError(
                "edges are for a board: a pattern takes its own from its rule, "
                "such as B3/S23:T20,20 for a torus"
            )
        goal = target if rule is None else target.replace(rule=rule)
        live, box = _live_cells(goal, margin + generations), search_box(goal, margin)
        found = _earlier(live, generations, box, None, timeout, on_progress) if box else live
        if found is None:
            return None
        generation = max(0, goal.generation - generations)
        marked = PatternData(to_data(goal).cells, to_data(goal).rule, generation)
        return from_data(marked.with_live(to_data(found).cells))

    board, goal, window = _read_board(target, edges, rule)
    if not area(window):
        return board
    found = _earlier(goal, generations, window, window, timeout, on_progress)
    if found is None:
        return None
    for x, y in cells_in(window):
        board[y - window.y][x - window.x] = int((x, y) in found)
    return board


def is_orphan(
    target: Pattern | Board | ArrayLike,
    *,
    rule: str | None = None,
    timeout: float | None = None,
    on_progress: OnProgress = None,
) -> bool:
    """Say whether the cells in a pattern's bounds, or a whole board, can have no predecessor.

    That holds whatever lies around them, before and after, so every pattern that contains an orphan
    is a Garden of Eden. The options are those of `predecessor`.
    """
    if isinstance(target, Pattern):
        goal = _live_cells(target if rule is None else target.replace(rule=rule), 0)
        window = goal.bounds
    else:
        # A grid with one free cell on every side serves as the plane does, and allows B0 too.
        _, goal, window = _read_board(target, "dead", rule, border=1)
    parsed = two_state_rule(goal)
    if not (window and area(window)):
        return False
    check_size(parsed, area(window), "try a part of it, since what holds an orphan is one")
    cells = cells_in(window)
    with spacetime(parsed, timeout, on_progress) as space:
        before = space.unknowns({seen for cell in cells for seen in inputs(cell, parsed) if seen})
        space.require_step(before, dict.fromkeys(goal, ALIVE), cells)
        found = space.solve(before)
    if found is not None:
        check_answer(Pattern(found, rule=goal.rule).advance().crop(window) == goal)
    return found is None


def search_box(target: Pattern, margin: int) -> Bounds | None:
    """Return the rectangle in which a pattern's predecessor is sought.

    It is None for empty, unbounded space, which is its own predecessor.
    """
    cells, grid = to_data(target).live, to_data(target).rule.grid
    if not (cells or (grid and grid.is_finite)):
        return None
    box = (cells.bounds or Bounds(0, 0, 0, 0)).grown(margin)
    return Bounds(*grid.overlap(box)) if grid else box


def _live_cells(target: Pattern, spread: int) -> Pattern:
    """Drop the marks, but refuse if a wall is beside any cell within `spread` of the live ones."""
    data = to_data(target)
    box = search_box(target, spread + 1)
    if box and (data.walls if data.rule.grid else data.walls.crop(box)):
        raise RuleError("searching backwards can't allow for a wall that a live cell could reach")
    return from_data(data.for_live_cells("searching backwards"))


def _earlier(
    goal: Pattern,
    generations: int,
    box: Bounds,
    window: Bounds | None,
    timeout: float | None,
    on_progress: OnProgress,
) -> Pattern | None:
    """Return cells in `box` that lead to the goal: within the `window`, or else everywhere."""
    if generations == 0:
        return goal
    rule = two_state_rule(goal)
    advice = "take a smaller pattern, margin or grid, or fewer generations"
    check_size(rule, generations * area(box), advice)  # This keeps the next loop short.
    boxes = [box]
    for _ in range(generations):
        boxes.append(reach(boxes[-1], rule))
    boxes[-1] = window or boxes[-1]
    check_size(rule, sum(map(area, boxes[1:])), advice)

    with spacetime(rule, timeout, on_progress) as space:
        history = [space.unknowns(cells_in(each)) for each in boxes[:-1]]
        history.append(dict.fromkeys(goal, ALIVE))
        for (before, after), decided in zip(pairwise(history), boxes[1:], strict=True):
            space.require_step(before, after, cells_in(decided))
        cells = space.solve(history[0])
    if cells is None:
        return None
    found = Pattern(cells, rule=goal.rule, generation=max(0, goal.generation - generations))
    later = found.advance(generations)
    check_answer((later.crop(window) if window else later) == goal)
    return found


def _read_board(
    board: Board | ArrayLike, edges: str, rule: str | None, *, border: int = 0
) -> tuple[NDArray[Any] | list[list[int]], Pattern, Bounds]:
    """Return a copy of the kind that `next_board` gives, its pattern, and its place in that.

    The pattern's grid has those edges, `border` cells beyond the board's own.
    """
    rule = str(LIFE) if rule is None else rule
    copy = next_board(board, 0, edges=edges, rule=rule)
    width, height = len(copy[0]) if len(copy) else 0, len(copy)
    on_grid = rule_on_board(rule, edges, width + 2 * border, height + 2 * border)
    window = Bounds(-(width // 2), -(height // 2), width, height)
    return copy, from_board(copy, origin=(window.x, window.y), rule=str(on_grid)), window
