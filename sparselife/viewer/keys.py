"""The viewer's keys: what they are bound to, the footer that names the main ones, and the help."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from sparselife.viewer.prompt import Dialog

BINDINGS: list[BindingType] = [
    Binding("space", "play_or_pause"),
    Binding("n,enter", "step"),
    Binding("right_square_bracket", "speed(1)"),
    Binding("left_square_bracket", "speed(-1)"),
    Binding("plus,equals_sign", "zoom(1)"),
    Binding("minus", "zoom(-1)"),
    Binding("left,h", "pan(-1, 0)"),
    Binding("right,l", "pan(1, 0)"),
    Binding("up,k", "pan(0, -1)"),
    Binding("down,j", "pan(0, 1)"),
    Binding("f", "fit"),
    Binding("c", "follow"),
    Binding("o,0,home", "origin"),
    Binding("g", "go_to"),
    Binding("r", "rewind"),
    Binding("x", "fill"),
    Binding("delete,backspace", "clear"),
    Binding("u,ctrl+z", "undo"),
    Binding("s", "save"),
    Binding("question_mark", "help"),
    Binding("q", "quit"),
    Binding("ctrl+c", "interrupt", priority=True),
]

# This must fit in one line of 80 columns.
_FOOTER = {
    "space": "play",
    "n": "step",
    "[]": "speed",
    "+-": "zoom",
    "f": "fit",
    "x": "random",
    "s": "save",
    "?": "help",
    "q": "quit",
}
_HELP = {
    "space": "play or pause",
    "n": "one step",
    "[ ]": "slower, faster",
    "g": "go to a generation",
    "r": "rewind to the last edit, or to the start",
    "+ - wheel": "zoom",
    "arrows": "pan; so does a drag with the right button",
    "f": "fit the bulk; again, fit the strays too",
    "c": "follow the pattern, or stop following",
    "o": "go to the origin",
    "click, drag": "draw or erase, at zoom 4:1 or closer",
    "x": "fill the screen at random",
    "Delete": "clear the board",
    "u": "undo an edit",
    "s": "save",
    "q": "quit",
}


def footer() -> Content:
    return Content("  ").join(_hint(key, use) for key, use in _FOOTER.items())


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,space,enter", "dismiss")]

    def compose(self) -> ComposeResult:
        width = max(map(len, _HELP)) + 1
        with Vertical():
            yield Static(Content("\n").join(_hint(k.ljust(width), use) for k, use in _HELP.items()))
            yield Static("Esc closes", id="remark")


def _hint(key: str, use: str) -> Content:
    return Content.assemble((key, "bold $accent"), f" {use}")
