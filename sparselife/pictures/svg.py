"""Images as SVG: the same picture as in pixels, with a path for each shade."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from sparselife.pattern_data import PatternData
from sparselife.pictures import caption, raster
from sparselife.pictures.colouring import colouring
from sparselife.pictures.sizing import Sizing
from sparselife.pictures.themes import EDGE, GRID_LINE, OUTSIDE
from sparselife.rules import Grid
from sparselife.support.text import printable

_RUN = re.compile(rb"([^\0])\1*")
_LETTER_WIDTH = 0.55  # of the font's size, on average; the reader's machine picks the font


def svg(data: PatternData, sizing: Sizing) -> bytes:
    width, height = sizing.size_with_caption
    elements = _elements(data, sizing)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" shape-rendering="crispEdges" fill-rule="evenodd">',
        *([f"<title>{escape(printable(data.name))}</title>"] if data.name else []),
        *(_with_caption(elements, data, sizing) if sizing.style.caption else elements),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _elements(data: PatternData, sizing: Sizing) -> list[str]:
    if sizing.is_smoothed:  # as paths, its pixels would take megabytes
        source = raster.data_url(raster.png(raster.draw(data, sizing)), "png")
        return [f'<image width="{sizing.size[0]}" height="{sizing.size[1]}" href="{source}"/>']
    rows, palette = colouring(data, sizing)
    return [
        f'<path fill="#{palette[colour].hex()}" d="{"".join(outlines)}"/>'
        for colour, outlines in _layers(rows, data.rule.grid, sizing)
        if outlines
    ]


def _with_caption(elements: list[str], data: PatternData, sizing: Sizing) -> Iterator[str]:
    theme, (width, height) = sizing.style.theme, sizing.size
    whole_width, whole_height = sizing.size_with_caption
    yield f'<path fill="{theme.background}" d="{_rectangle(0, 0, whole_width, whole_height)}"/>'
    yield f'<svg x="{(whole_width - width) // 2}" width="{width}" height="{height}">'
    yield from elements
    yield "</svg>"
    lines = caption.caption_lines(data, sizing.window)
    for line, baseline in zip(lines, caption.BASELINES, strict=True):
        size = min(caption.FONT_SIZE, whole_width / (_LETTER_WIDTH * len(line)))
        yield (
            f'<text x="50%" y="{height + baseline}" text-anchor="middle" fill="{theme.ink}" '
            f'font-family="sans-serif" font-size="{size:.1f}">{escape(line)}</text>'
        )


def _layers(
    rows: list[bytes], grid: Grid | None, sizing: Sizing
) -> Iterator[tuple[int, list[str]]]:
    """Yield each colour with its rectangles, back to front. One inside another makes a hole."""
    scale, (width, height) = sizing.scale, sizing.size
    everything = _rectangle(0, 0, width, height)
    yield 0, [everything]

    runs = defaultdict(list)
    for y, row in enumerate(rows):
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
