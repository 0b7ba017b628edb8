"""The viewer's screen and its keys."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.notifications import SeverityLevel
from textual.widgets import Static

from sparselife.errors import SparseLifeError
from sparselife.support.numbers import brief, parse_count, power_of_two
from sparselife.support.printable import printable
from sparselife.viewer.canvas import CellCanvas
from sparselife.viewer.player import FRAME_RATE, Player
from sparselife.viewer.prompt import Answer, Prompt
from sparselife.viewer.saving import Save, suggested_name

INTERRUPTED = 130

_KEYS = {
    "space": "play",
    "n": "step",
    "[ ]": "speed",
    "+ -": "zoom",
    "arrows": "pan",
    "f": "fit",
    "c": "follow",
    "g": "go to",
    "r": "rewind",
    "click": "edit",
    "s": "save",
    "q": "quit",
}


class Viewer(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Screen { overflow: hidden hidden; }
    #title, #status {
        height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; text-overflow: ellipsis;
    }
    #keys { height: auto; max-height: 3; padding: 0 1; background: $surface; }
    ToastRack { margin-bottom: 3; }
    Toast { width: auto; max-width: 100%; padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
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
        Binding("g", "go_to"),
        Binding("r", "rewind"),
        Binding("s", "save"),
        Binding("q", "quit"),
        Binding("ctrl+c", "interrupt", priority=True),
    ]

    def __init__(self, player: Player, describe: Callable[[BaseException], str]) -> None:
        """`describe` turns an error into the line that the command line would print for it."""
        super().__init__()
        self.player = player
        self.canvas = CellCanvas(player.pattern)
        self.saves: list[Save] = []
        self._describe = describe
        self._title_line, self._status_line = Static(id="title"), Static(id="status")
        self._shown_activity: object = None
        self._shown_position: object = None

    def compose(self) -> ComposeResult:
        yield self._title_line
        yield self.canvas
        yield self._status_line
        yield Static(_key_hints(), id="keys")

    def on_mount(self) -> None:
        self.player.start(on_error=lambda error: self.tell(self._describe(error), "error"))
        # Asking the player, rather than being told, skips the frames that there is no time for.
        self.set_interval(1 / (4 * FRAME_RATE), self._catch_up)
        self._catch_up()

    def on_unmount(self) -> None:
        self.player.close(timeout=0)

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        """Show a message for a few seconds. Any thread may call this."""
        seconds = 4 if severity == "information" else 12
        self.notify(printable(message), severity=severity, timeout=seconds, markup=False)

    def _catch_up(self) -> None:
        if self.canvas.pattern is not (pattern := self.player.pattern):
            self.canvas.show(pattern)
        player, canvas = self.player, self.canvas
        activity = self._state(), player.speed, canvas.follows, self.size.width
        if activity != self._shown_activity:
            self._title_line.update(self._title(), layout=False)
        position = pattern.generation, pattern.population, canvas.camera.zoom
        if position != self._shown_position:
            self._status_line.update(self._status(), layout=False)
        self._shown_activity, self._shown_position = activity, position

    def _state(self) -> str:
        if self.player.playing:
            return "playing"
        return "paused" if (goal := self.player.goal) is None else f"going to {brief(goal)}"

    def _title(self) -> Content:
        player = self.player
        pace = f"step {power_of_two(max(player.speed, 0))}"
        if player.speed < 0:
            pace += f", {player.frame_rate} a second"
        name = printable((self.canvas.pattern.name or "sparselife")[:200])
        facts = [self._state(), pace, *["following"] * self.canvas.follows]
        details = "".join(f"  ·  {fact}" for fact in facts)
        room = max(self.size.width - len(details) - 2, 10)
        return Content.assemble(Content.styled(name, "bold").truncate(room, ellipsis=True), details)

    def _status(self) -> Content:
        pattern = self.canvas.pattern
        facts = {
            "generation": brief(pattern.generation),
            "population": brief(pattern.population),
            "zoom": self.canvas.camera.zoom,
            "rule": pattern.rule,
        }
        return Content("  ").join(
            Content.assemble((label, "$text-muted"), " ", (value, "bold"))
            for label, value in facts.items()
        )

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except SparseLifeError as error:
            self.tell(self._describe(error), "error")
        self._catch_up()

    def _pause(self) -> None:
        self._attempt(self.player.pause)

    def _ask(self, question: str, act: Answer, suggestion: str = "") -> None:
        def answer(text: str) -> str | None:
            try:
                return act(text)
            except (SparseLifeError, OSError, ValueError) as error:
                return self._describe(error)

        self.push_screen(Prompt(question, answer, suggestion))

    def action_play_or_pause(self) -> None:
        is_busy = self.player.playing or self.player.goal is not None
        self._attempt(self.player.pause if is_busy else self.player.play)

    def action_step(self) -> None:
        self._attempt(self.player.step_once)

    def action_speed(self, change: int) -> None:
        self._attempt(lambda: self.player.change_speed(change))

    def action_rewind(self) -> None:
        self._attempt(self.player.rewind)

    def action_zoom(self, closer: int) -> None:
        self.canvas.zoom(closer)

    def action_pan(self, across: int, down: int) -> None:
        self.canvas.move(self.canvas.camera.panned(across, down))

    def action_fit(self) -> None:
        self.canvas.fit()

    def action_follow(self) -> None:
        self.canvas.follows = not self.canvas.follows
        self.canvas.show(self.canvas.pattern)

    def action_go_to(self) -> None:
        def go(text: str) -> None:
            origin = self.player.pattern.generation if text.startswith("+") else 0
            self.player.go_to(origin + parse_count(text.removeprefix("+")))

        self._pause()
        self._ask("Go to generation: 5000, 1e12, 2**40, or +100 from here", go)

    def action_save(self) -> None:
        self._pause()
        save = Save(self.canvas.pattern, on_end=self._report)
        self.saves.append(save)
        question = f"Save generation {brief(save.pattern.generation)} as .rle, .mc, .cells or .lif"
        self._ask(question, save.begin, suggested_name(save.pattern))

    def _report(self, save: Save) -> None:
        if save.error:
            self.tell(f"{save.path} was not written: {self._describe(save.error)}", "error")
        else:
            self.tell(f"saved {save.path}")

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)

    def on_cell_canvas_clicked(self, click: CellCanvas.Clicked) -> None:
        if (cell := click.cell) is None:
            self.tell("zoom in with + to edit cells")
            return
        self.canvas.move(self.canvas.camera)  # following would pull the cells from under the mouse
        self._attempt(lambda: self.player.toggle(cell))


def _key_hints() -> Content:
    # No-break spaces keep each key on one line with its meaning.
    return Content("  ").join(
        Content.assemble((key.replace(" ", "\xa0"), "bold $accent"), f" {use}".replace(" ", "\xa0"))
        for key, use in _KEYS.items()
    )
