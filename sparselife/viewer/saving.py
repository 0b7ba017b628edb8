"""Saving from the viewer, which overwrites nothing unasked."""

import re
import threading
from collections.abc import Callable
from pathlib import Path

from sparselife import formats
from sparselife.pattern import Pattern, to_data
from sparselife.support import files

_LARGEST_RLE = 10**6  # cells; beyond that, macrocell is the better suggestion


def suggested_name(pattern: Pattern) -> str:
    stem = "-".join(re.findall(r"[a-z0-9]+", (pattern.name or "").lower()))[:40] or "pattern"
    cell_count = to_data(pattern).cells.population
    extension = "rle" if cell_count <= _LARGEST_RLE else "mc"
    return f"{stem}.gen{pattern.generation}.{extension}"


class Save(threading.Thread):
    """Writes one pattern to a file, in a thread because a large one takes a while."""

    def __init__(
        self, pattern: Pattern, last_edit: Pattern | None, on_end: Callable[["Save"], object]
    ) -> None:
        super().__init__()
        self.pattern = pattern
        self.path = Path()
        self.error: Exception | None = None
        self._last_edit = last_edit
        self._on_end = on_end

    def keeps(self, edit: Pattern) -> bool:
        """Say whether the file holds that edit, or what became of it, or is about to."""
        is_written = self.ident is not None and self.error is None
        return is_written and edit is self._last_edit and edit.generation <= self.pattern.generation

    def begin(self, name: str) -> str | None:
        """Start to write, or return why not. An existing file has to be named twice running."""
        asked_before, self.path = self.path, Path(name)
        if name.startswith("~/"):
            self.path = Path.home() / name.removeprefix("~/")
        formats.format_for(self.path, None)
        files.check_writable(self.path)
        if self.path.exists() and self.path != asked_before:
            return f"{name} exists. Press Enter again to replace it."
        self.start()
        return None

    def run(self) -> None:
        try:
            self.pattern.save(self.path)
        except Exception as error:  # whatever it is, the user must not think the file saved
            self.error = error
        self._on_end(self)
