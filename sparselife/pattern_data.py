"""Everything that a pattern file can hold."""

from dataclasses import dataclass

from sparselife import limits
from sparselife.cells import Bounds, Cells
from sparselife.errors import warn
from sparselife.rules import LIFE, Rule


@dataclass(frozen=True)
class PatternData:
    cells: Cells
    rule: Rule = LIFE
    generation: int = 0
    name: str | None = None
    comments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        limits.checked_count(self.generation, "the generation")
        if bounds := self.cells.bounds:
            x, y, width, height = bounds
            for coordinate in (x, y, x + width - 1, y + height - 1):
                limits.checked_integer(coordinate, "a coordinate")


def within_grid(cells: Cells, rule: Rule) -> Cells:
    """The cells that lie on the rule's grid: `cells` itself if all do."""
    if not (rule.grid and cells.bounds):
        return cells
    x, y, width, height = cells.bounds
    if (x, y) in rule.grid and (x + width - 1, y + height - 1) in rule.grid:
        return cells
    return cells.crop(Bounds(*rule.grid.overlap(cells.bounds)))


def clipped(cells: Cells, rule: Rule) -> Cells:
    """Like `within_grid`, with a warning if anything is dropped."""
    inside = within_grid(cells, rule)
    if dropped := cells.population - inside.population:
        warn(f"dropped {dropped:,} live cell{'s' * (dropped > 1)} outside the grid of {rule}")
    return inside
