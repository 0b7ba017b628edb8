"""Turns the options of an image into its size in pixels and the dots that it shows."""

from __future__ import annotations

import math
from typing import NamedTuple

from sparselife import limits
from sparselife.cells import Bounds, Cells
from sparselife.errors import ArgumentError, LimitError, quoted, warn
from sparselife.pictures import framing
from sparselife.pictures.density import Viewport, shades
from sparselife.pictures.themes import THEMES, Theme, theme_named
from sparselife.rules import Grid

Size = tuple[int, int]

STILL_SIDE = 1024
INLINE_SIDE = 640
"""Unless a size is given, these bound the side of a still, and of a GIF or a notebook's image."""

_LARGEST_CELL = 20  # pixels, unless the user asks for more
_FAR_DOT = 2  # pixels; a lone glider on a single one is hard to see
_SMALLEST_RULED_CELL = 6  # pixels
_MARGIN_CELLS = 2
_LEAST_MARGIN = 8  # pixels
_THE_LIMIT = (
    f"an image has at most {limits.MAX_IMAGE_PIXELS:,} pixels and {limits.MAX_IMAGE_SIDE:,} a side"
)


class Style(NamedTuple):
    """The options of an image, as the user gave them. None leaves the choice to `choose_sizing`."""

    window: Bounds | None = None
    size: Size | None = None
    cell_size: int | None = None
    theme: Theme = THEMES["light"]
    grid_lines: bool = True


def checked_style(
    window: Bounds | None,
    size: int | Size | None,
    cell_size: int | None,
    theme: str,
    grid_lines: bool,
) -> Style:
    if window is not None:
        for number in window:
            limits.checked_integer(number, "the window")
        if min(window.width, window.height) < 1:
            raise ArgumentError("a picture's window must be at least 1 cell wide and high")
    if size is not None:
        size = _checked_size(size)
    if cell_size is not None:
        cell_size = limits.checked_count(cell_size, "the cell size", least=1)
        if size and cell_size > min(size):
            raise ArgumentError(f"a cell of {cell_size} pixels is larger than the image")
    return Style(window, size, cell_size, theme_named(theme), grid_lines)


def _checked_size(size: int | Size) -> Size:
    sides = size if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2:
        raise TypeError(f"a size is a number of pixels or (width, height), not {quoted(size)}")
    width, height = (limits.checked_count(side, "the size of an image", least=1) for side in sides)
    if not _within_limits((width, height)):
        raise LimitError(f"the size is too large: {_THE_LIMIT}")
    return width, height


def _within_limits(size: Size) -> bool:
    return max(size) <= limits.MAX_IMAGE_SIDE and math.prod(size) <= limits.MAX_IMAGE_PIXELS


class Sizing(NamedTuple):
    style: Style
    view: Viewport
    scale: int
    """The side of a dot, in pixels."""
    size: Size
    """The width and height in pixels. The last column and row of dots may be cut off."""

    @property
    def has_grid_lines(self) -> bool:
        return self.style.grid_lines and self.scale >= _SMALLEST_RULED_CELL

    def shades(self, cells: Cells) -> list[bytes]:
        return shades(cells, self.view)

    def edges(self, grid: Grid) -> framing.Edges:
        """Return the pixels that a bounded grid covers."""
        return framing.grid_in_view(grid, self.view).scaled(self.scale)

    def moved(self, dx: int, dy: int) -> Sizing:
        return self._replace(view=self.view._replace(x=self.view.x + dx, y=self.view.y + dy))


def choose_sizing(subject: Bounds, style: Style, longest_side: int) -> Sizing:
    """Show the style's window, or else the subject with a margin."""
    if not style.cell_size:
        return _fitted(subject, style, style.size or (longest_side, longest_side))
    sizing = _zoomed(subject, style, style.cell_size, 0)
    box = style.window or subject
    if style.size and (box.width > sizing.view.columns or box.height > sizing.view.rows):
        warn("the picture shows only the middle: give a larger size or a smaller cell size")
    if not _within_limits(sizing.size):
        warn(f"scaled the picture down: {_THE_LIMIT}")
    while not _within_limits(sizing.size):
        if sizing.scale > 1:
            sizing = _zoomed(subject, style, sizing.scale * 7 // 8, 0)
        else:
            sizing = _zoomed(subject, style, 1, sizing.view.level + 1)
    return sizing


def sizing_of_still(cells: Cells, grid: Grid | None, style: Style) -> Sizing:
    return choose_sizing(framing.subject(cells.bounds, grid), style, STILL_SIDE)


def _fitted(subject: Bounds, style: Style, room: Size) -> Sizing:
    box, (width, height) = style.window or subject, room
    cells = 0 if style.window else 2 * _MARGIN_CELLS
    pixels = 0 if style.window else 2 * min(_LEAST_MARGIN, min(room) // 4)
    scale = min(
        min(side // (count + cells), (side - pixels) // count)
        for side, count in ((width, box.width), (height, box.height))
    )
    if scale:
        return _zoomed(subject, style, scale if style.size else min(scale, _LARGEST_CELL), 0, room)
    scale = min(_FAR_DOT, *room)
    columns, rows = (max((side - pixels) // scale, 1) for side in room)
    return _zoomed(subject, style, scale, framing.level_to_fit(box, columns, rows), room)


def _zoomed(
    subject: Bounds, style: Style, scale: int, level: int, room: Size | None = None
) -> Sizing:
    box = style.window or subject
    margin = 0 if style.window else max(_MARGIN_CELLS, -(-_LEAST_MARGIN // scale))
    width, height = style.size or (
        (framing.dots(side, level) + 2 * margin) * scale for side in (box.width, box.height)
    )
    if room:
        width, height = min(width, room[0]), min(height, room[1])
    view = framing.around(box, width // scale, height // scale, level)
    view = view._replace(columns=-(-width // scale), rows=-(-height // scale))
    return Sizing(style, view, scale, (width, height))
