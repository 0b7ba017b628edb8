"""Checks what users pass to a Pattern, and brings it into the forms that we work with."""

import operator
from collections.abc import Iterable, Mapping
from typing import SupportsIndex

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells, PlainCells
from sparselife.cells.views import CellSet
from sparselife.errors import ArgumentError, RuleError, quoted
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule


def checked_cells(cells: Iterable[tuple[SupportsIndex, SupportsIndex]], rule: Rule) -> Cells:
    """Return (x, y) pairs as live cells. A mapping gives their states."""
    if isinstance(cells, Mapping):
        states = {_checked_cell(cell): _checked_state(n, rule) for cell, n in cells.items()}
        return PlainCells.from_states(states)
    return _checked_live_cells(cells)


def checked_states(states: Iterable[SupportsIndex], rule: Rule) -> set[int]:
    """Return states that a pattern can store, which 0 is not."""
    numbers = {_checked_state(state, rule) for state in states}
    if 0 in numbers:
        raise ArgumentError("state 0 fills all the empty plane: select states from 1 up")
    return numbers


def _checked_state(state: SupportsIndex, rule: Rule) -> int:
    count = rule.states.count
    if (number := limits.checked_count(state, "a state")) >= count:
        raise RuleError(f"{rule} has the states 0 to {count - 1}, not {number}")
    return number


def _checked_live_cells(cells: Iterable[tuple[SupportsIndex, SupportsIndex]]) -> Cells:
    if isinstance(cells, CellSet):
        return cells._cells
    if isinstance(cells, str | bytes):
        raise TypeError("Pattern takes (x, y) pairs; for the text of a file, use loads")
    return PlainCells(map(_checked_cell, cells))


def _checked_cell(cell: tuple[SupportsIndex, SupportsIndex]) -> Cell:
    try:
        x, y = cell
        return int(operator.index(x)), int(operator.index(y))
    except (TypeError, ValueError):
        raise TypeError(f"a cell is a pair of integers (x, y), not {quoted(cell)}") from None


def checked_name(name: str | None) -> str | None:
    if not isinstance(name, str | None):
        raise TypeError(f"a name must be a string or None, not {quoted(name)}")
    return name


def checked_comments(comments: Iterable[str]) -> tuple[str, ...]:
    lines = (comments,) if isinstance(comments, str) else tuple(comments)
    if not all(isinstance(line, str) for line in lines):
        raise TypeError(f"comments must be strings, not {quoted(lines)}")
    return lines


def checked_window(window: tuple[int, int, int, int]) -> Bounds:
    try:
        x, y, width, height = map(operator.index, window)
    except (TypeError, ValueError):
        message = f"a window is four integers (x, y, width, height), not {quoted(window)}"
        raise TypeError(message) from None
    if width < 0 or height < 0:
        raise ArgumentError(f"a window can't have a negative size: {quoted(window)}")
    return Bounds(x, y, width, height)


def array_window(data: PatternData) -> Bounds:
    """Return the default window of `to_array`: a finite grid, or else the pattern's bounds."""
    bounds, grid = data.cells.bounds or Bounds(0, 0, 0, 0), data.rule.grid
    return Bounds(*grid.overlap(bounds)) if grid and grid.is_finite else bounds
