"""Images of a pattern. One list of parts is painted in pixels, or written as SVG."""

import base64
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from html import escape
from itertools import product
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from sparselife.cells import Bounds, Cell
from sparselife.errors import LimitError
from sparselife.pattern_data import PatternData
from sparselife.pictures import framing, shades
from sparselife.pictures.colours import Theme, blend, rgb, theme_on, with_states
from sparselife.pictures.framing import STILL_SIDE, Size, Sizing, Style
from sparselife.rules.diagram import HERE
from sparselife.support.text import brief, printable

_LONGEST_TEXT = 60  # characters of a name or a rule
_LETTER_WIDTH = 0.55  # of the font's size, on average; the reader of an SVG picks the font
_CAPTION_FONT, _CAPTION_BASELINES = 13 / 42, (17 / 42, 34 / 42)  # of the caption's height
_STRIP_WIDTH = 1600  # pixels; a row this wide can still be read across a sheet of paper
_LEAST_COLUMN = 80  # pixels, for the generation under a frame
_RUN = re.compile(rb"([^\0])\1*")

# These are parts of a cell's side.
_DIGIT, _DIGIT_BASELINE = 0.58, 0.71
_RING, _STROKE, _ARM, _ARM_BESIDE_DIGIT = 0.4, 0.09, 0.38, 0.22


class Boxes(NamedTuple):
    colour: str
    boxes: list[Bounds]

    def paint(self, image: Image.Image) -> None:
        colour = tuple(rgb(self.colour))
        ink = image.palette.getcolor(colour) if image.palette else colour
        for x, y, width, height in self.boxes:
            image.paste(ink, (x, y, x + width, y + height))

    def svg(self) -> str:
        outlines = "".join(f"M{x} {y}h{w}v{h}h{-w}z" for x, y, w, h in self.boxes)
        return f'<path fill="{self.colour}" d="{outlines}"/>' if outlines else ""


class Dots(NamedTuple):
    """The cells, as a small image that is enlarged to fill a box."""

    image: Image.Image
    sizing: Sizing
    box: Bounds

    def enlarged(self) -> Image.Image:
        columns, rows = (count * self.sizing.scale for count in self.sizing.dots)
        image = self.image.resize((columns, rows), Image.Resampling.NEAREST)
        return image if image.size == self.sizing.size else image.crop((0, 0, *self.sizing.size))

    def paint(self, image: Image.Image) -> None:
        image.paste(self.enlarged(), self.box[:2])

    def svg(self) -> str:
        (x, y, width, height), scale = self.box, self.sizing.scale
        if self.sizing.cells_per_dot > 1:  # As paths, its shades would take megabytes.
            source = data_url(_png(self.enlarged()), "png")
            return f'<image x="{x}" y="{y}" width="{width}" height="{height}" href="{source}"/>'
        runs, states, columns = defaultdict(list), self.image.tobytes(), self.image.width
        for row, start in enumerate(range(0, len(states), columns)):
            for run in _RUN.finditer(states[start : start + columns]):
                box = Bounds(x + run.start() * scale, y + row * scale, len(run[0]) * scale, scale)
                runs[run[1][0]].append(box)
        palette = bytes(self.image.getpalette() or ())
        return "\n".join(
            _within(self.box, f"#{palette[3 * state :][:3].hex()}", runs[state]).svg()
            for state in sorted(runs)
        )


class Label(NamedTuple):
    """A line of text, centred on x and standing on y. It shrinks if it would not fit the room."""

    text: str
    colour: str
    x: int
    y: int
    font_size: float
    room: int

    def paint(self, image: Image.Image) -> None:
        mask, left, top = _lettering(self.text, self.font_size, self.room)
        image.paste(self.colour, (self.x + left, self.y + top), mask)

    def svg(self) -> str:
        size = min(self.font_size, self.room / (_LETTER_WIDTH * len(self.text)))
        return (
            f'<text x="{self.x}" y="{self.y}" font-size="{size:.1f}" fill="{self.colour}">'
            f"{escape(self.text)}</text>"
        )


class Change(NamedTuple):
    """A ring in a cell that is about to be born, or a cross in one that is about to die."""

    is_birth: bool
    colour: str
    x: int
    y: int
    side: int
    gap: float
    """The arms of a cross start this far from the middle, which may hold a count."""

    def paint(self, image: Image.Image) -> None:
        image.paste(self.colour, (self.x, self.y), _stencil(self.is_birth, self.side, self.gap))

    def svg(self) -> str:
        x, y, side = self.x + (self.side + 1) / 2, self.y + (self.side + 1) / 2, self.side
        lines = ("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*arm) for arm in _arms(x, y, side, self.gap))
        ring = f'circle cx="{x}" cy="{y}" r="{_RING * side:.1f}"'
        shape = ring if self.is_birth else f'path d="{"".join(lines)}"'
        pen = f'stroke="{self.colour}" stroke-width="{_STROKE * side:.1f}"'
        return f'<{shape} fill="none" {pen} shape-rendering="auto"/>'


Part = Boxes | Dots | Label | Change


class Sheet(NamedTuple):
    """A finished picture. Its parts are listed from back to front."""

    size: Size
    ground: str
    parts: list[Part]
    title: str | None

    def image(self) -> Image.Image:
        """Paint it. Bare cells keep their palette, which PNG and GIF write several times faster."""
        first, *rest = self.parts
        if isinstance(first, Dots) and all(isinstance(part, Boxes) for part in rest):
            image = first.enlarged()
            if len(image.getpalette() or ()) == 3 * 256:  # It may lack the colours of the lines.
                image = image.convert("RGB")
        else:
            image, rest = Image.new("RGB", self.size, self.ground), self.parts
        for part in rest:
            part.paint(image)
        return image

    def png(self) -> bytes:
        return _png(self.image())

    def svg(self) -> bytes:
        width, height = self.size
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" shape-rendering="crispEdges" '
            'font-family="sans-serif" text-anchor="middle">',
            f"<title>{escape(printable(self.title))}</title>" if self.title else "",
            Boxes(self.ground, [Bounds(0, 0, width, height)]).svg(),
            *(part.svg() for part in self.parts),
            "</svg>\n",
        ]
        return "\n".join(filter(None, lines)).encode()


def sizing_of_still(data: PatternData, style: Style, longest_side: int = STILL_SIDE) -> Sizing:
    return framing.choose_sizing(framing.subject_of(data, style.fit), style, longest_side)


def still(data: PatternData, style: Style, longest_side: int = STILL_SIDE) -> Sheet:
    return picture(data, sizing_of_still(data, style, longest_side))


def picture(data: PatternData, sizing: Sizing) -> Sheet:
    theme = with_states(sizing.style.theme, data.rule.states)
    parts = list(_parts(data, sizing, theme, 0, 0))
    return Sheet(sizing.size_with_caption, theme.background, parts, data.name)


def strip(frames: Iterable[tuple[PatternData, Sizing]], count: int, first: Sizing) -> Sheet:
    """Lay so many frames of one size side by side, in rows that are about equally full."""
    width, height = first.size_with_caption
    gap = max(width // 16, 12)
    font_size = max(width // 16, 13)
    below = 0 if first.style.caption else 3 * font_size // 2  # A caption has the generation.
    across, down = max(width, _LEAST_COLUMN) + gap, height + below + gap
    rows = math.ceil(count / max(_STRIP_WIDTH // across, math.isqrt(count * down // across), 1))
    columns = math.ceil(count / rows)
    size = columns * across + gap, rows * down + gap
    if not framing.within_limits(size):
        raise LimitError(f"{count:,} frames are too many for a strip, since {framing.THE_LIMIT}")
    parts: list[Part] = []
    for number, (data, sizing) in enumerate(frames):
        theme = with_states(sizing.style.theme, data.rule.states)
        x, y = (
            (across - width + gap) // 2 + number % columns * across,
            gap + number // columns * down,
        )
        box = Bounds(x, y, width, height)
        parts += _parts(data, sizing, theme, x, y)
        parts.append(Boxes(blend(theme.background, theme.ink, 0.4), _between(box.grown(1), box)))
        if below:
            text, baseline = f"generation {brief(data.generation)}", box.bottom + 5 * font_size // 4
            parts.append(Label(text, theme.ink, x + width // 2, baseline, font_size, across))
    return Sheet(size, theme.background, parts, data.name)


def _parts(data: PatternData, sizing: Sizing, theme: Theme, left: int, top: int) -> Iterator[Part]:
    """Yield the parts of one picture, whose top-left pixel is (left, top)."""
    (width, height), (whole_width, whole_height) = sizing.size, sizing.size_with_caption
    x, y, _, _ = box = Bounds(left + (whole_width - width) // 2, top, width, height)
    dots, palette = shades.coloured(data.cells, data.rule.states.live, sizing, theme)
    image = Image.fromarray(dots)
    if palette:
        image.putpalette(rgb(*[*palette, theme.grid_line, theme.outside, theme.edge][:256]))
    yield Dots(image, sizing, box)
    if sizing.has_grid_lines:
        scale, colour = sizing.scale, theme.grid_line
        yield Boxes(colour, [Bounds(x + i, y, 1, height) for i in range(scale, width, scale)])
        yield Boxes(colour, [Bounds(x, y + j, width, 1) for j in range(scale, height, scale)])
    if sizing.style.counts or sizing.style.changes:
        yield from _marks(data, sizing, theme, box)
    if data.rule.grid:  # The edge lies just outside the grid, so that it hides no cell.
        inside = sizing.pixels_of(data.rule.grid).shifted(x, y)
        yield _within(box, theme.outside, _between(box.union(inside), inside))
        yield _within(box, theme.edge, _between(inside.grown(1), inside))
    if room := whole_height - height:
        for line, part in zip(caption_lines(data, sizing.window), _CAPTION_BASELINES, strict=True):
            place = left + whole_width // 2, box.bottom + round(part * room)
            yield Label(line, theme.ink, *place, _CAPTION_FONT * room, whole_width)


def caption_lines(data: PatternData, window: Bounds) -> tuple[str, str]:
    """Describe the pattern, of which the picture shows the cells in `window`."""
    outside = framing.count_outside(data.cells, window)
    what = [_shortened(data.name or ""), _shortened(str(data.rule))]
    state = [f"generation {brief(data.generation)}", f"population {brief(data.live.population)}"]
    if outside:
        state.append(f"{brief(outside)} outside")
    return " · ".join(filter(None, what)), " · ".join(state)


def _shortened(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…")


def _marks(data: PatternData, sizing: Sizing, theme: Theme, box: Bounds) -> Iterator[Part]:
    """Yield the count and the change of each whole cell, in inks that stand out from it."""
    style, side, live = sizing.style, sizing.scale, data.rule.states.live
    window = Bounds(*sizing.corner, box.width // side, box.height // side)
    faint = blend(theme.background, theme.ink, 0.35)  # Most cells are empty among empty ones.
    for (x, y), state, count, next_state in _fates(data, window):
        left, top = box.x + (x - window.x) * side, box.y + (y - window.y) * side
        inks = theme_on(theme.states[state])
        if style.changes and (is_birth := next_state in live) != (state in live):
            gap = _ARM_BESIDE_DIGIT if style.counts else 0
            yield Change(is_birth, inks.born if is_birth else inks.dying, left, top, side, gap)
        if style.counts:
            place = left + (side + 1) // 2, top + math.ceil(_DIGIT_BASELINE * side)
            ink = inks.ink if state or count else faint
            yield Label(str(count), ink, *place, _DIGIT * side, side)


def _fates(data: PatternData, window: Bounds) -> Iterator[tuple[Cell, int, int, int]]:
    """Yield each cell in a window with its state, its live neighbours and its next state.

    The rule says which cells are neighbours. They count beyond the window and across joined edges.
    """
    grid, diagram, live = data.rule.grid, data.rule.diagram, data.rule.states.live
    near = data.cells.crop(window.grown(1)).to_states()

    @cache
    def state_at(cell: Cell) -> int:
        if grid and cell not in grid:
            return data.cells.state_of(across) if (across := grid.wrap(cell)) else 0
        return near.get(cell, 0)

    for y, x in product(range(window.y, window.bottom), range(window.x, window.right)):
        if not grid or (x, y) in grid:
            seen = {(dx, dy): state_at((x + dx, y + dy)) for dx, dy in diagram.places}
            count = sum(state in live for state in seen.values()) - (seen[HERE] in live)
            yield (x, y), seen[HERE], count, diagram.next_state(seen.values())


def _between(outer: Bounds, inner: Bounds) -> list[Bounds]:
    """Return the four rectangles that lie within one and around the other."""
    return [
        Bounds.from_edges(outer.x, outer.y, outer.right, inner.y),
        Bounds.from_edges(outer.x, inner.y, inner.x, inner.bottom),
        Bounds.from_edges(inner.right, inner.y, outer.right, inner.bottom),
        Bounds.from_edges(outer.x, inner.bottom, outer.right, outer.bottom),
    ]


def _within(whole: Bounds, colour: str, boxes: list[Bounds]) -> Boxes:
    return Boxes(colour, list(filter(None, map(whole.intersection, boxes))))


def _arms(x: float, y: float, side: int, gap: float) -> Iterator[tuple[float, ...]]:
    """Yield both ends of each arm of a cross whose middle is (x, y)."""
    for dx, dy in product((-side, side), repeat=2):
        yield x + gap * dx, y + gap * dy, x + _ARM * dx, y + _ARM * dy


@lru_cache(maxsize=8)
def _stencil(is_ring: bool, side: int, gap: float) -> Image.Image:
    zoom = math.ceil(256 / side)  # Pillow's lines are jagged, so they are drawn large and reduced.
    large, middle = side * zoom, (side + 1) * zoom / 2
    mask, width = Image.new("L", (large, large)), round(_STROKE * large)
    pen = ImageDraw.Draw(mask)
    if is_ring:
        pen.circle((middle, middle), _RING * large + width / 2, outline=255, width=width)
    else:
        for arm in _arms(middle, middle, large, gap):
            pen.line(arm, 255, width)
    return _in_few_greys(mask.reduce(zoom))


@lru_cache(maxsize=32)
def _lettering(text: str, font_size: float, room: int) -> tuple[Image.Image, int, int]:
    """Return the mask of a text, and where that starts as seen from the middle of its baseline."""
    # Pillow's own font, the only one that every machine has, lacks letters with accents.
    text = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    size = round(font_size)
    while size > 1 and (length := _font(size).getlength(text)) > 0.95 * room:
        size = max(int(size * 0.95 * room / length), 1)  # Cut off, a number would be a wrong one.
    left, top, right, bottom = map(int, _font(size).getbbox(text, anchor="ms"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, fill=255, font=_font(size), anchor="ms")
    return _in_few_greys(mask), left, top


_font = lru_cache(maxsize=8)(ImageFont.load_default)


def _in_few_greys(mask: Image.Image) -> Image.Image:
    """Sixteen are enough for smooth edges, and leave a GIF room for the exact colours of cells."""
    return mask.point(lambda grey: grey // 16 * 17)


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def data_url(content: bytes, format: str) -> str:
    """Return an address that holds the bytes of a "png" or "gif" file."""
    return f"data:image/{format};base64,{base64.b64encode(content).decode()}"
