"""The widget that shows the cells and takes the mouse."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Offset
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from sparselife.cells import Bounds, Cell
from sparselife.pattern import Pattern, to_data
from sparselife.pattern_data import PatternData
from sparselife.pictures import framing, shades, terminal
from sparselife.pictures.colours import THEMES, Theme, blend, with_states
from sparselife.pictures.framing import Fit
from sparselife.pictures.shades import Array
from sparselife.viewer.camera import Camera, GunDetector

_LEFT_BUTTON = 1


class CellCanvas(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "CellCanvas { height: 1fr; }"

    @dataclass
    class Drew(Message):
        """The mouse was pressed on a cell, or has been dragged over more."""

        cells: list[Cell]
        starts_stroke: bool

    class ClickedFromAfar(Message):
        """A click fell on a character that holds several cells."""

    def __init__(self, pattern: Pattern) -> None:
        super().__init__()
        self.pattern = pattern
        self.camera = Camera()
        self.follows = True
        self.has_cursor = False
        """While keys draw, a cursor marks the cell at the camera's centre."""
        self._strips: list[Strip] | None = None
        self._outside: int | None = None
        self._is_fitted = True
        """Until the user moves the camera, a resize fits the pattern again."""
        self._fit: Fit = "bulk"
        self._followed = self._subject()
        """What the camera was to show of the last frame that it followed."""
        self._gun_detector = GunDetector(pattern)
        self._pressed_at: Offset | None = None
        self._held_cell: Cell | None = None
        """While a drag pans, this cell stays under the mouse."""
        self._drawn_cell: Cell | None = None
        """While a drag draws, this is the cell that it has reached."""

    def show(self, pattern: Pattern) -> None:
        self.pattern = pattern
        if self.follows and pattern:
            before, self._followed = self._followed, self._subject()
            self._look(self.camera.following(before, self._followed))
            # To follow a gun's stream would be to lose the gun.
            self.follows = not self._gun_detector.finds_gun_in(pattern)
        else:
            self._look(self.camera)

    def fit(self) -> None:
        """Show the bulk of the pattern or, if the camera does just that already, all of it."""
        self._is_fitted, self._fit = True, "bulk"
        if self.camera.fitted(self._subject()) == self.camera:
            self._fit = "all" if self.count_outside() else "bulk"
        self._followed = self._subject()
        self._look(self.camera.fitted(self._followed))

    def zoom(self, closer: int) -> None:
        self._is_fitted = False
        self._look(self.camera.zoomed(closer))

    def move(self, camera: Camera) -> None:
        """Put the camera where the user wants it, and stop following so that it stays there."""
        self.follows = self._is_fitted = False
        self._look(camera)

    def count_outside(self) -> int:
        if self._outside is None:
            self._outside = framing.count_outside(
                to_data(self.pattern).cells, self.camera.view.window
            )
        return self._outside

    def toggle_following(self) -> None:
        self.follows = not self.follows
        self._followed = self._subject()
        self.show(self.pattern)

    def toggle_cursor(self) -> None:
        self.has_cursor = not self.has_cursor
        self.move(self.camera.for_drawing() if self.has_cursor else self.camera)

    def _subject(self) -> Bounds:
        return framing.subject_of(to_data(self.pattern), self._fit)

    def _look(self, camera: Camera) -> None:
        self.camera, self._strips, self._outside = camera, None, None
        self.has_cursor &= camera.has_large_cells
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._strips is None:
            data, theme = to_data(self.pattern), "dark" if self.app.current_theme.dark else "light"
            colours = with_states(THEMES[theme], data.rule.states)
            self._strips = list(_strips(data, self.camera, colours, self.has_cursor))
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def on_resize(self, event: events.Resize) -> None:
        columns, lines = max(event.size.width, 1), max(event.size.height, 1)
        self._look(replace(self.camera, columns=columns, lines=lines))
        if self._is_fitted:
            self._look(self.camera.fitted(self._subject()))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        cell = self.camera.cell_at(*event.offset)
        if event.button == _LEFT_BUTTON and self.camera.has_large_cells:
            self.move(self.camera)  # following would pull the cells from under the mouse
            self._drawn_cell = cell
            self.post_message(self.Drew([cell], starts_stroke=True))
        else:
            self._pressed_at, self._held_cell = event.offset, cell

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._drawn_cell and self.camera.has_large_cells:
            cell = self.camera.cell_at(*event.offset)
            if cells := _line(self._drawn_cell, cell):
                self.post_message(self.Drew(cells, starts_stroke=False))
            self._drawn_cell = cell
        elif self._held_cell and event.offset != self._pressed_at:
            self._pressed_at = None  # a drag, and no longer a click
            self.move(self.camera.pinned(self._held_cell, *event.offset))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()
        if self._pressed_at is not None and event.button == _LEFT_BUTTON:
            self.post_message(self.ClickedFromAfar())
        self._pressed_at = self._held_cell = self._drawn_cell = None

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._zoom_at(event.offset, 1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._zoom_at(event.offset, -1)

    def _zoom_at(self, pointer: Offset, closer: int) -> None:
        self.move(self.camera.zoomed(closer).pinned(self.camera.cell_at(*pointer), *pointer))


def _line(start: Cell, end: Cell) -> list[Cell]:
    """List the cells after `start` on a straight line to `end`, which a fast mouse skips."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy))
    return [(x + round(dx * i / steps), y + round(dy * i / steps)) for i in range(1, steps + 1)]


# The screen is three arrays by line and column: the numbers of its characters in Unicode, their
# inks and their papers. A colour is the number 0xRRGGBB.


def _strips(data: PatternData, camera: Camera, theme: Theme, has_cursor: bool) -> Iterator[Strip]:
    characters, inks, papers = (_cells if camera.closeness else _braille)(data, camera, theme)
    if data.rule.grid:
        lines = terminal.outlined(_lines(characters), camera.characters_of(data.rule.grid))
        characters, inside = _characters(lines), characters
        inks[characters != inside] = _faint(theme)
    if has_cursor:
        view, height = camera.view, 1 << camera.closeness - 2
        left, top = 2 * height * (view.columns // 2), height * (view.rows // 2)
        cursor = np.s_[top : top + height, left : left + 2 * height]
        papers[cursor] = np.where(characters[cursor] == ord("█"), inks[cursor], papers[cursor])
        inks[cursor] = _numbers(theme.edge)
        characters[cursor] = _characters([f"[{']':>{2 * height - 1}}"[: camera.columns - left]])
    styles = inks << 24 | papers
    starts = np.ones(styles.shape, bool)
    starts[:, 1:] = styles[:, 1:] != styles[:, :-1]
    for line, row, is_start in zip(_lines(characters), styles, starts, strict=True):
        columns = is_start.nonzero()[0]
        runs = [line[start:end] for start, end in pairwise([*columns.tolist(), len(line)])]
        yield Strip(map(Segment, runs, map(_style, row[columns].tolist())), len(line))


def _cells(data: PatternData, camera: Camera, theme: Theme) -> tuple[Array, Array, Array]:
    """Draw characters that show a part of one cell, or two cells above each other."""
    states, colours = shades.states(data.cells, camera.view), _numbers(*theme.states)
    papers = np.full((camera.lines, camera.columns), colours[0])
    if camera.has_large_cells:
        height = 1 << camera.closeness - 2
        states = states.repeat(height, 0).repeat(2 * height, 1)[: camera.lines, : camera.columns]
        characters = _characters([" █"]).take(states > 0)
        middles = np.s_[(height - 1) // 2 :: height, height - 1 :: 2 * height]
        characters[middles] = _characters(["·█"]).take(states[middles] > 0)
        colours[0] = _faint(theme)
        return characters, colours.take(states), papers
    upper, lower = states[::2], states[1::2]
    differ = (upper != lower) & (upper > 0) & (lower > 0)
    papers[differ] = colours[lower[differ]]
    halves = (upper > 0) + 2 * ((lower > 0) & ~differ)
    colours[0] = colours[1]  # Textual's time goes by styled runs, so a blank should start none.
    inks = colours.take(np.where(upper, upper, lower))
    return _characters([terminal.HALF_BLOCKS.alphabet]).take(halves), inks, papers


def _braille(data: PatternData, camera: Camera, theme: Theme) -> tuple[Array, Array, Array]:
    """A character has one ink, the mean colour of its cells. So live cells hide the others."""
    view, states = camera.view, data.rule.states
    papers, inks = (np.full((camera.lines, camera.columns), n) for n in _numbers(*theme.states[:2]))
    if data.cells.plane_count == 1:
        return _characters(terminal.BRAILLE.write(data.cells, view)), inks, papers
    kinds = ([(state in states.live) == kind for state in states.all] for kind in (True, False))
    weights = np.hstack([shades.tint_weights(theme, kind) for kind in kinds])
    dots = shades.totals(data.cells, view, weights).reshape(camera.lines, 4, camera.columns, 2, 8)
    columns = dots.sum(1)
    totals = columns[:, :, 0] + columns[:, :, 1]
    has_live = totals[..., :1] > 0
    lit = np.where(has_live[:, np.newaxis], dots[..., 0], dots[..., 4]) > 0
    codes = shades.packed(lit.reshape(view.rows, view.columns), 2, 4)
    weight, sums = np.split(np.where(has_live, totals[..., :4], totals[..., 4:]), [1], axis=2)
    inks = (sums / np.where(weight, weight, 1)).round().astype(np.int64) @ [1 << 16, 1 << 8, 1]
    return _characters([terminal.BRAILLE.alphabet]).take(codes), inks, papers


def _characters(lines: list[str]) -> Array:
    return np.array(lines).view(np.uint32).reshape(len(lines), -1)


def _lines(characters: Array) -> list[str]:
    return list(characters.view(f"U{characters.shape[1]}").ravel().tolist())


def _faint(theme: Theme) -> int:
    return int(_numbers(blend(theme.background, theme.ink, 0.3))[0])


def _numbers(*colours: str) -> Array:
    return np.array([int(colour[1:], 16) for colour in colours], np.int64)


@lru_cache(maxsize=1 << 14)
def _style(ink_and_paper: int) -> Style:
    ink, paper = divmod(ink_and_paper, 1 << 24)
    return Style(color=f"#{ink:06x}", bgcolor=f"#{paper:06x}")
