"""Checks what users pass to a Pattern, and brings it into the forms that we work with."""

import operator
from collections.abc import Iterable, Mapping
from typing import SupportsIndex

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells, PlainCells
from sparselife.cells.cell_set import CellSet
from sparselife.cells.layered import LayeredCells
from sparselife.errors import ArgumentError, RuleError, quoted
from sparselife.pattern_data import PatternData, in_state_one
from sparselife.rules import Rule
from sparselife.rules.states import MultiStateRule


def checked_cells(cells: Iterable[tuple[SupportsIndex, SupportsIndex]], rule: Rule) -> Cells:
    """Return (x, y) pairs as live cells. A mapping gives their states."""
    if isinstance(cells, Mapping):
        states = {_checked_cell(cell): _checked_state(n, rule) for cell, n in cells.items()}
        if not isinstance(rule, MultiStateRule):
            return PlainCells(cell for cell, state in states.items() if state)
        return LayeredCells.from_states(states, rule.states.bit_count, rule.states.live)
    return in_state_one(_checked_live_cells(cells), rule)


def _checked_state(state: SupportsIndex, rule: Rule) -> int:
    count = len(rule.states.after) if isinstance(rule, MultiStateRule) else 2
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
