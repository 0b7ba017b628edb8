"""The limit on jobs that have to list every cell, and the warning about joined edges."""

from sparselife.cells import Cell, Cells
from sparselife.errors import LimitError, warn
from sparselife.rules import Rule
from sparselife.rules.grid import PLANE

MAX_LISTED_CELLS = 5_000_000


def listed(cells: Cells, job: str) -> frozenset[Cell]:
    """Return the cells as a set, or refuse the job if they are too many."""
    if cells.population > MAX_LISTED_CELLS:
        raise LimitError(f"{job} takes at most {MAX_LISTED_CELLS:,} cells: crop the pattern first")
    return cells.to_set()


def warn_of_joined_edges(cells: Cells, rule: Rule, job: str) -> None:
    """Warn if cells lie on an edge that is joined to another, which the job does not cross."""
    if rule.grid and rule.grid.topology != PLANE and cells.bounds:
        x, y, width, height = cells.bounds
        if rule.grid.on_edge((x, y)) or rule.grid.on_edge((x + width - 1, y + height - 1)):
            warn(
                f"{job} does not look across the joined edges of {rule}, and cells lie on them: "
                "an object that crosses an edge counts as separate pieces until it has moved clear"
            )
