"""The table of formats. Detection, help texts and messages all read it.

A new format is a module with `read`, `write` or both, and one row here.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sparselife.cells import Cells
from sparselife.errors import ArgumentError, quoted
from sparselife.formats import boards, plaintext, rle
from sparselife.formats.metadata import Metadata
from sparselife.pattern_data import PatternData
from sparselife.support.text import listed

Reader = Callable[[str, Metadata], Cells | boards.Board]
ChunkReader = Callable[[Iterable[str], Metadata], Cells]
Writer = Callable[[PatternData], Iterator[str]]

FormatName = Literal["rle", "cells", "life106", "mc", "csv"]
"""An editor suggests these for `format=`. The table below decides which names are taken."""


class Format(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    """The endings of file names that choose this format for writing, the usual one first."""
    signature: str | None
    """A regular expression for how its files open. Without one, `detect` has to guess."""
    read: Reader
    write: Writer | None = None
    holds_rule: bool = False
    """Whether its files keep the rule, with its grid. If not, only Life is written to them."""
    holds_states: bool = False
    read_chunks: ChunkReader | None = None
    """Marks the format as streamed: its files have no size limit, and are never in memory whole.
    This reads them from chunks of whole lines, and must limit its own use of memory."""


def _on_demand(module: str, name: str) -> Callable[..., Any]:
    """Stand for a function whose module is slow to import, so that a small RLE need not wait."""

    def call(*arguments: object) -> Any:
        return getattr(import_module(f"sparselife.formats.{module}"), name)(*arguments)

    return call


read_homemade: Reader = _on_demand("homemade", "read")

FORMATS = [
    Format("rle", (".rle",), None, rle.read, rle.write, holds_rule=True, holds_states=True),
    Format("cells", (".cells",), None, plaintext.read, plaintext.write, holds_rule=True),
    Format("life105", (), r"#Life[ \t]*+1\.05", plaintext.read_life105),
    Format(
        "life106",
        (".lif", ".life"),
        r"#Life[ \t]*+1\.06",
        plaintext.read_life106,
        plaintext.write_life106,
        holds_rule=True,
    ),
    Format(
        "mc",
        (".mc",),
        r"\[M2\]",
        _on_demand("macrocell.reading", "read"),
        _on_demand("macrocell.writing", "write"),
        holds_rule=True,
        holds_states=True,
        read_chunks=_on_demand("macrocell.reading", "read_chunks"),
    ),
    Format("mcell", (), "#MCell", _on_demand("mcell", "read")),
    Format("csv", (".csv",), None, read_homemade, boards.write_csv, holds_rule=True),
]


def by_signature(text: str, *, below_comments: bool = False) -> Format | None:
    """Return the format whose signature opens the text, or if asked, follows its `#` lines."""
    for format in FORMATS:
        comments = rf"(?:(?!{format.signature})#.*+\s*+)*+" if below_comments else ""
        if format.signature and re.match(rf"\s*+{comments}(?:{format.signature})", text, re.I):
            return format
    return None


def writable() -> dict[str, Format]:
    """Return the formats that can be written, by name."""
    return {format.name: format for format in FORMATS if format.write}


def listed_extensions() -> str:
    """Return each format's usual extension, as a phrase for help texts: ".rle, .cells or .mc"."""
    return listed([format.extensions[0] for format in FORMATS if format.extensions], "or")


def extension_of(path: Path) -> str:
    """Return the extension in lower case, looking past a final .gz."""
    _, dot, ending = path.name.lower().removesuffix(".gz").rpartition(".")
    return dot + ending if dot else ""


def by_extension(path: Path) -> Format | None:
    return next((format for format in FORMATS if extension_of(path) in format.extensions), None)


def format_for(path: Path | None, format: str | None) -> str:
    """Name the format to write: the one asked for, or else the extension's, or with no path RLE."""
    if format is None and path:
        if found := by_extension(path):
            return found.name
        raise ArgumentError(
            f"can't tell a format from {quoted(str(path), 200)}: "
            f"end it in {listed_extensions()}, or name the format. For a picture, use render"
        )
    if format is None:
        return "rle"
    if format not in list(writable()):
        raise ArgumentError(f"there is no format {quoted(format)}: choose {', '.join(writable())}")
    return format
