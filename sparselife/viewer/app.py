"""The viewer's screen, and what its keys do."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.notifications import SeverityLevel
from textual.widgets import Static

from sparselife import formats
from sparselife.cells import Cell
from sparselife.errors import SparseLifeError
from sparselife.pattern import Pattern, to_data
from sparselife.support.text import brief, parse_count, power_of_two, printable
from sparselife.viewer.canvas import CellCanvas
from sparselife.viewer.dialogs import Answer, Help, Prompt, Save, UnsavedEdits, hint, suggested_name
from sparselife.viewer.playback import FRAME_RATE, Playback, cleared, filled_at_random, painted

INTERRUPTED = 130

_COUNTING_INTERVAL = 0.25  # seconds between counts of the cells that are out of view
# This must fit in one line of 80 columns.
_FOOTER = {
    "space": "play",
    "nb": "step",
    "[]": "speed",
    "+-": "zoom",
    "f": "fit",
    "d": "draw",
    "s": "save",
    "?": "help",
    "q": "quit",
}


class Viewer(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Screen { overflow: hidden hidden; }
    #title, #status, #keys {
        height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; text-overflow: ellipsis;
    }
    #keys { background: $surface; }
    ToastRack { margin-bottom: 2; }
    Toast { width: auto; max-width: 100%; padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play_or_pause"),
        Binding("n", "step(1)"),
        Binding("b", "step(-1)"),
        Binding("enter", "draw_or_step"),
        Binding("d", "cursor"),
        Binding("escape", "leave_cursor"),
        Binding("p", "choose_pen"),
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

    def __init__(self, playback: Playback, describe: Callable[[BaseException], str]) -> None:
        """`describe` turns an error into the line that the command line would print for it."""
        super().__init__()
        self.playback = playback
        self.canvas = CellCanvas(playback.pattern)
        self.saves: list[Save] = []
        self._describe = describe
        self._title_line, self._status_line = Static(id="title"), Static(id="status")
        self._shown_activity: object = None
        self._shown_position: object = None
        self._outside = 0
        self._pen = 1
        self._stroke: int | None = None
        """The state that the drag under way gives to cells, or None if it changes nothing."""

    def compose(self) -> ComposeResult:
        yield self._title_line
        yield self.canvas
        yield self._status_line
        yield Static(Content("  ").join(hint(*item) for item in _FOOTER.items()), id="keys")

    def on_mount(self) -> None:
        self.playback.start(on_error=lambda error: self.tell(self._describe(error), "error"))
        # Asking the playback, rather than being told, skips the frames that there is no time for.
        self.set_interval(1 / (4 * FRAME_RATE), self._catch_up)
        self.set_interval(_COUNTING_INTERVAL, self._count_outside)
        self._catch_up()
        if not self.playback.pattern:
            self.tell("drag to draw, or press d; x gives random cells, and space plays")

    def on_unmount(self) -> None:
        self.playback.close(timeout=0)

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        """Show a message for a few seconds. Any thread may call this."""
        seconds = 4 if severity == "information" else 12
        self.notify(printable(message), severity=severity, timeout=seconds, markup=False)

    def _catch_up(self) -> None:
        if self.canvas.pattern is not (pattern := self.playback.pattern):
            self.canvas.show(pattern)
        activity = self._facts(), self.size.width
        if activity != self._shown_activity:
            self._title_line.update(self._title(), layout=False)
        position = pattern.generation, pattern.population, self.canvas.camera.zoom
        if position != self._shown_position:
            self._status_line.update(self._status(), layout=False)
        self._shown_activity, self._shown_position = activity, position

    def _count_outside(self) -> None:
        self._outside = self.canvas.count_outside()

    def _facts(self) -> list[str]:
        playback, canvas = self.playback, self.canvas
        state = "paused" if (goal := playback.goal) is None else f"going to {brief(goal)}"
        pace = f"step {power_of_two(max(playback.speed, 0))}"
        if playback.speed < 0:
            pace += f", {playback.frame_rate} a second"
        facts = ["playing" if playback.playing else state, pace, *["following"] * canvas.follows]
        if canvas.has_cursor:
            facts.append("drawing at {}, {}".format(*map(brief, canvas.camera.centre)))
        facts += [f"pen {self._pen}"] if self._pen > 1 else []
        return facts + ([f"{brief(self._outside)} outside"] if self._outside else [])

    def _title(self) -> Content:
        name = printable((self.canvas.pattern.name or "sparselife")[:200])
        details = "".join(f"  ·  {fact}" for fact in self._facts())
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
        self._attempt(self.playback.pause)

    def _ask(self, question: str, act: Answer, suggestion: str = "") -> None:
        def answer(text: str) -> str | None:
            try:
                return act(text)
            except (SparseLifeError, OSError, ValueError) as error:
                return self._describe(error)

        self.push_screen(Prompt(question, answer, suggestion))

    def action_play_or_pause(self) -> None:
        is_busy = self.playback.playing or self.playback.goal is not None
        self._attempt(self.playback.pause if is_busy else self.playback.play)

    def action_step(self, direction: int) -> None:
        self._attempt(lambda: self.playback.step_once(direction))

    def action_speed(self, change: int) -> None:
        self._attempt(lambda: self.playback.change_speed(change))

    def action_rewind(self) -> None:
        self._attempt(self.playback.rewind)

    def action_zoom(self, closer: int) -> None:
        self.canvas.zoom(closer)

    def action_pan(self, across: int, down: int) -> None:
        camera = self.canvas.camera
        self.canvas.move((camera.moved if self.canvas.has_cursor else camera.panned)(across, down))

    def action_fit(self) -> None:
        self.canvas.fit()

    def action_follow(self) -> None:
        self.canvas.toggle_following()

    def action_origin(self) -> None:
        self.canvas.move(self.canvas.camera.at_origin())

    def action_go_to(self) -> None:
        def go(text: str) -> None:
            origin = self.playback.pattern.generation if text.startswith("+") else 0
            self.playback.go_to(origin + parse_count(text.removeprefix("+")))

        self._pause()
        self._ask("Go to generation: 5000, 1e12, 2**40, or +100 from here", go)

    def action_save(self) -> None:
        self._pause()
        save = Save(self.canvas.pattern, self.playback.last_edit, on_end=self._report)
        self.saves.append(save)
        question = (
            f"Save generation {brief(save.pattern.generation)} as {formats.listed_extensions()}"
        )
        self._ask(question, save.begin, suggested_name(save.pattern))

    def _report(self, save: Save) -> None:
        if save.error:
            self.tell(f"{save.path} was not written: {self._describe(save.error)}", "error")
        else:
            self.tell(f"saved {save.path}")

    def action_help(self) -> None:
        self.push_screen(Help())

    async def action_quit(self) -> None:
        self._leave(0)

    def action_interrupt(self) -> None:
        self._leave(INTERRUPTED)

    def _leave(self, status: int) -> None:
        """Quit, but first ask if edits would be lost. Ctrl-C answers that question with yes."""

        def decide(choice: str | None) -> None:
            if choice == "discard":
                self.exit(return_code=status)
            elif choice == "save":
                self.action_save()

        edit = self.playback.last_edit
        is_saved = edit is None or any(save.keeps(edit) for save in self.saves)
        if is_saved or isinstance(self.screen, UnsavedEdits):
            self.exit(return_code=status)
        else:
            self._pause()
            self.push_screen(UnsavedEdits(), decide)

    # Edits

    def action_fill(self) -> None:
        self.canvas.move(self.canvas.camera)
        self._edit(partial(filled_at_random, window=self.canvas.camera.view.window))

    def action_clear(self) -> None:
        self._edit(cleared)

    def action_undo(self) -> None:
        self._stroke = None
        if not self.playback.undo():
            self.tell("there is no edit to undo")
        self._catch_up()

    def action_cursor(self) -> None:
        self.canvas.toggle_cursor()
        if self.canvas.has_cursor:
            self.tell("arrows move, Enter draws or erases, d stops drawing")

    def action_leave_cursor(self) -> None:
        if self.canvas.has_cursor:
            self.canvas.toggle_cursor()

    def action_draw_or_step(self) -> None:
        if self.canvas.has_cursor:
            self._begin_stroke(self.canvas.camera.centre)
        else:
            self.action_step(1)

    def action_choose_pen(self) -> None:
        def choose(text: str) -> str | None:
            if not 1 <= (state := parse_count(text)) <= last:
                return f"this rule has no state {brief(state)} to draw in"
            self._pen = state
            return None

        last = to_data(self.playback.pattern).rule.states.count - 1
        self._ask(f"Draw in which state, from 1 to {last}?", choose)

    def on_cell_canvas_drew(self, event: CellCanvas.Drew) -> None:
        if event.starts_stroke:
            self._begin_stroke(event.cells[0])
        elif self._stroke is not None:
            cells = list(filter(self._is_on_grid, event.cells))
            self._edit(partial(painted, cells=cells, state=self._stroke), joins_last=True)

    def _begin_stroke(self, cell: Cell) -> None:
        """Draw, or erase if the cell has the pen's state. Pen 1 also erases a marked live cell."""

        def begin(pattern: Pattern) -> Pattern:
            data = to_data(pattern)
            cells = data.live if self._pen == 1 and data.rule.states.are_marks else data.cells
            self._stroke = 0 if cells.state_of(cell) == self._pen else self._pen
            return painted(pattern, [cell], self._stroke)

        self._stroke = None
        if self._is_on_grid(cell):
            self._edit(begin)
        else:
            self.tell("that cell is outside the grid", "error")

    def _is_on_grid(self, cell: Cell) -> bool:
        grid = to_data(self.playback.pattern).rule.grid
        return not grid or cell in grid

    def on_cell_canvas_clicked_from_afar(self) -> None:
        self.tell("zoom in with + to edit cells")

    def _edit(self, change: Callable[[Pattern], Pattern], joins_last: bool = False) -> None:
        def edit() -> None:
            replaced = self.playback.last_edit
            self.playback.edit(change, joins_last=joins_last)
            if replaced is not None and replaced.generation > self.playback.pattern.generation:
                self.tell("this replaces your edits at later generations; u brings them back")

        self._attempt(edit)
