"""Which rectangle of cells a picture shows, at what zoom, and how many pixels that takes."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells, ListedCells
from sparselife.cells.listed import MANY_CELLS
from sparselife.errors import ArgumentError, LimitError, quoted, warn
from sparselife.pattern_data import PatternData
from sparselife.pictures.colours import THEMES, Theme, theme_named
from sparselife.rules import Grid
from sparselife.support.text import brief

Fit = Literal["all", "bulk"]
Size = tuple[int, int]

USUAL_FRAMES = 100
"""The length of a GIF in which no period is found."""

_SMALL_GRID = 256  # cells a side
_GRID_TO_PATTERN = 8
_EMPTY_EXTENT = Bounds(-4, -4, 8, 8)


class Viewport(NamedTuple):
    """A view of `columns` × `rows` dots of 2^level cells a side, from the cell (x, y)."""

    x: int
    y: int
    columns: int
    rows: int
    level: int = 0

    @property
    def window(self) -> Bounds:
        return Bounds(self.x, self.y, self.columns << self.level, self.rows << self.level)


def is_few(cells: Cells) -> bool:
    """Say whether cells are drawn faster one by one than by their tree, which needs NumPy."""
    return isinstance(cells, ListedCells) and cells.population < MANY_CELLS and not cells.has_tree


def subject(bounds: Bounds | None, grid: Grid | None, board: Bounds | None = None) -> Bounds:
    """Return the whole grid, or a board that holds the bounds, unless it would dwarf them."""
    box = bounds or _EMPTY_EXTENT
    if grid:
        whole = Bounds(*grid.overlap(box))
    elif board and board.width and board.height and board.union(bounds) == board:
        whole = board
    else:
        return box
    is_dwarfed = _longer_side(whole) > max(_SMALL_GRID, _GRID_TO_PATTERN * _longer_side(box))
    return box if bounds and is_dwarfed else whole


def subject_of(data: PatternData, fit: Fit) -> Bounds:
    shown = bounds_to_show(data.cells, fit)
    return subject(shown, data.rule.grid, data.board if shown == data.cells.bounds else None)


def centre(box: Bounds) -> Cell:
    return box.x + box.width // 2, box.y + box.height // 2


def dots(cells: int, level: int) -> int:
    """Return how many dots it takes to cover that many cells in a line."""
    return -(-cells >> level)


def level_to_fit(box: Bounds, columns: int, rows: int) -> int:
    """Return the closest zoom at which `columns` × `rows` dots hold the box."""
    return max((box.width - 1) // columns, (box.height - 1) // rows).bit_length()


def grid_in_view(grid: Grid, window: Bounds, cells_per_dot: Fraction | int, scale: int) -> Bounds:
    """Return what a grid covers of a picture of the window, in which a dot is `scale` wide.

    An edge that is out of view, or that the grid lacks, is put two dots outside the picture.
    """

    def span(start: int, size: int, shown: int) -> list[int]:
        beyond = shown // cells_per_dot + 2
        ends = start // cells_per_dot, -(-(start + size) // cells_per_dot)
        return [scale * min(max(end, -2), beyond) for end in (ends if size else (-2, beyond))]

    left, right = span(grid.x.start - window.x, grid.x.size, window.width)
    top, bottom = span(grid.y.start - window.y, grid.y.size, window.height)
    return Bounds.from_edges(left, top, right, bottom)


def count_outside(cells: Cells, window: Bounds) -> int:
    """Count the cells that a picture of the window leaves out, in any state but 0."""
    if window.union(cells.bounds) == window:
        return 0
    return cells.population - cells.crop(window).population


def outside_note(outside: int, population: int) -> str:
    verb = "lies" if outside == 1 else "lie"
    return f"{brief(outside)} of {brief(population)} cells {verb} outside the picture"


# The bulk of a pattern is its main cluster, without far strays such as escaped gliders.

_MOST_PIECES = 1024
_LEAST_GAP = 32  # cells; nothing closer than this is a stray, nor within a quarter of the bulk
_ALWAYS_WHOLE = 128  # cells a side; so small a pattern is clear enough with its strays


class _Piece(NamedTuple):
    """A cell, or a square of the tree, with its corner at (x, y)."""

    x: int
    y: int
    population: int = 1
    node: int = 0


def bounds_to_show(cells: Cells, fit: Fit) -> Bounds | None:
    """Return the bounds of all cells, or of the bulk if that is asked for and clearly smaller."""
    whole = cells.bounds
    if fit == "all" or not whole or _longer_side(whole) <= _ALWAYS_WHOLE:
        return whole
    bulk = _bulk(cells, whole)
    return bulk if 3 * _longer_side(bulk) <= 2 * _longer_side(whole) else whole


def _bulk(cells: Cells, whole: Bounds) -> Bounds:
    """Weigh a few cells one by one, and a large pattern by ever smaller squares of its tree."""
    majority = cells.population // 2 + 1
    if cells.population <= _MOST_PIECES:
        return _bounds(_main_cluster([_Piece(*cell) for cell in cells.to_set()], 1, majority), 1)

    from sparselife.cells.leaves import PATCH_LEVEL
    from sparselife.cells.tree import QUADRANTS

    tree = cells.tree
    pieces = [_Piece(tree.x, tree.y, cells.population, tree.root)]
    level, side = tree.level, tree.side
    while level > PATCH_LEVEL and 4 * len(pieces) <= _MOST_PIECES:
        table, populations, side = tree.table(level), tree.populations(level - 1), side // 2
        quadrants = [
            _Piece(piece.x + i * side, piece.y + j * side, populations.item(node), node)
            for piece in pieces
            for (i, j), node in zip(QUADRANTS, table[piece.node].tolist(), strict=True)
            if node
        ]
        pieces, level = _main_cluster(quadrants, side, majority), level - 1
    if sum(piece.population for piece in pieces) == cells.population:
        return whole
    box = _bounds(pieces, side)
    # A few patches overstate the bulk by much, and are cheap to crop. Many squares do neither.
    return box if level > PATCH_LEVEL else cells.crop(box).bounds or box


def _main_cluster(pieces: list[_Piece], side: int, majority: int) -> list[_Piece]:
    """Return the cluster of pieces with `majority` cells or more, or all if there is none.

    It starts from the narrowest column and the lowest row that each hold that many, and takes in
    whatever lies close, relative to its size, until only wide gaps surround it.
    """
    left, right = _shortest_span(((piece.x, piece.population) for piece in pieces), majority)
    top, bottom = _shortest_span(((piece.y, piece.population) for piece in pieces), majority)
    cluster: list[_Piece] = []
    nearby = [piece for piece in pieces if left <= piece.x <= right and top <= piece.y <= bottom]
    while len(nearby) > len(cluster):
        cluster, box = nearby, _bounds(nearby, side)
        near = box.grown(max(_LEAST_GAP, _longer_side(box) // 4))
        left, right, top, bottom = near.x - side, near.right, near.y - side, near.bottom
        nearby = [p for p in pieces if left <= p.x <= right and top <= p.y <= bottom]
    return cluster if sum(piece.population for piece in cluster) >= majority else pieces


def _shortest_span(weighted: Iterable[tuple[int, int]], wanted: int) -> tuple[int, int]:
    """Of (position, weight) pairs, return the closest two positions that enclose that weight."""
    positions, weights = zip(*sorted(weighted), strict=True)
    before = [0, *accumulate(weights)]
    spans = [
        (position, positions[bisect_left(before, weight + wanted) - 1])
        for position, weight in zip(positions, before, strict=False)
        if weight + wanted <= before[-1]
    ]
    return min(spans, key=lambda span: span[1] - span[0])


def _bounds(pieces: list[_Piece], side: int) -> Bounds:
    xs, ys = [piece.x for piece in pieces], [piece.y for piece in pieces]
    return Bounds(min(xs), min(ys), max(xs) - min(xs) + side, max(ys) - min(ys) + side)


def _longer_side(box: Bounds) -> int:
    return max(box.width, box.height)


# The options of an image decide its size. All sizes from here on are in pixels.

STILL_SIDE, INLINE_SIDE, STRIP_SIDE = 1024, 640, 512
"""With no size, these bound the side of a still, a GIF or notebook's image, and a strip's frame."""
CAPTION_HEIGHT = 42
"""This is under a small picture. It grows with one that is both wider and higher than the next."""
_SMALL_PICTURE = 512, 160
_LEAST_CAPTION_WIDTH = 320

_LARGEST_CELL, _LARGEST_MARKED_CELL = 20, 32  # unless the user asks for more
_SMALLEST_RULED_CELL, _SMALLEST_COUNTED_CELL = 6, 12
_FAR_DOT = 2  # without smoothing; a lone glider on a single pixel is hard to see
_MOST_SMOOTHED_PIXELS = 1 << 22  # smoothing takes about 40 bytes for each
_SMOOTHING_REACH = 4  # a cell shows within so many pixels of its place
_ONE_CELL = Fraction(1)
_MARGIN_CELLS, _LEAST_MARGIN = 2, 8
THE_LIMIT = (
    f"an image has at most {limits.MAX_IMAGE_PIXELS:,} pixels and {limits.MAX_IMAGE_SIDE:,} a side"
)


class Style(NamedTuple):
    """The options of an image, as the user gave them. None leaves the choice to `choose_sizing`."""

    window: Bounds | None = None
    size: Size | None = None
    cell_size: int | None = None
    theme: Theme = THEMES["light"]
    grid_lines: bool = True
    fit: Fit = "all"
    caption: bool = False
    counts: bool = False
    changes: bool = False

    @property
    def room(self) -> Size | None:
        """The part of the size that the caption leaves for the cells."""
        if self.size and self.caption:
            return self.size[0], self.size[1] - _caption_height(self.size)
        return self.size

    @property
    def smallest_cell(self) -> int:
        """The side of a cell in which its marks can still be read, or 0 if it has none."""
        return _SMALLEST_COUNTED_CELL if self.counts else _SMALLEST_RULED_CELL * self.changes


def checked_style(
    window: Bounds | None,
    size: int | Size | None,
    cell_size: int | None,
    theme: str,
    grid_lines: bool,
    fit: Fit,
    caption: bool,
    counts: bool,
    changes: bool,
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
    marks = bool(counts), bool(changes)
    style = Style(window, size, cell_size, theme_named(theme), grid_lines, fit, caption, *marks)
    if cell_size and style.room and cell_size > min(style.room):
        raise ArgumentError(f"a cell of {cell_size} pixels is larger than the image")
    if cell_size and cell_size < style.smallest_cell:
        raise ArgumentError(f"{_needs_of_marks(style)}: give a larger cell size")
    return style


def _checked_size(size: int | Size, has_caption: bool) -> Size:
    sides = size if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2:
        raise TypeError(f"a size is a number of pixels or (width, height), not {quoted(size)}")
    width, height = (limits.checked_count(side, "the size of an image", least=1) for side in sides)
    if not within_limits((width, height)):
        raise LimitError(f"the size is too large: {THE_LIMIT}")
    if has_caption and height <= CAPTION_HEIGHT:
        raise ArgumentError(f"an image with a caption must be over {CAPTION_HEIGHT} pixels high")
    return width, height


def within_limits(size: Size) -> bool:
    return max(size) <= limits.MAX_IMAGE_SIDE and math.prod(size) <= limits.MAX_IMAGE_PIXELS


def _caption_height(size: Size) -> int:
    growth = min(side / small for side, small in zip(size, _SMALL_PICTURE, strict=True))
    return round(CAPTION_HEIGHT * max(growth, 1))


def _needs_of_marks(style: Style) -> str:
    marks = "counts" if style.counts else "changes"
    return f"{marks} need cells of {style.smallest_cell} pixels or more"


class Sizing(NamedTuple):
    style: Style
    corner: Cell
    """The top-left cell of the picture."""
    cells_per_dot: Fraction
    """The side of a dot in cells, which is 1 unless the picture is zoomed out."""
    scale: int
    """The side of a dot in pixels."""
    size: Size
    """The width and height, without the caption. The last dots may be cut off."""

    @property
    def dots(self) -> Size:
        return -(-self.size[0] // self.scale), -(-self.size[1] // self.scale)

    @property
    def window(self) -> Bounds:
        return Bounds(*self.corner, *(math.ceil(count * self.cells_per_dot) for count in self.dots))

    @property
    def size_with_caption(self) -> Size:
        if self.style.size or not self.style.caption:
            return self.style.size or self.size
        return max(self.size[0], _LEAST_CAPTION_WIDTH), self.size[1] + _caption_height(self.size)

    @property
    def has_grid_lines(self) -> bool:
        return self.style.grid_lines and self.scale >= _SMALLEST_RULED_CELL

    @property
    def is_smoothed(self) -> bool:
        """Whether a pixel may stand for any number of cells, and not only a power of two."""
        is_small = math.prod(self.size) <= _MOST_SMOOTHED_PIXELS
        return is_small and self.scale == 1 and self.cells_per_dot > 1

    def pixels_of(self, grid: Grid) -> Bounds:
        """Return the pixels in which the cells of a bounded grid may be drawn."""
        pixels = grid_in_view(grid, self.window, self.cells_per_dot, self.scale)
        return pixels.grown(_SMOOTHING_REACH * self.is_smoothed)

    def moved(self, dx: int, dy: int) -> Sizing:
        return self._replace(corner=(self.corner[0] + dx, self.corner[1] + dy))


def choose_sizing(subject: Bounds, style: Style, longest_side: int) -> Sizing:
    """Show all of the style's window, or else of the subject with a margin."""
    box, least = style.window or subject, style.smallest_cell
    if style.cell_size:
        sizing = _zoomed(subject, style, style.cell_size)
    else:
        sizing = _fitted(subject, style, style.room or (longest_side, longest_side))
        if sizing.scale < least:
            sizing = _zoomed(subject, style, least)
    cells = f"{brief(box.width)} × {brief(box.height)} cells"
    if style.room and (style.cell_size or least):
        if box.width * sizing.scale > style.room[0] or box.height * sizing.scale > style.room[1]:
            cause = (
                f"a cell has {sizing.scale} pixels" if style.cell_size else _needs_of_marks(style)
            )
            raise ArgumentError(
                f"{cause}, so {cells} don't fit: give a larger size, or a smaller window"
            )
    elif not within_limits(sizing.size_with_caption):
        if least:
            raise LimitError(f"{cells} are too many to mark, since {THE_LIMIT}: give a window")
        warn(f"scaled the picture down: {THE_LIMIT}")
    while not within_limits(sizing.size_with_caption):
        if sizing.scale > 1:
            sizing = _zoomed(subject, style, sizing.scale * 7 // 8)
        else:
            sizing = _zoomed(subject, style, 1, 2 * sizing.cells_per_dot)
    return sizing


def _fitted(subject: Bounds, style: Style, room: Size) -> Sizing:
    box, (width, height) = style.window or subject, room
    cells = 0 if style.window else 2 * _MARGIN_CELLS
    pixels = 0 if style.window else 2 * min(_LEAST_MARGIN, min(room) // 4)
    scale = min(
        min(side // (count + cells), (side - pixels) // count)
        for side, count in ((width, box.width), (height, box.height))
    )
    if scale:
        largest = _LARGEST_MARKED_CELL if style.smallest_cell else _LARGEST_CELL
        return _zoomed(subject, style, scale if style.size else min(scale, largest), room=room)
    filling = max(Fraction(box.width, width - pixels), Fraction(box.height, height - pixels))
    sizing = _zoomed(subject, style, 1, max(filling, _ONE_CELL), room)
    if sizing.is_smoothed:
        return sizing
    scale = min(_FAR_DOT, *room)
    columns, rows = (max((side - pixels) // scale, 1) for side in room)
    power_of_two = Fraction(1 << level_to_fit(box, columns, rows))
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
    width, height = style.room or ((columns + 2 * margin) * scale, (rows + 2 * margin) * scale)
    if room:
        width, height = min(width, room[0]), min(height, room[1])
    left = (width // scale * cells_per_dot - box.width) // 2
    top = (height // scale * cells_per_dot - box.height) // 2
    return Sizing(style, (box.x - left, box.y - top), cells_per_dot, scale, (width, height))
