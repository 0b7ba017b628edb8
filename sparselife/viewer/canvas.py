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
from sparselife.viewer.camera import Camera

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
    class Clicked(Message):
        cell: Cell | None
        """None if the character holds several cells."""

    def __init__(self, pattern: Pattern) -> None:
        super().__init__()
        self.pattern = pattern
        self.camera = Camera()
        self.follows = True
        self._strips: list[Strip] | None = None
        self._is_fitted = True
        """Until the user moves the camera, a resize fits the pattern again."""
        self._pressed_at: Offset | None = None
        self._held_cell: Cell | None = None

    def show(self, pattern: Pattern) -> None:
        before, self.pattern = self._subject(), pattern
        if self.follows and pattern:
            self._look(self.camera.following(before, self._subject()))
        else:
            self._look(self.camera)

    def fit(self) -> None:
        self._is_fitted = True
        self._look(self.camera.fitted(self._subject()))

    def zoom(self, closer: int) -> None:
        self._is_fitted = False
        self._look(self.camera.zoomed(closer))

    def move(self, camera: Camera) -> None:
        """Put the camera where the user wants it, and stop following so that it stays there."""
        self.follows = self._is_fitted = False
        self._look(camera)

    def _subject(self) -> Bounds:
        return framing.subject(self.pattern.bounds, to_data(self.pattern).rule.grid)

    def _look(self, camera: Camera) -> None:
        self.camera, self._strips = camera, None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._strips is None:
            self._strips = self._paint()
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def _paint(self) -> list[Strip]:
        data = to_data(self.pattern)
        styles = self.rich_style, self.get_component_rich_style("canvas--faint")

        def strip(line: str) -> Strip:
            runs = enumerate(_FAINT_RUN.split(line))
            return Strip([Segment(run, styles[i % 2]) for i, run in runs if run], len(line))

        return [strip(line) for line in self.camera.picture(data.cells, data.rule.grid)]

    def on_resize(self, event: events.Resize) -> None:
        columns, lines = max(event.size.width, 1), max(event.size.height, 1)
        self._look(replace(self.camera, columns=columns, lines=lines))
        if self._is_fitted:
            self.fit()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._pressed_at, self._held_cell = event.offset, self.camera.cell_at(*event.offset)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._held_cell and event.offset != self._pressed_at:
            self._pressed_at = None  # a drag, and no longer a click
            self.move(self.camera.pinned(self._held_cell, *event.offset))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()
        if self._pressed_at is not None and event.button == 1:
            cell = self._held_cell if self.camera.has_large_cells else None
            self.post_message(self.Clicked(cell))
        self._pressed_at = self._held_cell = None

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._zoom_at(event.offset, 1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._zoom_at(event.offset, -1)

    def _zoom_at(self, pointer: Offset, closer: int) -> None:
        self.move(self.camera.zoomed(closer).pinned(self.camera.cell_at(*pointer), *pointer))
