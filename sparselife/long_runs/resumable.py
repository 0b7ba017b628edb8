"""A run to a target generation that can be stopped between slices, saved and taken up again."""

import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sparselife import limits
from sparselife.engines import Simulation
from sparselife.errors import LimitError, warn
from sparselife.long_runs.checkpoint import Checkpoint
from sparselife.pattern_data import PatternData
from sparselife.support import clock
from sparselife.support.signals import AbandonedError, StopRequest, stop_on


class ResumableRun:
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
    def is_finished(self) -> bool:
        return self.simulation.generation == self.target

    def advance(self, stop: StopRequest, on_progress: Callable[[int], object] | None) -> None:
        """Run until the target is reached or a stop is requested, saving the checkpoint when due.

        `reached` stays valid after a LimitError, a MemoryError or an error in `on_progress`.
        """

        def between_slices(generation: int) -> None:
            if self.checkpoint and not self.is_finished and self.checkpoint.is_due(generation):
                self._save_and_go_on(self.checkpoint)
            if on_progress:
                on_progress(generation)

        began = clock.now()
        with suppress(AbandonedError):
            self.simulation.advance(self.target - self.simulation.generation, between_slices, stop)
        self.seconds += clock.now() - began

    def reached(self) -> PatternData:
        """Return the pattern as it stands, and free the engine's memory, which saving may need."""
        began = clock.now()
        self.simulation.release()
        self.seconds += clock.now() - began
        return self._snapshot()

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

    def _snapshot(self) -> PatternData:
        cells, generation = self.simulation.cells(), self.simulation.generation
        return replace(self._start, cells=cells, generation=generation)

    def _save_and_go_on(self, checkpoint: Checkpoint) -> None:
        began = clock.now()
        try:
            checkpoint.save(self._snapshot())
        except (OSError, MemoryError, LimitError) as error:
            cause = str(error) or "out of memory"
            warn(f"could not save the checkpoint ({cause}); the run goes on and will try again")
        spent = clock.now() - began
        checkpoint.postpone(spent)
        self.seconds -= spent
