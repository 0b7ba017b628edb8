"""How two boards or patterns differ: in size, in rule, and in which cells."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from sparselife import limits
from sparselife.board.adapter import Board, from_board
from sparselife.cells import Bounds, Cell, Cells
from sparselife.formats.boards import window_of
from sparselife.pattern import Pattern, to_data
from sparselife.pattern_data import PatternData
from sparselife.rules import Rule

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Size = tuple[int, int]


@dataclass(frozen=True)
class Difference:
    """What `diff` has found. It is false if there is no difference, and `print` describes it."""

    sizes: tuple[Size, Size] | None
    """The (width, height) of each, if both are boards and these differ."""
    rules: tuple[str, str] | None
    """The two rules, if they differ."""
    count: int
    """The number of cells that differ."""
    cells: dict[Cell, tuple[int, int]]
    """The first of those cells, row by row, each with its two states."""
    shift: Cell | None
    """How far the first would have to move to give the second, if its cells differ only by that."""
    on_boards: bool
    """Whether the cells are (column, row) from the top-left corner of two boards."""

    def __bool__(self) -> bool:
        return bool(self.sizes or self.rules or self.count)

    def __str__(self) -> str:
        lines = []
        if self.sizes:
            first, second = (f"{width:,} x {height:,}" for width, height in self.sizes)
            lines.append(f"the size differs: {first} and {second} (columns x rows)")
        if self.rules:
            lines.append(f"the rule differs: {self.rules[0]} and {self.rules[1]}")
        if not self.count:
            return "\n".join([*lines, "the cells are the same"])
        lines.append("1 cell differs" if self.count == 1 else f"{self.count:,} cells differ")
        if self.shift:
            lines[-1] += f"; the second is the first, moved by {self.shift}"
        for (x, y), states in self.cells.items():
            place = f"row {y}, column {x}" if self.on_boards else f"({x}, {y})"
            lines.append(f"{place}: {states[0]} and {states[1]}")
        if self.cells and self.count > len(self.cells):
            lines.append(f"and {self.count - len(self.cells):,} more")
        return "\n".join(lines)


def diff(
    first: Pattern | Board | ArrayLike,
    second: Pattern | Board | ArrayLike,
    *,
    limit: int = 10,
    ignore_position: bool = False,
    ignore_rule: bool = False,
) -> Difference:
    """Compare two boards or patterns, and list up to `limit` of the cells that differ.

    What only one of them has is not compared: a pattern may have no size, a table names no edges,
    lists name no rule, and two states leave no marks. `ignore_position` compares shapes, without
    their margins.
    """
    limit = limits.checked_count(limit, "the limit")
    one, other = (_Side.of(each) for each in (first, second))
    one, other = one.as_seen_by(other), other.as_seen_by(one)
    are_boards = bool(one.window and other.window)
    rules = None if ignore_rule else _differing_rules(one, other, are_boards)
    if ignore_position:
        one, other = (side.moved_by_corner(side.cells.bounds) for side in (one, other))
    elif are_boards:  # A grid is centred on (0, 0), but a board starts there.
        one, other = (
            side.moved_by_corner(side.window) if side.rule and side.rule.grid else side
            for side in (one, other)
        )
    windows = [] if ignore_position or not are_boards else [one.window, other.window]
    sizes = [(window.width, window.height) for window in windows if window]

    changed = one.cells.combine(operator.xor, other.cells)
    return Difference(
        sizes=(sizes[0], sizes[1]) if len(set(sizes)) > 1 else None,
        rules=rules,
        count=changed.population,
        cells={
            at: (one.cells.state_of(at), other.cells.state_of(at)) for at in islice(changed, limit)
        },
        shift=_shift_between(one.cells, other.cells),
        on_boards={window[:2] for window in windows if window} == {(0, 0)},
    )


class _Side(NamedTuple):
    cells: Cells
    rule: Rule | None
    window: Bounds | None

    @classmethod
    def of(cls, source: Pattern | Board | ArrayLike) -> _Side:
        is_pattern = isinstance(source, Pattern)
        data = to_data(source if isinstance(source, Pattern) else from_board(source))
        return cls(data.cells, data.rule if is_pattern else None, window_of(data))

    def as_seen_by(self, other: _Side) -> _Side:
        """Drop marks that the other can't have. Walls change a run, so they keep their rule."""
        other_is_plain = not other.rule or other.rule.has_two_states
        if not (self.rule and self.rule.states.are_marks and other_is_plain):
            return self
        data = PatternData(self.cells, self.rule)
        return _Side(data.live, data.rule if data.walls else data.rule.beneath, self.window)

    def moved_by_corner(self, box: Bounds | None) -> _Side:
        """Move it so that the top-left corner of the box comes to (0, 0)."""
        dx, dy = (-box.x, -box.y) if box else (0, 0)
        window = self.window and self.window.shifted(dx, dy)
        return _Side(self.cells.shift(dx, dy), self.rule, window)


def _differing_rules(one: _Side, other: _Side, are_boards: bool) -> tuple[str, str] | None:
    if not (one.rule and other.rule):
        return None
    names = str(one.rule), str(other.rule)
    names_no_edges = are_boards and not (one.rule.grid and other.rule.grid)
    first, second = (name.partition(":")[0] if names_no_edges else name for name in names)
    return None if first == second else names


def _shift_between(one: Cells, other: Cells) -> Cell | None:
    start, end = one.bounds, other.bounds
    if not (start and end) or start == end or start[2:] != end[2:]:
        return None
    shift = end.x - start.x, end.y - start.y
    return shift if one.shift(*shift) == other else None
