"""Colours the viewer's characters by the states of their cells."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from sparselife.cells import Cells
from sparselife.pictures import glyphs
from sparselife.pictures.density import shades
from sparselife.pictures.states import state_colours, state_rows, two_tones
from sparselife.pictures.themes import Theme
from sparselife.rules import Rule
from sparselife.viewer.camera import Camera

_WITHOUT_CELLS = f" ·{glyphs.BOX}"


class _Colours(NamedTuple):
    """The RGB bytes of a character. None leaves that colour to the canvas."""

    ink: bytes | None = None
    paper: bytes | None = None


_Line = Iterable[tuple[str, _Colours]]


def coloured_strips(
    camera: Camera, cells: Cells, rule: Rule, theme: Theme, faint: Style
) -> list[Strip]:
    """Draw what `camera.picture` does. `faint` is the style of all that is not a cell."""

    @cache
    def style(colours: _Colours) -> Style:
        ink, paper = (colour and f"#{colour.hex()}" for colour in colours)
        return faint + Style(color=ink or None, bgcolor=paper or None)

    def strip(line: _Line) -> Strip:
        runs = groupby(line, itemgetter(1))
        return Strip([Segment("".join(map(itemgetter(0), run)), style(key)) for key, run in runs])

    colour = _in_two_tones if camera.distance >= 0 else _by_state
    return [strip(line) for line in colour(camera, cells, rule, theme)]


def _by_state(camera: Camera, cells: Cells, rule: Rule, theme: Theme) -> Iterator[_Line]:
    """Colour characters that show a part of one cell, or two cells above each other."""
    colours = state_colours(rule.states, theme)
    rows = state_rows(cells, partial(shades, view=camera.view))
    closeness = -camera.distance

    @cache
    def coloured(character: str, upper: int, lower: int) -> tuple[str, _Colours]:
        if character in _WITHOUT_CELLS:
            return character, _Colours()
        if upper and lower and upper != lower:
            return "▀", _Colours(colours[upper], colours[lower])
        return character, _Colours(colours[upper or lower])

    for y, line in enumerate(camera.picture(cells, rule.grid)):
        # A character is 2 × 4 Braille dots, and a cell is 2^closeness of those a side.
        upper, lower = rows[4 * y >> closeness], rows[4 * y + 3 >> closeness]
        yield [
            coloured(character, upper[2 * x >> closeness], lower[2 * x >> closeness])
            for x, character in enumerate(line)
        ]


def _in_two_tones(camera: Camera, cells: Cells, rule: Rule, theme: Theme) -> Iterator[_Line]:
    """Colour Braille. A character has only one ink, so its live cells hide its others."""
    live_tone, other_tone = map(_Colours, two_tones(rule.states, theme))

    @cache
    def coloured(live: str, occupied: str) -> tuple[str, _Colours]:
        if occupied in _WITHOUT_CELLS:
            return occupied, _Colours()
        return (occupied, other_tone) if live == " " else (live, live_tone)

    pictures = (camera.picture(part, rule.grid) for part in (cells.where(rule.states.live), cells))
    for live, occupied in zip(*pictures, strict=True):
        yield map(coloured, live, occupied)
