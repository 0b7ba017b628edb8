"""A pattern as characters, in as much detail as the terminal has room for."""

import shutil
from bisect import bisect_left

from sparselife.cells import Bounds, Cell, Cells, PlainCells
from sparselife.pattern_data import PatternData
from sparselife.pictures import framing, glyphs
from sparselife.pictures.bulk import Fit, bounds_to_show, count_outside
from sparselife.pictures.caption import outside_note
from sparselife.pictures.density import Viewport, shades
from sparselife.pictures.glyphs import Glyphs
from sparselife.support.text import dot_size

_LEAST_SIZE = 8  # characters, each way
_SCATTERED = 25  # cells of area for each live one; the ash of a soup has about 35
_LEAST_SHARE = 1 / 3  # of the cells, for a close-up to be shown


def terminal_size(reserved_lines: int) -> tuple[int, int]:
    """Return the columns and the unreserved lines of the terminal, or of 80 × 24 without one."""
    columns, lines = shutil.get_terminal_size()
    return max(columns, _LEAST_SIZE), max(lines - reserved_lines, _LEAST_SIZE)


def picture(
    data: PatternData,
    columns: int,
    lines: int,
    fit: Fit = "all",
    window: Bounds | None = None,
) -> str:
    """Draw the cells, or a `window` that holds them, in at most `columns` × `lines` characters.

    A caption says if they are scaled down, and how many are left out. Under the fit "bulk", that
    happens only to a pattern that would be scaled down otherwise.
    """
    cells, grid = data.cells, data.rule.grid
    if not (cells or window):
        return "(empty)"
    box = framing.subject(window or cells.bounds, grid)
    if fit == "bulk" and not grid and _finest(box, columns, lines)[1]:
        box = _best_part(cells, columns, lines - 1)
    outside = count_outside(cells, box)
    # A border stands for each pair of the grid's edges that the picture reaches.
    sides = int(grid is not None and box.width == grid.x.size)
    ends = int(grid is not None and box.height == grid.y.size)
    style, level = _finest(box, columns - 2 * sides, lines - 2 * ends, has_caption=outside > 0)

    shown = cells.crop(box) if outside else cells
    text = _written(shown, box, style, level)
    if (live := shown.where(data.rule.states.live)).population < shown.population:
        text = glyphs.shaded_beneath(_written(live, box, style, level), text, style)
    if sides or ends:
        text = _bordered(text, sides, ends)
    notes = [f"1 dot = {dot_size(level)}"] if level else []
    notes += [outside_note(outside, cells.population)] if outside else []
    return "\n".join([line.rstrip() for line in text] + (["; ".join(notes)] if notes else []))


def _best_part(cells: Cells, columns: int, lines: int) -> Bounds:
    """Choose the bulk or, if that is scattered objects, the fullest part that fits unscaled.

    Scaled down, small objects would be specks, and together they have no shape to show.
    """
    bulk = framing.subject(bounds_to_show(cells, "bulk"), None)
    style = glyphs.printable_glyphs()[-1]
    width, height = columns * style.across, lines * style.down
    if cells.population > width * height:  # too many to list, and to show a good share of
        return bulk
    scattered = list(cells.crop(bulk))
    if len(scattered) * _SCATTERED > bulk.width * bulk.height:
        return bulk
    close_up = _fullest_span(_fullest_span(scattered, 1, height), 0, width)
    if len(close_up) < _LEAST_SHARE * cells.population:
        return bulk
    return PlainCells(close_up).bounds or bulk


def _fullest_span(cells: list[Cell], axis: int, length: int) -> list[Cell]:
    """Return the most cells that lie within `length` along x (axis 0) or y (axis 1)."""
    cells = sorted(cells, key=lambda cell: cell[axis])
    positions = [cell[axis] for cell in cells]
    spans = [range(i, bisect_left(positions, at + length)) for i, at in enumerate(positions)]
    return [cells[i] for i in max(spans, key=len)]


def _finest(box: Bounds, columns: int, lines: int, has_caption: bool = False) -> tuple[Glyphs, int]:
    """Choose the largest glyphs that show every cell, or else the smallest and a zoom level."""
    for style in (glyphs.LETTERS, *glyphs.printable_glyphs()):
        if box.width <= columns * style.across and box.height <= (lines - has_caption) * style.down:
            return style, 0
    above_caption = lines - 1
    return style, framing.level_to_fit(box, columns * style.across, above_caption * style.down)


def _written(cells: Cells, box: Bounds, style: Glyphs, level: int) -> list[str]:
    columns, rows = framing.dots(box.width, level), framing.dots(box.height, level)
    view = Viewport(
        box.x, box.y, columns + -columns % style.across, rows + -rows % style.down, level
    )
    return style.write(shades(cells, view))


def _bordered(text: list[str], sides: int, ends: int) -> list[str]:
    inside = framing.Edges(sides, ends, sides + len(text[0]), ends + len(text))
    padded = [" " * sides + line + " " * sides for line in text[:ends] + text + text[:ends]]
    box = glyphs.BOX if glyphs.can_print(glyphs.BOX) else glyphs.ASCII_BOX
    return glyphs.outlined(padded, inside, box)
