"""Keeps the generation that the viewer shows, and runs a thread that works towards the next.

The viewer's thread never waits for an engine. It sets `pattern` and `goal`, which takes no time.
The worker looks at both between steps, and drops whatever it computed for an earlier request.
"""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from sparselife import limits
from sparselife.engines import Simulation
from sparselife.errors import ArgumentError
from sparselife.pattern import Pattern, snapshot, to_data
from sparselife.support.text import brief

FRAME_RATE = 32
"""Frames a second at speed 0 and above. Each speed below halves it; each above doubles the step."""

_SLOWEST = -5
_FASTEST = limits.MAX_INTEGER_BITS - 1
_PREVIEW_INTERVAL = 0.25  # seconds between the frames that are shown on the way to a distant goal


class _Version(NamedTuple):
    pattern: Pattern
    keyframes: list[Pattern]


class Playback:
    def __init__(self, start: Pattern, simulate: Callable[[Pattern], Simulation]) -> None:
        self.pattern = start
        self.goal: int | None = None
        self.playing = False
        self.speed = 0
        self._simulate = simulate
        self._keyframes = [start]
        """The start and each edit, in order. Every other generation follows from these."""
        self._undo_stack: list[_Version] = []
        self._due = 0.0
        self._closed = False
        self._changed = threading.Condition()
        self._worker: threading.Thread | None = None

    @property
    def step(self) -> int:
        return 1 << max(self.speed, 0)

    @property
    def frame_rate(self) -> int:
        return FRAME_RATE >> max(-self.speed, 0)

    @property
    def last_edit(self) -> Pattern | None:
        """The pattern as the latest edit left it, unless all edits have been undone."""
        return self._keyframes[-1] if self._undo_stack else None

    def play(self) -> None:
        with self._changed:
            self._set_goal(self.pattern.generation + self.step)
            self.playing = True

    def pause(self) -> None:
        with self._changed:
            self.goal, self.playing = None, False

    def step_once(self) -> None:
        with self._changed:
            # Presses add up, even those that come faster than the engine.
            waiting_for = None if self.playing else self.goal
            self.go_to((waiting_for or self.pattern.generation) + self.step)

    def change_speed(self, change: int) -> None:
        with self._changed:
            self.speed = min(max(self.speed + change, _SLOWEST), _FASTEST)
            if self.playing:
                self.play()

    def go_to(self, generation: int) -> None:
        with self._changed:
            self.pause()
            self._set_goal(generation)

    def rewind(self) -> None:
        """Go back to the last edit, or to the start."""
        with self._changed:
            earlier = [k for k in self._keyframes if k.generation < self.pattern.generation]
            self.go_to((earlier or self._keyframes[:1])[-1].generation)

    def edit(self, change: Callable[[Pattern], Pattern], *, joins_last: bool = False) -> None:
        """Change the pattern on show. With `joins_last`, one undo takes back the last edit too."""
        with self._changed:
            self.pause()
            old, new = self.pattern, change(self.pattern)
            if not joins_last:
                self._undo_stack.append(_Version(old, self._keyframes))
            earlier = [k for k in self._keyframes if k.generation < old.generation]
            self.pattern, self._keyframes = new, [*earlier, new]

    def undo(self) -> bool:
        """Go back to just before the last edit. Return False if there is none."""
        with self._changed:
            if not self._undo_stack:
                return False
            self.pause()
            self.pattern, self._keyframes = self._undo_stack.pop()
            return True

    def _set_goal(self, generation: int) -> None:
        limits.checked_integer(generation, "the generation")
        before = [k for k in self._keyframes if k.generation <= generation]
        if not before:
            first = brief(self._keyframes[0].generation)
            raise ArgumentError(f"the pattern starts at generation {first}")
        if not before[-1].generation <= self.pattern.generation <= generation:
            self.pattern = before[-1]
        self.goal, self._due = generation, 0.0
        self._changed.notify()

    # The worker

    def start(self, on_error: Callable[[BaseException], object]) -> None:
        # It is a daemon, because quitting must not wait for a busy engine or for the compiler.
        self._worker = threading.Thread(target=self._serve, args=[on_error], daemon=True)
        self._worker.start()

    def close(self, timeout: float) -> bool:
        """Stop the worker. Return whether it ended within so many seconds."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._worker:
            self._worker.join(timeout)
        return not (self._worker and self._worker.is_alive())

    def _serve(self, on_error: Callable[[BaseException], object]) -> None:
        while not self._closed:
            try:
                self._work()
            except Exception as error:  # a dead worker would look like an endless job
                self.pause()
                on_error(error)

    def _work(self) -> None:
        simulation, source, next_preview = None, None, 0.0
        while request := self._next_request():
            shown, goal = request
            began = time.monotonic()
            if goal == shown.generation:
                self._show(shown, shown, began)
                continue
            if simulation is None or shown is not source or simulation.generation > goal:
                simulation = None  # frees the old engine's memory before the new one takes any
                simulation, source = self._simulate(shown), shown
                next_preview = began + _PREVIEW_INTERVAL
            if simulation.generation < goal:
                simulation.advance_slice(goal - simulation.generation)
            reached, now = simulation.generation, time.monotonic()
            if reached == goal or (reached > shown.generation and now > next_preview):
                frame = _ready_to_draw(snapshot(shown, simulation))
                source = frame if self._show(shown, frame, began) else shown
                # Copying a large pattern out of its engine must not take most of the time.
                next_preview = now + _PREVIEW_INTERVAL + 5 * (time.monotonic() - now)

    def _next_request(self) -> tuple[Pattern, int] | None:
        """Wait until there is a goal and its frame is due. Return None once closed."""
        with self._changed:
            while not self._closed:
                early = self._due - time.monotonic()
                if self.goal is not None and early <= 0:
                    return self.pattern, self.goal
                self._changed.wait(None if self.goal is None else early)
        return None

    def _show(self, old: Pattern, new: Pattern, began: float) -> bool:
        """Put a frame on show, unless the user has asked for something else meanwhile."""
        with self._changed:
            if self.pattern is not old or self.goal is None or self.goal < new.generation:
                return False
            self.pattern = new
            if new.generation == self.goal:
                self.goal = None
                if self.playing:
                    period = 1 / self.frame_rate
                    # Count from when this frame was due, so that small delays do not add up.
                    due = (self._due if began - self._due < period else began) + period
                    self.play()
                    self._due = due
            return True


def _ready_to_draw(pattern: Pattern) -> Pattern:
    """Fill the caches that drawing needs, so that the viewer's thread need not."""
    _ = pattern.population, pattern.bounds, to_data(pattern).cells.population
    return pattern
