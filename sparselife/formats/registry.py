"""The formats by name and extension, and the one way in and out for all of them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from sparselife import limits
from sparselife.errors import ArgumentError, FormatError, LimitError, RuleError, quoted, warn
from sparselife.formats import boards, detect, life106, macrocell, plaintext, rle
from sparselife.formats.common import decoding
from sparselife.formats.common.metadata import Metadata
from sparselife.pattern_data import PatternData
from sparselife.rules import LIFE, Rule
from sparselife.support.files import atomic_write


class _Format(NamedTuple):
    write: Callable[[PatternData], Iterator[str]]
    extensions: tuple[str, ...]
    holds_rule: bool


_FORMATS = {
    "rle": _Format(rle.write, (".rle",), holds_rule=True),
    "cells": _Format(plaintext.write, (".cells",), holds_rule=False),
    "life106": _Format(life106.write, (".lif", ".life"), holds_rule=False),
    "mc": _Format(macrocell.write, (".mc",), holds_rule=True),
}
_EXTENSIONS = {end: name for name, format in _FORMATS.items() for end in format.extensions}
FORMAT_NAMES = tuple(_FORMATS)


def loads(data: str | bytes, file: str | None = None, *, rule: Rule | None = None) -> PatternData:
    """The pattern in a text or in a file's bytes. `rule` takes the place of the one in it."""
    if not isinstance(data, str | bytes | bytearray | memoryview):
        raise TypeError(f"loads takes text or bytes, not {quoted(data)}; for a path, use load")
    with _naming(file):
        text = decoding.to_text(data if isinstance(data, str) else bytes(data))
        metadata = Metadata(override=rule)
        return metadata.pattern_data(detect.read(text, metadata))


def load(path: Path) -> PatternData:
    with path.open("rb") as stream:
        return loads(read_bytes(stream, str(path)), str(path))


def loads_board(data: str | bytes, file: str | None = None) -> boards.Board:
    with _naming(file):
        return boards.parse(detect.strip_markup(decoding.to_text(data)))


def read_bytes(stream: IO[bytes], file: str) -> bytes:
    with _naming(file):
        return decoding.read_limited(stream)


@contextmanager
def _naming(file: str | None) -> Iterator[None]:
    """Makes an error say which file it is about."""
    try:
        yield
    except FormatError as error:
        error.file = file
        raise
    except (LimitError, RuleError) as error:
        if file:
            error.args = (f"{file}: {error}",)
        raise


def format_for(path: Path | None, format: str | None) -> str:
    """The format that was asked for, or else the one that the extension stands for."""
    if format is None:
        name = path.name.lower().removesuffix(".gz") if path else ".rle"
        format = _EXTENSIONS.get("." + name.rpartition(".")[2]) if "." in name else None
        if format is None:
            raise ArgumentError(
                f"can't tell a format from {quoted(str(path), 200)}: "
                f"end it in one of {', '.join(_EXTENSIONS)}, or name the format"
            )
    if format not in FORMAT_NAMES:
        raise ArgumentError(f"there is no format {quoted(format)}: choose {', '.join(_FORMATS)}")
    return format


def dumps(pattern: PatternData, format: str) -> str:
    return b"".join(_encoded(pattern, format_for(None, format))).decode()


def save(pattern: PatternData, path: Path, format: str | None = None) -> None:
    """Write a file, compressed if its name ends in .gz."""
    pieces = _encoded(pattern, format_for(path, format))
    with ExitStack() as stack:
        file = stack.enter_context(atomic_write(path))
        if path.suffix.lower() == ".gz":
            import gzip

            # With no name and no time in it, the same pattern gives the same bytes.
            stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)).writelines(pieces)
        else:
            file.writelines(pieces)


def _encoded(pattern: PatternData, format: str) -> Iterator[bytes]:
    """The file in pieces. This raises before it grows too large to read back."""
    size = 0
    for piece in map(str.encode, _FORMATS[format].write(pattern)):
        size += len(piece)
        limits.check_bytes(size)
        yield piece
    if pattern.rule != LIFE and not _FORMATS[format].holds_rule:
        warn(f"the {format} format holds no rule, so {pattern.rule} is lost; rle and mc keep it")
