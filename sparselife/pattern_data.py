"""Everything that a pattern file can hold."""

from dataclasses import dataclass

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells
from sparselife.errors import warn
from sparselife.rules import LIFE, Grid, Rule


@dataclass(frozen=True)
class PatternData:
    cells: Cells
    rule: Rule = LIFE
    generation: int = 0
    name: str | None = None
    comments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        limits.checked_count(self.generation, "the generation")
        bounds = self.cells.bounds
        # Search loops make patterns by the million, so ordinary bounds get one quick test.
        if bounds and max(map(abs, bounds)).bit_length() >= limits.MAX_INTEGER_BITS:
            x, y, width, height = bounds
            for coordinate in (x, y, x + width - 1, y + height - 1):
                limits.checked_integer(coordinate, "a coordinate")


def centred_on_grid(cells: Cells, box: Bounds, rule: Rule) -> Cells:
    """Place the cells of a source that gives no position, and whose extent is `box`.

    They stay where they are if all lie on the rule's grid. Otherwise the box goes where Golly puts
    it, so that a board fills a torus of its own size.
    """
    if not rule.grid or within_grid(cells, rule) is cells:
        return cells
    x, y = corner_on_grid(box.width, box.height, rule.grid)
    return cells.shift(x - box.x, y - box.y)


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


def clipped(cells: Cells, rule: Rule) -> Cells:
    """Return the cells that lie on the rule's grid, with a warning if any is dropped."""
    inside = within_grid(cells, rule)
    if dropped := cells.population - inside.population:
        warn(f"dropped {dropped:,} live cell{'s' * (dropped > 1)} outside the grid of {rule}")
    return inside
