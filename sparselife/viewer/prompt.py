"""A question in a box, which stays open until its answer is accepted."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from sparselife.support.printable import printable

Answer = Callable[[str], str | None]
"""This function acts on what was typed, or returns an objection to it."""


class Prompt(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    DEFAULT_CSS = """
    Prompt { align: center middle; }
    Prompt > Vertical {
        width: 66; max-width: 100%; height: auto; padding: 0 1;
        border: round $primary; background: $surface;
    }
    Prompt #remark { color: $text-muted; }
    Prompt #remark.objection { color: $text-warning; }
    """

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
