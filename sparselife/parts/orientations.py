"""The images of a set of cells under the turns and reflections that a rule allows."""

import operator
from functools import reduce
from typing import NamedTuple

from sparselife.cells import Cells, PlainCells, Transform
from sparselife.parts.shapes import listed
from sparselife.rules import Rule
from sparselife.rules.symmetry import symmetries

_QUARTER_TURNS = (1, 0), (0, 1), (-1, 0), (0, -1)
_SIXTH_TURNS = (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)
"""Where so many turns take the cell (1, 0), on the square grid and on the hexagonal one."""


class Orientation(NamedTuple):
    """A `flip_horizontal`, or none, and then a `rotate` by so many quarter turns.

    Under a hexagonal rule the flip swaps x and y, and each turn is a sixth.
    """

    flipped: bool
    turns: int


def orientation_of(transform: Transform, rule: Rule) -> Orientation:
    a, b, c, d = transform
    flipped = a * d < b * c
    if len(symmetries(rule)) == 2 * len(_SIXTH_TURNS):
        return Orientation(flipped, _SIXTH_TURNS.index((b, d) if flipped else (a, c)))
    return Orientation(flipped, _QUARTER_TURNS.index((-a, -c) if flipped else (a, c)))


def normalized(cells: Cells) -> Cells:
    """Shift the cells so that their bounds start at (0, 0)."""
    return cells.shift(-cells.bounds.x, -cells.bounds.y) if cells.bounds else cells


def transformed(cells: Cells, transform: Transform) -> Cells:
    if transform.shears:
        listed(cells, "a hexagonal turn")  # This refuses more cells than can be listed.
        cells = PlainCells.from_states(cells.to_states())
    return cells.transformed(transform)


def orientations(cells: Cells, rule: Rule) -> list[Cells]:
    """Return the distinct normalized images, beginning with that of the cells as they lie."""
    images: list[Cells] = []
    for transform in symmetries(rule):
        if (image := normalized(transformed(cells, transform))) not in images:
            images.append(image)
    return images


def canonical(cells: Cells, rule: Rule) -> Cells:
    """Choose the image of least height, then width, then with its cells first in reading order."""
    return reduce(_earlier, orientations(cells, rule))


def _earlier(one: Cells, other: Cells) -> Cells:
    ours, theirs = one.bounds, other.bounds
    if ours and theirs and ours != theirs:
        return one if (ours.height, ours.width) < (theirs.height, theirs.width) else other
    first_difference = next(iter(one.combine(operator.xor, other)))
    return max(one, other, key=lambda cells: cells.state_of(first_difference))
