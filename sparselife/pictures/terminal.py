"""A pattern as characters, in as much detail as the terminal has room for."""

import shutil

from sparselife.cells import Bounds, Cells
from sparselife.pictures import framing, glyphs
from sparselife.pictures.density import Viewport, shades
from sparselife.pictures.glyphs import Glyphs
from sparselife.rules import Grid
from sparselife.support.numbers import dot_size

_LEAST_SIZE = 8  # characters, each way


def terminal_size(reserved_lines: int) -> tuple[int, int]:
    """Return the columns and the unreserved lines of the terminal, or of 80 × 24 without one."""
    columns, lines = shutil.get_terminal_size()
    return max(columns, _LEAST_SIZE), max(lines - reserved_lines, _LEAST_SIZE)


def picture(cells: Cells, grid: Grid | None, columns: int, lines: int) -> str:
    """Draw all cells in at most `columns` × `lines` characters, with a caption if scaled down."""
    if not cells:
        return "(empty)"
    box = framing.subject(cells.bounds, grid)
    # A border stands for each pair of the grid's edges that the picture reaches.
    sides = int(grid is not None and box.width == grid.x.size)
    ends = int(grid is not None and box.height == grid.y.size)
    style, level = _finest(box, columns - 2 * sides, lines - 2 * ends)

    text = _written(cells, box, style, level)
    if sides or ends:
        text = _bordered(text, sides, ends)
    caption = [f"1 dot = {dot_size(level)}"] if level else []
    return "\n".join([line.rstrip() for line in text] + caption)


def _finest(box: Bounds, columns: int, lines: int) -> tuple[Glyphs, int]:
    """Choose the largest glyphs that show every cell, or else the smallest and a zoom level."""
    for style in (glyphs.LETTERS, *glyphs.printable_glyphs()):
        if box.width <= columns * style.across and box.height <= lines * style.down:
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
