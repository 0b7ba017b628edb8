"""The groups of cells that are joined by short steps.

The plane is cut into squares so small that all the cells in one are joined. Only neighbouring
squares then need comparing, so the cost does not depend on the distance.
"""

from collections import defaultdict
from itertools import product

from sparselife.cells import Cell, Cells, PlainCells
from sparselife.parts.checks import listed, warn_of_joined_edges
from sparselife.rules import Rule

_AROUND = [step for step in product((-1, 0, 1), repeat=2) if any(step)]


def components(cells: Cells, rule: Rule, distance: int) -> list[Cells]:
    """Return the groups joined by steps of at most `distance`, by first cell in reading order."""
    squares: defaultdict[Cell, list[Cell]] = defaultdict(list)
    for x, y in sorted(listed(cells, "splitting into components"), key=lambda cell: cell[::-1]):
        squares[x // (distance + 1), y // (distance + 1)].append((x, y))
    warn_of_joined_edges(cells, rule, "splitting")
    groups: list[Cells] = []
    for start in list(squares):
        if start in squares:
            reached = [(start, squares.pop(start))]
            for (column, row), inside in reached:  # the list grows as neighbours are joined
                for dx, dy in _AROUND:
                    beside = column + dx, row + dy
                    if beside in squares and _joins(inside, squares[beside], dx, dy, distance):
                        reached.append((beside, squares.pop(beside)))
            groups.append(PlainCells(cell for _, inside in reached for cell in inside))
    return groups


def _joins(ours: list[Cell], theirs: list[Cell], dx: int, dy: int, distance: int) -> bool:
    """Whether any step leads from our square to theirs, which lies in the direction (dx, dy).

    Measured in that direction, one of their cells must be no further on either axis than one of
    ours that has taken a step. The sweep goes along one axis and keeps their best on the other.
    """
    points = [(x * dx, False, y * dy) for x, y in theirs]
    points += [(x * dx + distance, True, y * dy + distance) for x, y in ours]
    nearest = None
    for _, is_ours, reach in sorted(points):
        if not is_ours:
            nearest = reach if nearest is None else min(nearest, reach)
        elif nearest is not None and nearest <= reach:
            return True
    return False
