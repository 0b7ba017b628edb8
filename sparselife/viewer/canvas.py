"""The widget that shows the cells and takes the mouse."""

import re
from dataclasses import dataclass, replace
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.geometry import Offset
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from sparselife.cells import Bounds, Cell
from sparselife.pattern import Pattern, to_data
from sparselife.pictures import framing, glyphs
from sparselife.pictures.bulk import Fit, bounds_to_show, count_outside
from sparselife.pictures.themes import THEMES
from sparselife.viewer import editing
from sparselife.viewer.camera import Camera
from sparselife.viewer.colours import coloured_strips
from sparselife.viewer.gun_detector import GunDetector

_LEFT_BUTTON = 1

# Textual's time goes by the number of styled runs, so a run takes in the blanks after it.
_FAINT_RUN = re.compile(f"([·{glyphs.BOX}][ ·{glyphs.BOX}]*)")


class CellCanvas(Widget):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"canvas--faint"}
    DEFAULT_CSS = """
    CellCanvas { height: 1fr; color: $foreground; background: $background; }
    CellCanvas > .canvas--faint { color: $foreground 30%; }
    """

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
            self._outside = count_outside(to_data(self.pattern).cells, self.camera.view.window)
        return self._outside

    def toggle_following(self) -> None:
        self.follows = not self.follows
        self._followed = self._subject()
        self.show(self.pattern)

    def _subject(self) -> Bounds:
        data = to_data(self.pattern)
        return framing.subject(bounds_to_show(data.cells, self._fit), data.rule.grid)

    def _look(self, camera: Camera) -> None:
        self.camera, self._strips, self._outside = camera, None, None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._strips is None:
            self._strips = self._paint()
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def _paint(self) -> list[Strip]:
        data = to_data(self.pattern)
        styles = self.rich_style, self.get_component_rich_style("canvas--faint")
        if not data.rule.has_two_states:
            theme = THEMES["dark" if self.app.current_theme.dark else "light"]
            return coloured_strips(self.camera, data.cells, data.rule, theme, faint=styles[1])

        def strip(line: str) -> Strip:
            runs = enumerate(_FAINT_RUN.split(line))
            return Strip([Segment(run, styles[i % 2]) for i, run in runs if run], len(line))

        return [strip(line) for line in self.camera.picture(data.cells, data.rule.grid)]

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
            if cells := editing.line(self._drawn_cell, cell):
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
