"""What a pattern holds: the checks on what is put in, and the ways in which that is changed."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import SupportsIndex

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells, ListedCells
from sparselife.cells.views import CellSet
from sparselife.errors import ArgumentError, RuleError, quoted
from sparselife.rules import LIFE, Grid, Rule
from sparselife.support.forks import cached_property


@dataclass(frozen=True)
class PatternData:
    cells: Cells
    rule: Rule = LIFE
    generation: int = 0
    name: str | None = None
    comments: tuple[str, ...] = ()
    board: Bounds | None = None
    """The rectangle of the board that the cells came from. Files keep it while it holds them."""

    def __post_init__(self) -> None:
        limits.checked_count(self.generation, "the generation")
        rough = self.cells.rough_bounds
        # Search loops make patterns by the million, so ordinary bounds get one quick test.
        if rough and max(map(abs, rough)).bit_length() >= limits.MAX_INTEGER_BITS:
            x, y, width, height = self.cells.bounds or (0, 0, 1, 1)
            for coordinate in (x, y, x + width - 1, y + height - 1):
                limits.checked_integer(coordinate, "a coordinate")

    @cached_property
    def live(self) -> Cells:
        """The cells that make up the population, all in state 1."""
        return self.cells.where(self.rule.states.live)

    @cached_property
    def walls(self) -> Cells:
        wall = self.rule.states.wall
        return ListedCells() if wall is None else self.cells.where([wall])

    def for_live_cells(self, job: str) -> PatternData:
        """Return the live cells under the rule beneath, unless the states are more than marks.

        This leaves out the walls too. A job that runs the pattern needs `parts.walls` instead.
        """
        rule = self.rule.for_live_cells(job)
        return self if rule is self.rule else replace(self, cells=self.live, rule=rule)

    def with_live(self, live: Cells) -> PatternData:
        """Edit the cells so that just these are live. The marks stay."""
        cells = live = placed_on_grid(live, self.rule)
        if not self.rule.has_two_states:
            changed = self.live ^ live
            before, cells = self.cells & changed, self.cells ^ changed
            for state in before.state_counts:
                if after := self.rule.states.toggled(state):
                    cells |= before.where([state]).painted(after)
        return PatternData(cells, self.rule, self.generation, self.name, self.comments)


def combined(
    operation: Callable[[Cells, Cells], Cells], ours: PatternData, theirs: PatternData
) -> PatternData:
    """Apply a set operation. Where states are marks, it acts on the live cells."""
    rule, rules = ours.rule, (ours.rule, theirs.rule)
    if rule == theirs.rule and (rule.has_two_states or rule.states.are_numbers):
        return PatternData(operation(ours.cells, theirs.cells), rule)
    if len({each.beneath if each.states.are_marks else each for each in rules}) > 1:
        raise RuleError(
            f"can't combine patterns under the rules {rule} and {theirs.rule}: "
            "give one the other's with replace(rule=...)"
        )
    if operation is operator.or_ and not any(each.has_two_states for each in rules):
        cells = ours.cells | (theirs.cells - (ours.live - theirs.live))
        return PatternData(cells, max(rules, key=lambda each: each.states.count))
    marked = theirs if rule.has_two_states else ours
    if not marked.rule.states.are_marks:
        raise RuleError(f"only | combines the states of {rule}: use &, - and ^ on .cells")
    return PatternData(marked.with_live(operation(ours.live, theirs.live)).cells, marked.rule)


def under_new_rule(cells: Cells, old: Rule, new: Rule) -> Cells:
    """Keep the states if they mean the same under the new rule, and else keep the live cells."""
    if not old.states.carry_over_to(new.states):
        return cells.where(old.states.live)
    if old.states.count > new.states.count <= (highest := max(cells.state_counts, default=0)):
        raise RuleError(
            f"{new} has no state {highest}, which this pattern uses: "
            f"the rule {old.beneath} keeps just its live cells"
        )
    return cells


def placed_on_grid(cells: Cells, rule: Rule, box: Bounds | None = None) -> Cells:
    """Return the cells on the rule's grid, or refuse if one lies outside, and say what would fit.

    A source that gives no position passes its extent as `box`, and is placed by that size alone.
    """
    if not (rule.grid and cells.bounds):
        return cells
    if box:
        x, y = corner_on_grid(box.width, box.height, rule.grid)
        cells = cells.shift(x - box.x, y - box.y)
    if within_grid(cells, rule) is not cells:
        assert cells.bounds
        raise _outside_grid(cells.bounds, rule, rule.grid)
    return cells


def _outside_grid(bounds: Bounds, rule: Rule, grid: Grid) -> RuleError:
    x, y, width, height = bounds
    # A side of n cells runs from -(n // 2), so it reaches one cell further back than forwards.
    across, down = (
        side.size and max(side.size, -2 * first, 2 * last + 1)
        for side, first, last in ((grid.x, x, bounds.right - 1), (grid.y, y, bounds.bottom - 1))
    )
    advice = f"it needs a grid of {across},{down} where it lies"
    dx, dy = -(width // 2) - x, -(height // 2) - y
    if dx or dy:
        least = (max(grid.x.size, grid.x.size and width), max(grid.y.size, grid.y.size and height))
        smaller = "this one" if least == (grid.x.size, grid.y.size) else "{},{}".format(*least)
        advice += f", or {smaller} after a shift by ({dx}, {dy})"
    return RuleError(
        f"the pattern of {width}×{height} cells at ({x}, {y}) reaches outside the grid of {rule}, "
        f"which is centred on (0, 0): {advice}"
    )


def corner_on_grid(width: int, height: int, grid: Grid) -> Cell:
    """Return where Golly puts a box: centred if it fits, and otherwise in the grid's corner."""
    if 0 < width <= (grid.x.size or width) and 0 < height <= (grid.y.size or height):
        return -(width // 2), -(height // 2)
    return grid.x.start, grid.y.start


def within_grid(cells: Cells, rule: Rule) -> Cells:
    """Return the cells that lie on the rule's grid, which is `cells` itself if all do."""
    if not (rule.grid and cells.bounds):
        return cells
    x, y, width, height = cells.bounds
    if (x, y) in rule.grid and (x + width - 1, y + height - 1) in rule.grid:
        return cells
    return cells.crop(Bounds(*rule.grid.overlap(cells.bounds)))


def subsets(whole: PatternData, parts: Iterable[Cells]) -> Iterator[PatternData]:
    """Give each part of the cells the rule and generation of the whole.

    They need none of the constructor's checks, which would take most of the time of `find`.
    """
    assign = object.__setattr__
    for cells in parts:
        part = object.__new__(PatternData)
        assign(part, "cells", cells)
        assign(part, "rule", whole.rule)
        assign(part, "generation", whole.generation)
        yield part


def checked_cells(cells: Iterable[tuple[SupportsIndex, SupportsIndex]], rule: Rule) -> Cells:
    """Return (x, y) pairs as live cells. A mapping gives their states."""
    if isinstance(cells, Mapping):
        states = {_checked_cell(cell): _checked_state(n, rule) for cell, n in cells.items()}
        return ListedCells.from_states(states)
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
    return ListedCells(map(_checked_cell, cells))


def _checked_cell(cell: tuple[SupportsIndex, SupportsIndex]) -> Cell:
    try:
        x, y = cell
        return int(operator.index(x)), int(operator.index(y))
    except (TypeError, ValueError):
        raise TypeError(
            f"a cell is a pair of integers (x, y), not {quoted(cell)}; for a board, use from_board"
        ) from None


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
