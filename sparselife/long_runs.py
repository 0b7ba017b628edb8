"""Runs that keep their finished work when they are stopped, run out of memory or are killed.

A checkpoint is an ordinary pattern file with one more comment, which says what the run started
from. That comment is stored data: a later release must make the same one for the same start.
"""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sparselife import formats, limits
from sparselife.engines import Simulation
from sparselife.errors import ArgumentError, FormatError, LimitError, RuleError, warn
from sparselife.pattern_data import PatternData
from sparselife.support import clock, files
from sparselife.support.signals import AbandonedError, StopRequest, stop_on

FIRST_SAVE_SECONDS = 2.0
MIN_SECONDS_BETWEEN_SAVES = 1.0
SHARE_OF_TIME = 0.05
"""Saving takes at most this share of a run's time."""

CHECKPOINT_MARK = "sparselife checkpoint of a run from "


class ResumableRun:
    """A simulation on its way to the generation `target`, with or without a checkpoint."""

    def __init__(
        self,
        start: PatternData,
        target: int,
        checkpoint: Path | None = None,
        *,
        engine: str = "auto",
        threads: int | None = None,
        max_memory: int | str | None = None,
    ) -> None:
        """Start from the checkpoint if it has a file already, and otherwise from `start`."""
        self.target = limits.checked_integer(target, "the generation")
        self.checkpoint = Checkpoint(checkpoint, start) if checkpoint else None
        self._start = self.checkpoint.load(target) if self.checkpoint else start
        began = clock.now()
        self.simulation = Simulation(
            self._start.cells,
            start.rule,
            self._start.generation,
            engine=engine,
            threads=threads,
            max_memory=max_memory,
        )
        self.seconds = clock.now() - began
        """The time spent on advancing, without imports, compiling and files."""

    @property
    def generation(self) -> int:
        return self.simulation.generation

    @property
    def is_finished(self) -> bool:
        return self.generation == self.target

    def advance(
        self,
        stop: StopRequest,
        on_progress: Callable[[int], object] | None = None,
        until: int | None = None,
    ) -> None:
        """Run to the target, to `until` or to a request to stop, saving the checkpoint when due.

        `reached` stays valid after a LimitError, a MemoryError or an error in `on_progress`.
        """

        def between_slices(generation: int) -> None:
            if self.checkpoint and not self.is_finished and self.checkpoint.is_due(generation):
                self._save_and_go_on(self.checkpoint)
            if on_progress:
                on_progress(generation)

        end = self.target if until is None else min(until, self.target)
        began = clock.now()
        with suppress(AbandonedError):
            self.simulation.advance(end - self.generation, between_slices, stop)
        self.seconds += clock.now() - began

    def reached(self) -> PatternData:
        """Return the pattern as it stands, and free the engine's memory, which saving may need."""
        began = clock.now()
        self.simulation.release()
        self.seconds += clock.now() - began
        return self.snapshot()

    def finish(self, on_progress: Callable[[int], object] | None) -> PatternData:
        """Run to the target for a library's user: save the checkpoint, however the run ends.

        Ctrl-C is put off until the slice has ended and the file is written.
        """
        has_usual_handler = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        with stop_on([signal.SIGINT] if has_usual_handler else []) as stop:
            try:
                self.advance(stop, on_progress)
            finally:
                if self.checkpoint and not self.simulation.is_within_slice:
                    self.checkpoint.save(self.reached())
        if stop:
            raise KeyboardInterrupt
        return self.reached()

    def snapshot(self) -> PatternData:
        cells, generation = self.simulation.cells(), self.simulation.generation
        return replace(self._start, cells=cells, generation=generation)

    def _save_and_go_on(self, checkpoint: Checkpoint) -> None:
        began = clock.now()
        try:
            checkpoint.save(self.snapshot())
        except (OSError, MemoryError, LimitError) as error:
            cause = str(error) or "out of memory"
            warn(f"could not save the checkpoint ({cause}); the run goes on and will try again")
        spent = clock.now() - began
        checkpoint.postpone(spent)
        self.seconds -= spent


class Checkpoint:
    """The file from which a run goes on after a crash."""

    def __init__(self, path: Path, start: PatternData) -> None:
        self.path = path
        self._start = start
        self._format = _format_for(path)
        self._mark = _mark_of(start)
        self._due = clock.now() + FIRST_SAVE_SECONDS
        self._saved_generation: int | None = None
        files.check_rereadable(path)

    def load(self, target: int) -> PatternData:
        """Return what the file holds, or the start if there is no file yet."""
        if not self.path.exists() or not self.path.stat().st_size:
            return self._start
        try:
            saved = formats.load(self.path)
        except (FormatError, RuleError):
            saved = None
        if not (saved and any(comment.startswith(CHECKPOINT_MARK) for comment in saved.comments)):
            raise ArgumentError(f"{self.path} is not the checkpoint of a run: use another file")
        if self._mark not in saved.comments or saved.rule != self._start.rule:
            raise ArgumentError(
                f"{self.path} is the checkpoint of a run from another pattern or rule: "
                "use another file"
            )
        if saved.generation > target:
            raise ArgumentError(
                f"{self.path} is already at generation {saved.generation:,}: "
                "go at least that far, or use another file"
            )
        self._saved_generation = saved.generation
        return replace(self._start, cells=saved.cells, generation=saved.generation)

    def is_due(self, generation: int) -> bool:
        return generation != self._saved_generation and clock.now() >= self._due

    def postpone(self, seconds_spent: float) -> None:
        """Put off the next save for long enough to make up for one that took this long."""
        self._due = clock.now() + max(MIN_SECONDS_BETWEEN_SAVES, seconds_spent / SHARE_OF_TIME)

    def save(self, pattern: PatternData) -> None:
        if pattern.generation == self._saved_generation:
            return
        marked = replace(pattern, comments=(*without_mark(pattern.comments), self._mark))
        try:
            formats.save(marked, self.path, self._format)
        except LimitError as error:
            if self._format == "mc":
                raise
            warn(f"{error}, so {self.path} holds macrocell from now on")
            self._format = "mc"
            formats.save(marked, self.path, self._format)
        self._saved_generation = pattern.generation


def _format_for(path: Path) -> str:
    """Return the format of the extension, or macrocell for a name such as run.ckpt."""
    try:
        format = formats.format_for(path, None)
    except ArgumentError:
        return "mc"
    if format not in ("rle", "mc"):
        raise ArgumentError(f"{path} could not hold the rule and the generation: end it in .mc")
    return format


def _mark_of(start: PatternData) -> str:
    return (
        f"{CHECKPOINT_MARK}generation {start.generation}, rule {start.rule}, "
        f"population {start.live.population}, fingerprint {start.cells.fingerprint:016x}"
    )


def without_mark(comments: Iterable[str]) -> tuple[str, ...]:
    """Return a pattern's own comments, without the one that would make its file a checkpoint."""
    return tuple(comment for comment in comments if not comment.startswith(CHECKPOINT_MARK))
