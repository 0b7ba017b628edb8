"""The images of a set of cells under the turns and reflections that a rule allows."""

import operator
from functools import cmp_to_key
from typing import NamedTuple

from sparselife.cells import Cells, ListedCells, Transform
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
        cells = ListedCells.from_states(cells.to_states())
    return cells.transformed(transform)


def orientations(cells: Cells, rule: Rule) -> list[Cells]:
    """Return the distinct normalized images, beginning with that of the cells as they lie.

    Marks are only carried along: the live cells tell images apart, and are what is normalized.
    """
    shapes: list[Cells] = []
    images: list[Cells] = []
    for transform in symmetries(rule):
        image = transformed(cells, transform)
        x, y, _, _ = _shape(image, rule).bounds or (0, 0, 0, 0)
        image = image.shift(-x, -y)
        if (shape := _shape(image, rule)) not in shapes:
            shapes.append(shape)
            images.append(image)
        elif images[index := shapes.index(shape)] != image:
            images[index] = min(images[index], image, key=_in_order)
    return images


def canonical(cells: Cells, rule: Rule) -> Cells:
    return min(orientations(cells, rule), key=lambda image: _in_order(_shape(image, rule)))


def _shape(cells: Cells, rule: Rule) -> Cells:
    return (cells.where(rule.states.live) or cells) if rule.states.are_marks else cells


@cmp_to_key
def _in_order(one: Cells, other: Cells) -> int:
    """Order unequal images by height, then width, then by whose cells are first when read."""
    ours, theirs = one.bounds, other.bounds
    if ours and theirs and ours[2:] != theirs[2:]:
        return ours.height - theirs.height or ours.width - theirs.width
    first_difference = next(iter(one.combine(operator.xor, other)))
    return other.state_of(first_difference) - one.state_of(first_difference)
