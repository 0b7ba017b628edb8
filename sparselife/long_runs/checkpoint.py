"""The file from which a run goes on after a crash.

It is an ordinary pattern file with one more comment, which says what the run started from. That
comment is stored data: a later release must make the same one for the same start.
"""

from dataclasses import replace
from pathlib import Path

from sparselife import formats
from sparselife.errors import ArgumentError, FormatError, LimitError, RuleError, warn
from sparselife.pattern_data import PatternData
from sparselife.support import clock, files

FIRST_SAVE_SECONDS = 2.0
MIN_SECONDS_BETWEEN_SAVES = 1.0
SHARE_OF_TIME = 0.05
"""Saving takes at most this share of a run's time."""

_MARK = "sparselife checkpoint of a run from "


class Checkpoint:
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
            saved = formats.load(self.path, keep_states=True)
        except (FormatError, RuleError):
            saved = None
        if not (saved and any(comment.startswith(_MARK) for comment in saved.comments)):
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
        own_comments = (comment for comment in pattern.comments if not comment.startswith(_MARK))
        marked = replace(pattern, comments=(*own_comments, self._mark))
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
    cells = start.cells
    return (
        f"{_MARK}generation {start.generation}, rule {start.rule}, "
        f"population {cells.population}, fingerprint {cells.fingerprint:016x}"
    )
