"""The boxes in which the viewer lists its keys, asks a question, or saves a file."""

import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from sparselife import formats
from sparselife.pattern import Pattern, to_data
from sparselife.support import files
from sparselife.support.text import printable

_LARGEST_RLE = 10**6  # cells; beyond that, macrocell is the better suggestion
_HELP = {
    "space": "play or pause",
    "n b": "one step forward, or back",
    "[ ]": "slower, faster",
    "g": "go to a generation",
    "r": "rewind to the last edit, or to the start",
    "+ - wheel": "zoom",
    "arrows": "pan; so does a drag with the right button",
    "f": "fit the bulk; again, fit the strays too",
    "c": "follow the pattern, or stop following",
    "o": "go to the origin",
    "click, drag": "draw or erase, at zoom 4:1 or closer",
    "d": "draw by keyboard: arrows move, Enter marks",
    "p": "choose the state to draw in",
    "x": "fill the screen at random",
    "Delete": "clear the board",
    "u": "undo an edit",
    "s": "save",
    "q": "quit",
}

Answer = Callable[[str], str | None]
"""This function acts on what was typed, or returns an objection to it."""


Result = TypeVar("Result")


class Dialog(ModalScreen[Result]):
    """A box in the middle of the screen, which Esc closes."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > Vertical {
        width: 66; max-width: 100%; height: auto; padding: 0 1;
        border: round $primary; background: $surface;
    }
    Dialog #remark { color: $text-muted; }
    Dialog #remark.objection { color: $text-warning; }
    """


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,space,enter", "dismiss")]

    def compose(self) -> ComposeResult:
        width = max(map(len, _HELP)) + 1
        with Vertical():
            yield Static(Content("\n").join(hint(k.ljust(width), use) for k, use in _HELP.items()))
            yield Static("Esc closes", id="remark")


def hint(key: str, use: str) -> Content:
    return Content.assemble((key, "bold $accent"), f" {use}")


class UnsavedEdits(Dialog[str]):
    """Ends with "discard", "save", or None to go back."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss('discard')"),
        Binding("s", "dismiss('save')"),
        Binding("n", "dismiss"),
    ]

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static("Quit and lose the edits that you have not saved?")
            yield Static("y quits, s saves, Esc goes back", id="remark")


class Prompt(Dialog[None]):
    """Asks for a line of text, and stays open until its answer is accepted."""

    def __init__(self, question: str, answer: Answer, suggestion: str = "") -> None:
        super().__init__()
        self._question, self._answer, self._suggestion = question, answer, suggestion

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(self._question, markup=False)
            yield Input(self._suggestion)
            yield Static("Enter confirms, Esc cancels", id="remark", markup=False)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if not self.is_active:  # Enter was pressed twice
            return
        if objection := self._answer(event.value.strip()):
            self.query_one("#remark", Static).add_class("objection").update(printable(objection))
        else:
            self.dismiss()


def suggested_name(pattern: Pattern) -> str:
    stem = "-".join(re.findall(r"[a-z0-9]+", (pattern.name or "").lower()))[:40] or "pattern"
    cell_count = to_data(pattern).cells.population
    extension = "rle" if cell_count <= _LARGEST_RLE else "mc"
    return f"{stem}.gen{pattern.generation}.{extension}"


class Save(threading.Thread):
    """Writes one pattern to a file, in a thread because a large one takes a while."""

    def __init__(
        self, pattern: Pattern, last_edit: Pattern | None, on_end: Callable[["Save"], object]
    ) -> None:
        super().__init__()
        self.pattern = pattern
        self.path = Path()
        self.error: Exception | None = None
        self._last_edit = last_edit
        self._on_end = on_end

    def keeps(self, edit: Pattern) -> bool:
        """Say whether the file holds that edit, or what became of it, or is about to."""
        is_written = self.ident is not None and self.error is None
        return is_written and edit is self._last_edit and edit.generation <= self.pattern.generation

    def begin(self, name: str) -> str | None:
        """Start to write, or return why not. An existing file has to be named twice running."""
        asked_before, self.path = self.path, Path(name)
        if name.startswith("~/"):
            self.path = Path.home() / name.removeprefix("~/")
        formats.format_for(self.path, None)
        files.check_writable(self.path)
        if self.path.exists() and self.path != asked_before:
            return f"{name} exists. Press Enter again to replace it."
        self.start()
        return None

    def run(self) -> None:
        try:
            self.pattern.save(self.path)
        except Exception as error:  # whatever it is, the user must not think the file saved
            self.error = error
        self._on_end(self)
