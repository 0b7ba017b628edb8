"""Everything that a pattern file can hold."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells
from sparselife.errors import RuleError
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
        bounds = self.cells.bounds
        # Search loops make patterns by the million, so ordinary bounds get one quick test.
        if bounds and max(map(abs, bounds)).bit_length() >= limits.MAX_INTEGER_BITS:
            x, y, width, height = bounds
            for coordinate in (x, y, x + width - 1, y + height - 1):
                limits.checked_integer(coordinate, "a coordinate")

    @cached_property
    def live(self) -> Cells:
        """The cells that make up the population, all in state 1."""
        return self.cells.where(self.rule.states.live)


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


def with_live_cells(data: PatternData, live: Cells) -> Cells:
    """Return the pattern's cells, edited so that just these are live. Its marks stay."""
    if data.rule.has_two_states:
        return live
    changed = data.live ^ live
    before, cells = data.cells & changed, data.cells ^ changed
    for state in before.state_counts:
        if after := data.rule.states.toggled(state):
            cells |= before.where([state]).painted(after)
    return cells


def two_state_cells(data: PatternData, job: str) -> Cells:
    """Return the cells for a job that knows no states, or refuse it by name."""
    data.rule.for_two_states(job)
    return data.cells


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
