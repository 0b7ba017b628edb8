"""Keeps the generation that the viewer shows and its edits, and works towards the next one.

The viewer's thread never waits for an engine. It sets a source and a goal, which takes no time.
A worker thread looks at both between steps, and drops what it computed for an earlier request.
"""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from sortedcontainers import SortedDict

from sparselife import limits
from sparselife.board import random_soup
from sparselife.cells import Bounds, Cell, Cells, ListedCells
from sparselife.engines import Simulation
from sparselife.errors import ArgumentError
from sparselife.pattern import Pattern, from_data, snapshot, to_data
from sparselife.pictures import framing
from sparselife.support.text import brief

FRAME_RATE = 32
"""Frames a second at speed 0 and above. Each speed below halves it; each above doubles the step."""

_SLOWEST = -5
_FASTEST = limits.MAX_INTEGER_BITS - 1
_PREVIEW_INTERVAL = 0.25  # seconds between the frames that are shown on the way to a distant goal
_LARGEST_SOUP = 512  # cells a side


class _Version(NamedTuple):
    pattern: Pattern
    keyframes: Any


class Playback:
    def __init__(self, start: Pattern, simulate: Callable[[Pattern], Simulation]) -> None:
        self.pattern = start
        self.goal: int | None = None
        self.playing = False
        self.speed = 0
        self._simulate = simulate
        self._source = start
        """The goal is reached from here: the pattern on show, or else a keyframe."""
        self._keyframes = SortedDict({start.generation: start})
        """The start and each edit, by generation. Every other generation follows from these."""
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
        return self._keyframes.values()[-1] if self._undo_stack else None

    def play(self) -> None:
        with self._changed:
            self._set_goal(self.pattern.generation + self.step)
            self.playing = True

    def pause(self) -> None:
        with self._changed:
            self.goal, self.playing, self._source = None, False, self.pattern

    def step_once(self, direction: int) -> None:
        """Go one step forward (1) or back (-1), but not beyond the start."""
        with self._changed:
            # Presses add up, even those that come faster than the engine.
            now = self.pattern.generation if self.playing or self.goal is None else self.goal
            start = self._keyframes.keys()[0]
            self.go_to(max(now + direction * self.step, start if now > start else start - 1))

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
            earlier = self._keyframes.bisect_left(self.pattern.generation)
            self.go_to(self._keyframes.keys()[max(earlier - 1, 0)])

    def edit(self, change: Callable[[Pattern], Pattern], *, joins_last: bool = False) -> None:
        """Change the pattern on show. With `joins_last`, one undo takes back the last edit too."""
        with self._changed:
            self.pause()
            old, new = self.pattern, change(self.pattern)
            if not joins_last:
                self._undo_stack.append(_Version(old, self._keyframes))
            self._keyframes = keyframes = self._keyframes.copy()
            del keyframes.keys()[keyframes.bisect_left(old.generation) :]
            self.pattern = self._source = keyframes[old.generation] = new

    def undo(self) -> bool:
        """Go back to just before the last edit. Return False if there is none."""
        with self._changed:
            if not self._undo_stack:
                return False
            self.pattern, self._keyframes = self._undo_stack.pop()
            self.pause()
            return True

    def _set_goal(self, generation: int) -> None:
        limits.checked_integer(generation, "the generation")
        if not (before := self._keyframes.bisect_right(generation)):
            first = brief(self._keyframes.keys()[0])
            raise ArgumentError(f"the pattern starts at generation {first}")
        keyframe = self._keyframes.values()[before - 1]
        if keyframe.generation == generation:
            self.pattern = keyframe
        is_on_the_way = keyframe.generation <= self.pattern.generation <= generation
        self._source = self.pattern if is_on_the_way else keyframe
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
                    return self._source, self.goal
                self._changed.wait(None if self.goal is None else early)
        return None

    def _show(self, old: Pattern, new: Pattern, began: float) -> bool:
        """Put a frame on show, unless the user has asked for something else meanwhile."""
        with self._changed:
            if self._source is not old or self.goal is None or self.goal < new.generation:
                return False
            self.pattern = self._source = new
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


# Each edit returns a pattern with the same rule, name and generation.


def painted(pattern: Pattern, cells: Iterable[Cell], state: int) -> Pattern:
    old, paint = to_data(pattern).cells, ListedCells(cells)
    return _with_cells(pattern, old | paint.painted(state) if state else old - paint)


def cleared(pattern: Pattern) -> Pattern:
    return _with_cells(pattern, ListedCells())


def filled_at_random(pattern: Pattern, window: Bounds) -> Pattern:
    """Replace the cells in the window, or in the middle of a large one, with a random soup."""
    old, grid = to_data(pattern).cells, to_data(pattern).rule.grid
    box = window.intersection(Bounds(*framing.centre(window), 0, 0).grown(_LARGEST_SOUP // 2))
    if not (box := box and box.intersection(Bounds(*grid.overlap(box)) if grid else box)):
        raise ArgumentError("the grid is out of view: press o to go back to it")
    soup = to_data(random_soup(box.width, box.height)).cells.shift(box.x, box.y)
    return _with_cells(pattern, (old - old.crop(box)) | soup)


def _with_cells(pattern: Pattern, cells: Cells) -> Pattern:
    return from_data(replace(to_data(pattern), cells=cells))
