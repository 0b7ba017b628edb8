"""The edits that the viewer makes. Each returns a pattern with the same name and generation."""

from collections.abc import Iterable

from sparselife.board import random_soup
from sparselife.cells import Bounds, Cell
from sparselife.errors import ArgumentError
from sparselife.pattern import Pattern, to_data
from sparselife.pictures import framing

_LARGEST_SOUP = 512  # cells a side


def painted(pattern: Pattern, cells: Iterable[Cell], alive: bool) -> Pattern:
    """Make these cells alive, or dead."""
    paint = Pattern(cells, rule=pattern.rule)
    return _with_details(pattern | paint if alive else pattern - paint, pattern)


def cleared(pattern: Pattern) -> Pattern:
    return _with_details(Pattern(rule=pattern.rule), pattern)


def filled_at_random(pattern: Pattern, window: Bounds) -> Pattern:
    """Replace the cells in the window, or in the middle of a large one, with a random soup."""
    grid, (x, y) = to_data(pattern).rule.grid, framing.centre(window)
    middle = Bounds(x - _LARGEST_SOUP // 2, y - _LARGEST_SOUP // 2, _LARGEST_SOUP, _LARGEST_SOUP)
    box = _intersection(window, middle, Bounds(*grid.overlap(window)) if grid else window)
    if min(box.width, box.height) < 1:
        raise ArgumentError("the grid is out of view: press o to go back to it")
    soup = random_soup(box.width, box.height).shift(box.x, box.y).replace(rule=pattern.rule)
    return _with_details((pattern - pattern.crop(box)) | soup, pattern)


def line(start: Cell, end: Cell) -> list[Cell]:
    """List the cells after `start` on a straight line to `end`, which a fast mouse skips."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy))
    return [(x + round(dx * i / steps), y + round(dy * i / steps)) for i in range(1, steps + 1)]


def _intersection(*boxes: Bounds) -> Bounds:
    x, y = max(box.x for box in boxes), max(box.y for box in boxes)
    right = min(box.x + box.width for box in boxes)
    bottom = min(box.y + box.height for box in boxes)
    return Bounds(x, y, right - x, bottom - y)


def _with_details(edited: Pattern, old: Pattern) -> Pattern:
    return edited.replace(generation=old.generation, name=old.name, comments=old.comments)
