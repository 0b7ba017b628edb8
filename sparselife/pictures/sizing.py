"""Turns the options of an image into its size in pixels and the dots that it shows."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple, get_args

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells
from sparselife.errors import ArgumentError, LimitError, quoted, warn
from sparselife.pictures import caption, framing
from sparselife.pictures.bulk import Fit, bounds_to_show
from sparselife.pictures.density import Viewport, shades
from sparselife.pictures.themes import THEMES, Theme, theme_named
from sparselife.rules import Grid

Size = tuple[int, int]

STILL_SIDE = 1024
INLINE_SIDE = 640
"""Unless a size is given, these bound the side of a still, and of a GIF or a notebook's image."""

_LARGEST_CELL = 20  # pixels, unless the user asks for more
_FAR_DOT = 2  # pixels, without smoothing; a lone glider on a single one is hard to see
_SMALLEST_RULED_CELL = 6  # pixels
_MOST_SMOOTHED_PIXELS = 1 << 22  # smoothing takes about 40 bytes for each
_SMOOTHING_REACH = 4  # pixels; a cell shows within so many of its place
_ONE_CELL = Fraction(1)
_MARGIN_CELLS = 2
_LEAST_MARGIN = 8  # pixels
_THE_LIMIT = (
    f"an image has at most {limits.MAX_IMAGE_PIXELS:,} pixels and {limits.MAX_IMAGE_SIDE:,} a side"
)


class Style(NamedTuple):
    """The options of an image, as the user gave them. None leaves the choice to `choose_sizing`."""

    window: Bounds | None = None
    size: Size | None = None
    """This leaves out the caption."""
    cell_size: int | None = None
    theme: Theme = THEMES["light"]
    grid_lines: bool = True
    fit: Fit = "all"
    caption: bool = False


def checked_style(
    window: Bounds | None,
    size: int | Size | None,
    cell_size: int | None,
    theme: str,
    grid_lines: bool,
    fit: Fit = "all",
    caption: bool = False,
) -> Style:
    if fit not in get_args(Fit):
        raise ArgumentError(f"there is no fit {quoted(fit)}: choose all or bulk")
    if window is not None and fit != "all":
        raise ArgumentError("a window says what to show, and so does a fit: give only one")
    if isinstance(caption, str):
        raise TypeError("caption is True or False; for a title, give the pattern a name")
    if window is not None:
        for number in window:
            limits.checked_integer(number, "the window")
        if min(window.width, window.height) < 1:
            raise ArgumentError("a picture's window must be at least 1 cell wide and high")
    if size is not None:
        size = _checked_size(size, caption)
    if cell_size is not None:
        cell_size = limits.checked_count(cell_size, "the cell size", least=1)
        if size and cell_size > min(size):
            raise ArgumentError(f"a cell of {cell_size} pixels is larger than the image")
    return Style(window, size, cell_size, theme_named(theme), grid_lines, fit, caption)


def _checked_size(size: int | Size, has_caption: bool) -> Size:
    sides = size if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2:
        raise TypeError(f"a size is a number of pixels or (width, height), not {quoted(size)}")
    width, height = (limits.checked_count(side, "the size of an image", least=1) for side in sides)
    if not _within_limits((width, height)):
        raise LimitError(f"the size is too large: {_THE_LIMIT}")
    if has_caption and height <= caption.HEIGHT:
        raise ArgumentError(f"an image with a caption must be over {caption.HEIGHT} pixels high")
    return width, height - caption.HEIGHT if has_caption else height


def _within_limits(size: Size) -> bool:
    return max(size) <= limits.MAX_IMAGE_SIDE and math.prod(size) <= limits.MAX_IMAGE_PIXELS


class Sizing(NamedTuple):
    style: Style
    corner: Cell
    """The top-left cell of the picture."""
    cells_per_dot: Fraction
    """The side of a dot in cells, which is 1 unless the picture is zoomed out."""
    scale: int
    """The side of a dot in pixels."""
    size: Size
    """The width and height in pixels. The last column and row of dots may be cut off."""

    @property
    def dots(self) -> Size:
        return -(-self.size[0] // self.scale), -(-self.size[1] // self.scale)

    @property
    def window(self) -> Bounds:
        return Bounds(*self.corner, *(math.ceil(count * self.cells_per_dot) for count in self.dots))

    @property
    def size_with_caption(self) -> Size:
        width, height = self.size
        if not self.style.caption:
            return width, height
        least_width = 0 if self.style.size else caption.LEAST_WIDTH
        return max(width, least_width), height + caption.HEIGHT

    @property
    def has_grid_lines(self) -> bool:
        return self.style.grid_lines and self.scale >= _SMALLEST_RULED_CELL

    @property
    def is_smoothed(self) -> bool:
        """Say whether `smoothing` draws this. If not, `cells_per_dot` must be a power of two."""
        is_small = math.prod(self.size) <= _MOST_SMOOTHED_PIXELS
        return is_small and self.scale == 1 and self.cells_per_dot > 1

    def colours(self, cells: Cells) -> list[bytes]:
        """Return the palette index of every dot, row by row."""
        if self.is_smoothed:
            from sparselife.pictures.smoothing import smooth_colours  # loads Pillow

            return smooth_colours(cells, self.corner, self.size, self.cells_per_dot)
        level = int(self.cells_per_dot).bit_length() - 1
        return shades(cells, Viewport(*self.corner, *self.dots, level))

    def edges(self, grid: Grid) -> framing.Edges:
        """Return the pixels in which the cells of a bounded grid may be drawn."""
        dots = framing.grid_in_view(grid, self.window, self.cells_per_dot)
        left, top, right, bottom = dots.scaled(self.scale)
        reach = _SMOOTHING_REACH if self.is_smoothed else 0
        return framing.Edges(left - reach, top - reach, right + reach, bottom + reach)

    def moved(self, dx: int, dy: int) -> Sizing:
        return self._replace(corner=(self.corner[0] + dx, self.corner[1] + dy))


def choose_sizing(subject: Bounds, style: Style, longest_side: int) -> Sizing:
    """Show the style's window, or else the subject with a margin."""
    if not style.cell_size:
        return _fitted(subject, style, style.size or (longest_side, longest_side))
    sizing = _zoomed(subject, style, style.cell_size)
    box, (columns, rows) = style.window or subject, sizing.dots
    if style.size and (box.width > columns or box.height > rows):
        warn("the picture shows only the middle: give a larger size or a smaller cell size")
    if not _within_limits(sizing.size_with_caption):
        warn(f"scaled the picture down: {_THE_LIMIT}")
    while not _within_limits(sizing.size_with_caption):
        if sizing.scale > 1:
            sizing = _zoomed(subject, style, sizing.scale * 7 // 8)
        else:
            sizing = _zoomed(subject, style, 1, 2 * sizing.cells_per_dot)
    return sizing


def sizing_of_still(
    cells: Cells, grid: Grid | None, style: Style, longest_side: int = STILL_SIDE
) -> Sizing:
    subject = framing.subject(bounds_to_show(cells, style.fit), grid)
    return choose_sizing(subject, style, longest_side)


def _fitted(subject: Bounds, style: Style, room: Size) -> Sizing:
    box, (width, height) = style.window or subject, room
    cells = 0 if style.window else 2 * _MARGIN_CELLS
    pixels = 0 if style.window else 2 * min(_LEAST_MARGIN, min(room) // 4)
    scale = min(
        min(side // (count + cells), (side - pixels) // count)
        for side, count in ((width, box.width), (height, box.height))
    )
    if scale:
        scale = scale if style.size else min(scale, _LARGEST_CELL)
        return _zoomed(subject, style, scale, room=room)
    filling = max(Fraction(box.width, width - pixels), Fraction(box.height, height - pixels))
    sizing = _zoomed(subject, style, 1, max(filling, _ONE_CELL), room)
    if sizing.is_smoothed:
        return sizing
    scale = min(_FAR_DOT, *room)
    columns, rows = (max((side - pixels) // scale, 1) for side in room)
    power_of_two = Fraction(1 << framing.level_to_fit(box, columns, rows))
    return _zoomed(subject, style, scale, power_of_two, room)


def _zoomed(
    subject: Bounds,
    style: Style,
    scale: int,
    cells_per_dot: Fraction = _ONE_CELL,
    room: Size | None = None,
) -> Sizing:
    """Put the window or the subject in the middle of the picture, to the nearest cell."""
    box = style.window or subject
    columns, rows = math.ceil(box.width / cells_per_dot), math.ceil(box.height / cells_per_dot)
    margin = 0 if style.window else max(_MARGIN_CELLS, -(-_LEAST_MARGIN // scale))
    width, height = style.size or ((columns + 2 * margin) * scale, (rows + 2 * margin) * scale)
    if room:
        width, height = min(width, room[0]), min(height, room[1])
    left = (width // scale * cells_per_dot - box.width) // 2
    top = (height // scale * cells_per_dot - box.height) // 2
    return Sizing(style, (box.x - left, box.y - top), cells_per_dot, scale, (width, height))
