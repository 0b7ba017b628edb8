"""The boxes in which the viewer asks a question."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from sparselife.support.text import printable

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
