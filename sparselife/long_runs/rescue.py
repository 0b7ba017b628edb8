"""Saves a pattern that could not become the file that was asked for."""

import os
from itertools import count
from pathlib import Path

from sparselife import formats
from sparselife.pattern_data import PatternData
from sparselife.support import files


def save_beside(pattern: PatternData, wanted: Path) -> Path:
    """Save as NAME.genN.mc beside `wanted`, overwriting nothing, and return that path.

    Macrocell holds any pattern. A stream has no folder, so the current one stands in for it.
    """
    folder = Path() if files.is_stream(wanted) else wanted.parent
    stem = Path(wanted.name.removesuffix(".gz")).stem
    paths = (folder / _name(stem, pattern.generation, copy) for copy in count(1))
    path = next(path for path in paths if not os.path.lexists(path))
    formats.save(pattern, path)
    return path


def _name(stem: str, generation: int, copy: int) -> str:
    """Return the name of the `copy`-th such file, with its stem cut short if it would not fit."""
    ending = f".gen{generation}{f'-{copy}' if copy > 1 else ''}.mc"
    while len(os.fsencode(stem + ending)) > files.MAX_NAME_BYTES:
        stem = stem[:-1]
    return stem + ending
