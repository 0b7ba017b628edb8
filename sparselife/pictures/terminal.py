"""Cells as characters, in as much detail as the terminal has room for."""

import shutil
import string
import sys
from bisect import bisect_left
from typing import NamedTuple

from sparselife.cells import Bounds, Cell, Cells, ListedCells
from sparselife.pattern_data import PatternData
from sparselife.pictures import framing
from sparselife.pictures.framing import Fit, Viewport
from sparselife.rules.rule import States
from sparselife.support.text import power_of_two

_LEAST_SIZE = 8  # characters, each way
_SCATTERED = 25  # cells of area for each live one; the ash of a soup has about 35
_LEAST_SHARE = 1 / 3  # of the cells, for a close-up to be shown
_STATE_NAMES = ("." + string.digits[1:] + string.ascii_lowercase).ljust(256, "#")


class Glyphs(NamedTuple):
    """Characters that each show `across` × `down` dots."""

    across: int
    down: int
    alphabet: str
    """The character for each set of lit dots, where bit `across * y + x` is the dot (x, y)."""

    def write(self, cells: Cells, view: Viewport) -> list[str]:
        """Return the lines in which each dot of the view is lit if it holds a cell."""
        across, down, alphabet = self
        columns, lines = -(-view.columns // across), -(-view.rows // down)
        if framing.is_few(cells):
            codes = bytearray(columns * lines)
            for x, y in cells.crop(view.window).to_set():
                i, j = x - view.x >> view.level, y - view.y >> view.level
                codes[j // down * columns + i // across] |= 1 << across * (j % down) + i % across
        else:
            from sparselife.pictures import shades  # loads NumPy

            whole = view._replace(columns=columns * across, rows=lines * down)
            codes = bytearray(shades.packed(shades.shades(cells, whole), across, down).tobytes())
        text = codes.decode("latin-1").translate(alphabet)
        return [text[start : start + columns] for start in range(0, len(text), columns)]


def _braille(lit: int) -> str:
    unicode_bits = (0, 3, 1, 4, 2, 5, 6, 7)
    code = sum(1 << place for bit, place in enumerate(unicode_bits) if lit >> bit & 1)
    return chr(0x2800 + code) if code else " "


LETTERS = Glyphs(1, 1, ".O")
PUNCTUATION = Glyphs(1, 2, " '.:")
HALF_BLOCKS = Glyphs(1, 2, " ▀▄█")
BRAILLE = Glyphs(2, 4, "".join(map(_braille, range(256))))

BOX = "┌─┐│└┘"
ASCII_BOX = "+-+|++"


def can_print(characters: str) -> bool:
    """Say whether the encoding of standard output has all of these characters."""
    try:
        characters.encode(getattr(sys.stdout, "encoding", None) or "utf-8")
    except (UnicodeError, LookupError):
        return False
    return True


def printable_glyphs() -> list[Glyphs]:
    """List the glyphs with square dots that standard output can take, from coarse to fine."""
    fine = [glyphs for glyphs in (HALF_BLOCKS, BRAILLE) if can_print(glyphs.alphabet)]
    return fine or [PUNCTUATION]


def outlined(lines: list[str], inside: Bounds, box: str = BOX) -> list[str]:
    """Draw a line around the characters `inside`, and blank all that lies beyond it."""
    left, top, right, bottom = inside.x, inside.y, inside.right, inside.bottom
    nw, level, ne, upright, sw, se = tuple(box)

    def redrawn(y: int, line: str) -> str:
        if not top - 1 <= y <= bottom:
            return " " * len(line)
        west, east = {top - 1: (nw, ne), bottom: (sw, se)}.get(y, (upright, upright))
        middle = line if top <= y < bottom else level * len(line)
        before = west.rjust(left) if left > 0 else ""
        after = east if right >= 0 else ""
        return (before + middle[max(left, 0) : max(right, 0)] + after).ljust(len(line))[: len(line)]

    return [redrawn(y, line) for y, line in enumerate(lines)]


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
    outside = framing.count_outside(cells, box)
    # A border stands for each pair of the grid's edges that the picture reaches.
    sides = int(grid is not None and box.width == grid.x.size)
    ends = int(grid is not None and box.height == grid.y.size)
    style, level = _finest(box, columns - 2 * sides, lines - 2 * ends, has_caption=outside > 0)

    across, down = framing.dots(box.width, level), framing.dots(box.height, level)
    view = Viewport(box.x, box.y, across, down, level)
    text = _with_states(cells.crop(box) if outside else cells, data.rule.states, view, style)
    if sides or ends:
        text = _bordered(text, sides, ends)
    side = power_of_two(level)
    notes = [f"1 dot = {side} x {side} cells"] if level else []
    notes += [framing.outside_note(outside, cells.population)] if outside else []
    return "\n".join([line.rstrip() for line in text] + (["; ".join(notes)] if notes else []))


def _best_part(cells: Cells, columns: int, lines: int) -> Bounds:
    """Choose the bulk or, if that is scattered objects, the fullest part that fits unscaled.

    Scaled down, small objects would be specks, and together they have no shape to show.
    """
    bulk = framing.subject(framing.bounds_to_show(cells, "bulk"), None)
    style = printable_glyphs()[-1]
    width, height = columns * style.across, lines * style.down
    if cells.population > width * height:  # too many to list, and to show a good share of
        return bulk
    scattered = list(cells.crop(bulk))
    if len(scattered) * _SCATTERED > bulk.width * bulk.height:
        return bulk
    close_up = _fullest_span(_fullest_span(scattered, 1, height), 0, width)
    if len(close_up) < _LEAST_SHARE * cells.population:
        return bulk
    return ListedCells(close_up).bounds or bulk


def _fullest_span(cells: list[Cell], axis: int, length: int) -> list[Cell]:
    """Return the most cells that lie within `length` along x (axis 0) or y (axis 1)."""
    cells = sorted(cells, key=lambda cell: cell[axis])
    positions = [cell[axis] for cell in cells]
    spans = [range(i, bisect_left(positions, at + length)) for i, at in enumerate(positions)]
    return [cells[i] for i in max(spans, key=len)]


def _finest(box: Bounds, columns: int, lines: int, has_caption: bool = False) -> tuple[Glyphs, int]:
    """Choose the largest glyphs that show every cell, or else the smallest and a zoom level."""
    for style in (LETTERS, *printable_glyphs()):
        if box.width <= columns * style.across and box.height <= (lines - has_caption) * style.down:
            return style, 0
    above_caption = lines - 1
    return style, framing.level_to_fit(box, columns * style.across, above_caption * style.down)


def _with_states(cells: Cells, states: States, view: Viewport, style: Glyphs) -> list[str]:
    """Write the states of a rule table by their numbers, and shade any that are not live."""
    if states.are_numbers and states.count > 2 and style is LETTERS:
        state_of = cells.to_states().get
        xs, ys = range(view.x, view.window.right), range(view.y, view.window.bottom)
        return ["".join(_STATE_NAMES[state_of((x, y), 0)] for x in xs) for y in ys]
    lines, live = style.write(cells, view), cells.where(states.live)
    if live.population == cells.population:
        return lines
    blank, shade = style.alphabet[0], "░" if style is not LETTERS and can_print("░") else "+"
    return [
        "".join(shade if a == blank != b else a for a, b in zip(*both, strict=True))
        for both in zip(style.write(live, view), lines, strict=True)
    ]


def _bordered(text: list[str], sides: int, ends: int) -> list[str]:
    padded = [" " * sides + line + " " * sides for line in text[:ends] + text + text[:ends]]
    inside = Bounds(sides, ends, len(text[0]), len(text))
    return outlined(padded, inside, BOX if can_print(BOX) else ASCII_BOX)
