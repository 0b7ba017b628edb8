"""The viewer's screen, and what its keys do."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.notifications import SeverityLevel
from textual.widgets import Static

from sparselife import formats
from sparselife.errors import SparseLifeError
from sparselife.pattern import Pattern, to_data
from sparselife.support.text import brief, parse_count, power_of_two, printable
from sparselife.viewer import editing, keys
from sparselife.viewer.canvas import CellCanvas
from sparselife.viewer.playback import FRAME_RATE, Playback
from sparselife.viewer.prompt import Answer, Prompt, UnsavedEdits
from sparselife.viewer.saving import Save, suggested_name

INTERRUPTED = 130

_COUNTING_INTERVAL = 0.25  # seconds between counts of the cells that are out of view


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
    BINDINGS: ClassVar[list[BindingType]] = keys.BINDINGS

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
        self._stroke: bool | None = None
        """Whether the drag that is under way makes cells alive, or None if it changes nothing."""

    def compose(self) -> ComposeResult:
        yield self._title_line
        yield self.canvas
        yield self._status_line
        yield Static(keys.footer(), id="keys")

    def on_mount(self) -> None:
        self.playback.start(on_error=lambda error: self.tell(self._describe(error), "error"))
        # Asking the playback, rather than being told, skips the frames that there is no time for.
        self.set_interval(1 / (4 * FRAME_RATE), self._catch_up)
        self.set_interval(_COUNTING_INTERVAL, self._count_outside)
        self._catch_up()
        if not self.playback.pattern:
            self.tell("drag to draw, or press x for random cells; space then plays")

    def on_unmount(self) -> None:
        self.playback.close(timeout=0)

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        """Show a message for a few seconds. Any thread may call this."""
        seconds = 4 if severity == "information" else 12
        self.notify(printable(message), severity=severity, timeout=seconds, markup=False)

    def _catch_up(self) -> None:
        if self.canvas.pattern is not (pattern := self.playback.pattern):
            self.canvas.show(pattern)
        playback, canvas = self.playback, self.canvas
        activity = self._state(), playback.speed, canvas.follows, self._outside, self.size.width
        if activity != self._shown_activity:
            self._title_line.update(self._title(), layout=False)
        position = pattern.generation, pattern.population, canvas.camera.zoom
        if position != self._shown_position:
            self._status_line.update(self._status(), layout=False)
        self._shown_activity, self._shown_position = activity, position

    def _count_outside(self) -> None:
        self._outside = self.canvas.count_outside()

    def _state(self) -> str:
        if self.playback.playing:
            return "playing"
        return "paused" if (goal := self.playback.goal) is None else f"going to {brief(goal)}"

    def _title(self) -> Content:
        playback = self.playback
        pace = f"step {power_of_two(max(playback.speed, 0))}"
        if playback.speed < 0:
            pace += f", {playback.frame_rate} a second"
        name = printable((self.canvas.pattern.name or "sparselife")[:200])
        facts = [self._state(), pace, *["following"] * self.canvas.follows]
        facts += [f"{brief(self._outside)} outside"] if self._outside else []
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

    def action_step(self) -> None:
        self._attempt(self.playback.step_once)

    def action_speed(self, change: int) -> None:
        self._attempt(lambda: self.playback.change_speed(change))

    def action_rewind(self) -> None:
        self._attempt(self.playback.rewind)

    def action_zoom(self, closer: int) -> None:
        self.canvas.zoom(closer)

    def action_pan(self, across: int, down: int) -> None:
        self.canvas.move(self.canvas.camera.panned(across, down))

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
        self.push_screen(keys.Help())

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
        self._edit(partial(editing.filled_at_random, window=self.canvas.camera.view.window))

    def action_clear(self) -> None:
        self._edit(editing.cleared)

    def action_undo(self) -> None:
        self._stroke = None
        if not self.playback.undo():
            self.tell("there is no edit to undo")
        self._catch_up()

    def on_cell_canvas_drew(self, event: CellCanvas.Drew) -> None:
        def begin(pattern: Pattern) -> Pattern:
            alive = event.cells[0] not in pattern
            painted = editing.painted(pattern, event.cells, alive)
            self._stroke = alive
            return painted

        if event.starts_stroke:
            self._stroke = None
            self._edit(begin)
        elif self._stroke is not None:
            grid = to_data(self.playback.pattern).rule.grid
            cells = [cell for cell in event.cells if not grid or cell in grid]
            self._edit(partial(editing.painted, cells=cells, alive=self._stroke), joins_last=True)

    def on_cell_canvas_clicked_from_afar(self) -> None:
        self.tell("zoom in with + to edit cells")

    def _edit(self, change: Callable[[Pattern], Pattern], joins_last: bool = False) -> None:
        def edit() -> None:
            replaced = self.playback.last_edit
            self.playback.edit(change, joins_last=joins_last)
            if replaced is not None and replaced.generation > self.playback.pattern.generation:
                self.tell("this replaces your edits at later generations; u brings them back")

        self._attempt(edit)
