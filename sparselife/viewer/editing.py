"""The edits that the viewer makes. Each returns a pattern with the same name and generation."""

from collections.abc import Iterable
from dataclasses import replace

from sparselife.board import random_soup
from sparselife.cells import Bounds, Cell
from sparselife.errors import ArgumentError
from sparselife.pattern import Pattern, from_data, to_data
from sparselife.pictures import framing

_LARGEST_SOUP = 512  # cells a side


def painted(pattern: Pattern, cells: Iterable[Cell], alive: bool) -> Pattern:
    """Put these cells in state 1, or in state 0."""
    grid, cells = to_data(pattern).rule.grid, list(cells)
    if grid and not all(cell in grid for cell in cells):
        raise ArgumentError("that cell is outside the grid")
    paint = Pattern(cells, rule=pattern.rule)
    return _with_details(pattern | paint if alive else _without(pattern, paint), pattern)


def cleared(pattern: Pattern) -> Pattern:
    return _with_details(Pattern(rule=pattern.rule), pattern)


def filled_at_random(pattern: Pattern, window: Bounds) -> Pattern:
    """Replace the cells in the window, or in the middle of a large one, with a random soup."""
    grid, (x, y) = to_data(pattern).rule.grid, framing.centre(window)
    middle = Bounds(x - _LARGEST_SOUP // 2, y - _LARGEST_SOUP // 2, _LARGEST_SOUP, _LARGEST_SOUP)
    box = window.intersection(middle)
    if not (box := box and box.intersection(Bounds(*grid.overlap(box)) if grid else box)):
        raise ArgumentError("the grid is out of view: press o to go back to it")
    soup = random_soup(box.width, box.height).shift(box.x, box.y).replace(rule=pattern.rule)
    return _with_details(_without(pattern, pattern.crop(box)) | soup, pattern)


def line(start: Cell, end: Cell) -> list[Cell]:
    """List the cells after `start` on a straight line to `end`, which a fast mouse skips."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy))
    return [(x + round(dx * i / steps), y + round(dy * i / steps)) for i in range(1, steps + 1)]


def _without(pattern: Pattern, erased: Pattern) -> Pattern:
    """Put every cell that `erased` occupies in state 0, whatever its state in either pattern."""
    data = to_data(pattern)
    return from_data(replace(data, cells=data.cells - to_data(erased).cells))


def _with_details(edited: Pattern, old: Pattern) -> Pattern:
    return edited.replace(generation=old.generation, name=old.name, comments=old.comments)
