"""Where a command's result goes. The place is checked before any work is spent on it.

No command writes over a checkpoint, or over its own input unless all that was in it is kept.
"""

import gzip
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from sparselife import formats
from sparselife.cli import console, options
from sparselife.cli.console import CommandError
from sparselife.errors import quoted
from sparselife.long_runs import CHECKPOINT_MARK, without_mark
from sparselife.pattern import Pattern, dumps, loads, to_data
from sparselife.support import files
from sparselife.support.text import listed

_SEARCH_CHECKPOINT = b'{"format": "sparselife search checkpoint"'
_LONGEST_LINE = 1 << 16


class Output:
    """What `-o` names: a file, standard output for "-", or nothing for None.

    `inputs` are the command's arguments that may name files, which it must not replace.
    """

    def __init__(self, name: str | Path | None, *, inputs: Iterable[str | None] = ()) -> None:
        self.is_standard = name == "-"
        self.path = None if name is None or self.is_standard else Path(name)
        if not self.path:
            return
        files.check_writable(self.path)
        if self.path.is_file() and not files.is_stream(self.path) and _is_checkpoint(self.path):
            raise CommandError(
                f"{self.path} is a checkpoint: go on from it with --checkpoint, "
                "or give -o another file"
            )
        if any(map(self.is_file_of, filter(None, inputs))):
            self.refuse_to_lose(["what is in it"])

    def __bool__(self) -> bool:
        return self.is_standard or self.path is not None

    def is_file_of(self, source: str) -> bool:
        """Say whether this is the file that an argument names, or that standard input reads."""
        if self.path and not files.is_stream(self.path):
            with suppress(OSError, ValueError, AttributeError):  # One of the two is no file.
                read = os.stat(sys.stdin.fileno() if source == "-" else source)  # noqa: PTH116
                return os.path.samestat(read, self.path.stat())
        return False

    def refuse_to_lose(self, parts: list[str]) -> None:
        """Raise if there are any parts of the input that the result would not keep."""
        if parts:
            raise CommandError(
                f"{self.path} is also the input, and writing to it would lose "
                f"{listed(parts, 'and')}: give the result another name"
            )

    def kind(self, *kinds: str, standard: str) -> str:
        """Return the file's extension, which must be one of `kinds`, or with no file `standard`."""
        if not self.path:
            return standard
        kind = self.path.suffix.lower().removeprefix(".")
        if kind not in kinds:
            choices = listed([f".{kind}" for kind in kinds], "or")
            raise CommandError(f"can't tell a format from {quoted(str(self.path))}: use {choices}")
        return kind

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        """Give the stream for the result. An older file is replaced only once that is whole."""
        destination = files.atomic_write(self.path) if self.path else console.out_bytes()
        with console.writing(), destination as stream:
            yield stream

    def save(self, save: Callable[[Path], object], kind: str) -> None:
        """Write by a `save` method of the library, which wants a path that ends in `kind`."""
        with console.writing():
            if self.path and self.path.suffix.lower() == f".{kind}":
                save(self.path)
                return
            from tempfile import TemporaryDirectory

            with TemporaryDirectory() as folder, self.opened() as stream:
                save(staged := Path(folder, f"result.{kind}"))
                stream.write(staged.read_bytes())


class PatternOutput(Output):
    """The place for a pattern, in the format that is named, or else in that of its extension."""

    def __init__(
        self,
        name: str | Path | None,
        format: str | None = None,
        *,
        inputs: Iterable[str | None] = (),
    ) -> None:
        super().__init__(name, inputs=inputs)
        if format and not self:
            raise CommandError("--format needs -o FILE, or -o - for standard output")
        self.format = formats.format_for(self.path, format)

    def read_input(self, source: str, rule: str | None, alive: str | None) -> Pattern:
        """Read the pattern that the result will be made from, and whose file it may replace."""
        pattern = options.read_pattern(source, rule, alive)
        if self.path and self.is_file_of(source):
            skipped = formats.unread(self.path, alive=alive, rule=rule)
            self.refuse_to_lose(skipped + _lost_in(self.format, pattern))
        return pattern

    def write(self, pattern: Pattern) -> None:
        """Save or print the pattern. With no `-o`, do nothing."""
        if (comments := without_mark(pattern.comments)) != pattern.comments:
            pattern = pattern.replace(comments=comments)
        with console.writing():
            if self.path:
                pattern.save(self.path, format=self.format)
            elif self.is_standard:
                for piece in formats.encoded(to_data(pattern), self.format):
                    console.out_file(piece.decode())


def save_beside(pattern: Pattern, wanted: Path) -> Path:
    """Save as NAME.genN.mc beside `wanted`, overwriting nothing, and return that path.

    Macrocell holds any pattern. A stream has no folder, so the current one stands in for it.
    """
    folder = Path() if files.is_stream(wanted) else wanted.parent
    stem = Path(wanted.name.removesuffix(".gz")).stem
    paths = (folder / _name(stem, pattern.generation, copy) for copy in count(1))
    path = next(path for path in paths if not os.path.lexists(path))
    PatternOutput(path).write(pattern)
    return path


def _name(stem: str, generation: int, copy: int) -> str:
    """Return the name of the `copy`-th such file, with its stem cut short if it would not fit."""
    ending = f".gen{generation}{f'-{copy}' if copy > 1 else ''}.mc"
    while len(os.fsencode(stem + ending)) > files.MAX_NAME_BYTES:
        stem = stem[:-1]
    return stem + ending


def _is_checkpoint(path: Path) -> bool:
    """Look for the mark of a run or a search in the lines that open a file."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    # What we can't read is nothing that we wrote.
    with suppress(OSError, EOFError, zlib.error), opener(path, "rb") as file:
        line = file.readline(_LONGEST_LINE)
        while line.startswith((b"#", b"[M2]")):
            if line.partition(b" ")[2].startswith(CHECKPOINT_MARK.encode()):
                return True
            line = file.readline(_LONGEST_LINE)
        return line.startswith(_SEARCH_CHECKPOINT)
    return False


def _lost_in(format: str, pattern: Pattern) -> list[str]:
    """Name the parts of a pattern that would not come back from a file in this format."""
    if format in ("rle", "mc"):
        return []
    copy = loads(dumps(pattern, format=format))
    parts = {"bounds": "position", "rule": "rule", "generation": "generation"}
    parts |= {"name": "name", "comments": "comments"}
    return [
        f"its {word}"
        for part, word in parts.items()
        if getattr(copy, part) != getattr(pattern, part)
    ]
