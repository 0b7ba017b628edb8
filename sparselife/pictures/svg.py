"""Images as SVG: the same picture as in pixels, with a path for each shade."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from sparselife.cells import Cells
from sparselife.pictures.sizing import Sizing, Style, sizing_of_still
from sparselife.pictures.themes import EDGE, GRID_LINE, OUTSIDE
from sparselife.rules import Grid
from sparselife.support.printable import printable

_RUN = re.compile(rb"([^\0])\1*")


def svg(cells: Cells, grid: Grid | None, style: Style, title: str | None) -> bytes:
    sizing = sizing_of_still(cells, grid, style)
    width, height = sizing.size
    palette = sizing.style.theme.palette()
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" shape-rendering="crispEdges" fill-rule="evenodd">',
        *([f"<title>{escape(printable(title))}</title>"] if title else []),
        *(
            f'<path fill="#{palette[colour].hex()}" d="{"".join(outlines)}"/>'
            for colour, outlines in _layers(cells, grid, sizing)
            if outlines
        ),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _layers(cells: Cells, grid: Grid | None, sizing: Sizing) -> Iterator[tuple[int, list[str]]]:
    """Yield each colour with its rectangles, back to front. One inside another makes a hole."""
    scale, (width, height) = sizing.scale, sizing.size
    everything = _rectangle(0, 0, width, height)
    yield 0, [everything]

    runs = defaultdict(list)
    for y, row in enumerate(sizing.shades(cells)):
        for run in _RUN.finditer(row):
            outline = _rectangle(run.start() * scale, y * scale, len(run[0]) * scale, scale)
            runs[run[1][0]].append(outline)
    yield from sorted(runs.items())

    if sizing.has_grid_lines:
        yield GRID_LINE, [_rectangle(x, 0, 1, height) for x in range(scale, width, scale)]
        yield GRID_LINE, [_rectangle(0, y, width, 1) for y in range(scale, height, scale)]
    if grid:
        left, top, right, bottom = sizing.edges(grid)
        inside = _rectangle(left, top, right - left, bottom - top)
        yield OUTSIDE, [everything, inside]
        yield EDGE, [_rectangle(left - 1, top - 1, right - left + 2, bottom - top + 2), inside]


def _rectangle(x: int, y: int, width: int, height: int) -> str:
    return f"M{x} {y}h{width}v{height}h{-width}z"
