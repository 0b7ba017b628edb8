"""Images in pixels, with Pillow."""

import io

from PIL import Image, ImageDraw

from sparselife.cells import Cells
from sparselife.pictures import framing
from sparselife.pictures.sizing import INLINE_SIDE, Sizing, Style, choose_sizing, sizing_of_still
from sparselife.pictures.themes import EDGE, GRID_LINE, OUTSIDE
from sparselife.rules import Grid


def draw(cells: Cells, grid: Grid | None, sizing: Sizing) -> Image.Image:
    """Draw the cells as a palette image in the colours of the theme."""
    view, scale, (width, height) = sizing.view, sizing.scale, sizing.size
    image = Image.frombytes("P", (view.columns, view.rows), b"".join(sizing.shades(cells)))
    if scale > 1:
        whole_dots = view.columns * scale, view.rows * scale
        image = image.resize(whole_dots, Image.Resampling.NEAREST).crop((0, 0, width, height))
    image.putpalette(b"".join(sizing.style.theme.palette()))
    if sizing.has_grid_lines:
        for x in range(scale, width, scale):
            image.paste(GRID_LINE, (x, 0, x + 1, height))
        for y in range(scale, height, scale):
            image.paste(GRID_LINE, (0, y, width, y + 1))
    if grid:
        _mark_edges(image, *sizing.edges(grid))
    return image


def still(cells: Cells, grid: Grid | None, style: Style) -> Image.Image:
    return draw(cells, grid, sizing_of_still(cells, grid, style))


def inline_png(cells: Cells, grid: Grid | None) -> bytes:
    sizing = choose_sizing(framing.subject(cells.bounds, grid), Style(), INLINE_SIDE)
    return png(draw(cells, grid, sizing))


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _mark_edges(image: Image.Image, left: int, top: int, right: int, bottom: int) -> None:
    """Draw the edge just outside the grid, so that it hides no cell."""
    inside = image.crop((left, top, right, bottom))
    image.paste(OUTSIDE, (0, 0, *image.size))
    ImageDraw.Draw(image).rectangle((left - 1, top - 1, right, bottom), fill=EDGE)
    image.paste(inside, (left, top))
